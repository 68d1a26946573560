//! Connects agents to Sayso, and proves that the gate is on: a working guard and a broken one are both silent.
//!
//! The command line and the window share all of this. Every call blocks.

mod agent;
mod calls;
mod connect;
mod kept;
mod launch;
#[cfg_attr(target_os = "linux", path = "login/linux.rs")]
#[cfg_attr(target_os = "macos", path = "login/macos.rs")]
#[cfg_attr(windows, path = "login/windows.rs")]
pub mod login;
#[cfg_attr(unix, path = "os/unix.rs")]
#[cfg_attr(windows, path = "os/windows.rs")]
mod os;
mod probe;
mod programs;
mod report;
mod system;
mod watch;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, io, panic, thread};

use sayso_agents::{AGENTS, Agent, InstallError, Installer, Receipts, User};
use sayso_config::{Config, Fault, Sources};
use sayso_model::{visible, with_tilde};
use sayso_protocol::{Home, HomeError};

pub use self::calls::mark_call;
pub use self::connect::Connected;
pub use self::kept::Kept;
pub use self::launch::{IDENTIFIER, Launch, bundle_of};
use self::programs::{APP, HOOK, file_name};
pub use self::report::{AgentReport, Check, Report, Status, Topic};
pub use self::watch::Lapse;

type Variables = dyn Fn(&str) -> Option<OsString> + Send + Sync;

/// Finds the mistakes that only the policy can see in the rules that hold in a folder, or says why it cannot. The
/// caller provides it, so that the app need not link the policy.
pub trait Verify: FnOnce(&Path) -> Result<Vec<Fault>, String> {}

impl<F: FnOnce(&Path) -> Result<Vec<Fault>, String>> Verify for F {}

/// Looks after one user's agents.
pub struct Doctor {
    user_home: PathBuf,
    variable: Box<Variables>,
    home: Home,
    receipts: Receipts,
    /// The `sayso` that this process is, or came with.
    program: PathBuf,
}

/// Why an agent cannot be connected or disconnected.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Its settings cannot be changed.
    #[error(transparent)]
    Settings(#[from] InstallError),
    /// Sayso's own folder cannot be used.
    #[error(transparent)]
    Home(#[from] HomeError),
    /// Nothing says where the agents' settings are.
    #[error("the home folder is unknown: set `HOME`")]
    NoHome,
    /// The agent with this name could not start its hook.
    #[error("{0} {1}, then run this again")]
    NoShell(&'static str, &'static str),
    /// This program's own path is unknown.
    #[error("cannot find this program's own file: {0}")]
    Program(io::Error),
    /// The hook cannot be put where agents will run it.
    #[error("cannot copy `{from}` to `{to}`: {cause}")]
    Copy {
        /// The program.
        from: PathBuf,
        /// Where it was to go.
        to: PathBuf,
        /// What went wrong.
        cause: io::Error,
    },
    /// The login item cannot be removed.
    #[error("cannot remove `{0}`, which starts Sayso at login: {1}")]
    Login(PathBuf, io::Error),
    /// The settings cannot be watched.
    #[error("cannot watch the agents' settings: {0}")]
    Watch(#[from] notify::Error),
}

impl Doctor {
    /// The doctor for this process's user, in `sayso` or in the app beside it.
    pub fn here() -> Result<Self, Error> {
        let own = env::current_exe().map_err(Error::Program)?;
        let is_app = own.file_name().is_some_and(|name| name.to_string_lossy().starts_with(APP));
        let program = if is_app { own.with_file_name(file_name(HOOK)) } else { own };
        Ok(Self::new(env::home_dir().ok_or(Error::NoHome)?, Home::locate()?, program, |name| env::var_os(name)))
    }

    /// The doctor for the user at `user_home`, whose environment `variable` reads and whose `sayso` is `program`.
    pub fn new(
        user_home: PathBuf,
        home: Home,
        program: PathBuf,
        variable: impl Fn(&str) -> Option<OsString> + Send + Sync + 'static,
    ) -> Self {
        Self { user_home, variable: Box::new(variable), receipts: Receipts::within(home.path()), home, program }
    }

    /// Takes up any upgrade, then checks everything. `project` is a folder that agents work in, and `has_desktop`
    /// says whether the app could be started from here.
    pub fn examine(&self, project: Option<&Path>, has_desktop: bool, verify: impl Verify) -> Report {
        self.follow_upgrade();
        let examine = |agent: &&'static Agent| -> Vec<AgentReport> {
            self.installers(agent).iter().map(|installer| self.examine_agent(installer, project)).collect()
        };
        // Each agent's hook is run twice, through a shell that may be slow to start.
        let (agents, runs_this) = thread::scope(|scope| {
            let agents = scope.spawn(|| side_by_side(AGENTS, examine).concat());
            let runs_this = self.kept().matches(&self.program);
            (agents.join().unwrap_or_else(|cause| panic::resume_unwind(cause)), runs_this)
        });
        let mut system = vec![self.check_hook(&agents, runs_this)];
        system.extend(self.examine_system(project, has_desktop, verify));
        Report::new(agents, system)
    }

    /// The settings that an agent would read, started from here.
    pub fn installer(&self, agent: &'static Agent) -> Installer<'_> {
        Installer::new(agent, self.user(), &self.receipts)
    }

    /// Those, and the others that Sayso was installed in.
    pub fn installers(&self, agent: &'static Agent) -> Vec<Installer<'_>> {
        Installer::all(agent, self.user(), &self.receipts)
    }

    /// A path as it is put in front of the user.
    pub fn show(&self, path: &Path) -> String {
        visible(&with_tilde(path, Some(&self.user_home)))
    }

    fn user(&self) -> User<'_> {
        User::new(&self.user_home, &self.variable)
    }

    fn search_path(&self) -> Option<OsString> {
        (self.variable)("PATH")
    }

    fn kept(&self) -> Kept {
        Kept::within(&self.home)
    }

    fn sources(&self) -> Sources {
        Sources::new(self.home.path(), &self.user_home)
    }

    /// How long the human has to answer, outside any project.
    fn wait(&self) -> Duration {
        Config::load(&self.sources(), &[]).wait
    }
}

/// Works on each item in a thread of its own.
fn side_by_side<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    thread::scope(|scope| {
        let threads: Vec<_> = items.iter().map(|item| scope.spawn(|| work(item))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause))).collect()
    })
}
