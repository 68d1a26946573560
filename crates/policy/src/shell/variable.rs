//! What one variable holds. Adding to it takes no longer when it is large, and a copy shares it.

use rpds::Vector;

use super::conceal;
use crate::word;

/// The most unset elements in a row that are followed in a list.
pub const LONGEST_GAP: usize = 16;

/// What becomes of a variable's values. The later in this list, the less is known of them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Attribute {
    #[default]
    Plain,
    /// Its elements are known, but not which is where, as in an associative array.
    Keyed,
    /// Each value is arithmetic, so only a plain number is known.
    Integer,
    /// Each value is changed in a way that is not followed, such as to lower case.
    Converted,
}

impl Attribute {
    fn applied(self, name: &str, value: String) -> String {
        match self {
            Self::Plain | Self::Keyed => value,
            Self::Integer if value.parse::<i64>().is_ok_and(|number| number.to_string() == value) => value,
            Self::Integer | Self::Converted => word::hole(name),
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Variable {
    /// An array's elements, or the pieces of a text.
    items: Vector<String>,
    /// Whether an element has had a hole, and so may be any number of them.
    has_holes: bool,
    /// The length of a text.
    bytes: usize,
    pub is_array: bool,
    pub attribute: Attribute,
    /// Whether it is a temporary path on one way through the script, and empty on another.
    pub may_be_unmade: bool,
}

impl Variable {
    pub fn text(name: &str, text: String, attribute: Attribute) -> Self {
        let text = conceal(name, attribute.applied(name, text));
        Self { bytes: text.len(), items: Vector::from_iter([text]), attribute, ..Self::default() }
    }

    pub fn array(name: &str, elements: Vec<String>, attribute: Attribute) -> Self {
        let mut array = Self { is_array: true, attribute, ..Self::default() };
        array.extend(name, elements);
        array
    }

    /// A text, or an array's first element.
    pub fn first(&self, name: &str) -> String {
        match self.sole_piece() {
            Some(text) => text.clone(),
            None if self.is_array => self.element(0).map_or_else(|| word::hole(name), str::to_owned),
            None => conceal(name, self.items.iter().map(String::as_str).collect()),
        }
    }

    pub fn values(&self, name: &str) -> Vec<String> {
        if self.is_array { self.items.iter().cloned().collect() } else { vec![self.first(name)] }
    }

    /// A text that nothing has been appended to.
    pub fn sole_piece(&self) -> Option<&String> {
        self.items.first().filter(|_| !self.is_array && self.items.len() == 1)
    }

    /// An array's element, counted from 0, if it can be told. One past the end is empty.
    pub fn element(&self, index: usize) -> Option<&str> {
        let element = self.items.get(index).map(String::as_str).or_else(|| self.count().map(|_| ""));
        element.filter(|_| self.attribute != Attribute::Keyed)
    }

    /// How many elements an array has, if that can be told.
    pub fn count(&self) -> Option<usize> {
        (!self.has_holes && self.attribute != Attribute::Keyed).then_some(self.items.len())
    }

    /// Adds to the end of a text, or of an array's first element.
    pub fn append(&mut self, name: &str, text: String) {
        if self.is_array {
            self.set_element(name, Some(0), word::bounded(self.first(name) + &text));
        } else if self.attribute >= Attribute::Integer || self.bytes + text.len() > word::MAX_TEXT_BYTES {
            *self = Self::text(name, word::hole(name), self.attribute);
        } else if self.may_be_unmade {
            *self = Self::text(name, word::hole(name) + &text, self.attribute);
        } else if !text.is_empty() {
            self.bytes += text.len();
            self.items.push_back_mut(text);
        }
    }

    pub fn extend(&mut self, name: &str, elements: Vec<String>) {
        elements.into_iter().for_each(|element| self.put(name, self.items.len(), element));
    }

    /// Sets an array's element. If its place is unknown, or far past the end, so is that of all the others.
    pub fn set_element(&mut self, name: &str, index: Option<usize>, element: String) {
        let length = self.items.len();
        let index = index.filter(|index| self.attribute != Attribute::Keyed && *index <= length + LONGEST_GAP);
        match index {
            Some(index) => self.extend(name, vec![String::new(); index.saturating_sub(length)]),
            None => self.attribute = self.attribute.max(Attribute::Keyed),
        }
        self.put(name, index.unwrap_or(length), element);
    }

    fn put(&mut self, name: &str, index: usize, element: String) {
        let element = self.attribute.applied(name, element);
        self.has_holes |= !word::is_known(&element);
        match self.items.get_mut(index) {
            Some(earlier) => *earlier = element,
            None => self.items.push_back_mut(element),
        }
    }
}
