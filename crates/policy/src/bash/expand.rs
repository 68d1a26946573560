//! Turns a word as typed into the words that a program receives.

use rable::{Node, NodeKind};

use super::assignment::Target;
use super::fields::{Field, Fields, Quote};
use super::{Bash, TREE_FACTOR, parts, zsh};
use crate::files::glob;
use crate::walk::{Ran, Stream, WORD_BYTES};
use crate::word;

/// How many words one pair of braces, or several in one word, may yield before the word counts as unknown.
const MAX_BRACE_WORDS: usize = 4096;
/// A longer word counts as several of those, as it is parsed again for each alternative.
const BRACE_WORD_BYTES: usize = 64;

impl Bash<'_, '_, '_> {
    /// Expands a command's words: braces, tildes, variables, substitutions, splitting and globs.
    pub(super) fn expand_words(&mut self, words: &[Node]) -> Vec<String> {
        let mut expanded = Vec::with_capacity(words.len());
        for node in words {
            let source = parts::source(node);
            let is_plain = |b: u8| b.is_ascii_alphanumeric() || b"-_./=:,@+%".contains(&b);
            self.spend(source.len() + WORD_BYTES);
            match &node.kind {
                _ if self.walk.is_exhausted() => expanded.push(word::hole("TOO_MANY")),
                _ if source.bytes().all(is_plain) => expanded.push(source.to_owned()),
                NodeKind::Word { parts, .. } => self.expand_braces(source, parts, &mut expanded, &mut 0),
                _ => {}
            }
        }
        expanded
    }

    /// Braces are expanded as text, before anything else: `$a{b,c}` is `$ab $ac`.
    fn expand_braces(&mut self, source: &str, parts: &[Node], expanded: &mut Vec<String>, count: &mut usize) {
        let braces = parts.iter().enumerate().find_map(|(position, part)| {
            let NodeKind::BraceExpansion { content } = &part.kind else { return None };
            let quoted_before =
                parts.iter().take(position).map(|part| parts::source(part).matches(content).count()).sum();
            let (at, _) = source.match_indices(content).nth(quoted_before)?;
            // zsh fills in variables first, as in `{1..$last}`.
            let is_open_range = self.is_zsh && content.contains("..") && !content.contains(',') && !content.is_ascii();
            let filled = is_open_range.then(|| self.expand_here_document(content));
            Some((
                source.get(..at)?,
                parts::alternatives(filled.as_ref().unwrap_or(content), MAX_BRACE_WORDS)?,
                source.get(at + content.len()..)?,
            ))
        });
        let spellings = match (self.is_zsh.then(|| self.distribute(source)).flatten(), braces) {
            (Some(spellings), _) => Some(("", spellings, "")),
            (None, braces) => braces,
        };
        let Some((before, alternatives, after)) = spellings else { return self.expand_fields(parts, expanded) };
        for alternative in alternatives {
            *count += source.len().div_ceil(BRACE_WORD_BYTES);
            self.spend((source.len() + WORD_BYTES) * TREE_FACTOR);
            if *count > MAX_BRACE_WORDS || self.walk.is_exhausted() {
                return expanded.push(word::hole("TOO_MANY"));
            }
            let source = format!("{before}{alternative}{after}");
            self.expand_braces(&source, &parts::of_word(&source).unwrap_or_default(), expanded, count);
        }
    }

    pub(super) fn separators(&self) -> String {
        // NUL cannot be in a word, so it keeps `"$@"` apart even when IFS is empty.
        self.shell.get("IFS").filter(|ifs| word::is_known(ifs)).unwrap_or_else(|| " \t\n".to_owned()) + "\0"
    }

    fn expand_fields(&mut self, parts: &[Node], expanded: &mut Vec<String>) {
        let mut fields = Fields::new(Quote::None, self.separators());
        self.push_parts(&mut fields, parts);
        fields.end_field();
        for field in fields.done {
            if field.wildcards.is_empty() || self.walk.is_exhausted() {
                expanded.push(field.text);
            } else {
                let paths = self.paths_matching(field);
                self.walk.spend_on_words(&self.shell, &paths);
                expanded.extend(paths);
            }
        }
    }

    fn paths_matching(&mut self, field: Field) -> Vec<String> {
        if self.is_zsh {
            return self.glob_as_zsh(&field.letters());
        }
        let pattern = field.pattern();
        if !glob::has_wildcard(&pattern) {
            return vec![field.text];
        }
        glob::expand(self.walk, &self.shell, &pattern, &field.text, self.options.glob_hidden)
    }

    pub(super) fn expand_unsplit(&mut self, parts: &[Node], quote: Quote) -> Field {
        let mut fields = Fields::new(quote, String::new());
        self.push_parts(&mut fields, parts);
        fields.current
    }

    pub(super) fn expand_node(&mut self, node: &Node) -> Field {
        match &node.kind {
            NodeKind::Word { parts, .. } => self.expand_unsplit(parts, Quote::None),
            _ => self.argument_field(parts::source(node)),
        }
    }

    /// Expands a word that is neither split nor globbed, such as an assignment.
    pub(super) fn expand_to_text(&mut self, node: &Node) -> String {
        word::bounded(self.expand_node(node).text)
    }

    /// Whether text fits a pattern, if that can be told.
    pub(super) fn matches(&self, pattern: &Field, text: &str) -> Option<bool> {
        match pattern.pattern() {
            plain if plain == "*" => Some(true),
            plain if !word::is_known(&plain) || self.options.may_ignore_case || self.walk.guesses.has(text) => None,
            _ if self.is_zsh_pattern(pattern) => word::is_known(text).then(|| self.matches_as_zsh(pattern, text))?,
            plain if !word::is_known(text) => glob::matches_by_start(&plain, text),
            plain => Some(glob::matches(&plain, text)),
        }
    }

    fn expand_source(&mut self, source: &str, quote: Quote) -> Field {
        let parts = match self.is_zsh.then(|| zsh::veil_expansions(source)).flatten() {
            Some(value) => vec![Node::empty(NodeKind::WordLiteral { value })],
            None => parts::of_text(source),
        };
        self.expand_unsplit(&parts, quote)
    }

    pub(super) fn argument_field(&mut self, source: &str) -> Field {
        self.expand_source(source, Quote::None)
    }

    /// Expands the argument of `${name:-argument}` and its kind, as text and as a pattern.
    pub(super) fn expand_argument(&mut self, source: &str) -> (String, String) {
        let field = self.argument_field(source);
        let pattern = if self.is_zsh_pattern(&field) { word::hole("pattern") } else { field.pattern() };
        (field.text, pattern)
    }

    pub(super) fn expand_here_document(&mut self, body: &str) -> String {
        self.expand_source(body, Quote::HereDocument).text
    }

    fn push_parts(&mut self, fields: &mut Fields, parts: &[Node]) {
        for (position, part) in parts.iter().enumerate() {
            if self.walk.is_exhausted() {
                return fields.push_value(&word::hole("TOO_LONG"));
            }
            let words_before = fields.done.len();
            match &part.kind {
                NodeKind::WordLiteral { value } => {
                    self.push_literal(fields, value, position == 0, parts.len() == position + 1)
                }
                NodeKind::AnsiCQuote { decoded, .. } => {
                    fields.current.quoted = true;
                    fields.current.text.push_str(decoded);
                }
                NodeKind::LocaleString { content, .. } => self.push_parts(fields, &parts::of_text(content)),
                NodeKind::BraceExpansion { content } => {
                    // Here only where braces are not expanded, are no list, or would yield too many words.
                    self.expand_here_document(content);
                    let is_long_range = content.contains("..") && content.bytes().any(|b| b.is_ascii_digit());
                    let is_long_range = is_long_range || self.is_zsh && zsh::lift(content).contains('$');
                    if is_long_range { fields.push_value(&word::hole("n")) } else { fields.push_literal(content) }
                }
                NodeKind::ParamExpansion { param, op, arg } => {
                    let values = self.parameter(param, op.as_deref(), arg.as_deref().unwrap_or_default());
                    fields.push_list(&values);
                }
                NodeKind::CommandSubstitution { command, .. } => {
                    self.push_output(fields, |bash| bash.node(command, &Stream::Nothing));
                }
                NodeKind::ProcessSubstitution { command, .. } => {
                    let ran = self.subshell(|bash| bash.node(command, &Stream::Nothing));
                    self.push_pipe(fields, ran);
                }
                NodeKind::ParamLength { param } if param.is_empty() => fields.push_list(&self.parameter("#", None, "")),
                NodeKind::ParamLength { param } | NodeKind::ParamIndirect { param, .. } => {
                    fields.push_value(&word::hole(param));
                }
                NodeKind::ArithmeticExpansion { .. } => fields.push_value(&word::hole("n")),
                _ => {}
            }
            self.spend(parts::source(part).len() + (fields.done.len() - words_before) * WORD_BYTES);
        }
    }

    fn push_literal(&mut self, fields: &mut Fields, source: &str, is_first: bool, is_last: bool) {
        // The parser hands back a substitution as a literal when it is nested deep or does not parse.
        let unparsed =
            |opener: &str| source.strip_prefix(opener)?.strip_suffix(')').filter(|_| fields.quote != Quote::Single);
        if let Some(inner) = unparsed("$(") {
            return self.push_output(fields, |bash| bash.script(inner, &Stream::Nothing));
        }
        if let Some(inner) = unparsed("<(").or_else(|| unparsed(">(")).filter(|_| fields.quote == Quote::None) {
            let ran = self.subshell(|bash| bash.script(inner, &Stream::Nothing));
            return self.push_pipe(fields, ran);
        }
        let mut rest = source;
        if is_first && fields.quote == Quote::None {
            if let Some((left, value)) = source.split_once('=').filter(|(left, _)| self.is_plain_target(left)) {
                fields.push_literal(left);
                fields.current.text.push('=');
                rest = value;
            }
            rest = self.push_home(fields, rest, is_last);
        }
        // In an assignment a tilde counts after a colon too, as in a search path.
        while let Some((before, after)) = rest.find(":~").filter(|_| !fields.splits()).map(|at| rest.split_at(at + 1)) {
            self.push_text(fields, before);
            rest = if fields.quote == Quote::None { self.push_home(fields, after, is_last) } else { after };
        }
        self.push_text(fields, rest);
    }

    fn push_text(&mut self, fields: &mut Fields, source: &str) {
        if self.is_zsh { self.push_veiled(fields, source) } else { fields.push_literal(source) }
    }

    /// Expands the `~user` that source text may start with, and returns the rest.
    fn push_home<'t>(&self, fields: &mut Fields, source: &'t str, is_last: bool) -> &'t str {
        let Some(after) = source.strip_prefix('~') else { return source };
        let (user, tail) = after.split_at(after.find(['/', ':']).unwrap_or(after.len()));
        let Some(home) = self.home_of(user).filter(|_| is_last || !tail.is_empty()) else { return source };
        fields.current.text.push_str(&home);
        tail
    }

    /// Whether text before a `=` names a variable or an element, and needs no expanding.
    fn is_plain_target(&self, left: &str) -> bool {
        let Target { name, subscript, .. } = Target::of(left);
        let is_word = |text: &str| text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        subscript.is_none_or(is_word) && (crate::shell::is_name(name) || self.is_zsh && name.parse::<usize>().is_ok())
    }

    fn home_of(&self, user: &str) -> Option<String> {
        match user {
            "" => Some(self.shell.value("HOME")),
            "+" => Some(self.shell.cwd.clone()),
            "-" => Some(self.shell.value("OLDPWD")),
            _ if self.shell.get("USER").as_deref() == Some(user) => Some(self.shell.value("HOME")),
            _ => crate::shell::is_name(user).then(|| word::hole(&format!("HOME_OF_{user}"))),
        }
    }

    fn push_output(&mut self, fields: &mut Fields, command: impl FnOnce(&mut Bash<'_, '_, '_>) -> Ran) {
        let (guesses, ran) = (self.walk.guesses.count(), self.subshell(command));
        let output = self.glance_at(ran.output);
        let text = output.trim_end_matches('\n');
        self.walk.guesses.keep(text, guesses);
        fields.push_value(text);
    }

    /// A process substitution is the name of a pipe that holds the command's output.
    pub(super) fn push_pipe(&mut self, fields: &mut Fields, ran: Ran) {
        let text = self.glance_at(ran.output);
        fields.current.text.push_str(&self.walk.files.make_pipe(text));
    }
}
