//! Lines that fit the terminal. Every text goes through here, and stays text.

use std::io::{self, Write};
use std::path::Path;

use console::{Style, Term};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use sayso_model::{clip, visible, with_tilde};

/// Sentences are wrapped here, however wide the terminal.
const PROSE_WIDTH: usize = 100;
/// Rows are cut here when there is no terminal.
const PIPED_WIDTH: usize = 240;
/// A text is cut here before it is measured.
const LONGEST_TEXT: usize = 2000;

pub struct Page<'a> {
    out: &'a mut dyn Write,
    home: &'a Path,
    zone: TimeZone,
    pub width: usize,
}

impl<'a> Page<'a> {
    pub fn new(out: &'a mut dyn Write, home: &'a Path, zone: TimeZone) -> Self {
        let width = Term::stdout().size_checked().map_or(PIPED_WIDTH, |(_, columns)| columns.into());
        Self { out, home, zone, width }
    }

    pub fn gap(&mut self) -> io::Result<()> {
        writeln!(self.out)
    }

    pub fn heading(&mut self, text: &str) -> io::Result<()> {
        self.gap()?;
        self.row(text, &Style::new().bold())
    }

    /// One line, cut to the width.
    pub fn row(&mut self, text: &str, style: &Style) -> io::Result<()> {
        let text = visible(&clip(text, LONGEST_TEXT));
        writeln!(self.out, "{}", style.apply_to(console::truncate_str(text.trim_end(), self.width, "…")))
    }

    /// Words, on as many lines as they need. The first starts with `lead`, and the others line up after it.
    pub fn wrapped(&mut self, lead: &str, text: &str, style: &Style) -> io::Result<()> {
        let indent = " ".repeat(console::measure_text_width(lead));
        let layout =
            textwrap::Options::new(self.width.min(PROSE_WIDTH)).initial_indent(lead).subsequent_indent(&indent);
        let layout = layout.word_splitter(textwrap::WordSplitter::NoHyphenation).break_words(false);
        let text = visible(&clip(text, LONGEST_TEXT));
        textwrap::wrap(&text, layout).iter().try_for_each(|line| writeln!(self.out, "{}", style.apply_to(line)))
    }

    /// Lines to be copied, so none is cut or wrapped.
    pub fn verbatim(&mut self, text: &str) -> io::Result<()> {
        text.lines().try_for_each(|line| writeln!(self.out, "{}", visible(line)))
    }

    pub fn prose(&mut self, text: &str) -> io::Result<()> {
        self.wrapped("", text, &Style::new())
    }

    pub fn time(&self, time: Timestamp) -> String {
        self.zone.to_datetime(time).strftime("%F %R").to_string()
    }

    pub fn folder(&self, path: impl AsRef<Path>) -> String {
        with_tilde(path.as_ref(), Some(self.home))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_line_is_wider_than_the_terminal() {
        for text in ["rm notes ", "rm 議事録 ", "a\n \u{1b}[2J "].map(|text| text.repeat(50)) {
            for width in 16..120 {
                let mut out = Vec::new();
                let mut page = Page { width, ..Page::new(&mut out, Path::new("/home/dev"), TimeZone::UTC) };
                page.row(&text, &Style::new()).unwrap();
                page.wrapped("  12  ", &text, &Style::new()).unwrap();
                for line in String::from_utf8(out).unwrap().lines() {
                    assert!(console::measure_text_width(line) <= width && !line.contains('\u{1b}'), "{width}: {line}");
                }
            }
        }
    }
}
