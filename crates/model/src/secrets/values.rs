//! Where a value ends, however it is quoted, and whether it says anything.

use std::ops::Range;

use super::among_any_case;
use super::shapes::is_random;
use super::text::{Text, is_quote, is_word};
use crate::replace::{MASK, NOT_KEPT};

/// The backslashes before a quote that is nested in four strings.
const MAX_ESCAPES: usize = 15;

/// One argument, or the right side of an assignment.
#[derive(Debug, Clone)]
pub struct Value {
    /// Without its outer quotes.
    pub inner: Range<usize>,
    pub end: usize,
    pub is_quoted: bool,
}

impl<'t> Text<'t> {
    /// The quote at `index`, with whatever escapes it from the languages around it.
    pub fn quote_at(&self, index: usize) -> Option<&'t str> {
        if !matches!(self.at(index), b'"' | b'\'' | b'`' | b'\\') {
            return None;
        }
        let spelled = [r"'\''", r#"'"'"'"#, r#"""""#, "'''", "`\""].into_iter().find(|quote| self.has(index, quote));
        let doubled = ["''", "\"\""].into_iter().find(|quote| self.has(index, quote) && is_word(self.at(index + 2)));
        spelled.or(doubled).or_else(|| {
            let end = self.seek(index, |at| self.at(at) != b'\\' || at == index + MAX_ESCAPES);
            is_quote(self.at(end)).then(|| self.slice(index..end + 1))
        })
    }

    /// Where the text that starts at `start` is closed by `quote`, or else where its line ends.
    pub fn closing(&self, start: usize, quote: &str) -> usize {
        let (first, mut is_escaped) = (quote.bytes().next(), false);
        let end = self.seek(start, |index| {
            // To a shell, a backslash in single quotes is plain. To most languages it is not.
            let skips = is_escaped && (quote != "'" || self.at(index + 1).is_ascii_alphanumeric());
            is_escaped = !is_escaped && self.at(index) == b'\\';
            !skips && first == Some(self.at(index)) && self.has(index, quote)
        });
        if end < self.len() { end } else { self.skip(start, |byte| byte != b'\n') }
    }

    /// The value at `start`: quoted and bare pieces, as far as they touch.
    pub fn value_at(&self, start: usize) -> Value {
        let is_prefix = b"$@bfruNE".contains(&self.at(start)) && matches!(self.at(start + 1), b'"' | b'\'');
        let start = start + usize::from(is_prefix && self.at(start + 2).is_ascii_alphanumeric());
        let mut value = Value { inner: start..start, end: start, is_quoted: false };
        loop {
            let is_first = value.end == start;
            if let Some(quote) = self.quote_at(value.end) {
                let inside = value.end + quote.len();
                // Otherwise the quote closes a string that the whole value stands in.
                let next = self.at(inside);
                let opens = !next.is_ascii_whitespace() && (is_first || !b",;:)]}&|<>\"'\\`".contains(&next));
                if !opens {
                    return value;
                }
                let close = self.closing(inside, quote);
                value.inner = if is_first { inside } else { value.inner.start }..close;
                value.end = if self.has(close, quote) { close + quote.len() } else { close };
                value.is_quoted |= is_first;
            } else {
                let end = self.bare_end(value.end);
                if end == value.end || !is_first && b",:]}.".contains(&self.at(value.end)) {
                    return value;
                }
                (value.inner.end, value.end) = (end, end);
            }
        }
    }

    fn bare_end(&self, start: usize) -> usize {
        let (mut resumes, mut brackets) = (start, 0_usize);
        self.seek(start, |index| {
            let (byte, next) = (self.at(index), self.at(index + 1));
            match byte {
                _ if index < resumes => {}
                b'\\' if next == b'\n' || next == b'\r' || self.quote_at(index).is_some() => return true,
                b'\\' => resumes = index + 2,
                b'[' if self.has(index, NOT_KEPT) => resumes = index + NOT_KEPT.len(),
                b'$' if next == b'(' => resumes = index + 2,
                b'[' | b'{' => brackets += 1,
                b']' | b'}' if brackets > 0 => brackets -= 1,
                b']' | b'}' => return !is_word(next),
                b',' => return next.is_ascii_whitespace() || is_quote(next) || self.starts_pair(index + 1),
                _ => return byte.is_ascii_whitespace() || is_quote(byte) || b";&|<>()".contains(&byte),
            }
            false
        })
    }

    /// Whether `name=` stands at `index`.
    pub fn starts_pair(&self, index: usize) -> bool {
        let end = self.skip(index, is_word);
        end > index && self.at(end) == b'='
    }

    /// The argument that follows what ends at `end`.
    pub fn argument_after(&self, end: usize) -> Option<Value> {
        self.next_argument(end).map(|start| self.value_at(start)).filter(|value| !value.inner.is_empty())
    }

    /// The first few arguments after `end`.
    pub fn arguments_after(&self, end: usize) -> impl Iterator<Item = Value> {
        std::iter::successors(self.argument_after(end), |last| self.argument_after(last.end)).take(8)
    }

    /// Where the argument after `end` starts, on a command line or in a list of strings.
    pub fn next_argument(&self, end: usize) -> Option<usize> {
        let closed = end + self.quote_at(end).map_or(0, str::len);
        let is_listed = self.at(closed) == b',' && (closed > end || is_quote(self.before(end)));
        let start = self.skip_blanks(if is_listed { closed + 1 } else { end });
        (start > end).then_some(start)
    }

    /// The object or list that opens at `start`, without its brackets, and cut to `limit` bytes.
    pub fn bracketed(&self, start: usize, limit: usize) -> Range<usize> {
        let mut depth = 0_usize;
        let end = self.seek(start, |index| {
            match self.at(index) {
                b'{' | b'[' | b'(' => depth += 1,
                b'}' | b']' | b')' => depth = depth.saturating_sub(1),
                _ => {}
            }
            depth == 0 || index - start > limit
        });
        start + 1..end
    }

    /// The strings within `range`, without their quotes.
    pub fn strings_in(&self, range: Range<usize>) -> Vec<Range<usize>> {
        let (mut strings, mut index) = (Vec::new(), range.start);
        loop {
            index = self.seek(index, |index| index >= range.end || self.quote_at(index).is_some());
            let Some(quote) = self.quote_at(index).filter(|_| index < range.end) else { return strings };
            let end = self.closing(index + quote.len(), quote);
            strings.push(index + quote.len()..end);
            index = end + quote.len();
        }
    }
}

/// The name in `$name`, `${name}`, `$env:name`, `%name%` or `{name}`.
pub fn variable_in(value: &str) -> Option<&str> {
    let between = |open, close| value.strip_prefix(open)?.strip_suffix(close);
    let marked = between("${", "}").or(between("%", "%")).or(between("{", "}")).or(between("$env:", ""));
    // `$ecret99` is more likely a password than a variable.
    let is_usual = |name: &&str| !name.contains(char::is_lowercase) || !name.contains(char::is_numeric);
    let name = marked.or(between("$", "").filter(is_usual))?;
    (!name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')).then_some(name)
}

/// Whether a value is empty, a switch, taken out already, or fetched from elsewhere.
pub fn is_placeholder(value: &str) -> bool {
    let is_fetched = ["$(", "${{", "{{", "process.env", "os.environ", "os.getenv", "ENV[", "${process.env", "{os."];
    matches!(value, "" | "-" | MASK | NOT_KEPT)
        || among_any_case("true false null none nil undefined", value)
        || is_fetched.iter().any(|start| value.starts_with(start))
        || variable_in(value).is_some_and(|name| !name.contains(char::is_lowercase))
}

/// Whether a value names a file. A key in Base64 may start with a slash too.
pub fn is_path(value: &str) -> bool {
    let is_rooted = ["/", "./", "../", "~/", "$HOME/", "file://"].iter().any(|root| value.starts_with(root));
    let has_type =
        value.rsplit_once('.').is_some_and(|(_, ending)| among_any_case("json pem key p12 yaml yml txt csv", ending));
    let top = value.split('/').nth(1).unwrap_or_default();
    let is_key = value.starts_with('/') && top.chars().skip(1).any(char::is_uppercase) && is_random(value);
    has_type || is_rooted && !is_key || matches!(value.as_bytes(), [b'A'..=b'Z', b':', b'/' | b'\\', ..])
}
