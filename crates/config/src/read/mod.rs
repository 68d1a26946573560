//! From a file's bytes to its settings and rules.

mod advice;
mod patterns;
mod rule;
mod settings;
mod values;

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;
use std::path::Path;
use std::sync::Arc;

use memchr::memmem::Finder;
use toml_spanner::Arena;

pub use self::advice::suggestion;
use crate::{Config, Fault, Origin, RuleFile};

/// The largest file that is read.
const MAX_BYTES: u64 = 256 << 10;

/// A file's text, or `None` if there is no such file.
pub fn text(path: &Path, origin: Origin) -> Result<Option<String>, Fault> {
    let fault = |line, problem: &str, advice: &str| Fault {
        file: path.to_owned(),
        line,
        problem: problem.to_owned(),
        advice: advice.to_owned(),
    };
    let unreadable = |why| fault(None, &format!("it cannot be read: {why}"), "check its owner, its mode and its links");
    let entry = match fs::symlink_metadata(path) {
        Ok(entry) => entry,
        Err(why) if matches!(why.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => return Ok(None),
        // A folder that cannot be searched is nobody's project.
        Err(_) if origin == Origin::Project => return Ok(None),
        Err(why) => return Err(unreadable(why)),
    };
    let file = if entry.is_symlink() { fs::metadata(path).map_err(unreadable)? } else { entry };
    if !file.is_file() {
        return Err(fault(None, "it is not a file", "remove it"));
    }
    if file.len() > MAX_BYTES {
        return Err(fault(None, "it is larger than 256 KiB", "shorten it"));
    }
    let bytes = fs::read(path).map_err(unreadable)?;
    // This reads UTF-16 too, by its byte-order mark.
    let (text, _, is_broken) = encoding_rs::UTF_8.decode(&bytes);
    if is_broken || text.contains('\0') {
        let line = text.lines().position(|line| line.contains(['\u{FFFD}', '\0'])).map(|index| index + 1);
        return Err(fault(line, "it is not UTF-8 text", "save it with the encoding UTF-8"));
    }
    Ok(Some(text.into_owned()))
}

/// Adds what a file's text says to `config`. A mistake costs only its own rule or setting, but a file with any
/// loosens nothing.
pub fn into(config: &mut Config, file: Arc<RuleFile>, text: &str, home: &Path) {
    let (first_fault, first_rule) = (config.faults.len(), config.rules.len());
    let pieces = pieces(text);
    config.rules.reserve(pieces.len());
    let line_ends = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
    let mut reader = Reader { config, file, home, line_ends, start: 0, ids: BTreeSet::new() };
    for piece in pieces {
        match toml_spanner::parse(piece, &Arena::new()) {
            Ok(document) => reader.settings(document.table()),
            Err(error) => {
                let at = error.span().range().start;
                let line = piece.lines().nth(reader.line(at) - reader.line(0)).unwrap_or_default();
                reader.fault(at, error.message(piece), advice::on_syntax(line, error.kind()).to_owned());
            }
        }
        reader.start += piece.len();
    }
    if let Some(faults) = config.faults.get_mut(first_fault..).filter(|faults| !faults.is_empty()) {
        faults.sort_by_key(|fault| fault.line);
        config.rules.extract_if(first_rule.., |rule| rule.loosens()).for_each(drop);
    }
}

/// A file, cut before each `[[rule]]` line. So a slip in one rule's syntax leaves the others in force, and the parser
/// uses the same little memory again and again, which saves the hook most of its page faults.
fn pieces(text: &str) -> Vec<&str> {
    let long_quotes = [r#"""""#, "'''"].map(Finder::new);
    let is_in_long_string =
        |piece: &str| long_quotes.iter().any(|quote| quote.find_iter(piece.as_bytes()).count() % 2 == 1);
    let (mut pieces, mut start) = (Vec::new(), 0);
    for end in memchr::memmem::find_iter(text.as_bytes(), b"\n[[rule]]").map(|at| at + 1) {
        let Some(piece) = text.get(start..end) else { continue };
        if is_in_long_string(piece) {
            break;
        }
        pieces.push(piece);
        start = end;
    }
    pieces.extend(text.get(start..));
    pieces
}

/// The reading of one file. Positions are offsets in the piece that is being read.
struct Reader<'r> {
    config: &'r mut Config,
    file: Arc<RuleFile>,
    home: &'r Path,
    line_ends: Vec<usize>,
    /// Where that piece starts.
    start: usize,
    ids: BTreeSet<String>,
}

impl Reader<'_> {
    fn line(&self, at: usize) -> usize {
        self.line_ends.partition_point(|end| *end < self.start + at) + 1
    }

    fn remark(&self, at: usize, problem: String, advice: String) -> Fault {
        Fault { file: self.file.path.clone(), line: Some(self.line(at)), problem, advice }
    }

    #[cold]
    fn fault(&mut self, at: usize, problem: String, advice: String) {
        let fault = self.remark(at, problem, advice);
        self.config.faults.push(fault);
    }

    #[cold]
    fn ignore(&mut self, at: usize, problem: String, advice: String) {
        let ignored = self.remark(at, problem, advice);
        self.config.ignored.push(ignored);
    }
}
