//! Arguments that are one of a few names.

use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};

/// Takes one of these names, which help, completion and the message for any other then list.
pub fn one_of<T>(values: impl IntoIterator<Item = impl ToString>) -> impl TypedValueParser<Value = T>
where
    T: FromStr<Err: std::error::Error + Send + Sync> + Clone + Send + Sync + 'static,
{
    let names = values.into_iter().map(|value| value.to_string());
    PossibleValuesParser::new(names).try_map(|name| name.to_lowercase().parse::<T>())
}
