//! The builtins that list, make, move and remove files.

use super::Cmd;
use crate::files::{self, Kind, Reach, Transfer};
use crate::walk::{Ran, Stream};
use crate::windows::{self, Search};
use crate::word;

/// A builtin's words, without quotes. Commas and semicolons separate them as spaces do.
pub fn operands(text: &str) -> Vec<String> {
    let mut quoted = false;
    let separates = |c: char| {
        quoted ^= c == '"';
        !quoted && (c.is_whitespace() || c == ',' || c == ';')
    };
    text.split(separates).filter(|word| !word.is_empty()).map(|word| word.replace('"', "")).collect()
}

/// A builtin's arguments.
struct Arguments {
    /// In lower case and without slashes.
    switches: Vec<String>,
    paths: Vec<String>,
}

impl Arguments {
    fn has(&self, switch: &str) -> bool {
        self.switches.iter().any(|given| given == switch)
    }
}

impl Cmd<'_, '_, '_> {
    /// Walks one of them, or returns `None` if the name is not one.
    pub(super) fn file_builtin(&mut self, name: &str, text: &str) -> Option<Ran> {
        let arguments = || self.arguments(text);
        match name {
            "type" => {
                let output = Stream::File(self.shell.absolute(arguments().paths.first()?));
                return Some(Ran { output, ..Ran::default() });
            }
            "dir" => return Some(self.list_folder(&arguments())),
            "del" | "erase" => self.delete(&arguments()),
            "rd" | "rmdir" => self.remove_folders(&arguments()),
            "md" | "mkdir" => {
                for path in arguments().paths {
                    files::create(self.walk, &self.shell, &path, Kind::Folder);
                }
            }
            "copy" => self.transfer(arguments(), Transfer::COPY),
            "move" => self.transfer(arguments(), Transfer::MOVE),
            "ren" | "rename" => {
                if let [path, name] = arguments().paths.as_slice() {
                    windows::rename(self.walk, &self.shell, path, name);
                }
            }
            _ => return None,
        }
        Some(Ran::default())
    }

    fn arguments(&self, text: &str) -> Arguments {
        let is_switches = |word: &String| {
            word.strip_prefix('/')
                .is_some_and(|rest| rest.split('/').all(|switch| switch.len() <= 2 || switch.contains(':')))
        };
        let (switches, paths): (Vec<String>, Vec<String>) = operands(text).into_iter().partition(is_switches);
        let switches =
            switches.iter().flat_map(|word| word.split('/')).map(|switch| switch.to_lowercase().replace(':', ""));
        Arguments { switches: switches.collect(), paths: paths.iter().map(|path| self.path(path)).collect() }
    }

    /// What a folder or a pattern names, at any depth with `/s`.
    fn search(&self, path: &str, arguments: &Arguments, kind: Option<Kind>) -> Vec<String> {
        let is_folder = windows::kind_of(self.walk, &self.shell, path) == Some(Kind::Folder);
        let (folder, name) = if is_folder { (path, "*") } else { windows::split(path) };
        if !is_folder && (!arguments.has("s") && !name.contains(['*', '?']) || word::is_hole(path)) {
            return vec![path.to_owned()];
        }
        let search = Search { filter: Some(name.to_owned()), kind, recurses: arguments.has("s"), ..Search::default() };
        search.below(self.walk, &self.shell, folder)
    }

    fn list_folder(&self, arguments: &Arguments) -> Ran {
        if !arguments.has("b") {
            return Ran::printing(word::output_of(["dir"]));
        }
        let kind = [("ad", Kind::Folder), ("a-d", Kind::File)]
            .into_iter()
            .find(|(switch, _)| arguments.has(switch))
            .map(|(_, kind)| kind);
        let here = [".".to_owned()];
        let paths = if arguments.paths.is_empty() { &here[..] } else { &arguments.paths };
        let shown = |path: String| {
            if arguments.has("s") || !word::is_known(&path) {
                path + "\n"
            } else {
                format!("{}\n", windows::split(&path).1)
            }
        };
        Ran::printing(paths.iter().flat_map(|path| self.search(path, arguments, kind)).map(shown).collect())
    }

    fn delete(&mut self, arguments: &Arguments) {
        let paths: Vec<String> =
            arguments.paths.iter().flat_map(|path| self.search(path, arguments, Some(Kind::File))).collect();
        files::delete(self.walk, &self.shell, &paths, if arguments.has("s") { Reach::Folders } else { Reach::Files });
    }

    /// Without `/s`, only an empty folder goes.
    fn remove_folders(&mut self, arguments: &Arguments) {
        let goes =
            |path: &&String| arguments.has("s") && windows::kind_of(self.walk, &self.shell, path) != Some(Kind::File);
        let folders: Vec<&String> = arguments.paths.iter().filter(goes).collect();
        files::delete(self.walk, &self.shell, &folders, Reach::Folders);
    }

    fn transfer(&mut self, mut arguments: Arguments, how: Transfer) {
        let destination = if arguments.paths.len() > 1 { arguments.paths.pop() } else { None };
        let how = Transfer { spares: arguments.has("-y"), ..how };
        let sources: Vec<String> =
            arguments.paths.iter().flat_map(|path| windows::expand(self.walk, &self.shell, path)).collect();
        files::transfer_into(self.walk, &self.shell, &sources, destination.as_deref().unwrap_or("."), how);
    }
}
