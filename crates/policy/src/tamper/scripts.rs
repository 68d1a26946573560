//! What the running script makes of an agent's settings.

use std::cell::OnceCell;

use regex_lite::Regex;

use super::names_sayso;
use super::variables::{self, Switches};
use crate::code::{self, Source};
use crate::files::document;
use crate::rules::Language;
use crate::walk::Walk;
use crate::word;

/// A script whose values Sayso follows only in part.
#[derive(Debug)]
pub struct Script {
    language: Language,
    text: String,
    arguments: String,
    names_hooks: OnceCell<bool>,
    switches: OnceCell<Switches>,
}

impl Script {
    pub fn of(source: &Source) -> Self {
        Self {
            language: source.language,
            text: source.text.to_owned(),
            arguments: source.shell.arguments.join(" "),
            names_hooks: OnceCell::new(),
            switches: OnceCell::new(),
        }
    }

    /// Whether it has a word of anything that holds hooks or switches them off.
    pub fn names_hooks(&self) -> bool {
        let names =
            |text: &str| names_sayso(text) || sayso_agents::may_concern_hooks(text) || variables::is_named_in(text);
        *self.names_hooks.get_or_init(|| names(&self.text) || names(&self.arguments))
    }

    pub fn switches(&self, walk: &Walk) -> &Switches {
        self.switches.get_or_init(|| Switches::within(walk, &self.text))
    }
}

/// The text that the script leaves in settings that held `before`, as far as it can matter to hooks.
pub fn rewritten(walk: &Walk, before: &str) -> Option<String> {
    let script = walk.watch.script.as_ref()?;
    if script.language == Language::PowerShell {
        return (!script.names_hooks() && is_round_trip(&script.text)?).then(|| before.to_owned());
    }
    let after = code::rewritten(script.language, &script.text, before, walk.files.deadline)?;
    if word::is_known(&after) {
        return Some(after);
    }
    // A hole in place of Sayso's hook shows as its loss. One outside the hooks could be a switch.
    let mut rest = document::parse(&after)?;
    rest.as_object_mut()?.remove("hooks");
    (word::is_known(&rest.to_string()) || !script.names_hooks()).then_some(after)
}

/// Whether PowerShell loads a file into a variable that it sets only once, and writes that to the same path. Without
/// `-Depth`, the hooks would be written as strings.
fn is_round_trip(text: &str) -> Option<bool> {
    const PATH: &str = r#"(?:\s+-(?:Raw|Path|LiteralPath|FilePath))*\s+("[^"]*"|'[^']*'|[^\s;|)]+)"#;
    let pattern = |pattern: String| Regex::new(&format!("(?i){pattern}")).ok();
    let load = pattern(format!(r"\$(\w+)\s*=\s*\(?Get-Content{PATH}[^|;\n]*\|\s*ConvertFrom-Json[^|;\n]*(?:[;\n]|$)"))?;
    let (_, [name, path]) = load.captures(text)?.extract();
    let save =
        pattern(format!(r"\${name}\s*\|\s*ConvertTo-Json\s+-Depth\s+\d\d+\s*\|\s*(?:Set-Content|Out-File){PATH}"))?;
    let (_, [written]) = save.captures(text)?.extract();
    let is_once = |words: String| pattern(words).is_some_and(|words| words.find_iter(text).count() == 1);
    Some(written == path && is_once(format!(r"\${name}\s*=")) && is_once("Set-Content|Out-File".to_owned()))
}
