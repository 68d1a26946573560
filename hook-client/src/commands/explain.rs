//! `sayso explain`.

use std::io::{self, BufWriter, IsTerminal, Read, Write};

use anyhow::{Context, Result, ensure};
use sayso_model::{Action, Dialect, Operation, ToolCall, Verdict, visible};
use sayso_policy::{Judgement, MAX_COMMAND_BYTES};
use serde::Serialize;

use super::choice::one_of;
use super::fields::write_fields;
use super::json::json_line;
use crate::setting;

const SHELLS: [Dialect; 4] = [Dialect::Bash, Dialect::Zsh, Dialect::PowerShell, Dialect::Cmd];
const USAGE: &str = "give the whole command in quotes, as in `sayso explain 'git reset --hard'`, or pipe it in";

#[derive(clap::Args)]
pub struct Options {
    /// The command, as one quoted argument. Without it, or with `-`, it is read from standard input
    command: Option<String>,
    /// The rest of a command that was not quoted
    #[arg(hide = true, allow_hyphen_values = true)]
    left_over: Vec<String>,
    /// The shell that would read it
    #[arg(long, default_value = "bash", ignore_case = true, value_parser = one_of::<Dialect>(SHELLS))]
    shell: Dialect,
    /// Print the verdict and the actions as one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Explanation<'a> {
    verdict: Verdict,
    actions: &'a [Action],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unless: Vec<Unless<'a>>,
}

/// An action that counts if a rule's script fails. Only the hook runs that.
#[derive(Serialize)]
struct Unless<'a> {
    check: String,
    action: &'a Action,
}

pub fn run(options: Options) -> Result<()> {
    ensure!(options.left_over.is_empty(), "`{}` is left over: {USAGE}", options.left_over.join(" "));
    let command = options.command.filter(|command| command != "-").map_or_else(read_command, Ok)?;
    ensure!(!command.trim().is_empty(), "the command is empty: {USAGE}");
    let cwd = setting::directory()?;
    let call =
        ToolCall { tool: "explain".into(), cwd, operation: Operation::Shell { dialect: options.shell, command } };
    let Judgement { actions, conditional, .. } = sayso_policy::judge(&call, &setting::surroundings(&[&call.cwd])?);
    let unless = conditional.iter().map(|one| Unless { check: one.check.name(), action: &one.action }).collect();
    let explanation = Explanation { verdict: Verdict::of(&actions), actions: &actions, unless };
    let mut out = BufWriter::new(io::stdout().lock());
    if options.json {
        writeln!(out, "{}", json_line(&explanation)?)?
    } else {
        print(&mut out, &explanation)?
    }
    Ok(out.flush()?)
}

fn read_command() -> Result<String> {
    ensure!(!io::stdin().is_terminal(), USAGE);
    let mut bytes = Vec::new();
    io::stdin().take(MAX_COMMAND_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() <= MAX_COMMAND_BYTES, "the command is longer than 1 MiB, so the hook would refuse it unread");
    let text = String::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
    Ok(sayso_policy::as_typed(&text.context("standard input is not UTF-8 text; save the file as UTF-8")?))
}

fn print(out: &mut impl Write, Explanation { verdict, actions, unless }: &Explanation) -> io::Result<()> {
    let meaning = match verdict {
        Verdict::Pass => "nothing irreversible, so it runs in silence",
        Verdict::Record => "it runs, and goes into the history",
        Verdict::Ask => "it waits for your click",
        Verdict::Deny => "it is refused without asking",
    };
    writeln!(out, "{verdict}: {meaning}")?;
    for Unless { check, action } in unless {
        writeln!(
            out,
            "But {}, by the rule {}, unless `{}` succeeds.",
            action.effect,
            visible(&action.rule),
            visible(check)
        )?;
    }
    for action in *actions {
        writeln!(out, "\n{}", visible(&action.summary))?;
        let rows = [
            ("Verdict", format!("{} ({}, rule {})", action.effect, action.class, visible(&action.rule))),
            ("Target", visible(&action.target)),
            ("Object", visible(&action.object)),
            ("Command", action.steps.iter().map(|step| visible(step)).collect::<Vec<_>>().join("\n└ ")),
            ("Loses", action.loss.as_ref().map(|loss| loss.text.clone()).unwrap_or_default()),
            ("", action.preview.as_deref().unwrap_or_default().replace("\r\n", "\n")),
            ("Why", visible(&action.reason)),
            ("Instead", visible(&action.safer)),
        ];
        write_fields(out, "  ", &rows)?;
    }
    Ok(())
}
