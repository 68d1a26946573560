//! `for`, over words, files, folders, numbers or lines.

use super::Cmd;
use super::items::operands;
use super::parser::Node;
use crate::files::Kind;
use crate::walk::{Ran, Stream};
use crate::windows::{self, Search};
use crate::word;

/// How many letters after a loop's own are taken to hold the further tokens of a line.
const FURTHER_TOKENS: usize = 4;

impl Cmd<'_, '_, '_> {
    pub(super) fn repeat(&mut self, options: &[String], variable: char, set: &str, body: &Node) -> Ran {
        let has = |switch: &str| options.iter().any(|option| option.eq_ignore_ascii_case(switch));
        let setting = options.iter().find(|option| !option.starts_with('/')).map(|option| self.expand_late(option));
        let set = self.expand_late(set);
        let items = match () {
            () if has("/l") => vec![word::hole("NUMBER")],
            () if has("/f") => self.fields(&setting.unwrap_or_default(), set.trim()),
            () => {
                let root = has("/r").then(|| self.path(setting.as_deref().unwrap_or(".")));
                let kind = if has("/d") { Kind::Folder } else { Kind::File };
                operands(&set).into_iter().flat_map(|item| self.matching(item, kind, root.as_deref())).collect()
            }
        };
        let (outer, mut output) = (self.loop_variables.len(), Stream::Nothing);
        let further = (variable..='z').skip(1).take(if has("/f") { FURTHER_TOKENS } else { 0 });
        self.loop_variables.extend(further.map(|letter| (letter, word::hole("TOKEN"))));
        for item in items {
            self.loop_variables.push((variable, item));
            let ran = self.node(body, &Stream::Nothing);
            output = self.walk.concatenate(output, ran.output, &self.shell);
            self.loop_variables.pop();
        }
        self.loop_variables.truncate(outer);
        Ran { output, ..Ran::default() }
    }

    /// What one item of a set stands for, in each folder below `root` if there is one.
    fn matching(&self, item: String, kind: Kind, root: Option<&str>) -> Vec<String> {
        let is_pattern = item.contains(['*', '?']);
        match root {
            Some(root) => {
                let search = Search {
                    filter: Some(item),
                    kind: is_pattern.then_some(kind),
                    recurses: true,
                    skips_git: true,
                    ..Search::default()
                };
                search.below(self.walk, &self.shell, root)
            }
            None if is_pattern => {
                let mut paths = windows::expand(self.walk, &self.shell, &self.path(&item));
                paths.retain(|path| windows::kind_of(self.walk, &self.shell, path).is_none_or(|found| found == kind));
                paths
            }
            None => vec![super::expand::quoted(&item)],
        }
    }

    /// The first token of each line of a command's output, a string or files.
    fn fields(&mut self, options: &str, set: &str) -> Vec<String> {
        let options = options.to_lowercase();
        let (command_quote, text_quote) = if options.contains("usebackq") { ('`', '\'') } else { ('\'', '"') };
        let inside = |quote: char| set.strip_prefix(quote)?.strip_suffix(quote);
        let source = match (inside(command_quote), inside(text_quote)) {
            (Some(command), _) => {
                self.walk.nested(&self.shell, |walk| super::run(walk, command, &self.shell, &Stream::Nothing)).output
            }
            (_, Some(text)) => Stream::Text(text.to_owned()),
            _ => Stream::File(self.shell.absolute(&self.path(set.trim_matches('"')))),
        };
        let text = self.walk.glance_at(source, &self.shell);
        let tokens =
            options.split_once("tokens=").and_then(|(_, rest)| rest.split([' ', ',', '-']).next()).unwrap_or("1");
        let delimiters =
            options.split_once("delims=").map_or(" \t", |(_, rest)| rest.split(" tokens").next().unwrap_or(rest));
        let field = |line: &str| match tokens.parse::<usize>() {
            Ok(number) if word::is_known(line) => line
                .split(|c| delimiters.contains(c))
                .filter(|token| !token.is_empty())
                .nth(number.saturating_sub(1))
                .map(str::to_owned),
            _ => Some(line.to_owned()),
        };
        text.lines().filter_map(field).collect()
    }
}
