//! The command line: a module for each subcommand, and a few that they share.

mod agents;
mod choice;
mod completions;
mod connect;
mod demo;
mod doctor;
mod explain;
mod fields;
mod grants;
mod install;
mod json;
mod log;
mod open;
mod replay;
mod rules;
mod uninstall;
mod when;

use std::io::{self, Write};

use clap::Parser;
use sayso_model::visible;

use crate::{ExitCode, FAILURE, SUCCESS, hook, link};

/// Nothing irreversible happens without your say-so.
#[derive(Parser)]
#[command(name = "sayso", version)]
enum Command {
    /// Make an agent ask before its irreversible calls
    Install(install::Options),
    /// Take Sayso out of an agent's settings
    Uninstall(uninstall::Options),
    /// Check that each agent is really guarded, and say how to fix what is not
    Doctor(doctor::Options),
    /// Raise a harmless request, to see the dialog
    Demo,
    /// Open the window, and start the app if need be
    Open,
    /// Show the verdict on a command, and why. Runs nothing
    Explain(explain::Options),
    /// Show the rules in force and their files, or check them
    Rules(rules::Options),
    /// Show which of Claude Code's past calls would have asked. Runs nothing
    Replay(replay::Options),
    /// Ask for a grant that any session can use, in one folder and for a short time
    Allow(grants::Allow),
    /// List the live grants
    Grants(grants::List),
    /// End one grant, or all of them
    Revoke(grants::Revoke),
    /// Show the history of held calls and of grants, newest first
    Log(log::Options),
    /// Print a script that completes these commands in a shell
    Completions(completions::Options),
    /// Let the agents on an SSH host or in a container ask on this desktop
    Connect(connect::Options),
    /// Hold a link to a desktop (`sayso connect` runs this on the host)
    #[command(hide = true)]
    Link,
    /// Judge one event from standard input (agents run this)
    Hook(hook::Options),
}

/// Runs the subcommand that the arguments name. A usage error exits with 2, which an agent takes as a refusal.
pub fn run() -> ExitCode {
    let result = match Command::parse() {
        Command::Install(options) => install::run(&options),
        Command::Uninstall(options) => uninstall::run(&options),
        Command::Doctor(options) => doctor::run(&options),
        Command::Demo => demo::run(),
        Command::Open => open::run(),
        Command::Explain(options) => explain::run(options),
        Command::Rules(options) => rules::run(&options),
        Command::Replay(options) => replay::run(&options),
        Command::Allow(options) => grants::allow(&options),
        Command::Grants(options) => grants::list(&options),
        Command::Revoke(options) => grants::revoke(&options),
        Command::Log(options) => log::run(options),
        Command::Completions(options) => completions::run(&options),
        Command::Connect(options) => connect::run(&options),
        Command::Link => link::far_end::run(),
        Command::Hook(options) => return hook::run(options),
    };
    match result {
        Err(error) if !is_closed_pipe(&error) => {
            report(&error);
            FAILURE
        }
        _ => SUCCESS,
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

fn report(error: &anyhow::Error) {
    let _ = writeln!(io::stderr(), "sayso: {}", visible(&error.to_string()));
}
