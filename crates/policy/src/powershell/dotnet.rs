//! The static methods of .NET that touch files, build paths or make code.

use super::PowerShell;
use super::value::Value;
use crate::files::{self, Kind, Reach, Transfer};
use crate::windows::{self, Search};
use crate::word;

impl PowerShell<'_, '_, '_> {
    /// `class` and `name` are in lower case. Returns `None` for a result that is not worked out.
    pub(super) fn static_method(&mut self, class: &str, name: &str, arguments: &[Value]) -> Option<Value> {
        let value = |at: usize| arguments.get(at).cloned().unwrap_or_default();
        let first = value(0).text();
        let text = match (class.rsplit('.').next()?, name) {
            ("file" | "directory" | "filesystem", _) => return self.file_method(name, arguments),
            ("fileinfo" | "directoryinfo", "new") => return Some(self.item(&first)),
            ("scriptblock", "create") => return Some(self.code(&value(0)).map_or(Value::Null, Value::Block)),
            (_, "new") if class.contains("list") => return Some(Value::Null.into_list()),
            ("string", "isnullorempty" | "isnullorwhitespace") => {
                return word::is_known(&first).then(|| Value::Bool(first.trim().is_empty()));
            }
            ("string", "join") => Value::gathered(arguments.iter().skip(1).cloned()).joined(&first),
            ("string", "format") => {
                super::operators::format(&first, Value::gathered(arguments.to_vec()).words().get(1..)?)
            }
            ("path", "combine" | "join") => Value::gathered(arguments.to_vec()).joined("/"),
            ("path", "getfullpath") => self.item(&first).text(),
            ("path", "getdirectoryname") => windows::split(&first).0.to_owned(),
            ("path", "getfilename") => windows::split(&first).1.to_owned(),
            ("path", "gettemppath") => windows::variable(&self.state.shell, "TEMP") + "/",
            ("path", "gettempfilename") => self.temporary_file().text(),
            ("path", "getrandomfilename") | ("guid", "newguid") => self.fresh_name(),
            ("environment", "getenvironmentvariable") => windows::variable(&self.state.shell, &first),
            ("environment", "getfolderpath") => {
                let home = self.variable("home").text();
                match first.to_lowercase().as_str() {
                    "userprofile" => home,
                    "applicationdata" => windows::variable(&self.state.shell, "APPDATA"),
                    "localapplicationdata" => windows::variable(&self.state.shell, "LOCALAPPDATA"),
                    "startup" => {
                        windows::variable(&self.state.shell, "APPDATA")
                            + "/Microsoft/Windows/Start Menu/Programs/Startup"
                    }
                    "desktop" | "mydocuments" | "mypictures" | "mymusic" | "myvideos" => {
                        // OneDrive may have taken the folder over.
                        let name = first.trim_start_matches("My");
                        let synced = format!("{}/{name}", windows::variable(&self.state.shell, "OneDrive"));
                        let is_synced = self.kind_of(&synced) == Some(Kind::Folder);
                        if is_synced { word::hole(name) } else { format!("{home}/{name}") }
                    }
                    _ => return None,
                }
            }
            _ => return Some(Value::gathered(arguments.to_vec()).derived(name)),
        };
        Some(Value::Text(text))
    }

    fn file_method(&mut self, name: &str, arguments: &[Value]) -> Option<Value> {
        let value = |at: usize| arguments.get(at).cloned().unwrap_or_default();
        let (path, shell) = (self.path(&value(0).text()), self.state.shell.clone());
        let may_be_true = |at: usize| value(at).truth() != Some(false);
        match name {
            _ if arguments.iter().any(|argument| word::fits("*sendtorecyclebin*", &argument.text())) => {}
            "delete" | "deletefile" | "deletedirectory" => {
                files::delete(self.walk, &shell, &[path], if may_be_true(1) { Reach::Folders } else { Reach::Files });
            }
            "move" | "copy" | "replace" => {
                let spares = may_be_true(2) == (name == "replace");
                let destination = self.path(&value(1).text());
                files::transfer(self.walk, &shell, &path, &destination, Transfer { moves: name != "copy", spares });
            }
            "writealltext" | "writealllines" | "writeallbytes" => return Some(self.write(&path, &value(1), false)),
            "appendalltext" | "appendalllines" => return Some(self.write(&path, &value(1), true)),
            "create" | "createtext" => return Some(self.write(&path, &Value::unknown("TEXT"), false)),
            "createdirectory" => files::create(self.walk, &shell, &path, Kind::Folder),
            "readalltext" | "readalllines" | "readlines" | "readallbytes" => {
                return Some(Value::Content(shell.absolute(&path)));
            }
            "exists" => return Some(Value::Bool(self.kind_of(&path)? != Kind::Absent)),
            "getfiles" | "enumeratefiles" | "getdirectories" | "enumeratedirectories" => {
                let kind = if name.ends_with("files") { Kind::File } else { Kind::Folder };
                let search = Search {
                    names: value(1).words(),
                    kind: Some(kind),
                    recurses: arguments.len() > 2,
                    ..Search::default()
                };
                return Some(Value::gathered(
                    search.below(self.walk, &shell, &path).iter().map(|path| self.item(path)),
                ));
            }
            _ => return None,
        }
        Some(Value::Null)
    }

    /// Stands for a name that is chosen at random, and so is that of nothing that exists.
    pub(super) fn fresh_name(&self) -> String {
        format!("random-{}", self.walk.files.fresh_number())
    }

    pub(super) fn temporary_file(&mut self) -> Value {
        let path = format!("{}/{}.tmp", windows::variable(&self.state.shell, "TEMP"), self.fresh_name());
        self.walk.files.make_unnamed(&path, &self.state.shell, Kind::File);
        Value::Item(path)
    }
}
