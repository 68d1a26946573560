//! `sayso-app`: the tray app that puts an agent's irreversible call to the human.

#![windows_subsystem = "windows"]

mod app;
#[cfg(target_os = "linux")]
mod bus;
#[cfg_attr(unix, path = "console/unix.rs")]
#[cfg_attr(windows, path = "console/windows.rs")]
mod console;
mod desktop;
mod dialog;
#[cfg(target_os = "linux")]
#[path = "footprint/linux.rs"]
mod footprint;
mod notifier;
#[cfg_attr(target_os = "macos", path = "presence/macos.rs")]
#[cfg_attr(not(target_os = "macos"), path = "presence/plain.rs")]
mod presence;
#[cfg_attr(unix, path = "signals/unix.rs")]
#[cfg_attr(windows, path = "signals/windows.rs")]
mod signals;
mod tray;
mod window;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

/// Sits in the tray, and asks you before a coding agent does something that cannot be undone.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// Start in the tray, without opening the window
    #[arg(long)]
    hidden: bool,
}

fn main() -> ExitCode {
    let arguments = Arguments::try_parse().unwrap_or_else(|words| {
        console::reach_user(&words, words.use_stderr());
        words.exit()
    });
    let Err(error) = app::run(arguments.hidden) else { return ExitCode::SUCCESS };
    console::reach_user(&error, true);
    report(&error);
    ExitCode::FAILURE
}

/// Writes a fault to standard error, which may have closed with the terminal that started the app.
fn report(error: &anyhow::Error) {
    let _ = writeln!(io::stderr(), "sayso-app: {error:#}");
}
