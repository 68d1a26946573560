//! Pipelines, and finding what a command's name stands for.

use std::rc::Rc;

use super::PowerShell;
use super::binding::{Bound, Given, Signature};
use super::syntax::{Argument, Block, Node, Stage};
use super::value::Value;
use crate::walk::Stream;
use crate::{custom, programs, windows, word};

/// Each cmdlet, then its built-in aliases.
const ALIASES: &str = "remove-item rm ri del erase rd rmdir, get-childitem gci ls dir, get-item gi, get-content gc cat type, \
    copy-item cp copy cpi, move-item mv move mi, rename-item ren rni, new-item ni, mkdir md, set-content sc, \
    add-content ac, clear-content clc, set-location cd sl chdir, push-location pushd, pop-location popd, \
    get-location pwd gl, resolve-path rvpa, convert-path cvpa, foreach-object % foreach, where-object ? where, \
    select-object select, sort-object sort, tee-object tee, write-output echo write, invoke-expression iex, \
    invoke-command icm, start-process start saps, invoke-webrequest iwr, invoke-restmethod irm, set-alias sal, \
    new-alias nal, set-variable set sv, new-variable nv, export-csv epcsv, select-string sls, measure-object measure, \
    format-table ft, format-list fl, group-object group, compare-object compare diff, get-command gcm, \
    get-help help man, get-process ps gps, remove-itemproperty rp, stop-process kill spps, start-job sajb, \
    import-module ipmo, clear-host cls clear, start-sleep sleep";

/// Built-in cmdlets that change only the session, or whose arguments are just text.
const HARMLESS: &str = "remove-variable remove-module remove-job remove-pssession remove-cimsession remove-psdrive \
    remove-alias remove-event remove-typedata remove-psbreakpoint remove-psreadlinekeyhandler clear-host clear-history \
    clear-variable write-host write-error write-warning write-verbose write-debug write-information write-progress \
    out-null out-host read-host select-string set-clipboard set-strictmode format-table format-list format-wide \
    measure-object group-object compare-object start-sleep";

/// A program's `-w` is not short for `-WhatIf`.
const ANY_PROGRAM: Signature = Signature("", "", "w wh");

fn canonical(name: &str) -> String {
    let group = ALIASES.split(", ").find(|group| word::among(group, name));
    group.and_then(|group| group.split(' ').next()).unwrap_or(name).to_owned()
}

/// Whether a name has the form `Verb-Noun`.
fn is_cmdlet(name: &str) -> bool {
    name.split_once('-').is_some_and(|(verb, noun)| verb.chars().chain(noun.chars()).all(char::is_alphanumeric))
}

impl PowerShell<'_, '_, '_> {
    pub(super) fn pipeline(&mut self, stages: &[Stage], source: &str) -> Value {
        self.missed_directory = None;
        let more = if source.contains('\n') { " …" } else { "" };
        self.walk.steps.push(source.lines().next().unwrap_or_default().to_owned() + more);
        let output = stages.iter().fold(None, |input, Stage { node, redirections }| {
            let mut output = self.stage(node, input);
            for redirection in redirections {
                let written =
                    if redirection.takes_output { std::mem::take(&mut output) } else { Value::unknown("errors") };
                let path = self.node(&redirection.target).text();
                self.write(&path, &written, redirection.appends);
            }
            Some(output)
        });
        self.walk.steps.pop();
        output.unwrap_or_default()
    }

    pub(super) fn stage(&mut self, node: &Node, input: Option<Value>) -> Value {
        let (Node::Command(words) | Node::DotSource(words)) = node else { return self.node(node) };
        let Some((Argument::Value(name), words)) = words.split_first() else { return Value::Null };
        let name = self.node(name);
        let is_program = !is_cmdlet(&canonical(&name.text().to_lowercase())) && programs::is_known(&name.text());
        let arguments: Vec<Given> = words.iter().flat_map(|word| self.argument(word, is_program)).collect();
        self.spend(arguments.iter().filter_map(Given::value).map(Value::bytes).sum());
        match (name, node) {
            (Value::Null, _) => Value::Null,
            (Value::Block(block), Node::DotSource(_)) => self.call_in_scope(&block, arguments, input),
            (Value::Block(block), _) => self.call(&block, arguments, input),
            (path, Node::DotSource(_)) => self.dot_source(&path.text(), arguments),
            (name, _) => self.nested(|this| this.invoke(&name.text(), arguments, input)),
        }
    }

    fn argument(&mut self, argument: &Argument, for_program: bool) -> Vec<Given> {
        match argument {
            Argument::Value(list @ Node::List(_)) if for_program => {
                vec![Given::Value(Value::Text(self.node(list).joined(",")))]
            }
            Argument::Value(node) => vec![Given::Value(self.node(node))],
            Argument::Named(name, value) => {
                vec![Given::Named(name.clone(), value.as_ref().map(|value| self.node(value)))]
            }
            Argument::Splat(name) => match self.variable(name) {
                Value::Table(entries) => {
                    entries.iter().map(|(key, value)| Given::Named(key.clone(), Some(value.clone()))).collect()
                }
                list => {
                    let given = |item: &Value| {
                        if let Value::Text(word) = item { Given::from_word(word) } else { Given::Value(item.clone()) }
                    };
                    list.items().iter().map(given).collect()
                }
            },
        }
    }

    pub(super) fn invoke(&mut self, typed: &str, arguments: Vec<Given>, input: Option<Value>) -> Value {
        let typed = self.aliases.get(&typed.to_lowercase()).map_or(typed, String::as_str).to_owned();
        let lower = typed.to_lowercase();
        if let Some((block, others)) = self.functions.of(&lower).to_vec().split_last() {
            for other in others {
                self.perhaps(|this| this.call(other, arguments.clone(), input.clone()));
            }
            let is_known = || super::items::cmdlet(&canonical(&lower)).is_some() || programs::is_known(&lower);
            if self.functions.is_doubtful(&lower) && is_known() {
                self.perhaps(|this| this.invoke_unshadowed(&typed, arguments.clone(), input.clone()));
            }
            return self.call(block, arguments, input);
        }
        self.invoke_unshadowed(&typed, arguments, input)
    }

    fn invoke_unshadowed(&mut self, typed: &str, arguments: Vec<Given>, input: Option<Value>) -> Value {
        let lower = typed.to_lowercase();
        if let Some(path) = lower.strip_prefix("cd").filter(|path| word::among(".. \\ ~", path)) {
            return self.invoke("cd", vec![Given::from_word(path)], None);
        }
        let unqualified = lower.strip_prefix("microsoft.powershell.").and_then(|rest| rest.rsplit('\\').next());
        // `sc` is also the program that manages services.
        let is_service = lower == "sc"
            && arguments
                .first()
                .is_some_and(|first| word::among("delete stop query config create", &first.words().concat()));
        let name = if is_service { lower.clone() } else { canonical(unqualified.unwrap_or(&lower)) };
        if word::among(HARMLESS, &name) {
            return if name.starts_with("write-") || name.starts_with("out-") {
                Value::Null
            } else {
                input.unwrap_or_default().derived(&name)
            };
        }
        let cmdlet = super::items::cmdlet(&name)
            .or_else(|| super::listing::cmdlet(&name))
            .or_else(|| super::cmdlets::cmdlet(&name));
        let bound = Bound::new(arguments.clone(), cmdlet.map_or(ANY_PROGRAM, |(signature, _)| signature));
        let may_rehearse =
            super::items::cmdlet(&name).is_some() || cmdlet.is_none() && is_cmdlet(&name) && typed != lower;
        let by_default = || may_rehearse && self.variable("whatifpreference") == Value::Bool(true);
        let has_common_parameters = cmdlet.is_some() || is_cmdlet(&name);
        if has_common_parameters && bound.get("whatif").map_or_else(by_default, |_| bound.has("whatif")) {
            return Value::Null;
        }
        let output = match cmdlet {
            Some((_, walk)) => {
                let words: Vec<String> = [name].into_iter().chain(arguments.iter().flat_map(Given::words)).collect();
                custom::builtin(self.walk, &words, &self.state.shell);
                walk(self, &bound, input)
            }
            None => self.program(if name == lower { typed } else { &name }, &arguments, input),
        };
        if has_common_parameters { self.hand_on(output, &bound) } else { output }
    }

    /// Does with a cmdlet's output what `-PassThru` and `-OutVariable` say.
    fn hand_on(&mut self, output: Value, bound: &Bound) -> Value {
        let output = if output == Value::Null && bound.may_have("passthru") { Value::unknown("ITEM") } else { output };
        if let Some(name) = bound.get("outvariable ov") {
            self.set(name.text().trim_start_matches('+'), output.clone());
        }
        output
    }

    /// Hands a program, or a cmdlet that needs no code, to the rules.
    pub(super) fn program(&mut self, name: &str, arguments: &[Given], input: Option<Value>) -> Value {
        let mut words = vec![name.to_owned()];
        for argument in arguments {
            match argument {
                // Jobs, timers and nested shells run the block that they are given.
                Given::Value(Value::Block(block)) | Given::Named(_, Some(Value::Block(block))) => {
                    self.perhaps(|this| this.call(block, Vec::new(), None));
                }
                // A splatted parameter, in the form that the rules read.
                Given::Named(flag, Some(value)) if is_cmdlet(name) && !matches!(value, Value::Bool(_)) => {
                    words.extend([format!("-{flag}"), value.joined(",")]);
                }
                other => words.extend(other.words()),
            }
        }
        let stdin = match &input {
            None => Stream::Nothing,
            Some(Value::Content(path)) => Stream::File(path.clone()),
            Some(value) => {
                if !is_cmdlet(name) {
                    self.keep_private(value);
                }
                Stream::Text(value.joined("\n") + "\n")
            }
        };
        let ran = self.sending(|this| windows::run(this.walk, &words, &stdin, &this.state.shell));
        match ran.output {
            Stream::Nothing => Value::Text(word::output_of(&words)),
            Stream::Text(text) => Value::texts(text.lines()),
            Stream::File(path) => Value::Content(path),
        }
    }

    pub(super) fn dot_source(&mut self, path: &str, arguments: Vec<Given>) -> Value {
        let path = self.path(path);
        let key = self.state.shell.absolute(&path);
        let is_skipped = self.walk.open_scripts.contains(&key) || word::fits("*/activate.ps1", &key);
        let Some(text) = self.walk.files.read_script(&path, &self.state.shell).filter(|_| !is_skipped) else {
            return Value::Null;
        };
        let outer = self.variable("pscommandpath");
        self.enter_script(&path);
        self.walk.open_scripts.push(key);
        let value = self.script(&text, arguments, None);
        self.walk.open_scripts.pop();
        self.enter_script(&outer.text());
        value
    }

    /// Parses a value as code.
    pub(super) fn code(&mut self, value: &Value) -> Option<Rc<Block>> {
        let text = match value {
            Value::Content(path) => self.walk.text_of(&Stream::File(path.clone()), &self.state.shell),
            other => other.joined("\n"),
        };
        self.parse(&text)
    }
}
