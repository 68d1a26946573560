//! The cmdlets that find files, build paths and change the directory.

use super::PowerShell;
use super::binding::{Bound, Signature};
use super::cmdlets::Cmdlet;
use super::value::Value;
use crate::files::{self, Kind};
use crate::windows::{self, Search};
use crate::word;

/// The parameters that choose among paths.
pub const CHOOSING: &str = "literalpath filter include exclude";

pub fn cmdlet(name: &str) -> Option<Cmdlet> {
    const PATH: Signature = Signature("path", CHOOSING, "");
    const LOCATION: Signature = Signature("path", "literalpath stackname", "");
    Some(match name {
        "get-childitem" => (
            Signature(
                "path filter",
                "literalpath include exclude depth attributes",
                "recurse force file directory name",
            ),
            children,
        ),
        "get-item" | "resolve-path" | "convert-path" => (PATH, |this, bound, input| {
            let paths = this.paths(bound, input);
            Value::gathered(
                paths
                    .iter()
                    .filter(|path| this.kind_of(path) != Some(Kind::Absent) || this.walk.ran_opaque_program)
                    .map(|path| this.item(path)),
            )
        }),
        "get-content" => {
            (Signature("path", "literalpath totalcount tail head first last", "raw"), |this, bound, input| {
                let paths = this.paths(bound, input);
                let contents =
                    Value::gathered(paths.iter().map(|path| Value::Content(this.state.shell.absolute(path))));
                if bound.get("totalcount tail head first last").is_some() {
                    contents.derived("LINES")
                } else {
                    contents
                }
            })
        }
        "test-path" => (Signature("path", "literalpath pathtype", ""), test_path),
        "join-path" => (Signature("path childpath", "additionalchildpath", "resolve"), |_, bound, input| {
            let children =
                [bound.value("childpath"), bound.value("additionalchildpath")].into_iter().chain(bound.rest.clone());
            let child = Value::gathered(children).joined("/");
            let parents = input.unwrap_or_else(|| bound.value("path")).words();
            Value::texts(parents.iter().map(|parent| {
                format!("{}/{}", parent.trim_end_matches(['/', '\\']), child.trim_start_matches(['/', '\\']))
            }))
        }),
        "split-path" => (
            Signature("path", "literalpath", "parent leaf leafbase extension qualifier noqualifier"),
            |_, bound, input| {
                let part = |path: &String| match windows::split(path) {
                    _ if word::is_hole(path) || bound.has("leafbase extension qualifier noqualifier") => {
                        word::hole("PART")
                    }
                    (folder, leaf) => if bound.has("leaf") { leaf } else { folder }.to_owned(),
                };
                Value::texts(input.unwrap_or_else(|| bound.value("path literalpath")).words().iter().map(part))
            },
        ),
        "get-location" => (PATH, |this, _, _| this.variable("pwd")),
        "set-location" => (LOCATION, set_location),
        "push-location" => (LOCATION, |this, bound, input| {
            this.state.shell.push_directory(this.state.shell.cwd.clone());
            if bound.get("path literalpath").or(input.as_ref()).is_some() {
                set_location(this, bound, input)
            } else {
                Value::Null
            }
        }),
        "pop-location" => (LOCATION, |this, _, _| {
            if this.state.shell.pop_directory().is_none() {
                this.state.shell.cwd = word::hole("PWD");
            }
            Value::Null
        }),
        _ => return None,
    })
}

/// The drive of a path, in lower case, if it is not one of a disk: `env`, `hklm` and the like.
pub fn provider(path: &str) -> Option<String> {
    let (drive, _) = path.split_once(':')?;
    let drive = drive.rsplit(['/', '\\']).next()?.to_lowercase();
    word::among("env alias function variable hklm hkcu hkcr hku registry cert wsman iis", &drive).then_some(drive)
}

impl PowerShell<'_, '_, '_> {
    /// A path as `files` takes it.
    pub(super) fn path(&self, text: &str) -> String {
        match text.strip_prefix('~').filter(|rest| rest.is_empty() || rest.starts_with(['/', '\\'])) {
            Some(rest) => windows::path(self.walk, &self.state.shell, &(self.variable("home").text() + rest)),
            None if provider(text).is_some() => text.to_owned(),
            None => windows::path(self.walk, &self.state.shell, text),
        }
    }

    pub(super) fn item(&self, path: &str) -> Value {
        let path = self.path(path);
        Value::Item(if provider(&path).is_some() { path } else { files::tidy(&self.state.shell.absolute(&path)) })
    }

    pub(super) fn kind_of(&self, path: &str) -> Option<Kind> {
        provider(path).is_none().then(|| windows::kind_of(self.walk, &self.state.shell, path))?
    }

    /// What `-Path`, `-LiteralPath` or the pipeline gives, each with whether its wildcards count.
    fn given_paths(&self, bound: &Bound, input: Option<Value>) -> Vec<(String, bool)> {
        let given = bound.get("path literalpath").cloned().or(input).unwrap_or_default();
        let path = |item: &Value| {
            let is_literal = bound.get("literalpath").is_some() || matches!(item, Value::Item(_));
            let path = self.path(&item.entry("path").or(item.entry("fullname")).unwrap_or(item).text());
            let is_pattern = !is_literal && provider(&path).is_none() && files::glob::has_wildcard(&path);
            (path, is_pattern)
        };
        self.unrolled(&given).iter().map(path).collect()
    }

    /// The paths that a cmdlet acts on.
    pub(super) fn paths(&self, bound: &Bound, input: Option<Value>) -> Vec<String> {
        let (shell, search) = (&self.state.shell, search(bound));
        let expand = |(path, is_pattern): (String, bool)| {
            if is_pattern { windows::expand(self.walk, shell, &path) } else { vec![path] }
        };
        let paths = self.given_paths(bound, input).into_iter().flat_map(expand);
        if !search.recurses || search.names.is_empty() && search.filter.is_none() {
            return paths.filter(|path| search.admits(path)).collect();
        }
        paths
            .flat_map(|path| {
                if search.admits(&path) && word::is_known(&path) {
                    vec![path]
                } else {
                    search.below(self.walk, shell, &path)
                }
            })
            .collect()
    }
}

fn search(bound: &Bound) -> Search {
    let kind = [("file", Kind::File), ("directory", Kind::Folder)].into_iter().find(|(name, _)| bound.has(name));
    Search {
        names: bound.value("include").words(),
        filter: bound.get("filter").map(Value::text),
        excluded: bound.value("exclude").words(),
        kind: kind.map(|(_, kind)| kind),
        recurses: bound.may_have("recurse") || bound.get("depth").is_some(),
        skips_git: !bound.may_have("force"),
    }
}

fn children(this: &mut PowerShell, bound: &Bound, input: Option<Value>) -> Value {
    let (shell, search) = (&this.state.shell, search(bound));
    let mut found = Vec::new();
    for (path, is_pattern) in this.given_paths(bound, input.or(Some(Value::Text(".".to_owned())))) {
        let (folder, leaf) = windows::split(&path);
        let is_of_kind =
            |path: &String| search.kind.zip(this.kind_of(path)).is_none_or(|(wanted, kind)| wanted == kind);
        if provider(&path).is_some() {
            found.push(format!("{path}/{}", word::hole("")));
        } else if is_pattern && search.recurses {
            // A pattern at the end is looked for at every depth.
            let search = Search { filter: search.filter.clone().or(Some(leaf.to_owned())), ..search.clone() };
            found.extend(
                windows::expand(this.walk, shell, folder)
                    .iter()
                    .flat_map(|folder| search.below(this.walk, shell, folder)),
            );
        } else if is_pattern || this.kind_of(&path) == Some(Kind::File) {
            let paths = if is_pattern { windows::expand(this.walk, shell, &path) } else { vec![path] };
            found.extend(paths.into_iter().filter(|path| search.admits(path)).filter(is_of_kind));
        } else {
            found.extend(search.below(this.walk, shell, &path));
        }
    }
    let item = |path: &String| match () {
        () if provider(path).is_some() => Value::Item(path.clone()),
        () if bound.has("name") && !search.recurses && word::is_known(path) => {
            Value::Text(windows::split(path).1.to_owned())
        }
        () => Value::Item(files::tidy(&shell.absolute(path))),
    };
    Value::gathered(found.iter().map(item))
}

fn test_path(this: &mut PowerShell, bound: &Bound, input: Option<Value>) -> Value {
    let kind = match this.given_paths(bound, input).as_slice() {
        [(path, false)] if bound.rest.is_empty() => this.kind_of(path),
        _ => None,
    };
    Value::from_truth(match kind {
        Some(Kind::Absent) => (!this.walk.ran_opaque_program).then_some(false),
        Some(kind) if word::fits("leaf", &bound.text("pathtype")) => Some(kind == Kind::File),
        Some(kind) => Some(kind == Kind::Folder || !word::fits("container", &bound.text("pathtype"))),
        None => None,
    })
}

fn set_location(this: &mut PowerShell, bound: &Bound, input: Option<Value>) -> Value {
    let directory = match bound.get("path literalpath").or(input.as_ref()).map(Value::text).as_deref() {
        Some("-" | "+") => word::hole("PWD"),
        path => this.item(path.unwrap_or("~")).text(),
    };
    let is_missing = matches!(this.kind_of(&directory), Some(Kind::Absent | Kind::File));
    this.missed_directory = Some(directory);
    let on_error = bound.get("erroraction").cloned().unwrap_or_else(|| this.variable("erroractionpreference"));
    if !is_missing || word::fits("stop", &on_error.text()) {
        this.assume_directory();
    }
    Value::Null
}
