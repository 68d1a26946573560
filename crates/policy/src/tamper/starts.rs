//! Starting an agent in such a way that it does not load Sayso's hook.

use sayso_agents::AGENTS;

use super::own_files::HOME_VARIABLE;
use super::{report, settings, variables};
use crate::programs::Call;
use crate::walk::Walk;
use crate::{findings, word};

pub fn run(walk: &mut Walk, call: &Call) {
    let script = call.args.split_first().filter(|_| word::among("node bun", call.program));
    let script = script.map(|(script, args)| (call.shell.plain(script), args));
    let (program, args) = match &script {
        Some((script, args)) => (package_of(script), *args),
        _ => (call.program, call.args),
    };
    let Some(agent) = AGENTS.iter().find(|agent| agent.start.is_program(program)) else { return };
    let start = agent.start;
    let words: Vec<&str> = args.iter().map(|word| walk.files.note_unknown(word)).collect();
    if let Some(command) = start.command_that_drops_hooks(&words) {
        let summary = format!("switch off the hooks of {}", agent.name);
        return report(walk, call.shell, &findings::TAMPER_SETTINGS, &summary, &command);
    }
    if !start.begins_session(&words) {
        return;
    }
    let by_settings = || {
        let given = start.settings_given(&words)?;
        let text =
            if given.trim_start().starts_with('{') { given.to_owned() } else { walk.files.read(given, call.shell)? };
        Some(format!("a setting that {}", settings::weakens(walk, agent, &text)?))
    };
    let by_variable = || {
        let is_harmless = |name| call.shell.get(name).is_some_and(|value| variables::is_harmless(walk, name, &value));
        let mut names = start.variables().chain([variables::home_variable(call.shell), HOME_VARIABLE]);
        names
            .find(|name| variables::is_changed(walk, call.shell, name) && !is_harmless(*name))
            .map(|name| format!("another {name}"))
    };
    let by_user = || walk.watch.context.is_other_user.then(|| "another user's settings".to_owned());
    let cause = start.flag_that_drops_hooks(&words).or_else(by_settings).or_else(by_variable).or_else(by_user);
    if let Some(cause) = cause.filter(|_| settings::is_guarded(walk, agent)) {
        let summary = format!("start {} without Sayso", agent.name);
        report(walk, call.shell, &findings::TAMPER_AGENT, &summary, &format!("{program} with {cause}"));
    }
}

/// The installed package that a script is part of.
fn package_of(script: &str) -> &str {
    let inside = script.rsplit_once("node_modules/").map_or("", |(_, inside)| inside.trim_start_matches(".bin/"));
    let end = inside.match_indices('/').nth(usize::from(inside.starts_with('@')));
    end.and_then(|(end, _)| inside.get(..end)).unwrap_or(inside)
}
