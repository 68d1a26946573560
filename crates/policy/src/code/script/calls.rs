//! Calls: of the script's own functions, of listed ones, and of all the rest.

use std::rc::Rc;

use serde_json::Value as Json;

use super::Script;
use super::effects::Site;
use super::foreign::Foreign;
use super::syntax::{Call, Expr};
use super::value::Value;
use crate::walk::Jump;
use crate::word::among;

/// How deep the script's own functions may call each other.
const MAX_CALL_DEPTH: usize = 32;
/// Keywords are searched one by one for each parameter.
const MAX_KEYWORDS: usize = 256;
/// A function that is handed to one of these runs later, when someone else asks for it.
const REGISTERING: &str = "get post put patch delete all use route options head on once addEventListener addListener \
    createServer serve Server handle handler subscribe consume process watch schedule add_job do add_route \
    add_url_rule add_api_route add_handler add_command register tool registerTool setRequestHandler command action \
    task namespace define mutation it test describe before after beforeAll afterAll beforeEach afterEach \
    catch signal ws Worker CronJob Button method";

#[derive(Debug, Clone, Default)]
pub struct Arguments {
    pub listed: Vec<Value>,
    pub keywords: Vec<(String, Value)>,
}

impl Arguments {
    pub fn of(listed: impl IntoIterator<Item = Value>) -> Self {
        Self { listed: listed.into_iter().collect(), keywords: Vec::new() }
    }

    pub fn keyword(&self, name: &str) -> Option<&Value> {
        self.keywords.iter().find(|(key, _)| key == name).map(|(_, value)| value)
    }

    pub fn all(&self) -> impl Iterator<Item = &Value> {
        self.listed.iter().chain(self.keywords.iter().map(|(_, value)| value))
    }

    pub fn function(&self) -> Option<&Value> {
        self.listed.iter().find(|value| matches!(value, Value::Function(..)))
    }
}

impl Script<'_, '_, '_> {
    /// Follows a call. `next` is the method that is called on its result, if any.
    pub(super) fn call(&mut self, call: &Call, next: &str) -> Value {
        let (receiver, name) = match &call.callee {
            Expr::Member(object, name) => (Some(self.receiver(object, name)), name.as_str()),
            _ => (None, ""),
        };
        let callee = match (&receiver, &call.callee) {
            (Some(_), _) => Value::Nothing,
            (None, Expr::Name(name)) => self.callable(name),
            (None, other) => self.evaluate(other),
        };
        let mut arguments =
            Arguments { listed: self.evaluate_all(&call.arguments), keywords: self.evaluate_entries(&call.keywords) };
        arguments.keywords.truncate(MAX_KEYWORDS);
        if self.jump.is_some() {
            return Value::Nothing;
        }
        let own_method = match &receiver {
            Some(Value::Table(table)) => self.heap.get(*table, name).cloned(),
            _ => None,
        };
        if let Some(result) = receiver
            .as_ref()
            .filter(|_| own_method.is_none())
            .and_then(|receiver| self.method(receiver, name, &arguments))
        {
            return result;
        }
        let kind = |kind: &str| Value::foreign([kind, name]);
        let callee = own_method.unwrap_or_else(|| match &receiver {
            None => callee,
            Some(Value::Foreign(foreign)) => Value::Foreign(foreign.member(name).into()),
            Some(Value::Path(_)) => kind("@path"),
            Some(Value::File(_)) => kind("@file"),
            Some(Value::List(_) | Value::Table(_)) => kind("@collection"),
            Some(_) => kind("@value"),
        });
        match callee {
            Value::Foreign(foreign) => {
                let source = self.text.get(call.source.clone()).unwrap_or_default();
                self.call_foreign(&Site {
                    callee: &foreign,
                    receiver: receiver.as_ref(),
                    arguments: &arguments,
                    source,
                    next,
                })
            }
            Value::Table(class) => {
                let instance = self.heap.table(self.heap.entries(class));
                if let Some(constructor) = self.heap.get(class, "constructor").cloned() {
                    self.invoke(&constructor, Some(instance.clone()), &arguments);
                }
                instance
            }
            function => self.invoke(&function, receiver, &arguments),
        }
    }

    fn receiver(&mut self, object: &Expr, method: &str) -> Value {
        match object {
            Expr::Call(call) if self.jump.is_none() => super::syntax::with_stack(|| self.call(call, method)),
            other => self.evaluate(other),
        }
    }

    /// What a called name stands for. One that nothing defines may come from `from module import *`.
    fn callable(&mut self, name: &str) -> Value {
        let defined = |name: &str| self.heap.get(self.heap.holder(self.scope, name)?, name).cloned();
        let imported = || match defined("*")? {
            Value::Foreign(module) => {
                Some(module.member(name)).filter(|member| self.catalog.find(&member.names).next().is_some())
            }
            _ => None,
        };
        defined(name).or_else(|| Some(Value::Foreign(imported()?.into()))).unwrap_or_else(|| Value::foreign([name]))
    }

    pub(super) fn call_foreign(&mut self, site: &Site) -> Value {
        self.note_use_of_files(site);
        if let Some(result) = self.declare_option(site) {
            return result;
        }
        let entries: Vec<_> = self.catalog.find(&site.callee.names).collect();
        let mut result =
            entries.iter().find_map(|entry| self.perform(entry, site)).unwrap_or_else(|| self.result_of(site));
        // A callback is handed the result, as with `then` and Ruby's blocks, or an error and the result, as in Node.
        let value = site.receiver.filter(|_| site.name() == "then").unwrap_or(&result);
        let is_node_style = site.callee.names.first().is_some_and(|module| among("fs glob child_process", module));
        let handed = Arguments::of(is_node_style.then_some(Value::Nothing).into_iter().chain([value.clone()]));
        if !among(REGISTERING, site.name()) || self.is_chosen_action(site) {
            for function in site.arguments.all().filter(|value| matches!(value, Value::Function(..))) {
                let (value, _) = self.perhaps(|script| script.invoke(function, None, &handed));
                if site.name() == "then" {
                    result = value;
                }
            }
        }
        result
    }

    /// The result of a call that is not listed: it remembers how it was reached, and which database it belongs to.
    pub(super) fn result_of(&self, site: &Site) -> Value {
        let mut result: Foreign = site.callee.with(self.json_of(site.arguments));
        let mut databases = site
            .arguments
            .all()
            .filter_map(|value| if let Value::Foreign(other) = value { other.database.clone() } else { None });
        result.database = result.database.or_else(|| databases.next());
        Value::Foreign(Rc::new(result))
    }

    /// The listed arguments, then a table of the keywords.
    pub(super) fn json_of(&self, arguments: &Arguments) -> Json {
        const MAX_ARGUMENTS: usize = 16;
        let listed = arguments.listed.iter().take(MAX_ARGUMENTS).map(|value| self.heap.json(value));
        let keywords =
            arguments.keywords.iter().take(MAX_ARGUMENTS).map(|(key, value)| (key.clone(), self.heap.json(value)));
        listed.chain((!arguments.keywords.is_empty()).then(|| keywords.collect())).collect()
    }

    /// Follows one of the script's own functions. One that is already running is not entered again.
    pub(super) fn invoke(&mut self, function: &Value, this: Option<Value>, arguments: &Arguments) -> Value {
        if let Value::Foreign(callee) = function {
            let source = callee.names.join(".");
            return self.call_foreign(&Site { callee, receiver: None, arguments, source: &source, next: "" });
        }
        let Value::Function(function, outer) = function else { return Value::unknown("value") };
        let identity = Rc::as_ptr(function);
        let is_first_time = self.entered.insert(identity);
        // A recursive function gets one more level, which is where it meets a folder's files.
        let is_running = self.running.iter().filter(|running| **running == identity).count() > 1;
        if self.jump.is_some() || is_running || self.running.len() > MAX_CALL_DEPTH || self.is_tired() && !is_first_time
        {
            return Value::unknown("value");
        }
        self.running.push(identity);
        let scope = self.heap.scope(Some(*outer));
        let (caller, returned) = (std::mem::replace(&mut self.scope, scope), self.returned.take());
        if let Some(this) = this {
            self.heap.set(scope, "this", this);
        }
        for (at, (target, default)) in function.parameters.iter().enumerate() {
            let given = match target {
                Expr::Spread(_) => Some(self.heap.list(arguments.listed.iter().skip(at).cloned())),
                Expr::Name(name) => arguments.keyword(name).or(arguments.listed.get(at)).cloned(),
                _ => arguments.listed.get(at).cloned(),
            };
            let value =
                given.or_else(|| Some(self.evaluate(default.as_ref()?))).unwrap_or_else(|| Value::unknown("value"));
            self.bind(target, value, true);
        }
        let last = self.until(Jump::Return, |script| script.evaluate(&function.body));
        self.jump.take_if(|jump| *jump != Jump::Exit);
        self.scope = caller;
        self.running.pop();
        std::mem::replace(&mut self.returned, returned).unwrap_or(last)
    }
}
