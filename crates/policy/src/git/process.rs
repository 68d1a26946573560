//! Runs `git` so that it starts no program that the repository names, reaches no network and writes nothing.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};
use std::{env, thread};

use super::answers::Runs;
use super::{Answers, Repository};
use crate::Surroundings;

const SAFE_SETTINGS: [&str; 5] =
    ["core.fsmonitor=", "core.hooksPath=/dev/null", "log.showSignature=false", "gc.auto=0", "color.ui=false"];
/// Where git finds its settings, and where macOS finds git.
const INHERITED: [&str; 5] = ["XDG_CONFIG_HOME", "PROGRAMDATA", "APPDATA", "USERPROFILE", "DEVELOPER_DIR"];

pub struct Launcher {
    variables: Vec<(&'static str, std::ffi::OsString)>,
    path: Vec<PathBuf>,
    deadline: Instant,
    /// The answers that are shared with other judgements, if this is one of many past calls.
    answers: Option<Arc<Answers>>,
    /// Otherwise its own. Judging changes nothing on disk, so no question is asked twice.
    runs: Runs,
}

impl Launcher {
    pub fn new(surroundings: &Surroundings, deadline: Instant) -> Self {
        let inherited = INHERITED.map(|name| Some((name, surroundings.variable(name)?.into())));
        let fixed =
            [("GIT_OPTIONAL_LOCKS", "0"), ("GIT_NO_LAZY_FETCH", "1"), ("GIT_ALLOW_PROTOCOL", "none"), ("LC_ALL", "C")];
        let mut variables: Vec<_> =
            inherited.into_iter().flatten().chain(fixed.map(|(name, value)| (name, value.into()))).collect();
        variables.push(("HOME", surroundings.shell_home().into()));
        let path = surroundings.variable("PATH").unwrap_or("/usr/bin");
        let path = env::split_paths(path).filter(|folder| folder.is_absolute()).collect();
        let path = if cfg!(target_os = "macos") { without_apples_stub(path) } else { path };
        let answers = surroundings.past.as_ref().map(|past| Arc::clone(&past.git));
        Self { variables, path, deadline, answers, runs: Runs::default() }
    }

    fn launch(
        &self,
        Repository { root, system, .. }: &Repository,
        directory: &Path,
        words: &[&str],
        input: Option<String>,
        time_left: Duration,
    ) -> Option<(i32, String)> {
        let folders =
            self.path.iter().filter(|folder| system.loosely_below(folder, root).is_none() && system.is_local(folder));
        let program = folders
            .map(|folder| folder.join("git").with_extension(env::consts::EXE_EXTENSION))
            .find(|git| git.is_file())?;
        let mut child = sayso_model::bare_command(program)
            .envs(self.variables.iter().map(|(name, value)| (name, value)))
            .arg("-C")
            .arg(directory)
            .args(words)
            .stdin(if input.is_some() { Stdio::piped() } else { Stdio::null() })
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .ok()?;
        if let Some((input, mut stdin)) = input.zip(child.stdin.take()) {
            thread::Builder::new().spawn(move || stdin.write_all(input.as_bytes())).ok()?;
        }
        let (mut stdout, (sender, receiver)) = (child.stdout.take()?, mpsc::channel());
        let read = move || {
            let mut bytes = Vec::new();
            sender.send(stdout.read_to_end(&mut bytes).map(|_| bytes))
        };
        let output = thread::Builder::new().spawn(read).ok().and_then(|_| receiver.recv_timeout(time_left).ok()?.ok());
        if output.is_none() {
            child.kill().ok()?;
        }
        Some((child.wait().ok()?.code()?, String::from_utf8_lossy(&output?).into_owned()))
    }
}

impl Repository {
    /// The answers that this judgement shares with others. One that is out of time must not add its silence to them.
    pub(super) fn answers(&self) -> Option<&Answers> {
        self.launcher.as_ref().filter(|launcher| Instant::now() < launcher.deadline)?.answers.as_deref()
    }

    /// The output of a command that does not read the working tree's files, or `None` if it fails.
    pub fn ask(&self, arguments: &[&str]) -> Option<String> {
        self.run(&self.root, &[], arguments, None).filter(|(code, _)| *code == 0).map(|(_, output)| output)
    }

    pub fn line(&self, arguments: &[&str]) -> Option<String> {
        self.ask(arguments).map(|output| output.trim().to_owned())
    }

    /// The output of a command that may compare files with the index, which would run their filters.
    pub fn ask_about_files(&self, directory: &Path, arguments: &[&str]) -> Option<String> {
        let keys = self.config()?.iter().map(|(key, _)| key).filter(|key| key.starts_with("filter."));
        let blank = |key: &String| {
            (!key.contains('=')).then(|| format!("{key}={}", if key.ends_with(".required") { "false" } else { "" }))
        };
        let settings: Vec<String> = keys.map(blank).collect::<Option<_>>()?;
        self.run(directory, &settings, arguments, None).filter(|(code, _)| *code == 0).map(|(_, output)| output)
    }

    /// The exit code and output, or `None` if git cannot be run or takes too long.
    pub(super) fn run(
        &self,
        directory: &Path,
        settings: &[String],
        arguments: &[&str],
        input: Option<String>,
    ) -> Option<(i32, String)> {
        let launcher = self.launcher.as_ref()?;
        let time_left = launcher.deadline.checked_duration_since(Instant::now())?;
        let settings = SAFE_SETTINGS.into_iter().chain(settings.iter().map(String::as_str));
        let words: Vec<&str> = settings.flat_map(|setting| ["-c", setting]).chain(arguments.iter().copied()).collect();
        let question = (directory.to_owned(), words.iter().copied().map(str::to_owned).collect(), input.clone());
        let runs = self.answers().map_or(&launcher.runs, |answers| &answers.runs);
        runs.get(question, || launcher.launch(self, directory, &words, input, time_left))
    }
}

/// A Mac's `/usr/bin/git` only looks for the developer tools, slowly, and opens their installer if there are none.
fn without_apples_stub(path: Vec<PathBuf>) -> Vec<PathBuf> {
    const TOOLS: [&str; 3] = [
        "/var/db/xcode_select_link/usr/bin",
        "/Applications/Xcode.app/Contents/Developer/usr/bin",
        "/Library/Developer/CommandLineTools/usr/bin",
    ];
    let real =
        |folder: PathBuf| if folder == Path::new("/usr/bin") { TOOLS.map(PathBuf::from).into() } else { vec![folder] };
    path.into_iter().flat_map(real).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn apples_git_keeps_its_place_on_the_path_but_not_its_stub() {
        let path = without_apples_stub(["/opt/homebrew/bin", "/usr/bin/", "/bin"].map(PathBuf::from).into());
        let [first, .., tools, last] = path.as_slice() else { panic!("{path:?}") };
        assert_eq!(
            [first, tools, last],
            ["/opt/homebrew/bin", "/Library/Developer/CommandLineTools/usr/bin", "/bin"].map(Path::new)
        );
        assert!(!path.contains(&"/usr/bin".into()));
    }
}
