//! Redirections and here-documents.

use rable::{Node, NodeKind};

use super::{Bash, parts};
use crate::files::{self, Content};
use crate::walk::{Ran, Status, Stream};
use crate::word;

/// A file that a redirection writes to.
struct Sink {
    path: String,
    appends: bool,
    takes_output: bool,
}

impl Bash<'_, '_, '_> {
    /// Walks `inner` with the input and output that the redirections give it.
    pub(super) fn redirected(
        &mut self,
        redirects: &[Node],
        stdin: &Stream,
        inner: impl FnOnce(&mut Self, &Stream) -> Ran,
    ) -> Ran {
        let (mut input, mut sinks, feeds_pipe) = (None, Vec::new(), std::mem::take(&mut self.feeds_pipe));
        for redirect in redirects {
            self.redirect(redirect, &mut input, &mut sinks);
        }
        let stdin = input.as_ref().unwrap_or(stdin);
        let in_pipe = self.in_pipe;
        self.in_pipe |= sinks.iter().any(|sink| sink.takes_output);
        let mut ran = inner(self, stdin);
        self.in_pipe = in_pipe;
        // zsh sends the output to every file, and on down the pipe.
        let mut copies = if self.is_zsh { sinks.iter().filter(|sink| sink.takes_output).count() } else { 1 };
        for Sink { path, appends, takes_output } in sinks {
            copies = copies.saturating_sub(usize::from(takes_output));
            let output = match takes_output {
                true if copies > 0 || feeds_pipe => ran.output.clone(),
                true => std::mem::take(&mut ran.output),
                false => Stream::Text(word::hole("errors")),
            };
            self.spend(output.bytes());
            let content = match &output {
                // The shell empties the file before the command can read it.
                _ if !appends && self.reads_what_it_empties(&path, stdin) => Content::Text(""),
                Stream::Nothing if ran.status == Status::Success => Content::Text(""),
                Stream::Nothing => Content::Unknown,
                Stream::Text(text) => Content::Text(text),
                Stream::File(source) => Content::CopyOf(source),
            };
            if appends {
                files::append(self.walk, &self.shell, &path, content)
            } else {
                files::write(self.walk, &self.shell, &path, content)
            }
        }
        ran
    }

    fn reads_what_it_empties(&self, path: &str, stdin: &Stream) -> bool {
        const FILTERS: &str = "cat sort sed awk grep jq yq head tail uniq cut tr iconv";
        let step = self.walk.steps.last().map_or("", String::as_str);
        let (typed, target) = step.split_once(" >").unwrap_or((step, ""));
        let mut words = typed.split(' ');
        *stdin == Stream::File(self.shell.absolute(path))
            || words.next().is_some_and(|program| word::among(FILTERS, program))
                && words.next_back().is_some_and(|last| last == path || last == target.trim())
    }

    fn redirect(&mut self, redirect: &Node, input: &mut Option<Stream>, sinks: &mut Vec<Sink>) {
        match &redirect.kind {
            NodeKind::HereDoc { content, quoted, .. } => {
                self.spend(content.len());
                self.walk.private_texts.push(content.trim().to_owned());
                let text = if *quoted { content.clone() } else { self.expand_here_document(content) };
                self.walk.flow.note_printed(&text);
                *input = Some(Stream::Text(text));
            }
            NodeKind::Redirect { op, target, .. } if op == "<<<" => {
                self.walk.private_texts.push(parts::typed(target).into_owned());
                let text = self.expand_to_text(target) + "\n";
                self.walk.flow.note_printed(&text);
                *input = Some(Stream::Text(text));
            }
            NodeKind::Redirect { op, target, fd, .. } => {
                for path in self.paths_in(target) {
                    match op.as_str() {
                        "<" => {
                            let earlier = input.take().filter(|_| self.is_zsh).unwrap_or_default();
                            let file = Stream::File(self.shell.absolute(&path));
                            *input = Some(self.walk.concatenate(earlier, file, &self.shell));
                        }
                        ">&" if path.parse::<u8>().is_ok() => {}
                        ">" | ">|" | ">>" | "&>" | "&>>" | ">&" => {
                            sinks.push(Sink { path, appends: op.ends_with(">>"), takes_output: matches!(fd, -1 | 1) });
                        }
                        _ => {}
                    }
                }
            }
            _ => {}
        }
    }

    /// The files that a redirection's word names. Only in zsh can they be several.
    fn paths_in(&mut self, target: &Node) -> Vec<String> {
        let mut paths = self.expand_words(std::slice::from_ref(target));
        if self.is_zsh { paths } else { vec![paths.pop().unwrap_or_default()] }
    }
}
