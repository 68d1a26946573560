//! The cmdlets that steer a pipeline or run other code.

use super::binding::{Bound, Given, Signature};
use super::value::Value;
use super::{PowerShell, operators};
use crate::walk::Jump;
use crate::{windows, word};

/// A cmdlet's parameters, and how to walk it given what is piped in.
pub type Cmdlet = (Signature<'static>, fn(&mut PowerShell, &Bound, Option<Value>) -> Value);

const COMPARISONS: &str = "eq ne like notlike match notmatch in notin contains notcontains gt ge lt le not is isnot";
const INVOKE_VALUES: &str = "argumentlist computername hostname session vmname containerid connectionuri filepath \
    username keyfilepath port configurationname authentication throttlelimit inputobject";
const START_VALUES: &str = "workingdirectory verb windowstyle redirectstandardoutput redirectstandarderror \
    redirectstandardinput environment";

pub fn cmdlet(name: &str) -> Option<Cmdlet> {
    Some(match name {
        "write-output" => (Signature("inputobject", "", "noenumerate"), |_, bound, input| {
            Value::gathered(input.into_iter().chain([bound.value("inputobject")]).chain(bound.rest.clone()))
        }),
        "foreach-object" => {
            (Signature("process", "begin end parallel membername argumentlist throttlelimit inputobject", ""), for_each)
        }
        "where-object" => (Signature("filterscript value", "property", COMPARISONS), where_object),
        "select-object" => {
            (Signature("property", "expandproperty first last skip skiplast index excludeproperty", "unique"), select)
        }
        "sort-object" | "get-unique" | "get-random" => {
            (Signature("", "", ""), |_, _, input| input.unwrap_or_else(|| Value::unknown("RANDOM")))
        }
        "out-string" => (Signature("", "", ""), |_, _, input| match input.unwrap_or_default() {
            content @ Value::Content(_) => content,
            other => Value::Text(other.joined("\n")),
        }),
        "convertto-json" => (Signature("inputobject", "depth", ""), |_, bound, input| {
            match input.unwrap_or_else(|| bound.value("inputobject")) {
                value @ (Value::Table(_) | Value::List(_)) => Value::Text(value.json().to_string()),
                other => other.derived("JSON"),
            }
        }),
        "convertfrom-json" => (Signature("inputobject", "depth", ""), |_, bound, input| {
            input.unwrap_or_else(|| bound.value("inputobject")).derived("JSON")
        }),
        "new-guid" => (Signature("", "", ""), |this, _, _| Value::Text(this.fresh_name())),
        "new-object" => (Signature("typename argumentlist", "comobject property", ""), |this, bound, _| {
            let made =
                this.static_method(&bound.text("typename").to_lowercase(), "new", bound.value("argumentlist").items());
            bound.get("property").cloned().or(made).unwrap_or_else(|| Value::unknown("OBJECT"))
        }),
        "set-variable" | "new-variable" => (Signature("name value", "scope option", ""), |this, bound, input| {
            this.set(&bound.text("name"), input.unwrap_or_else(|| bound.value("value")));
            Value::Null
        }),
        "set-alias" | "new-alias" => (Signature("name value", "scope option", ""), |this, bound, _| {
            this.aliases.insert(bound.text("name").to_lowercase(), bound.text("value"));
            Value::Null
        }),
        "import-module" => (Signature("name", "", ""), |this, bound, _| {
            let path = bound.text("name");
            if word::fits("*.ps*1", &path) && !word::fits("*.psd1", &path) {
                this.dot_source(&path, Vec::new())
            } else {
                Value::Null
            }
        }),
        "invoke-expression" => (Signature("command", "", ""), |this, bound, input| {
            let block = this.code(&input.unwrap_or_else(|| bound.value("command")));
            block.map_or(Value::Null, |block| this.call_in_scope(&block, Vec::new(), None))
        }),
        "new-pssession" => (Signature("computername", "hostname vmname", ""), |_, bound, _| {
            bound.value("computername hostname vmname")
        }),
        "invoke-command" | "start-job" | "start-threadjob" => {
            (Signature("scriptblock", INVOKE_VALUES, ""), invoke_command)
        }
        "start-process" => (Signature("filepath argumentlist", START_VALUES, "wait nonewwindow"), start_process),
        "invoke-webrequest" | "invoke-restmethod" => super::web::REQUEST,
        _ => return None,
    })
}

impl PowerShell<'_, '_, '_> {
    /// Runs a script block, which sees the item as `$_`, or takes the item's member of that name.
    pub(super) fn apply(&mut self, action: &Value, item: &Value) -> Value {
        match (action, item) {
            (Value::Block(block), _) => self.contained(Jump::Return, |this| this.node(&block.body)),
            (Value::Null, _) => Value::Null,
            (name, Value::Item(_)) if word::fits("delete", &name.text()) => self.method(item, "delete", &[]),
            (name, _) => self.property(item, &name.text().to_lowercase()),
        }
    }

    pub(super) fn for_each(&mut self, items: &Value, actions: &[Value]) -> Value {
        self.each(items, "_", |this, item| Value::gathered(actions.iter().map(|action| this.apply(action, item))))
    }

    /// The items that may pass a test.
    pub(super) fn keep_where(&mut self, items: &Value, test: impl Fn(&mut Self, &Value) -> Option<bool>) -> Value {
        self.each(items, "_", |this, item| if test(this, item) == Some(false) { Value::Null } else { item.clone() })
    }
}

fn for_each(this: &mut PowerShell, bound: &Bound, input: Option<Value>) -> Value {
    let actions = Value::gathered([bound.value("process parallel membername")].into_iter().chain(bound.rest.clone()));
    let first = this.apply(&bound.value("begin"), &Value::Null);
    let each = this.for_each(&input.unwrap_or_else(|| bound.value("inputobject")), actions.items());
    Value::gathered([first, each, this.apply(&bound.value("end"), &Value::Null)])
}

fn where_object(this: &mut PowerShell, bound: &Bound, input: Option<Value>) -> Value {
    let comparison = COMPARISONS.split(' ').find(|name| bound.has(name));
    let operand = bound.value(if bound.get("property").is_some() { "filterscript value" } else { "value" });
    let subject = bound.get("property").cloned().unwrap_or_else(|| bound.value("filterscript"));
    this.keep_where(&input.unwrap_or_default(), |this, item| {
        let value = this.apply(&subject, item);
        match comparison {
            _ if !bound.rest.is_empty() => None,
            Some("not") => value.truth().map(|truth| !truth),
            Some(name) => operators::binary(&value, &format!("-{name}"), &operand).truth(),
            None => value.truth(),
        }
    })
}

/// The order of items is not followed, so `-First` and its kind keep them all.
fn select(this: &mut PowerShell, bound: &Bound, input: Option<Value>) -> Value {
    let input = input.unwrap_or_default();
    match bound.get("expandproperty") {
        Some(name) => this.property(&input, &name.text().to_lowercase()),
        None if matches!(input, Value::Content(_)) => input.derived("LINES"),
        None => input,
    }
}

fn invoke_command(this: &mut PowerShell, bound: &Bound, input: Option<Value>) -> Value {
    let mut machines = bound.value("computername hostname session vmname containerid connectionuri");
    let given = [bound.value("scriptblock")].into_iter().chain(bound.rest.clone());
    let (mut blocks, others): (Vec<Value>, Vec<Value>) = given.partition(|value| matches!(value, Value::Block(_)));
    if blocks.is_empty() {
        let script = bound.get("filepath").map(|path| Value::Content(this.item(&path.text()).text()));
        blocks.extend(this.code(&script.unwrap_or_else(|| bound.value("scriptblock"))).map(Value::Block));
    } else if machines == Value::Null {
        machines = Value::gathered(others);
    }
    let Some(Value::Block(block)) = blocks.pop() else { return Value::Null };
    let arguments = bound.value("argumentlist").items().iter().cloned().map(Given::Value).collect();
    let machines = machines.joined(", ");
    if machines.is_empty() || word::among("localhost . 127.0.0.1", &machines) {
        return this.call(&block, arguments, input);
    }
    let here = this.state.clone();
    this.state.shell = here.shell.on_machine(&machines);
    this.call(&block, arguments, input);
    this.state = here;
    Value::Text(word::output_of(["invoke-command"]))
}

/// The arguments are joined into one line, which the program splits again.
fn start_process(this: &mut PowerShell, bound: &Bound, _: Option<Value>) -> Value {
    let line = Value::gathered([bound.value("argumentlist")].into_iter().chain(bound.rest.clone())).text();
    let words = [vec![bound.text("filepath")], windows::words(&line)].concat();
    let shell = bound
        .get("workingdirectory")
        .map_or(this.state.shell.clone(), |folder| this.state.shell.within(&this.path(&folder.text())));
    windows::run(this.walk, &words, &crate::walk::Stream::Nothing, &shell);
    for stream in ["redirectstandardoutput", "redirectstandarderror"] {
        this.write(&bound.text(stream), &Value::unknown("OUTPUT"), false);
    }
    Value::unknown("PROCESS")
}
