//! JSON with comments, edited in place.
//!
//! Adding an item only inserts bytes, and removing it takes out the same ones. The parser's own editor would lay
//! out a file on one line afresh.

use std::ops::Range;

use jsonc_parser::ast::Value as Node;
use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, ParseOptions, Scanner, ScannerOptions, parse_to_ast};
use serde_json::Value;

pub(super) const BYTE_ORDER_MARK: &str = "\u{feff}";
const USUAL_INDENT: &str = "  ";

/// An agent that cannot read its settings runs no hook, so nothing looser than comments is let by.
const STRICT: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_loose_object_property_names: false,
    allow_trailing_commas: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// One step from a container to an item in it. Of two keys with one name, an agent reads the last.
#[derive(Debug, Clone, Copy)]
pub(super) enum Step<'a> {
    Key(&'a str),
    Index(usize),
}

/// A file's text. An edit at a place that does not exist changes nothing.
pub(super) struct Json {
    mark: &'static str,
    text: String,
}

/// What a file has, or an agent accepts, beyond plain JSON.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Extras {
    pub(crate) mark: bool,
    pub(crate) comments: bool,
}

/// An object or a list, as places in the text.
struct Container {
    /// What is between its brackets.
    inside: Range<usize>,
    items: Vec<(Option<String>, Range<usize>)>,
}

impl Json {
    pub(super) fn new(text: &str) -> Self {
        let (mark, text) = text.strip_prefix(BYTE_ORDER_MARK).map_or(("", text), |rest| (BYTE_ORDER_MARK, rest));
        Self { mark, text: text.to_owned() }
    }

    /// What it holds, if anything. An error says what is wrong, and on which line.
    pub(super) fn value(&self) -> Result<Option<Value>, String> {
        Ok(self.root()?.map(Value::from))
    }

    /// Whether it has a byte order mark or a comment, which plain JSON does not allow.
    pub(super) fn extras(&self) -> Extras {
        let comments = self
            .tokens(0..self.text.len())
            .iter()
            .any(|(token, _)| matches!(token, Token::CommentLine(_) | Token::CommentBlock(_)));
        Extras { mark: !self.mark.is_empty(), comments }
    }

    pub(super) fn into_text(self) -> String {
        format!("{}{}", self.mark, self.text)
    }

    /// Gives a text that holds no value an empty object.
    pub(super) fn add_root(&mut self) {
        self.text.insert_str(0, &format!("{{}}{}", self.line_break()));
    }

    /// Undoes [`Json::add_root`], and says whether that leaves nothing at all.
    pub(super) fn remove_root(&mut self) -> bool {
        if let Some(root) = self.container(&[]) {
            let rest = self.slice(root.inside.end + 1..self.text.len());
            let end = self.text.len() - rest.strip_prefix(self.line_break()).unwrap_or(rest).len();
            self.text.replace_range(root.inside.start - 1..end, "");
        }
        self.text.is_empty()
    }

    /// How many times an object has this key.
    pub(super) fn count(&self, object: &[Step], key: &str) -> usize {
        let items = self.container(object).map(|object| object.items).unwrap_or_default();
        items.iter().filter(|(name, _)| name.as_deref() == Some(key)).count()
    }

    /// The line on which an item starts, or the whole value if there is no such item.
    pub(super) fn line(&self, path: &[Step]) -> usize {
        let item = self.surroundings(path).map(|(_, item, _)| item.start);
        let start = item.or_else(|| Some(self.root().ok()??.start())).unwrap_or_default();
        self.slice(0..start).split('\n').count()
    }

    /// The white space in a container that holds nothing else, not even a comment.
    pub(super) fn blank(&self, path: &[Step]) -> Option<&str> {
        Some(self.slice(self.container(path)?.inside)).filter(|inside| inside.trim().is_empty())
    }

    /// Replaces the white space in such a container.
    pub(super) fn set_blank(&mut self, path: &[Step], blank: &str) {
        if let Some(container) = self.container(path).filter(|_| self.blank(path).is_some()) {
            self.text.replace_range(container.inside, blank);
        }
    }

    /// Adds an element, or a key with its value, at the end of a container and in the manner of its neighbours.
    pub(super) fn append(&mut self, path: &[Step], item: &str) {
        let Some(Container { inside, items }) = self.container(path) else { return };
        let line_break = self.line_break();
        if let Some((_, last)) = items.last() {
            let indent = self.line_up_to(last.start);
            let (place, lead) = if indent.trim().is_empty() {
                (self.after_comments_on_line(last.end..inside.end), format!("{line_break}{indent}"))
            } else {
                (last.end, " ".to_owned())
            };
            self.text.insert_str(place, &format!("{lead}{item}"));
            self.text.insert(last.end, ',');
        } else if path.is_empty() || self.text.trim().contains('\n') {
            let line = self.line_up_to(inside.start);
            let outer = format!("{line_break}{}", line.strip_suffix(line.trim_start()).unwrap_or_default());
            let close = if self.blank(path).is_some_and(|blank| !blank.contains('\n')) { outer.as_str() } else { "" };
            let place = self.tokens(inside.clone()).last().map_or(inside.start, |(_, comment)| comment.end);
            self.text.insert_str(place, &format!("{outer}{}{item}{close}", self.indent()));
        } else {
            self.text.insert_str(inside.start, item);
        }
    }

    /// Puts other text in an item's place.
    pub(super) fn replace(&mut self, path: &[Step], item: &str) {
        if let Some((_, range, _)) = self.surroundings(path) {
            self.text.replace_range(range, item);
        }
    }

    /// Takes out an item, with its comma and the white space before it. Comments stay.
    pub(super) fn remove(&mut self, path: &[Step]) {
        let Some((before, item, after)) = self.surroundings(path) else { return };
        let leading = self.tokens(before.clone());
        let rest_of_line = self.slice(item.end..self.text.len()).lines().next().unwrap_or_default();
        let start = match leading.last() {
            // Its line break keeps the comment from swallowing what follows.
            Some((Token::CommentLine(_), _)) if !matches!(rest_of_line.trim(), "" | ",") => item.start,
            Some((_, token)) => token.end,
            None => before.start,
        };
        let next_moves_up = before.is_empty() && self.slice(after.clone()).trim_matches(' ') == ",";
        let comma = self.tokens(after.clone()).into_iter().chain(leading).find(|(token, _)| *token == Token::Comma);
        let comma = if next_moves_up { Some(after) } else { comma.map(|(_, comma)| comma) };
        let mut cuts: Vec<_> = comma.into_iter().chain(Some(start..item.end)).collect();
        cuts.sort_by_key(|cut| cut.start);
        for cut in cuts.into_iter().rev() {
            self.text.replace_range(cut, "");
        }
    }

    fn root(&self) -> Result<Option<Node<'_>>, String> {
        let parsed = parse_to_ast(&self.text, &CollectOptions::default(), &STRICT).map_err(|error| {
            format!("{} on line {}, column {}", error.kind(), error.line_display(), error.column_display())
        })?;
        Ok(parsed.value)
    }

    fn container(&self, path: &[Step]) -> Option<Container> {
        let root = self.root().ok()??;
        let node = path.iter().try_fold(&root, |node, step| match *step {
            Step::Key(key) => Some(&node.as_object()?.properties.iter().rfind(|it| it.name.as_str() == key)?.value),
            Step::Index(index) => node.as_array()?.elements.get(index),
        })?;
        let items = match node {
            Node::Object(object) => {
                object.properties.iter().map(|it| (Some(it.name.as_str().to_owned()), it.start()..it.end())).collect()
            }
            Node::Array(list) => list.elements.iter().map(|it| (None, it.start()..it.end())).collect(),
            _ => return None,
        };
        Some(Container { inside: node.start() + 1..node.end() - 1, items })
    }

    /// The gap before an item, the item, and the gap after it.
    fn surroundings(&self, path: &[Step]) -> Option<(Range<usize>, Range<usize>, Range<usize>)> {
        let (last, parent) = path.split_last()?;
        let Container { inside, items } = self.container(parent)?;
        let index = match *last {
            Step::Key(key) => items.iter().rposition(|(name, _)| name.as_deref() == Some(key))?,
            Step::Index(index) => index,
        };
        let item = items.get(index)?.1.clone();
        let start = items.get(..index)?.last().map_or(inside.start, |(_, previous)| previous.end);
        let end = items.get(index + 1).map_or(inside.end, |(_, next)| next.start);
        Some((start..item.start, item.clone(), item.end..end))
    }

    /// The tokens in a part of the text. Between items, those are comments and a comma.
    fn tokens(&self, gap: Range<usize>) -> Vec<(Token<'_>, Range<usize>)> {
        let mut scanner = Scanner::new(self.slice(gap.clone()), &ScannerOptions::default());
        let mut tokens = Vec::new();
        while let Ok(Some(token)) = scanner.scan() {
            tokens.push((token, gap.start + scanner.token_start()..gap.start + scanner.token_end()));
        }
        tokens
    }

    fn after_comments_on_line(&self, gap: Range<usize>) -> usize {
        let mut end = gap.start;
        for (_, comment) in self.tokens(gap) {
            if self.slice(end..comment.start).contains('\n') {
                break;
            }
            end = comment.end;
        }
        end
    }

    /// One level of indentation.
    fn indent(&self) -> &str {
        let first = self.container(&[]).and_then(|root| Some(root.items.first()?.1.start));
        first.map(|start| self.line_up_to(start)).filter(|line| line.trim().is_empty()).unwrap_or(USUAL_INDENT)
    }

    fn line_break(&self) -> &'static str {
        if self.text.contains("\r\n") { "\r\n" } else { "\n" }
    }

    fn line_up_to(&self, place: usize) -> &str {
        self.slice(0..place).rsplit('\n').next().unwrap_or_default()
    }

    fn slice(&self, range: Range<usize>) -> &str {
        self.text.get(range).unwrap_or_default()
    }
}
