//! A rule in words.

use crate::{PathPattern, Rule};

impl Rule {
    /// What it matches, as in ``running `gws`, except `gws auth` ``.
    pub fn subject(&self) -> String {
        let paths = |patterns: &[PathPattern]| any_of(patterns.iter().map(|pattern| &pattern.typed));
        let named = |patterns: &[String]| match (&self.name, any_of(patterns)) {
            (Some(name), Some(patterns)) => Some(format!("{name} ({patterns})")),
            (_, patterns) => patterns,
        };
        let target = if self.object.is_empty() { named(&self.target) } else { any_of(&self.target) };
        let files = [("writing", &self.write), ("deleting", &self.delete)]
            .map(|(verb, patterns)| paths(patterns).map(|paths| format!("{verb} {paths}")));
        let calls = [("running", &self.run), ("using the tool", &self.tool)]
            .map(|(verb, patterns)| any_of(patterns).map(|names| format!("{verb} {names}")));
        let either = |deeds: [Option<String>; 2]| deeds.into_iter().flatten().reduce(|a, b| format!("{a} or {b}"));
        let deeds = [
            any_of(&self.class).map(|classes| format!("any {classes} action")),
            any_of(&self.builtin).map(|ids| format!("what the built-in rule {ids} finds")),
            either(files),
            named(&self.object).map(|object| format!("changing {object}")),
            either(calls),
        ];
        let deed = deeds.into_iter().flatten().reduce(|deed, means| format!("{deed} by {means}"));
        let circumstances = [
            target.map(|target| format!(" on {target}")),
            paths(&self.folder).map(|folders| format!(" in {folders}")),
            any_of(&self.except).map(|exceptions| format!(", except {exceptions}")),
            self.assign.map(|class| format!(", as `{class}`")),
            self.require.as_ref().map(|check| {
                if check.is_trusted {
                    format!(", while `{}` fails", check.name())
                } else {
                    format!(", in place of the check `{}`", check.name())
                }
            }),
        ];
        let anything = if self.target.is_empty() { "any Tier-0 action" } else { "any call" };
        circumstances.into_iter().flatten().fold(deed.unwrap_or_else(|| anything.to_owned()), |text, more| text + &more)
    }
}

fn any_of<T: ToString>(items: impl IntoIterator<Item = T>) -> Option<String> {
    let mut items: Vec<String> = items.into_iter().map(|item| format!("`{}`", item.to_string())).collect();
    let last = items.pop()?;
    Some(if items.is_empty() { last } else { format!("{} or {last}", items.join(", ")) })
}
