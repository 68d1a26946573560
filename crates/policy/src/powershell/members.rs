//! Properties, methods and indexes of values.

use super::PowerShell;
use super::syntax::{Access, Node};
use super::value::Value;
use crate::files::Kind;
use crate::walk::Details;
use crate::{windows, word};

impl PowerShell<'_, '_, '_> {
    pub(super) fn access(&mut self, holder: &Node, accesses: &[Access]) -> Value {
        let mut value = self.node(holder);
        for access in accesses {
            value = match access {
                Access::Property(name) => {
                    let name = self.node(name).text().to_lowercase();
                    self.property(&value, &name)
                }
                Access::Index(index) => match (&value, self.node(index)) {
                    (Value::Table(_), key) => self.property(&value, &key.text()),
                    (Value::List(items), Value::Number(at))
                        if value.is_known() && !matches!(items.first(), Some(Value::Item(_))) =>
                    {
                        let at = if at < 0 { at.saturating_add_unsigned(items.len() as u64) } else { at };
                        usize::try_from(at).ok().and_then(|at| items.get(at)).cloned().unwrap_or_default()
                    }
                    // Any of them may be meant.
                    (Value::List(_) | Value::Item(_), _) => value,
                    _ => value.derived("ELEMENT"),
                },
                Access::Method(name, arguments) => {
                    let name = self.node(name).text().to_lowercase();
                    let arguments: Vec<Value> = arguments.iter().map(|argument| self.node(argument)).collect();
                    if let (Node::Variable(list), Value::List(_), "add" | "addrange") = (holder, &value, name.as_str())
                    {
                        // A list that is shared would be copied.
                        drop(value);
                        self.append(list, &Value::gathered(arguments));
                        return Value::unknown("add");
                    }
                    self.method(&value, &name, &arguments)
                }
            };
        }
        value
    }

    pub(super) fn property(&self, value: &Value, name: &str) -> Value {
        let found = match value {
            Value::Table(entries) if name == "keys" => Some(Value::texts(entries.iter().map(|(key, _)| key))),
            Value::Table(entries) if name == "values" => {
                Some(Value::gathered(entries.iter().map(|(_, value)| value.clone())))
            }
            Value::Table(_) => value.entry(name).cloned(),
            _ if word::among("count length", name) => None,
            Value::Null | Value::List(_) => {
                Some(Value::gathered(value.items().iter().map(|item| self.property(item, name))))
            }
            Value::Item(path) => self.item_property(path, name),
            Value::Type(class) if class.ends_with("environment") && name == "currentdirectory" => {
                Some(self.variable("pwd"))
            }
            Value::Type(_) if name == "directoryseparatorchar" => Some(Value::Text("/".to_owned())),
            Value::Type(_) if name == "empty" => Some(Value::Text(String::new())),
            _ => None,
        };
        found.unwrap_or_else(|| value.derived(name))
    }

    fn item_property(&self, path: &str, name: &str) -> Option<Value> {
        let (folder, leaf) = windows::split(path);
        let (stem, extension) = windows::split_extension(leaf);
        Some(Value::Text(match name {
            "fullname" | "path" | "pspath" | "providerpath" => path.to_owned(),
            "parent" | "directory" => return Some(Value::Item(folder.to_owned())),
            "directoryname" | "psparentpath" => folder.to_owned(),
            _ if !word::is_known(path) => return None,
            "psiscontainer" => return Some(Value::Bool(self.kind_of(path)? == Kind::Folder)),
            "exists" => return Some(Value::Bool(self.kind_of(path)? != Kind::Absent)),
            "name" | "pschildname" => leaf.to_owned(),
            "basename" => stem.to_owned(),
            "extension" => extension.to_owned(),
            _ => return None,
        }))
    }

    pub(super) fn method(&mut self, value: &Value, name: &str, arguments: &[Value]) -> Value {
        let first = arguments.first().cloned().unwrap_or_default();
        let found = match (value, name) {
            (Value::Type(class), _) => self.static_method(class, name, arguments),
            (_, "foreach") => Some(self.for_each(value, arguments)),
            (_, "where") => Some(self.keep_where(value, |this, item| this.apply(&first, item).truth())),
            (Value::Block(block), "invoke" | "invokereturnasis") => {
                Some(self.call(block, arguments.iter().cloned().map(super::Given::Value).collect(), None))
            }
            (Value::List(items), _) if !word::among("contains add addrange", name) => {
                Some(Value::gathered(items.iter().map(|item| self.method(item, name, arguments))))
            }
            (Value::Item(_), "delete" | "moveto" | "copyto" | "getfiles" | "getdirectories" | "enumeratefiles") => {
                let arguments = [std::slice::from_ref(value), arguments].concat();
                self.static_method("io.file", name.trim_end_matches("to"), &arguments)
            }
            (_, "downloadstring" | "downloaddata") => Some(Value::Text(word::output_of(["iwr", &first.text()]))),
            (_, "send" | "sendmailasync") if !value.is_known() && !word::fits("*socket*", &value.text()) => {
                let (summary, object) = ("send a message".to_owned(), format!("what {}.Send() is given", value.text()));
                let target = self.walk.place(&self.state.shell);
                self.walk
                    .report(&crate::findings::SCRIPT_SEND, Details { summary, target, object, ..Details::default() });
                None
            }
            (_, "downloadfile") => {
                let (path, download) = (arguments.get(1).map(Value::text), Value::Text(word::output_of(["iwr"])));
                path.map(|path| self.write(&path, &download, false))
            }
            (Value::Text(_) | Value::Item(_), _) => text_method(&value.text(), name, arguments),
            _ => None,
        };
        found.unwrap_or_else(|| value.derived(name))
    }
}

fn text_method(text: &str, name: &str, arguments: &[Value]) -> Option<Value> {
    let words = Value::gathered(arguments.to_vec()).words();
    let is_trimmed =
        |c: char| if words.is_empty() { c.is_whitespace() } else { words.iter().any(|word| word.contains(c)) };
    Some(Value::Text(match (name, words.as_slice()) {
        ("tostring", []) => text.to_owned(),
        ("trim", _) => text.trim_matches(is_trimmed).to_owned(),
        ("trimend", _) => text.trim_end_matches(is_trimmed).to_owned(),
        ("trimstart", _) => text.trim_start_matches(is_trimmed).to_owned(),
        _ if !word::is_known(text) || !arguments.iter().all(Value::is_known) => return None,
        ("tolower" | "tolowerinvariant", _) => text.to_lowercase(),
        ("toupper" | "toupperinvariant", _) => text.to_uppercase(),
        ("replace", [from, to]) if !from.is_empty() => Value::texts(text.split(from.as_str())).joined(to),
        ("split", [at]) if !at.is_empty() => return Some(Value::texts(text.split(at.as_str()))),
        ("startswith", [start]) if !start.contains('\\') => return Some(Value::Bool(text.starts_with(start))),
        ("endswith", [end]) if !end.contains('\\') => return Some(Value::Bool(text.ends_with(end))),
        _ => return None,
    }))
}
