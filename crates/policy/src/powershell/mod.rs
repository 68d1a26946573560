//! Reads PowerShell the way it would run, as far as that can be known without running anything.

mod binding;
mod cmdlets;
mod command;
mod dotnet;
mod flow;
mod items;
mod listing;
mod members;
mod operators;
mod parser;
mod state;
mod syntax;
mod value;
mod variables;
mod web;

use std::collections::HashMap;
use std::rc::Rc;

use crate::shell::{Definitions, Shell};
use crate::walk::{Exits, Ran, Stream, Unreadable, Walk};
use crate::{findings, windows};
use binding::Given;
use state::{State, Variables};
use syntax::Block;
use value::Value;

/// One PowerShell process.
struct PowerShell<'w, 'a, 's> {
    walk: &'w mut Walk<'a>,
    state: State<'s>,
    functions: Definitions<Block>,
    aliases: HashMap<String, String>,
    /// The functions and script blocks that are being walked.
    frames: Vec<Rc<Block>>,
    /// Where the last command, a `cd` to a folder that is not there, meant to go.
    missed_directory: Option<String>,
    /// Whether `return` or the like has ended the statements that are being walked.
    has_left: bool,
    exits: Exits<State<'s>>,
    /// How each string that holds an escape or a variable was typed, by its value.
    spellings: HashMap<String, String>,
}

/// Walks a script in a new PowerShell process.
pub fn run(walk: &mut Walk, text: &str, shell: &Shell, stdin: &Stream) -> Ran {
    let mut powershell = PowerShell {
        walk,
        state: State { shell: windows::shell(shell), variables: Variables::default() },
        functions: Definitions::default(),
        aliases: HashMap::new(),
        frames: Vec::new(),
        missed_directory: None,
        has_left: false,
        exits: Exits::default(),
        spellings: HashMap::new(),
    };
    let input = match stdin {
        Stream::Nothing => None,
        Stream::Text(text) => Some(Value::texts(text.lines())),
        Stream::File(path) => Some(Value::Content(path.clone())),
    };
    let (script, arguments) = shell.arguments.split_first().unzip();
    script.inspect(|path| powershell.enter_script(path));
    let arguments = arguments.unwrap_or_default().iter().map(|word| Given::from_word(word)).collect();
    let output = powershell.script(text, arguments, input);
    Ran::printing(output.joined("\n"))
}

impl PowerShell<'_, '_, '_> {
    /// Walks text in this scope, as `Invoke-Expression` and dot-sourcing do.
    fn script(&mut self, text: &str, arguments: Vec<Given>, input: Option<Value>) -> Value {
        self.parse(text).map_or_else(Value::default, |block| self.call_in_scope(&block, arguments, input))
    }

    /// Parses code, and reports it if it cannot be read.
    fn parse(&mut self, text: &str) -> Option<Rc<Block>> {
        if crate::word::is_hole(self.walk.files.note_unknown(text).trim()) {
            if !crate::code::is_shell_setup(text) {
                self.walk.unseen(&findings::UNSEEN_CODE, &self.state.shell, text.trim());
            }
            return None;
        }
        self.spend(text.len());
        let report =
            |(fault, line): (Unreadable, usize)| fault.report(self.walk, &self.state.shell, "PowerShell", line);
        parser::parse(text).map_err(report).ok().map(Rc::new)
    }

    fn spend(&mut self, bytes: usize) {
        self.walk.spend(&self.state.shell, bytes);
    }

    /// Keeps text that is written or sent out of the record, both as it reads and as it was typed.
    fn keep_private(&mut self, value: &Value) {
        for text in value.words() {
            self.spend(text.len());
            self.walk.private_texts.extend(self.spellings.get(&text).cloned());
            self.walk.private_texts.push(text);
        }
    }

    /// Walks something that may send text, which is then kept private as it was typed too.
    fn sending<T>(&mut self, inner: impl FnOnce(&mut Self) -> T) -> T {
        let already_private = self.walk.private_texts.len();
        let result = inner(self);
        let sent = Value::texts(self.walk.private_texts.split_off(already_private));
        self.keep_private(&sent);
        result
    }

    /// A value's items, with a file's content as its lines.
    fn unrolled(&self, value: &Value) -> Vec<Value> {
        let lines = |item: &Value| match item {
            Value::Content(path) => {
                let text = self.walk.glance_at(Stream::File(path.clone()), &self.state.shell);
                text.lines().map(|line| Value::Text(line.to_owned())).collect()
            }
            other => vec![other.clone()],
        };
        value.items().iter().flat_map(lines).collect()
    }
}
