//! The things that are called, as the rules see them. Each function walks `inner` as that thing's doing.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::path::Path;

use sayso_model::{Class, Operation, ToolCall};

use super::calls::{Subject, around};
use super::command::{self, Reading};
use super::deed::{CONTENT_FLAGS, Deed};
use super::{broken, paths};
use crate::api::fields;
use crate::args::Args;
use crate::code::Source;
use crate::programs::http::Request;
use crate::programs::{Call, program_name};
use crate::shell::Shell;
use crate::walk::{Details, Stream, Walk};
use crate::{mcp, rules, word};

/// A shorter argument of a tool says nothing by itself.
const MIN_PRIVATE_CHARS: usize = 6;
/// How many of a program's operands stand as the object.
const MAX_NAMES: usize = 8;

/// The agent's own tool call.
pub fn tool(walk: &mut Walk, call: &ToolCall, inner: impl FnOnce(&mut Walk)) {
    if walk.has_no_own_rules() {
        return inner(walk);
    }
    broken::tool(walk, call);
    around(walk, call, inner);
    if let Operation::Mcp { arguments, .. } = &call.operation {
        walk.private_texts.extend(fields::contents(arguments));
    }
}

pub fn program<T>(walk: &mut Walk, call: &Call, inner: impl FnOnce(&mut Walk) -> T) -> T {
    if walk.has_no_own_rules() {
        return inner(walk);
    }
    broken::program(walk, call);
    Program::new(call, false).walk(walk, inner)
}

/// A script that an interpreter is given, whether or not it can be read.
pub fn script<T>(walk: &mut Walk, path: &str, shell: &Shell, inner: impl FnOnce(&mut Walk) -> T) -> T {
    if walk.has_no_own_rules() {
        return inner(walk);
    }
    let args = shell.arguments.get(1..).unwrap_or_default();
    let call = Call { name: path, program: &program_name(path), args, stdin: &Stream::Nothing, shell };
    Program::new(&call, true).walk(walk, inner)
}

/// A command that a shell has carried out itself.
pub fn builtin(walk: &mut Walk, words: &[String], shell: &Shell) {
    if let Some((name, args)) = words.split_first().filter(|_| !walk.has_no_own_rules()) {
        let call = Call { name, program: &name.to_ascii_lowercase(), args, stdin: &Stream::Nothing, shell };
        around(walk, &Builtin(Program::new(&call, true)), |_| ());
    }
}

pub fn request(walk: &mut Walk, shell: &Shell, request: &Request, inner: impl FnOnce(&mut Walk)) {
    if walk.has_no_own_rules() { inner(walk) } else { around(walk, &(shell, request), inner) }
}

pub fn code<T>(walk: &mut Walk, source: &Source, inner: impl FnOnce(&mut Walk) -> T) -> T {
    if walk.has_no_own_rules() { inner(walk) } else { around(walk, source, inner) }
}

pub struct Program<'p> {
    pub call: &'p Call<'p>,
    /// Whether its name is a file's path even without a slash.
    pub is_script: bool,
    args: OnceCell<Args<'p>>,
}

impl<'p> Program<'p> {
    fn new(call: &'p Call<'p>, is_script: bool) -> Self {
        Self { call, is_script, args: OnceCell::new() }
    }

    fn walk<T>(&self, walk: &mut Walk, inner: impl FnOnce(&mut Walk) -> T) -> T {
        around(walk, self, |walk| {
            paths::outputs(walk, self);
            inner(walk)
        })
    }

    /// Its arguments, which are sorted only if a rule needs them.
    pub fn args(&self) -> &Args<'p> {
        self.args.get_or_init(|| rules::args_of(self.call))
    }
}

impl Subject for Program<'_> {
    fn named_by<'r>(&self, walk: &Walk, run: &'r [String], _: &'r [String], reading: Reading) -> Option<&'r String> {
        run.iter().find(|pattern| command::fits(walk, pattern, self, reading))
    }

    fn words(&self) -> (&str, &[String]) {
        (self.call.name, self.call.args)
    }

    fn deed(&self, walk: &Walk) -> Deed {
        Deed::of_program(walk, self)
    }

    fn is_rehearsal(&self) -> bool {
        self.args().is_rehearsal()
    }

    fn details(&self, walk: &mut Walk, class: Class) -> Details {
        let (Call { name, program, args: words, shell, .. }, args) = (*self.call, self.args());
        let (service, sends) = (rules::service(walk, self.call), matches!(class, Class::Send | Class::Publish));
        let contents = args.named(CONTENT_FLAGS).chain(args.named("--json")).filter(|_| sends || service.is_some());
        let is_prose = |word: &&str| sends && word.contains(|c: char| c.is_whitespace() || !c.is_ascii());
        let prose = words.iter().map(String::as_str).filter(is_prose);
        let mut sent = HashSet::new();
        let texts = contents.filter_map(|flag| flag.value.or(flag.loose_value)).chain(prose);
        let previews: Vec<String> =
            texts.filter(|text| sent.insert(*text)).filter_map(|text| walk.message(text)).collect();
        // Any other program's operands may be the very text that it writes.
        let operands = args.operands.iter().filter(|operand| !operand.loose && (sends || service.is_some()));
        let names = operands
            .map(|operand| operand.text)
            .filter(|text| !sent.contains(text) && !text.contains([' ', '\n', '{']));
        let place = walk.place(shell);
        let own_place = || if class.is_outward() { format!("{program} in {place}") } else { place.clone() };
        Details {
            summary: format!("run {}", name.rsplit('/').next().unwrap_or(name)),
            object: names.take(MAX_NAMES).collect::<Vec<_>>().join(" "),
            target: service.map_or_else(own_place, |service| service.target),
            loss: None,
            preview: (sends && !previews.is_empty()).then(|| previews.join("\n")),
        }
    }
}

/// A builtin changes nothing that has a name elsewhere.
struct Builtin<'p>(Program<'p>);

impl Subject for Builtin<'_> {
    fn named_by<'r>(&self, walk: &Walk, run: &'r [String], tool: &'r [String], reading: Reading) -> Option<&'r String> {
        self.0.named_by(walk, run, tool, reading)
    }

    fn details(&self, walk: &mut Walk, class: Class) -> Details {
        self.0.details(walk, class)
    }
}

impl Subject for ToolCall {
    fn named_by<'r>(&self, _: &Walk, _: &'r [String], patterns: &'r [String], _: Reading) -> Option<&'r String> {
        let fits = |pattern: &str| match &self.operation {
            _ if word::fits(pattern, &self.tool) => true,
            Operation::Mcp { server, tool, .. } => [format!("mcp__{server}__{tool}"), format!("mcp__{server}")]
                .iter()
                .any(|name| word::fits(pattern, name)),
            _ => false,
        };
        patterns.iter().find(|pattern| fits(pattern))
    }

    fn file(&self) -> Option<&Path> {
        match &self.operation {
            Operation::Write { path, .. } | Operation::Edit { path, .. } | Operation::Delete { path } => Some(path),
            _ => None,
        }
    }

    fn deed(&self, _: &Walk) -> Deed {
        match &self.operation {
            Operation::Mcp { server, tool, arguments } => Deed::of_mcp(mcp::target(server, arguments), tool, arguments),
            _ => Deed::default(),
        }
    }

    fn is_rehearsal(&self) -> bool {
        matches!(&self.operation, Operation::Mcp { arguments, .. } if fields::is_rehearsal(arguments))
    }

    fn details(&self, walk: &mut Walk, _: Class) -> Details {
        let (summary, target) = (format!("use the tool {}", self.tool), walk.files.local_place(&self.cwd));
        match &self.operation {
            Operation::Mcp { server, tool, arguments } => {
                let previews: Vec<String> =
                    fields::message(arguments).iter().filter_map(|text| walk.message(text)).collect();
                let names = [fields::recipients(arguments), fields::names(arguments), vec![tool.clone()]];
                let object = word::listed(&names.iter().find(|names| !names.is_empty()).cloned().unwrap_or_default());
                // No built-in rule says which of this tool's arguments it sends, so only those that name things are kept.
                let target = mcp::target(server, arguments);
                let names = names.iter().flatten().flat_map(|name| parts_of_name(name));
                let names: HashSet<&str> = names.collect();
                let is_kept =
                    |text: &String| target.contains(text) || object.contains(text) || names.contains(text.as_str());
                let texts = fields::leaves(arguments).into_iter();
                walk.private_texts
                    .extend(texts.filter(|text| text.chars().count() >= MIN_PRIVATE_CHARS && !is_kept(text)));
                let preview = (!previews.is_empty()).then(|| previews.join("\n"));
                Details { summary, target, object, loss: None, preview }
            }
            _ => {
                let object = self.file().map_or_else(|| self.tool.clone(), |path| walk.files.shown(path));
                Details { summary, target, object, ..Details::default() }
            }
        }
    }
}

/// A name as it is shown, and the values in it: it may be a list, after its field's name.
fn parts_of_name(name: &str) -> impl Iterator<Item = &str> {
    let values = name.split_once(' ').map_or(name, |(_, values)| values);
    [name, values].into_iter().chain(values.split(", "))
}

impl Subject for (&Shell<'_>, &Request) {
    fn deed(&self, _: &Walk) -> Deed {
        Deed::of_request(self.0, self.1)
    }

    fn details(&self, walk: &mut Walk, _: Class) -> Details {
        let Request { method, url, body, .. } = self.1;
        let address = rules::host_and_path(url);
        let (host, path) = address.split_once('/').unwrap_or((&address, ""));
        let summary = format!("send a {} request", method.to_ascii_uppercase());
        Details {
            summary,
            target: host.to_owned(),
            object: format!("/{path}"),
            loss: None,
            preview: walk.message(body),
        }
    }
}

impl Subject for Source<'_, '_> {
    fn deed(&self, _: &Walk) -> Deed {
        Deed::of_code(self)
    }

    fn details(&self, walk: &mut Walk, _: Class) -> Details {
        let is_query = !self.target.is_empty() && self.language.is_query();
        let script = self.shell.arguments.first().filter(|name| !name.starts_with('-') && !is_query);
        Details {
            summary: format!("run {}", if is_query { "a query" } else { "a script" }),
            target: if is_query { self.target.to_owned() } else { walk.place(self.shell) },
            object: script.map_or("the code in the command", String::as_str).to_owned(),
            ..Details::default()
        }
    }
}
