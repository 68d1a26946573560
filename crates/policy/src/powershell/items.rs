//! The cmdlets that make, change and remove files.

use super::PowerShell;
use super::binding::{Bound, Signature};
use super::cmdlets::Cmdlet;
use super::listing::{CHOOSING, provider};
use super::value::Value;
use crate::files::{self, Content, Kind, Reach, Transfer};
use crate::walk::Details;
use crate::{findings, windows, word};

pub fn cmdlet(name: &str) -> Option<Cmdlet> {
    const CONTENT: Signature = Signature("path value", CHOOSING, "force nonewline");
    const OUTPUT: Signature =
        Signature("filepath", "path literalpath inputobject width delimiter variable", "append noclobber force");
    const NEW: Signature = Signature("path", "name itemtype value target", "force");
    Some(match name {
        "remove-item" => {
            (Signature("path", "literalpath filter include exclude stream", "recurse force rf fr"), remove)
        }
        "copy-item" => (
            Signature("path destination", "literalpath filter include exclude tosession fromsession", "recurse force"),
            copy,
        ),
        "move-item" => (Signature("path destination", CHOOSING, "force"), |this, bound, input| {
            let (sources, destination) = this.ends(bound, input);
            files::transfer_into(
                this.walk,
                &this.state.shell,
                &sources,
                &destination,
                Transfer { moves: true, spares: !bound.may_have("force") },
            );
            Value::Null
        }),
        "rename-item" => (Signature("path newname", "literalpath", "force"), rename),
        "new-item" => (NEW, |this, bound, input| this.create(bound, input, &bound.text("itemtype").to_lowercase())),
        "mkdir" => (Signature("path", "name", "force"), |this, bound, input| this.create(bound, input, "directory")),
        "new-temporaryfile" => (NEW, |this, _, _| this.temporary_file()),
        "set-content" | "clear-content" => (CONTENT, |this, bound, input| this.write_each(bound, input, false)),
        "add-content" => (CONTENT, |this, bound, input| this.write_each(bound, input, true)),
        "out-file" | "tee-object" | "export-csv" | "export-clixml" => (OUTPUT, |this, bound, input| {
            let value = input.unwrap_or_else(|| bound.value("inputobject"));
            bound.get("variable").inspect(|name| this.set(&name.text(), value.clone()));
            this.write(&bound.text("filepath path literalpath"), &value, bound.has("append") || bound.has("noclobber"));
            value
        }),
        "compress-archive" => {
            (Signature("path destinationpath", "literalpath compressionlevel", "force update"), |this, bound, input| {
                let (members, archive) = (this.paths(bound, input), this.path(&bound.text("destinationpath")));
                this.write(&archive, &Value::unknown("ARCHIVE"), !bound.may_have("force"));
                this.walk.files.pack(&members, &archive, &this.state.shell);
                Value::Null
            })
        }
        _ => return None,
    })
}

fn remove(this: &mut PowerShell, bound: &Bound, input: Option<Value>) -> Value {
    let mut paths = if bound.get("stream").is_some() { Vec::new() } else { this.paths(bound, input) };
    // Outside Windows `rm` is the program, which takes any number of paths.
    paths.extend(
        bound.rest.iter().flat_map(Value::words).filter(|word| !word.starts_with('-')).map(|path| this.path(&path)),
    );
    let shell = &this.state.shell;
    let drive = |path: &String| provider(path).or_else(|| provider(&shell.absolute(path)));
    let (others, paths): (Vec<String>, Vec<String>) = paths.into_iter().partition(|path| drive(path).is_some());
    let reach = if bound.may_have("recurse rf fr") { Reach::Folders } else { Reach::Files };
    files::delete(this.walk, shell, &paths, reach);
    let (session, lasting): (Vec<String>, Vec<String>) = others
        .into_iter()
        .partition(|path| drive(path).is_some_and(|drive| word::among("env alias function variable", &drive)));
    if !lasting.is_empty() {
        let summary = "delete registry keys, certificates or other settings of Windows".to_owned();
        let target = shell.machine();
        this.walk.report(
            &findings::DELETE_WINDOWS_SETTINGS,
            Details { summary, target, object: word::listed(&lasting), ..Details::default() },
        );
    }
    for name in session.iter().filter(|path| word::fits("env:*", path)) {
        this.set(&name.replace(['\\', '/'], ""), Value::Null);
    }
    Value::Null
}

fn copy(this: &mut PowerShell, bound: &Bound, input: Option<Value>) -> Value {
    let (mut sources, destination) = this.ends(bound, input);
    if let Some(session) = bound.get("tosession") {
        files::upload(this.walk, &this.state.shell, &sources, &session.text());
        return Value::Null;
    }
    // Without `-Recurse`, a folder's copy is empty.
    sources.retain(|source| bound.may_have("recurse") || this.kind_of(source) != Some(Kind::Folder));
    files::transfer_into(this.walk, &this.state.shell, &sources, &destination, Transfer::COPY);
    Value::Null
}

/// Renaming never replaces anything, even with `-Force`.
fn rename(this: &mut PowerShell, bound: &Bound, input: Option<Value>) -> Value {
    let paths = Value::gathered(this.paths(bound, input).iter().map(|path| this.item(path)));
    this.each(&paths, "_", |this, item| {
        let name = bound.value("newname");
        let name = if matches!(name, Value::Block(_)) { this.apply(&name, item) } else { name };
        windows::rename(this.walk, &this.state.shell, &item.text(), &name.text());
        Value::Null
    })
}

impl PowerShell<'_, '_, '_> {
    /// The sources and the destination of a copy or a move.
    fn ends(&self, bound: &Bound, input: Option<Value>) -> (Vec<String>, String) {
        (self.paths(bound, input), self.path(&bound.get("destination").map_or_else(|| ".".to_owned(), Value::text)))
    }

    fn create(&mut self, bound: &Bound, input: Option<Value>, item_type: &str) -> Value {
        let folders = bound.get("path").map_or_else(|| vec![".".to_owned()], Value::words);
        let value = input.unwrap_or_else(|| bound.value("value target"));
        let forces = bound.may_have("force");
        Value::gathered(folders.iter().map(|folder| {
            let path = self
                .path(&bound.get("name").map_or_else(|| folder.clone(), |name| format!("{folder}/{}", name.text())));
            match item_type.chars().next() {
                _ if provider(&path).is_some() => {}
                Some('d') => files::create(self.walk, &self.state.shell, &path, Kind::Folder),
                Some('s' | 'j' | 'h') => {
                    let target = self.item(&value.text()).text();
                    files::link(self.walk, &self.state.shell, &target, &path, forces);
                }
                _ => _ = self.write(&path, &value, !forces),
            }
            self.item(&path)
        }))
    }

    /// What is piped in is the text if a path is given, and otherwise the files.
    fn write_each(&mut self, bound: &Bound, input: Option<Value>, appends: bool) -> Value {
        let has_path = bound.get("path literalpath").is_some();
        let value = bound.get("value").or(input.as_ref().filter(|_| has_path)).cloned().unwrap_or_default();
        for path in self.paths(bound, input) {
            self.write(&path, &value, appends);
        }
        Value::Null
    }

    pub(super) fn write(&mut self, path: &str, value: &Value, appends: bool) -> Value {
        self.keep_private(value);
        let (path, text) = (self.path(path), value.joined("\n"));
        // Writing back what was made from the file's own content is an edit, as `sed -i` is.
        let is_edit = !path.is_empty() && text.contains(&word::output_of(["cat", &path]));
        let content = if let Value::Content(source) = value { Content::CopyOf(source) } else { Content::Text(&text) };
        match () {
            () if provider(&path).is_some() => {}
            () if appends => files::append(self.walk, &self.state.shell, &path, content),
            () if is_edit => files::write_back(self.walk, &self.state.shell, &path, content),
            () => files::write(self.walk, &self.state.shell, &path, content),
        }
        Value::Null
    }
}
