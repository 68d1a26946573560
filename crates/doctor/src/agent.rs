//! The checks of one agent.

use std::path::Path;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use sayso_agents::{Agent, EventKind, Flaw, Hook, Installer, Obstacle};
use sayso_model::counted;

use crate::programs::is_same_file;
use crate::{AgentReport, Check, Doctor, Status, Topic, calls, probe};

/// A silence this long is worth a look.
const LONG_SILENCE: SignedDuration = SignedDuration::from_hours(7 * 24);

impl Doctor {
    pub(crate) fn examine_agent(&self, installer: &Installer, project: Option<&Path>) -> AgentReport {
        let (agent, entry) = (installer.agent, installer.entry());
        let present = installer.agent_is_present();
        let connected = installer.is_recorded() || matches!(entry, Ok(_) | Err(Flaw::Altered(_)));
        let last_call = calls::last(&self.home, installer);
        let mut checks = Vec::new();
        if connected {
            checks = self.check_settings(installer, &entry, project);
        } else if present {
            let file = self.show(&installer.settings_file());
            let summary = format!("Sayso is not installed in {file}, so its calls are unguarded.");
            checks.push(Topic::Installed.warning(summary, install(agent)));
        }
        if let Some(hook) = entry.iter().flatten().find(|hook| hook.kind == EventKind::ToolCall) {
            // Only a program that is known to be Sayso is ever run.
            if checks.iter().all(|check| check.topic != Topic::Answers) {
                checks.push(match probe::run(agent, hook, self.search_path()) {
                    Ok(()) => Topic::Answers.ok("The hook passes a harmless call and refuses a forbidden one."),
                    Err(why) => Topic::Answers.failed(format!("The hook {why}."), install(agent)),
                });
            }
            checks.push(check_last_call(agent, last_call));
        }
        let (id, name, file) = (agent.id, agent.name, installer.settings_file());
        AgentReport { id, name, present, connected, status: Status::worst(&checks), file, last_call, checks }
    }

    /// The checks that only read files.
    pub(crate) fn check_settings(
        &self,
        installer: &Installer,
        entry: &Result<Vec<Hook>, Flaw>,
        project: Option<&Path>,
    ) -> Vec<Check> {
        let (agent, file) = (installer.agent, self.show(&installer.settings_file()));
        let hooks = match entry {
            Ok(hooks) => hooks,
            Err(flaw) => {
                let fix = if matches!(flaw, Flaw::Unreadable(_)) { "Correct the file.".into() } else { install(agent) };
                return vec![Topic::Installed.failed(format!("{file} {flaw}."), fix)];
            }
        };
        let mut checks = vec![Topic::Installed.ok(format!("In {file}."))];
        let obstacles = installer.obstacles(project);
        let in_the_way: Vec<_> = obstacles.iter().map(|obstacle| self.check_obstacle(agent, obstacle)).collect();
        for (topic, well) in [
            (Topic::Trusted, installer.needs_trust(project).then(|| format!("{} trusts the hooks here.", agent.name))),
            (Topic::Enabled, Some("No setting switches the hooks off.".to_owned())),
        ] {
            let found: Vec<_> = in_the_way.iter().filter(|check| check.topic == topic).cloned().collect();
            checks.extend(well.filter(|_| found.is_empty()).map(|well| topic.ok(well)).into_iter().chain(found));
        }
        checks.push(self.check_limit(agent, hooks));
        checks.push(check_fail_closed(installer, hooks));
        checks.extend(hooks.iter().find_map(|hook| self.check_program(agent, &hook.command.program)));
        checks
    }

    fn check_obstacle(&self, agent: &Agent, obstacle: &Obstacle) -> Check {
        let Agent { id, name, .. } = agent;
        match obstacle {
            Obstacle::Setting { file, how, certain: true } => Topic::Enabled.failed(
                format!("{} {how}, which switches Sayso off.", self.show(file)),
                format!("Take that out of the file, then restart {name}."),
            ),
            Obstacle::Setting { file, how, certain: false } => Topic::Enabled.warning(
                format!("{} {how}, which may switch Sayso off.", self.show(file)),
                format!("See in {name} that Sayso's hooks are on."),
            ),
            Obstacle::Variable(variable) => Topic::Enabled.failed(
                format!("The variable `{variable}` is set, which switches hooks off."),
                format!("Unset it, then restart {name}."),
            ),
            Obstacle::HooksUntrusted => Topic::Trusted.failed(
                format!("{name} skips Sayso's hooks, without a word, until you trust them."),
                format!("Start `{id}`, and trust them when it asks you to review its hooks, or under `/hooks`."),
            ),
            Obstacle::HookDisabled => Topic::Enabled.failed(
                format!("A hook of Sayso's is switched off in {name}."),
                format!("Start `{id}`, and switch it on under `/hooks`."),
            ),
            Obstacle::FolderUntrusted { folder, decided: true } => Topic::Trusted.failed(
                format!("{name} distrusts {}, and runs no hook there.", self.show(folder)),
                format!("Start `{id}` there, and trust the folder under `/permissions`."),
            ),
            Obstacle::FolderUntrusted { folder, decided: false } => Topic::Trusted.warning(
                format!("{name} runs no hook in {} until you trust that folder.", self.show(folder)),
                format!("Trust it when `{id}` asks."),
            ),
        }
    }

    /// The hook waits half of its limit at most, and must be done before the agent stops waiting for it.
    fn check_limit(&self, agent: &Agent, hooks: &[Hook]) -> Check {
        let (name, wait) = (agent.name, self.wait());
        let limit = |hook: &Hook| hook.command.limit.unwrap_or_else(|| agent.default_limit(hook.kind));
        let mut waiting = hooks.iter().filter(|hook| hook.kind.may_wait());
        let least = waiting.clone().map(limit).min().unwrap_or_default();
        if let Some((timeout, hook)) = waiting.find_map(|it| Some((it.timeout.filter(|end| *end < limit(it))?, it))) {
            let [timeout, limit] = [timeout, limit(hook)].map(seconds);
            let summary =
                format!("{name} gives up on `{}` after {timeout}, but the hook counts on {limit}.", hook.event);
            Topic::Limit.failed(summary, install(agent))
        } else if let Some(ceiling) = agent.ceiling.filter(|ceiling| *ceiling <= least && *ceiling / 2 < wait) {
            let [left, ceiling] = [ceiling / 2, ceiling].map(seconds);
            Topic::Limit.ok(format!("You have {left} to answer, since {name} waits {ceiling} at most for any hook."))
        } else if least / 2 < wait {
            let [left, wait] = [least / 2, wait].map(seconds);
            Topic::Limit.warning(format!("The hook's limit cuts your wait of {wait} to {left}."), install(agent))
        } else {
            Topic::Limit.ok(format!("You have {} to answer, within a limit of {}.", seconds(wait), seconds(least)))
        }
    }

    /// What is wrong with the program that a hook names, if anything.
    fn check_program(&self, agent: &Agent, program: &Path) -> Option<Check> {
        let is_known = [&self.kept().hook(), &self.program].into_iter().any(|it| is_same_file(program, it));
        let fault = match program.is_absolute() {
            true if is_known => return None,
            true if !program.exists() => "is gone",
            _ => "is not the one that `sayso install` keeps",
        };
        Some(Topic::Answers.failed(format!("The hook's program, {}, {fault}.", self.show(program)), install(agent)))
    }
}

fn check_fail_closed(installer: &Installer, hooks: &[Hook]) -> Check {
    let agent = installer.agent;
    let open = format!("{} runs a call if the hook is missing or is killed.", agent.name);
    match hooks.iter().find(|hook| hook.kind == EventKind::ToolCall).and_then(|hook| hook.fails_closed) {
        Some(true) => Topic::FailClosed.ok("It is on, so a missing hook refuses calls."),
        Some(false) if installer.chose_fail_open() => {
            Topic::FailClosed.warning(format!("As `--fail-open` asked, {open}"), install(agent))
        }
        Some(false) => Topic::FailClosed.failed(format!("The fail-closed setting is off: {open}"), install(agent)),
        None => Topic::FailClosed.ok(format!("{} has no such setting. Sayso refuses on its own faults.", agent.name)),
    }
}

fn check_last_call(agent: &Agent, last_call: Option<Timestamp>) -> Check {
    let fix = format!("Restart {}, have it run any command, then check again.", agent.name);
    match last_call.map(|time| Timestamp::now().duration_since(time)) {
        None => Topic::LastCall.warning("No tool call has reached Sayso since it was installed.", fix),
        Some(age) => {
            let summary = format!("Its last tool call reached Sayso {}.", ago(age));
            if age > LONG_SILENCE { Topic::LastCall.warning(summary, fix) } else { Topic::LastCall.ok(summary) }
        }
    }
}

fn ago(age: SignedDuration) -> String {
    let units = [(age.as_hours() / 24, "day"), (age.as_hours(), "hour"), (age.as_mins(), "minute")];
    match units.into_iter().find(|(count, _)| *count > 0) {
        Some((count, unit)) => format!("{} ago", counted(count, unit)),
        None => "less than a minute ago".to_owned(),
    }
}

fn seconds(duration: Duration) -> String {
    format!("{} s", duration.as_secs_f64())
}

fn install(agent: &Agent) -> String {
    format!("Run `sayso install {}`.", agent.id)
}
