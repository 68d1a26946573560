//! The copies of `sayso` and `sayso-app` that agents run.
//!
//! An agent that fails closed refuses everything once its hook is gone, and Codex distrusts a hook whose path
//! changes. So the path is always the same one, in Sayso's own folder, and the copies follow their origin.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::SystemTime;
use std::{env, io};

use sayso_protocol::Home;
use serde::{Deserialize, Serialize};
use tempfile::{NamedTempFile, TempPath};

use crate::programs::{APP, HOOK, file_name, have_same_bytes, is_same_file, on_path};
use crate::{Error, Launch, bundle_of, os, side_by_side};

/// The app needs this beside it if it was built for Windows with MinGW.
const APP_LIBRARY: &str = "WebView2Loader.dll";
const FOLDER: &str = "bin";
const ORIGIN: &str = "origin.json";

/// The folder of the copies.
#[derive(Debug)]
pub struct Kept(PathBuf);

/// What the copies were made from.
#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Origin {
    program: PathBuf,
    hook: Option<Stamp>,
    app: Option<Stamp>,
}

/// A file's real path, size and time, which tell one build from another.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
struct Stamp(PathBuf, u64, SystemTime);

impl Kept {
    /// The copies in Sayso's own folder.
    pub fn within(home: &Home) -> Self {
        Self(home.path().join(FOLDER))
    }

    /// The `sayso` that agents run.
    pub fn hook(&self) -> PathBuf {
        self.0.join(file_name(HOOK))
    }

    /// The `sayso` that it was copied from.
    pub fn origin(&self) -> Option<PathBuf> {
        self.recorded().map(|origin| origin.program)
    }

    /// The origin, if it is gone, as after its package was removed.
    pub fn lost_origin(&self) -> Option<PathBuf> {
        self.origin().filter(|origin| !origin.exists())
    }

    /// Takes up an upgrade of the origin. What is gone from there, as after `cargo clean`, stays as it was, and
    /// so does what another user could have put there.
    pub fn refresh(&self) -> Result<(), Error> {
        let Some(old) = self.recorded() else { return Ok(()) };
        let new = Origin::at(&old.program);
        if new.hook.is_none() || new.weak_point().is_some() {
            return Ok(());
        }
        self.update(&old, &new)
    }

    /// What another user could change on the way to the origin, which is therefore not followed.
    pub(crate) fn weak_point(&self) -> Option<PathBuf> {
        Some(Origin::at(&self.origin()?)).filter(|origin| origin.hook.is_some())?.weak_point()
    }

    /// Makes `program` the origin without the user's word, unless another user could have put it there.
    pub(crate) fn adopt_if_safe(&self, program: &Path, path: Option<&OsStr>) -> Result<(), Error> {
        if Origin::at(program).weak_point().is_some() { Ok(()) } else { self.adopt(program, path) }
    }

    /// Makes `program` the origin. A link to it on the `path` stands for it, as that outlives a versioned folder.
    pub(crate) fn adopt(&self, program: &Path, path: Option<&OsStr>) -> Result<(), Error> {
        if is_same_file(program, &self.hook()) {
            return self.refresh();
        }
        let link = on_path(HOOK, path).find(|link| is_same_file(link, program) && os::weak_point(link).is_none());
        let new = Origin::at(link.as_deref().unwrap_or(program));
        if new.hook.is_none() {
            return Err(self.failed(program, HOOK, io::ErrorKind::NotFound.into()));
        }
        // The user has run one of the two programs, and so vouches for its owner alone.
        let running = env::current_exe().map_err(Error::Program)?;
        for (name, stamp) in [(HOOK, &new.hook), (APP, &new.app)] {
            if let Some(Stamp(from, ..)) = stamp.as_ref().filter(|it| os::is_a_strangers(&it.0, &running)) {
                return Err(self.failed(from, name, io::Error::other("it belongs to another user")));
            }
        }
        let old = self.recorded().unwrap_or_default();
        if new.app.is_none() && new.program != old.program {
            // The hook would start it rather than the app on the `PATH`.
            let _ = fs::remove_file(self.app());
        }
        self.update(&old, &new)
    }

    /// How the `sayso` at `program` starts the app that came with it, if one did.
    pub fn launch(&self, program: &Path) -> Option<Launch> {
        // On macOS a program's own path is the link that it was run by.
        let program = if program.is_symlink() { fs::canonicalize(program).ok()? } else { program.to_owned() };
        let own = bundle_of(&program).map(Path::to_owned);
        match own.or_else(|| self.bundle().filter(|_| is_same_file(&program, &self.hook()))) {
            Some(bundle) if bundle.exists() => Some(Launch::Bundle(bundle)),
            Some(_) => Some(Launch::Identifier),
            None => Some(program.with_file_name(file_name(APP))).filter(|app| app.is_file()).map(Launch::Program),
        }
    }

    /// Whether the origin is in one bundle and `program` in another, as after an app is dragged off its disk image.
    pub(crate) fn is_from_another_bundle(&self, program: &Path) -> bool {
        bundle_of(program).zip(self.bundle()).is_some_and(|(running, origin)| !is_same_file(running, &origin))
    }

    /// Where the origin's bundle was last seen.
    fn bundle(&self) -> Option<PathBuf> {
        bundle_of(&self.recorded()?.hook?.0).map(Path::to_owned)
    }

    /// The copy of the app. There is none of one in a bundle.
    pub fn app(&self) -> PathBuf {
        self.0.join(file_name(APP))
    }

    /// Removes the record, so that the next adoption copies everything again.
    pub(crate) fn forget(&self) {
        let _ = fs::remove_file(self.0.join(ORIGIN));
    }

    /// Whether agents run the same bytes as `program`.
    pub(crate) fn matches(&self, program: &Path) -> bool {
        have_same_bytes(&self.hook(), program).unwrap_or(false)
    }

    fn update(&self, old: &Origin, new: &Origin) -> Result<(), Error> {
        let mut stale = Vec::new();
        for (name, old, new) in [(HOOK, &old.hook, &new.hook), (APP, &old.app, &new.app)] {
            // A hook that has changed is for the doctor to report.
            let copy = fs::metadata(self.0.join(file_name(name)));
            let is_whole = |size: u64| copy.as_ref().is_ok_and(|copy| name == HOOK || copy.len() == size);
            if let Some(Stamp(from, ..)) = new.as_ref().filter(|Stamp(_, size, _)| old != new || !is_whole(*size)) {
                stale.push((from.clone(), name, file_name(name)));
                let library = from.with_file_name(APP_LIBRARY);
                if name == APP && library.is_file() && !os::is_a_strangers(&library, from) {
                    stale.push((library, name, APP_LIBRARY.to_owned()));
                }
            }
        }
        // None replaces anything until all are whole.
        let copies = side_by_side(&stale, |(from, name, file)| {
            self.copy(from, file).map_err(|why| self.failed(from, name, why))
        });
        for (copy, (from, name, file)) in copies.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter().zip(&stale) {
            sayso_model::replace_program(copy, &self.0.join(file)).map_err(|why| self.failed(from, name, why))?;
        }
        if old == new {
            return Ok(());
        }
        if old.hook != new.hook {
            self.renew_plugins();
        }
        let record = NamedTempFile::new_in(&self.0).and_then(|record| {
            serde_json::to_writer(&record, new)?;
            Ok(record.persist(self.0.join(ORIGIN))?)
        });
        record.map(drop).map_err(|cause| self.failed(&new.program, HOOK, cause))
    }

    /// A copy under a temporary name. A hook that does not run, such as a half-written one, could never mend itself.
    fn copy(&self, from: &Path, name: &str) -> io::Result<TempPath> {
        fs::create_dir_all(&self.0)?;
        let copy = tempfile::Builder::new().suffix(env::consts::EXE_SUFFIX).tempfile_in(&self.0)?.into_temp_path();
        // The bytes hold any signature. `fs::copy` would also bring a download's quarantine, which stops a program.
        let mut file = File::create(&copy)?;
        io::copy(&mut File::open(from)?, &mut file)?;
        file.set_permissions(fs::metadata(from)?.permissions())?;
        let is_hook = name == file_name(HOOK);
        // On Linux a power cut leaves an unsaved file short, and the hook then copies it again.
        if is_hook || !cfg!(target_os = "linux") {
            file.sync_all()?;
        }
        drop(file);
        if is_hook {
            let said = sayso_model::bare_command(&copy).arg("--version").stdin(Stdio::null()).output()?.stdout;
            if !said.starts_with(b"sayso ") {
                return Err(io::Error::other("the copy does not run as Sayso"));
            }
        }
        Ok(copy)
    }

    /// Only the new hook knows its plugins. If it fails, `sayso doctor` says that they are not this Sayso's.
    fn renew_plugins(&self) {
        let mut hook = sayso_model::command(self.hook());
        hook.args(["install", "--renew-plugins"]).envs(self.0.parent().map(|home| (Home::VARIABLE, home)));
        let _ = hook.stdin(Stdio::null()).output();
    }

    fn recorded(&self) -> Option<Origin> {
        serde_json::from_slice(&fs::read(self.0.join(ORIGIN)).ok()?).ok()
    }

    fn failed(&self, from: &Path, name: &str, cause: io::Error) -> Error {
        Error::Copy { from: from.to_owned(), to: self.0.join(file_name(name)), cause }
    }
}

impl Origin {
    fn at(program: &Path) -> Self {
        let hook = Stamp::of(program);
        let loose = hook.as_ref().filter(|Stamp(real, ..)| bundle_of(real).is_none());
        let app = loose.and_then(|Stamp(real, ..)| Stamp::of(&real.with_file_name(file_name(APP))));
        Self { program: program.to_owned(), hook, app }
    }

    fn weak_point(&self) -> Option<PathBuf> {
        let real = [&self.hook, &self.app].into_iter().flatten().map(|Stamp(real, ..)| real);
        [&self.program].into_iter().chain(real).find_map(|path| os::weak_point(path))
    }
}

impl Stamp {
    fn of(path: &Path) -> Option<Self> {
        let file = fs::metadata(path).ok()?;
        Some(Self(fs::canonicalize(path).ok()?, file.len(), file.modified().ok()?))
    }
}
