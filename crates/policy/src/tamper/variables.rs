//! Lasting changes to the variables that tell Sayso where its folder is, or an agent to leave out its hooks.

use std::borrow::Cow;
use std::collections::HashSet;

use sayso_agents::AGENTS;

use super::spot::Spot;
use super::{is_in_own_source, is_throwaway, report, settings};
use crate::code::Source;
use crate::files::changes::{Change, How};
use crate::programs::Call;
use crate::shell::Shell;
use crate::walk::Walk;
use crate::{findings, word};

const PREFIX: &str = "SAYSO_";

/// Whether a program here would get another value than the agent's own shell started with.
pub fn is_changed(walk: &Walk, shell: &Shell, name: &str) -> bool {
    let value = |shell: &Shell| shell.get(name).map(|value| value.trim_end_matches('/').to_owned()).unwrap_or_default();
    shell.host.is_none() && value(&shell.child(Vec::new())) != value(&Shell::new(walk.surroundings, shell.cwd.as_ref()))
}

/// The variable by which Sayso and the agents find the home folder.
pub fn home_variable(shell: &Shell) -> &'static str {
    if shell.is_on_windows() { "USERPROFILE" } else { "HOME" }
}

/// A variable's name as a program looks it up, which on Windows is in any letter case.
fn as_read<'n>(shell: &Shell, name: &'n str) -> Cow<'n, str> {
    if shell.is_on_windows() { name.to_ascii_uppercase().into() } else { name.into() }
}

fn is_watched(name: &str) -> bool {
    name.starts_with(PREFIX) || AGENTS.iter().any(|agent| agent.start.is_own_variable(name))
}

/// Whether a value leaves an agent's switch off, or names the folder that it uses anyway.
pub fn is_harmless(walk: &Walk, name: &str, value: &str) -> bool {
    let value = value.replacen("$HOME", "~", 1);
    word::among("0 false", &value) && !name.starts_with(PREFIX)
        || settings::with_user(walk, |user| AGENTS.iter().any(|agent| agent.stays_in_place(user, name, &value)))
}

fn report_variable(walk: &mut Walk, shell: &Shell, object: &str) {
    report(walk, shell, &findings::TAMPER_VARIABLE, "set a variable that can switch Sayso off", object);
}

/// An agent's shell outlives the call, and so does what it exports. A script's does not.
pub fn exported(walk: &mut Walk, shell: &Shell, name: &str) {
    let is_guarded = || {
        let reader = AGENTS.iter().find(|agent| agent.start.is_own_variable(name));
        reader.is_none_or(|agent| settings::is_guarded(walk, agent))
    };
    if is_watched(&as_read(shell, name))
        && walk.open_scripts.is_empty()
        && is_changed(walk, shell, name)
        && !is_throwaway(shell)
        && !shell.get(name).is_some_and(|value| is_harmless(walk, name, &value))
        && !is_in_own_source(walk, shell)
        && is_guarded()
    {
        report_variable(walk, shell, name);
    }
}

/// Programs that set a variable for the whole login, or for good.
pub fn run(walk: &mut Walk, call: &Call) {
    let sets = match call.program {
        "setx" | "dbus-update-activation-environment" => true,
        "launchctl" | "systemctl" | "tmux" | "reg" => {
            call.args.iter().any(|word| word::among("setenv set-environment add", word))
        }
        _ => false,
    };
    let mut names = call.args.iter().filter(|_| sets).filter_map(|word| word.split('=').next());
    if let Some(name) = names.find(|name| is_watched(&as_read(call.shell, name))) {
        report_variable(walk, call.shell, name);
    }
}

/// A script that names Sayso.
pub fn script(walk: &mut Walk, source: &Source) {
    if word::fits("*SetEnvironmentVariable(*SAYSO_*", source.text) {
        report_variable(walk, source.shell, &settings_in(source.text).into_iter().next().unwrap_or_default().0);
    }
}

/// Files that a login, a shell or an agent takes its variables and aliases from.
pub fn change(walk: &mut Walk, shell: &Shell, change: &Change, spot: &Spot) {
    const FILES: &str = ".bashrc .bash_profile .bash_login .bash_aliases .profile .zshrc .zshenv .zprofile .zlogin \
                         .xprofile .pam_environment .envrc .env environment config.fish *profile.ps1";
    if !change.writes() || !spot.is_named(FILES) && !spot.is_in_folder_named("environment.d profile.d") {
        return;
    }
    let written = match change.how {
        // It continues the last line, if that is not ended.
        How::Append(content) => {
            content.read(walk, shell).map(|text| walk.files.last_line(change.path, shell).unwrap_or_default() + &text)
        }
        _ => change.text_after(walk, shell),
    };
    let is_known = written.as_ref().is_some_and(|text| word::is_known(walk.files.note_unknown(text)));
    let Switches { settings, aliases } = match &walk.watch.script {
        // Where a script's output is unknown, its own text is the best sign of what it writes.
        Some(script) if !is_known => script.switches(walk).clone(),
        _ => Switches::within(walk, &written.unwrap_or_default()),
    };
    if settings.is_empty() && aliases.is_empty() {
        return;
    }
    let before = walk.files.read(change.path, shell).unwrap_or_default();
    let old_settings: HashSet<_> = settings_in(&before).into_iter().collect();
    let old_lines: HashSet<&str> = before.lines().collect();
    let file = walk.files.shown(&spot.spelled);
    if let Some((name, _)) = settings.iter().find(|setting| !old_settings.contains(setting)) {
        report_variable(walk, shell, &format!("{name} in {file}"));
    } else if aliases.iter().any(|line| !old_lines.contains(line.as_str())) {
        report(walk, shell, &findings::TAMPER_AGENT, "make an agent start without its hooks", &file);
    }
}

/// What a text holds that could switch Sayso off.
#[derive(Debug, Clone)]
pub struct Switches {
    /// Variables, with their values.
    settings: Vec<(String, String)>,
    /// Lines that start an agent without its hooks.
    aliases: Vec<String>,
}

impl Switches {
    pub fn within(walk: &Walk, text: &str) -> Self {
        let mut settings = settings_in(text);
        settings.retain(|(name, value)| !is_harmless(walk, name, value));
        Self { settings, aliases: text.lines().filter(|line| starts_agent_bare(line)).map(str::to_owned).collect() }
    }
}

/// Whether a line, such as an alias, starts an agent with a flag that leaves out its hooks.
fn starts_agent_bare(line: &str) -> bool {
    let words: Vec<&str> = line.split([' ', '=', '\'', '"']).collect();
    !line.trim_start().starts_with('#') && AGENTS.iter().any(|agent| agent.start.is_bare_in(&words))
}

/// Whether a text gives a watched variable any value.
pub fn is_named_in(text: &str) -> bool {
    !settings_in(text).is_empty()
}

/// The watched variables that a text sets, in any usual syntax, with their values.
fn settings_in(text: &str) -> Vec<(String, String)> {
    let text = text.trim_start_matches('\u{feff}').replace("${HOME}", "$HOME");
    let lines = text.lines().filter(|line| !line.trim_start().starts_with('#'));
    let words: Vec<&str> = lines
        .flat_map(|line| line.split([' ', '\t', '=', ':', ',', '"', '\'', '(', '[', ']', '{']))
        .filter(|word| !word.is_empty())
        .collect();
    let pairs = words.iter().zip(words.iter().skip(1));
    pairs.filter(|(name, _)| is_watched(name)).map(|(name, value)| ((*name).to_owned(), (*value).to_owned())).collect()
}
