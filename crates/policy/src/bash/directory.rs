//! `cd`.

use super::Bash;
use crate::files::{Kind, MAX_PATH_BYTES, tidy};
use crate::walk::Status;
use crate::word;

impl Bash<'_, '_, '_> {
    pub(super) fn change_directory(&mut self, operand: Option<&str>) -> Status {
        let directory = match operand {
            None => self.shell.value("HOME"),
            Some("-") => self.shell.value("OLDPWD"),
            Some(path) => self.search_for(path).unwrap_or_else(|| tidy(&self.shell.absolute(path))),
        };
        let directory = if directory.len() > MAX_PATH_BYTES { word::hole("PWD") } else { directory };
        if matches!(self.walk.files.kind_of(&directory, &self.shell), Some(Kind::Absent | Kind::File)) {
            self.missed_directory = Some(directory);
            return Status::Failure;
        }
        let previous = std::mem::replace(&mut self.shell.cwd, directory);
        self.shell.set("OLDPWD", previous);
        if word::is_known(&self.shell.cwd) { Status::Success } else { Status::Probably }
    }

    /// Where `CDPATH` leads, if anywhere. It is a hole if a folder that is tried first cannot be seen.
    fn search_for(&mut self, path: &str) -> Option<String> {
        let folders = self.shell.get("CDPATH").filter(|folders| !folders.is_empty())?;
        let is_anchored = matches!(path.split('/').next(), Some("." | "..")) || self.shell.absolute(path) == path;
        if is_anchored || !self.walk.spend(&self.shell, folders.len()) {
            return None;
        }
        let folders = || folders.split(':').map(|folder| if folder.is_empty() { "." } else { folder });
        // zsh looks in the working directory first, unless the list says when.
        let here = (self.is_zsh && folders().all(|folder| folder != ".")).then_some(".");
        here.into_iter().chain(folders()).find_map(|folder| {
            let directory = tidy(&self.shell.absolute(&format!("{folder}/{path}")));
            match self.walk.files.kind_of(&directory, &self.shell) {
                Some(kind) => (kind == Kind::Folder).then_some(directory),
                None => Some(word::hole("CDPATH")),
            }
        })
    }
}
