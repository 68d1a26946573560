//! The things that are called, as the rules see them. Each function walks `inner` as that thing's doing.

use sayso_model::{Class, Operation, ToolCall};

use super::calls::{Subject, around};
use super::deed::Deed;
use super::{broken, command};
use crate::api::fields;
use crate::code::Source;
use crate::programs::http::Request;
use crate::programs::{Call, program_name};
use crate::shell::Shell;
use crate::walk::{Details, Stream, Walk};
use crate::{mcp, rules, word};

/// Flags whose value a service's client sends.
const CONTENT_FLAGS: &str = "--json --values --json-values --body --data --text --message";

/// The agent's own tool call.
pub fn tool(walk: &mut Walk, call: &ToolCall, inner: impl FnOnce(&mut Walk)) {
    if walk.has_no_own_rules() {
        return inner(walk);
    }
    broken::tool(walk, call);
    around(walk, call, inner);
    if let Operation::Mcp { arguments, .. } = &call.operation {
        walk.private_texts.extend(fields::contents(arguments));
        mcp::keep_escaped_forms(walk);
    }
}

pub fn program<T>(walk: &mut Walk, call: &Call, inner: impl FnOnce(&mut Walk) -> T) -> T {
    if walk.has_no_own_rules() {
        return inner(walk);
    }
    broken::program(walk, call);
    around(walk, &Program { call, is_script: false }, inner)
}

/// A script that an interpreter is given, whether or not it can be read.
pub fn script<T>(walk: &mut Walk, path: &str, shell: &Shell, inner: impl FnOnce(&mut Walk) -> T) -> T {
    if walk.has_no_own_rules() {
        return inner(walk);
    }
    let args = shell.arguments.get(1..).unwrap_or_default();
    let call = Call { name: path, program: &program_name(path), args, stdin: &Stream::Nothing, shell };
    around(walk, &Program { call: &call, is_script: true }, inner)
}

/// A command that a shell has carried out itself.
pub fn builtin(walk: &mut Walk, words: &[String], shell: &Shell) {
    if let Some((name, args)) = words.split_first().filter(|_| !walk.has_no_own_rules()) {
        let call = Call { name, program: &name.to_ascii_lowercase(), args, stdin: &Stream::Nothing, shell };
        around(walk, &Builtin(Program { call: &call, is_script: false }), |_| ());
    }
}

pub fn request(walk: &mut Walk, shell: &Shell, request: &Request, inner: impl FnOnce(&mut Walk)) {
    if walk.has_no_own_rules() { inner(walk) } else { around(walk, &(shell, request), inner) }
}

pub fn code<T>(walk: &mut Walk, source: &Source, inner: impl FnOnce(&mut Walk) -> T) -> T {
    if walk.has_no_own_rules() { inner(walk) } else { around(walk, source, inner) }
}

struct Program<'p> {
    call: &'p Call<'p>,
    is_script: bool,
}

impl Subject for Program<'_> {
    fn is_named(&self, walk: &Walk, run: &[String], _: &[String], strictly: bool) -> bool {
        run.iter().any(|pattern| command::fits(walk, pattern, self.call, strictly))
    }

    fn words(&self) -> (&str, &[String]) {
        (self.call.name, self.call.args)
    }

    fn deed(&self, walk: &Walk) -> Deed {
        Deed::of_program(walk, self.call, self.is_script)
    }

    fn is_rehearsal(&self) -> bool {
        rules::with_args(self.call, |args| args.is_rehearsal())
    }

    fn details(&self, walk: &mut Walk, class: Class) -> Details {
        let Call { name, program, args, shell, .. } = *self.call;
        let is_prose = |word: &&String| word.contains(char::is_whitespace);
        let sent = args.iter().filter(is_prose).filter(|_| matches!(class, Class::Send | Class::Publish));
        let previews: Vec<String> = sent.filter_map(|text| walk.message(text)).collect();
        let service = rules::service(walk, self.call);
        let operands: Vec<String> = rules::with_args(self.call, |args| {
            let contents = args.values(CONTENT_FLAGS).filter(|_| service.is_some());
            walk.private_texts.extend(contents.map(str::to_owned));
            let certain = args.operands.iter().map(|operand| operand.text.to_owned());
            certain.filter(|text| !text.contains([' ', '\n', '{'])).take(8).collect()
        });
        let is_outward = class.is_outward();
        let own_place =
            |walk: &Walk| if is_outward { format!("{program} in {}", walk.place(shell)) } else { walk.place(shell) };
        Details {
            summary: format!("run {}", name.rsplit('/').next().unwrap_or(name)),
            target: service.map_or_else(|| own_place(walk), |service| service.target),
            object: if operands.is_empty() { name.to_owned() } else { operands.join(" ") },
            loss: None,
            preview: (!previews.is_empty()).then(|| previews.join("\n")),
        }
    }
}

/// A builtin changes nothing that has a name elsewhere.
struct Builtin<'p>(Program<'p>);

impl Subject for Builtin<'_> {
    fn is_named(&self, walk: &Walk, run: &[String], tool: &[String], strictly: bool) -> bool {
        self.0.is_named(walk, run, tool, strictly)
    }

    fn details(&self, walk: &mut Walk, class: Class) -> Details {
        self.0.details(walk, class)
    }
}

impl Subject for ToolCall {
    fn is_named(&self, _: &Walk, _: &[String], tool: &[String], _: bool) -> bool {
        tool.iter().flat_map(|pattern| pattern.split('|')).any(|pattern| {
            word::fits(pattern, &self.tool)
                || matches!(&self.operation, Operation::Mcp { server, tool, .. } if word::fits(pattern, &format!("mcp__{server}__{tool}")))
        })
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
                let object = word::listed(&names.into_iter().find(|names| !names.is_empty()).unwrap_or_default());
                let preview = (!previews.is_empty()).then(|| previews.join("\n"));
                Details { summary, target: mcp::target(server, arguments), object, loss: None, preview }
            }
            Operation::Write { path, .. } | Operation::Edit { path, .. } | Operation::Delete { path } => {
                Details { summary, target, object: walk.files.shown(path), ..Details::default() }
            }
            _ => Details { summary, target, object: self.tool.clone(), ..Details::default() },
        }
    }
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
