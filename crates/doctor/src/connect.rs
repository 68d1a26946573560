//! Connecting an agent, and disconnecting it.

use sayso_agents::{AGENTS, Agent, Edit, InstallError, Installer, Wanted};

use crate::{Check, Doctor, Error, Status, calls, login, os};

/// What connecting an agent did.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Connected {
    /// The changes to its settings. None, if they were as wanted.
    pub edits: Vec<Edit>,
    /// What the user has still to do before it is guarded, such as trusting the hooks in Codex.
    pub outstanding: Vec<Check>,
}

impl Doctor {
    /// What [`Doctor::connect`] would change in the agent's settings.
    pub fn preview(&self, agent: &'static Agent, fail_open: bool) -> Result<Vec<Edit>, Error> {
        self.with_wanted(fail_open, |wanted| self.installer(agent).preview(wanted))
    }

    /// Makes an agent run this `sayso` as its hook. With `fail_open`, its calls run when the hook fails.
    pub fn connect(&self, agent: &'static Agent, fail_open: bool) -> Result<Connected, Error> {
        self.connector(fail_open)(agent)
    }

    /// The same for one agent after another. The programs are compared and copied only once.
    pub fn connector(&self, fail_open: bool) -> impl FnMut(&'static Agent) -> Result<Connected, Error> {
        let mut has_programs = false;
        move |agent| {
            // Settings that cannot be read stop it before anything is written.
            self.preview(agent, fail_open)?;
            os::shell(agent.runner(), self.search_path().as_deref()).map_err(|why| Error::NoShell(agent.name, why))?;
            if !has_programs {
                self.keep_programs()?;
                has_programs = true;
            }
            self.install(agent, fail_open)
        }
    }

    /// Takes Sayso out of an agent's settings, and returns the changes. The hook stays for its open sessions.
    pub fn disconnect(&self, agent: &'static Agent) -> Result<Vec<Edit>, Error> {
        let edits: Vec<_> = self.installers(agent).iter().map(|installer| installer.uninstall()).collect();
        Ok(edits.into_iter().collect::<Result<Vec<_>, _>>()?.concat())
    }

    /// Once no agent is connected, keeps the app from starting at login, and says whether it would have. The file
    /// would outlast Sayso's removal. Windows has a registry value instead, which is its uninstaller's to remove.
    pub fn stop_starting_at_login(&self) -> Result<bool, Error> {
        let item = login::login_item(&self.user_home);
        let is_connected = |agent: &&'static Agent| !Installer::recorded(agent, self.user(), &self.receipts).is_empty();
        if !item.is_file() || AGENTS.iter().any(is_connected) {
            return Ok(false);
        }
        login::remove_login_item(&item).map(|()| true).map_err(|cause| Error::Login(item, cause))
    }

    /// Brings each plugin that is as an earlier release wrote it up to this one. One failure does not stop the others.
    pub fn renew_plugins(&self) -> Result<(), Error> {
        let installers = AGENTS.iter().flat_map(|agent| Installer::recorded(agent, self.user(), &self.receipts));
        let renewed: Vec<_> = installers.map(|installer| installer.renew_plugin()).collect();
        Ok(renewed.into_iter().collect::<Result<(), _>>()?)
    }

    fn keep_programs(&self) -> Result<(), Error> {
        self.home.create()?;
        let kept = self.kept();
        if kept.hook().exists() && !kept.matches(&self.program) {
            kept.forget();
        }
        kept.adopt(&self.program, self.search_path().as_deref())
    }

    fn install(&self, agent: &'static Agent, fail_open: bool) -> Result<Connected, Error> {
        // Without it the doctor merely knows of no call.
        let _ = calls::prepare(&self.home);
        let installer = self.installer(agent);
        let edits = self.with_wanted(fail_open, |wanted| installer.install(wanted))?;
        if !edits.is_empty() {
            calls::forget(&self.home, &installer);
        }
        let mut outstanding = self.check_settings(&installer, &installer.entry(), None);
        outstanding.retain(|check| check.status == Status::Failed);
        Ok(Connected { edits, outstanding })
    }

    fn with_wanted<T>(
        &self,
        fail_open: bool,
        act: impl FnOnce(&Wanted) -> Result<T, InstallError>,
    ) -> Result<T, Error> {
        let hook = self.kept().hook();
        let program = hook.to_str().ok_or_else(|| InstallError::NotUnicode(hook.clone()))?;
        Ok(act(&Wanted { program, wait: self.wait(), fail_closed: !fail_open })?)
    }
}
