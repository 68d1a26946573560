//! The checks of what all agents share.

use std::path::Path;
use std::time::{Duration, Instant};

use sayso_config::{Config, Fault};
use sayso_protocol::{About, Client, Error};
use sayso_store::{Store, damaged_histories};

use crate::programs::{APP, on_path};
use crate::{AgentReport, Check, Doctor, Topic, Verify};

const PATIENCE: Duration = Duration::from_secs(5);
const VERSION: &str = env!("CARGO_PKG_VERSION");

impl Doctor {
    pub(crate) fn examine_system(&self, project: Option<&Path>, has_desktop: bool, verify: impl Verify) -> Vec<Check> {
        let mut checks = self.check_app(has_desktop);
        checks.push(self.check_database());
        checks.extend(damaged_histories(&self.home.history()).iter().map(|folder| {
            Topic::Database.warning(
                format!("A damaged history is kept in {}. Its calls are not in the new one.", self.show(folder)),
                "Delete that folder, or move it elsewhere, once you need nothing from it.",
            )
        }));
        checks.extend(self.check_rules(project.unwrap_or(&self.user_home), verify));
        checks
    }

    /// Brings the kept copy up to its origin, or if that is gone or superseded, up to this program.
    pub(crate) fn follow_upgrade(&self) {
        let kept = self.kept();
        // What fails here shows as a difference between the two.
        let _ = if kept.lost_origin().is_some() || kept.is_from_another_bundle(&self.program) {
            kept.adopt_if_safe(&self.program, self.search_path().as_deref())
        } else {
            kept.refresh()
        };
    }

    /// `runs_this` is whether the kept copy has this program's bytes.
    pub(crate) fn check_hook(&self, agents: &[AgentReport], runs_this: bool) -> Check {
        let (kept, fix) = (self.kept(), "Run `sayso install`.");
        let [hook, own] = [&kept.hook(), &self.program].map(|program| self.show(program));
        if !agents.iter().any(|agent| agent.connected) {
            Topic::Hook.failed("No agent is guarded.", fix)
        } else if !kept.hook().exists() {
            Topic::Hook.warning(format!("There is no copy of the hook at {hook}."), fix)
        } else if let Some((origin, weak)) = kept.origin().zip(kept.weak_point()) {
            let [origin, weak] = [&origin, &weak].map(|path| self.show(path));
            let why = format!("It does not follow upgrades of {origin}, since another user can change {weak}.");
            let fix = "Put Sayso in a folder that only you or root can write, and run `sayso install` from there.";
            if runs_this || !self.program.exists() {
                Topic::Hook.warning(format!("Agents run {hook}. {why}"), fix)
            } else {
                Topic::Hook.failed(format!("Agents run {hook}, which is another build than {own}. {why}"), fix)
            }
        } else if runs_this {
            Topic::Hook.ok(format!("Agents run {hook}, which is this Sayso {VERSION}."))
        } else if !self.program.exists() {
            Topic::Hook.ok(format!("Agents run {hook}."))
        } else {
            Topic::Hook.failed(format!("Agents run {hook}, which is another build than {own}."), fix)
        }
    }

    /// A link comes first, as it does for the hook.
    fn check_app(&self, has_desktop: bool) -> Vec<Check> {
        let deadline = || Instant::now() + PATIENCE;
        if Client::through_links(&self.home, deadline()).next().is_some() {
            return vec![Topic::App.ok("The link to the desktop is up.")];
        }
        let restart = format!("Quit `{APP}` from its tray icon, then run `sayso open`.");
        match Client::connect(&self.home, deadline()).and_then(|mut app| app.about()) {
            Ok(About { version, has_tray }) if version == VERSION => {
                vec![Topic::App.ok(format!("Version {version} is running.")), check_tray(has_tray)]
            }
            Ok(About { version, .. }) => {
                vec![Topic::App.failed(format!("Version {version} is running, but this is {VERSION}."), restart)]
            }
            Err(Error::NotRunning) if self.home.relies_on_link() => vec![Topic::App.failed(
                "The link to the desktop is down, so irreversible calls are refused unasked.",
                "On the desktop, start Sayso and run `sayso connect` to this machine.",
            )],
            Err(Error::NotRunning) => vec![self.check_stopped_app(has_desktop)],
            Err(why) => vec![Topic::App.failed(format!("It cannot be used: {why}."), restart)],
        }
    }

    fn check_stopped_app(&self, has_desktop: bool) -> Check {
        let hook = Some(self.kept().hook()).filter(|hook| hook.exists());
        let app = self.kept().launch(hook.as_ref().unwrap_or(&self.program));
        if !has_desktop {
            Topic::App.failed(
                "It is not running, and there is no desktop here, so irreversible calls are refused unasked.",
                format!("Start `{APP}` on this machine's desktop, or run `sayso connect` to here from another."),
            )
        } else if app.is_some() || on_path(APP, self.search_path().as_deref()).next().is_some() {
            Topic::App.warning(
                "It is not running. The hook starts it when needed, but until then nothing watches the settings.",
                "Run `sayso open`.",
            )
        } else {
            Topic::App.failed(
                format!("`{APP}` cannot be found, so irreversible calls are refused unasked."),
                format!("Put `{APP}` beside `sayso`, then run `sayso install`."),
            )
        }
    }

    fn check_database(&self) -> Check {
        let (path, shown) = (self.home.history(), self.show(&self.home.history()));
        if !path.exists() {
            return Topic::Database.ok("Nothing has been recorded yet.");
        }
        match Store::open(&path).and_then(|mut store| store.check_writable()) {
            Ok(()) => Topic::Database.ok(format!("{shown} can be written.")),
            Err(sayso_store::Error::Newer(_)) => {
                Topic::Database.failed(format!("{shown} was written by a newer Sayso."), "Upgrade this one.")
            }
            Err(why) if why.is_corruption() => Topic::Database.warning(
                format!("{shown} is damaged."),
                "Restore it from a backup. Otherwise the next held call keeps it aside, and starts a new one.",
            ),
            Err(why) => Topic::Database.failed(
                format!("No approval can be given, as {why}."),
                format!("See that the disk has room and that {shown} is yours. If it is damaged, quit the app and move it away."),
            ),
        }
    }

    fn check_rules(&self, folder: &Path, verify: impl Verify) -> Vec<Check> {
        let config = Config::load(&self.sources(), &[folder]);
        let misnamed = Config::misnamed(&self.sources(), folder);
        let verified = if config.rules.is_empty() { Ok(Vec::new()) } else { verify(folder) };
        let untried = verified.as_ref().err().map(|why| {
            Topic::Rules.warning(format!("The rules' examples were not tried: {why}."), "Run `sayso rules check`.")
        });
        let faults = config.faults.iter().cloned().chain(misnamed).chain(verified.unwrap_or_default());
        let texts = |Fault { file, line, problem, advice }: Fault| {
            let line = line.map(|line| format!(":{line}")).unwrap_or_default();
            (format!("{}{line}: {problem}.", self.show(&file)), format!("Edit the file: {advice}."))
        };
        let failed = faults.map(texts).map(|(summary, fix)| Topic::Rules.failed(summary, fix));
        let ignored =
            config.ignored.iter().cloned().map(texts).map(|(summary, fix)| Topic::Rules.warning(summary, fix));
        let checks: Vec<_> = failed.chain(ignored).chain(untried).collect();
        let files: Vec<_> = config.files.iter().map(|file| self.show(&file.path)).collect();
        match (checks.is_empty(), files.is_empty()) {
            (false, _) => checks,
            (true, true) => vec![Topic::Rules.ok("There is no rule file, so the built-in rules apply.")],
            (true, false) => vec![Topic::Rules.ok(format!("No mistakes in {}.", files.join(", ")))],
        }
    }
}

fn check_tray(has_tray: bool) -> Check {
    if has_tray {
        return Topic::Tray.ok("The desktop shows tray icons.");
    }
    Topic::Tray.warning(
        "The desktop shows no tray icons. Dialogs work without them.",
        "Add a tray to your panel, or on GNOME an AppIndicator extension, and install libayatana-appindicator3. \
         `sayso open` opens the window.",
    )
}
