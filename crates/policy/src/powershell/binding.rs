//! Matches a command's arguments to its parameters.

use super::value::Value;
use crate::word;

/// The parameters that every cmdlet has and that take a value.
const COMMON: &str = "erroraction warningaction informationaction progressaction errorvariable warningvariable \
    informationvariable outvariable outbuffer pipelinevariable credential encoding wa infa ev wv ov ob pv";
const COMMON_SWITCHES: &str = "whatif confirm verbose debug passthru";
const ALIASES: [(&str, &str); 9] = [
    ("lp", "literalpath"),
    ("pspath", "literalpath"),
    ("wi", "whatif"),
    ("ea", "erroraction"),
    ("type", "itemtype"),
    ("args", "argumentlist"),
    ("cn", "computername"),
    ("ad", "directory"),
    ("af", "file"),
];

/// An argument, worked out.
#[derive(Debug, Clone)]
pub enum Given {
    Value(Value),
    /// `-Name` or `-Name:value`.
    Named(String, Option<Value>),
}

/// A command's parameters, in lower case: those that go by position, the others that take a value, and switches.
#[derive(Debug, Clone, Copy)]
pub struct Signature<'n>(pub &'n str, pub &'n str, pub &'n str);

#[derive(Debug, Default)]
pub struct Bound {
    named: Vec<(String, Value)>,
    /// Arguments that no parameter takes.
    pub rest: Vec<Value>,
}

impl Given {
    /// An argument that another shell has passed.
    pub fn from_word(word: &str) -> Self {
        match word.strip_prefix('-').filter(|name| name.starts_with(char::is_alphabetic)) {
            Some(name) => match name.split_once(':') {
                Some((name, "$false" | "False")) => Self::Named(name.to_owned(), Some(Value::Bool(false))),
                Some((name, value)) => Self::Named(name.to_owned(), Some(Value::Text(value.to_owned()))),
                None => Self::Named(name.to_owned(), None),
            },
            None => Self::Value(Value::Text(word.to_owned())),
        }
    }

    pub fn value(&self) -> Option<&Value> {
        match self {
            Self::Value(value) => Some(value),
            Self::Named(_, value) => value.as_ref(),
        }
    }

    /// The words that a program receives.
    pub fn words(&self) -> Vec<String> {
        match self {
            Self::Value(value) => value.words(),
            Self::Named(name, None) => vec![format!("-{name}")],
            Self::Named(name, Some(value)) => vec![format!("-{name}:{}", value.joined(","))],
        }
    }
}

impl Signature<'_> {
    /// The parameter that a name, its start or its alias stands for, and whether it takes a value.
    fn resolve(&self, typed: &str) -> Option<(String, bool)> {
        let Self(positional, values, switches) = *self;
        let lists = [(switches, false), (positional, true), (values, true), (COMMON_SWITCHES, false), (COMMON, true)];
        let all = || lists.iter().flat_map(|(list, takes)| list.split_ascii_whitespace().map(|name| (name, *takes)));
        let typed = typed.to_lowercase();
        let alias = ALIASES.iter().find(|(alias, _)| *alias == typed).map(|(_, name)| *name);
        let found = all()
            .find(|(name, _)| *name == typed)
            .or_else(|| all().find(|(name, _)| Some(*name) == alias))
            .or_else(|| all().find(|(name, _)| name.starts_with(&typed)));
        found.map(|(name, takes_value)| (name.to_owned(), takes_value))
    }
}

impl Bound {
    pub fn new(arguments: Vec<Given>, signature: Signature) -> Self {
        let (mut bound, mut loose) = (Self::default(), Vec::new());
        let mut arguments = arguments.into_iter().peekable();
        while let Some(argument) = arguments.next() {
            let (typed, attached) = match argument {
                Given::Named(typed, attached) => (typed, attached),
                Given::Value(value) => {
                    loose.push((true, value));
                    continue;
                }
            };
            let Some((name, takes_value)) = signature.resolve(&typed) else {
                loose.push((false, Value::texts(Given::Named(typed, attached).words())));
                continue;
            };
            let next = || match arguments.next_if(|next| takes_value && matches!(next, Given::Value(_))) {
                Some(Given::Value(value)) => value,
                _ => Value::Bool(true),
            };
            bound.named.push((name, attached.unwrap_or_else(next)));
        }
        let has_literal = bound.get("literalpath").is_some();
        let is_open = |name: &&str| bound.get(name).is_none() && !(has_literal && word::among("path filepath", name));
        let mut open = signature.0.split_ascii_whitespace().filter(is_open).collect::<Vec<_>>().into_iter();
        for (is_positional, value) in loose {
            match is_positional.then(|| open.next()).flatten() {
                Some(name) => bound.named.push((name.to_owned(), value)),
                None => bound.rest.push(value),
            }
        }
        bound
    }

    /// The value of the first of `names`, which are separated by spaces, that was given.
    pub fn get(&self, names: &str) -> Option<&Value> {
        self.named.iter().find(|(name, _)| word::among(names, name)).map(|(_, value)| value)
    }

    pub fn value(&self, names: &str) -> Value {
        self.get(names).cloned().unwrap_or_default()
    }

    pub fn text(&self, names: &str) -> String {
        self.value(names).text()
    }

    /// Whether a switch is surely on.
    pub fn has(&self, names: &str) -> bool {
        self.get(names).is_some_and(|value| value.truth() == Some(true))
    }

    /// Whether a switch may be on.
    pub fn may_have(&self, names: &str) -> bool {
        self.get(names).is_some_and(|value| value.truth() != Some(false))
    }
}
