//! A script's own command line, as argparse, Click, Typer and Commander read it, so that only the chosen branch is
//! followed.

use std::cell::OnceCell;
use std::collections::HashSet;

use super::Script;
use super::calls::Arguments;
use super::effects::Site;
use super::syntax::Expr;
use super::value::Value;
use crate::api::fields;
use crate::args::Args;
use crate::walk::size_of_words;

#[derive(Debug, Default)]
pub struct Options {
    declared: Vec<Declared>,
    commands: Vec<(String, Value)>,
    /// The words that the script is run with.
    given: OnceCell<HashSet<String>>,
}

#[derive(Debug)]
struct Declared {
    name: String,
    form: Form,
    default: Value,
    is_path: bool,
}

#[derive(Debug)]
enum Form {
    /// The flags, separated by spaces, and the value that they set without taking one.
    Flag(String, Option<bool>),
    Operand,
    Operands,
    Fixed,
}

impl Script<'_, '_, '_> {
    fn words(&self) -> Vec<String> {
        self.shell.arguments.iter().skip(1).cloned().collect()
    }

    fn is_given(&self, word: &str) -> bool {
        self.options.given.get_or_init(|| self.words().into_iter().collect()).contains(word)
    }

    /// Follows a call that declares or reads options, or returns `None` for any other.
    pub(super) fn declare_option(&mut self, site: &Site) -> Option<Value> {
        let arguments = site.arguments;
        if site.name() == "<command>" {
            self.options
                .commands
                .push((arguments.listed.first()?.known()?.replace('_', "-"), arguments.function()?.clone()));
            return Some(Value::Nothing);
        }
        site.callee.names.first().filter(|module| *module == "argparse")?;
        // What a subcommand declares counts only if it is the one asked for.
        let calls = site.callee.names.iter().skip(1).zip(&site.callee.settings);
        let mut subcommands = calls
            .filter(|(name, _)| *name == "add_parser")
            .filter_map(|(_, given)| fields::leaves(given).into_iter().next());
        if subcommands.any(|name| !self.is_given(&name)) {
            return None;
        }
        let text = |name: &str| arguments.keyword(name).and_then(Value::known);
        match site.name() {
            "add_argument" | "add_subparsers" => {
                let names: Vec<&str> = arguments.listed.iter().filter_map(Value::known).collect();
                let longest = names.iter().max_by_key(|name| name.starts_with("--")).copied().unwrap_or_default();
                let switch =
                    text("action").filter(|action| action.starts_with("store_")).map(|action| action != "store_false");
                let form = match text("nargs") {
                    _ if longest.starts_with('-') => Form::Flag(names.join(" "), switch),
                    Some("*" | "+") => Form::Operands,
                    _ => Form::Operand,
                };
                let default = arguments
                    .keyword("default")
                    .cloned()
                    .unwrap_or(switch.map_or(Value::Nothing, |on| Value::Truth(!on)));
                let name = text("dest").unwrap_or(longest).trim_start_matches('-').replace('-', "_");
                let is_path = match arguments.keyword("type") {
                    Some(Value::Foreign(kind)) => kind.names.last().is_some_and(|name| name == "Path"),
                    _ => false,
                };
                self.options.declared.push(Declared { name, form, default, is_path });
                None
            }
            "set_defaults" => {
                let fixed = arguments.keywords.iter().cloned().map(|(name, default)| Declared {
                    name,
                    form: Form::Fixed,
                    default,
                    is_path: false,
                });
                self.options.declared.extend(fixed);
                None
            }
            "parse_args" => Some(self.parsed_options()),
            _ => None,
        }
    }

    /// Whether a call gives Commander the action of the program, or of the subcommand that is asked for.
    pub(super) fn is_chosen_action(&self, site: &Site) -> bool {
        let is_action =
            site.name() == "action" && site.callee.names.first().is_some_and(|module| module == "commander");
        // Each call on the way has left its arguments, and the last name is `action` itself.
        let calls = site.callee.names.iter().rev().skip(1).zip(site.callee.settings.iter().rev());
        let mut usages = calls.filter(|(name, _)| *name == "command").filter_map(|(_, given)| given.get(0)?.as_str());
        is_action && usages.all(|usage| usage.split(' ').next().is_some_and(|name| self.is_given(name)))
    }

    /// The work of one parse, in which each flag that is given is compared with each that is declared.
    fn parsing_cost(&self, words: &[String]) -> usize {
        let declared = self.options.declared.iter();
        let declared = declared.map(|one| if let Form::Flag(flags, _) = &one.form { flags.len() } else { 0 });
        // Each letter after a single dash may be a flag.
        let flags = words.iter().filter_map(|word| word.strip_prefix('-'));
        let given = flags.map(|flag| if flag.starts_with('-') { 1 } else { flag.len() });
        given.sum::<usize>().saturating_mul(declared.sum()).saturating_add(size_of_words(words))
    }

    fn parsed_options(&mut self) -> Value {
        let with_values = self
            .options
            .declared
            .iter()
            .filter_map(|one| if let Form::Flag(flags, None) = &one.form { Some(flags.as_str()) } else { None });
        let (words, with_values) = (self.words(), with_values.collect::<Vec<_>>().join(" "));
        if !self.walk.spend(&self.shell, self.parsing_cost(&words)) {
            return Value::Nothing;
        }
        let args = Args::new(&words, &with_values);
        let (mut operands, mut entries) = (args.texts().into_iter(), Vec::new());
        for Declared { name, form, default, is_path } in &self.options.declared {
            let typed = |text: &str| if *is_path { Value::Path(text.into()) } else { Value::text(text) };
            let given = match form {
                Form::Flag(flags, Some(on)) => args.has(flags).then_some(Value::Truth(*on)),
                Form::Flag(flags, None) => args.value(flags).map(typed),
                Form::Operand => operands.next().map(typed),
                Form::Operands => (operands.len() > 0).then(|| self.heap.list(operands.by_ref().map(typed))),
                Form::Fixed => None,
            };
            self.heap.note_entry(name);
            entries
                .push((name.clone(), given.or_else(|| default.as_str().map(typed)).unwrap_or_else(|| default.clone())));
        }
        self.heap.table(entries)
    }

    /// Follows the Click or Typer command that the arguments name, or the only one.
    pub(super) fn run_chosen_command(&mut self) {
        let (commands, words) = (std::mem::take(&mut self.options.commands), self.words());
        let is_grouped = commands.len() > 1 || self.text.contains(".group(");
        let chosen =
            commands.iter().find(|(name, _)| !is_grouped || words.iter().any(|word| word.replace('_', "-") == *name));
        let Some((_, command @ Value::Function(function, _))) = chosen else { return };
        let flag = |name: &str| format!("--{}", name.replace('_', "-"));
        let args = Args::new(&words, "");
        let mut operands = args.operands.iter().filter(|operand| !operand.loose).skip(usize::from(is_grouped));
        let mut arguments = Arguments::default();
        for (parameter, default) in &function.parameters {
            let Expr::Name(name) = parameter else { continue };
            let flag = flag(name);
            let value = match args.named(&flag).last() {
                Some(given) => Some(given.possible_value().map_or(Value::Truth(true), Value::text)),
                None if default.is_none() && !self.text.contains(&flag) => {
                    operands.next().map(|operand| Value::text(operand.text))
                }
                None => None,
            };
            arguments.keywords.extend(value.map(|value| (name.clone(), value)));
        }
        self.jump = None;
        self.invoke(command, None, &arguments);
    }
}
