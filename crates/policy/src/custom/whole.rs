//! Whether patterns cover all of an action's target or object, as they must to pass it. Any doubt is a no.

use sayso_model::{Action, Class, THIS_COMPUTER};

use crate::{extent, word};

/// A message's target is each recipient. Any other's is its widest part, and the machine that it is reached from.
pub fn target(patterns: &[String], action: &Action) -> bool {
    let covers = |item: &String| {
        let place =
            item.rsplit_once(" on ").filter(|(_, host)| *host != THIS_COMPUTER).map_or(item.as_str(), |(_, host)| host);
        let has_word = |word: &str| {
            fits(patterns, word)
                || word
                    .rsplit("://")
                    .next()
                    .and_then(|address| address.split([':', '/']).next())
                    .is_some_and(|host| fits(patterns, host))
        };
        fits(patterns, item) || !item.contains('$') && place.split(' ').any(has_word)
    };
    let counts = |(at, item): &(usize, &String)| *at == 0 || action.class == Class::Send || item.starts_with("from ");
    patterns.contains(&action.target)
        || extent::recipients(&action.target)
            .is_some_and(|items| items.iter().enumerate().filter(counts).all(|(_, item)| covers(item)))
}

/// In `release api`, one word is a label and the other a name. In `test1 prod`, both are names. The command tells.
pub fn object(patterns: &[String], action: &Action) -> bool {
    let step = action.steps.last().map_or("", String::as_str);
    let typed: Vec<&str> = step.split([' ', '=', ',', '"', '\'']).filter(|word| !word.is_empty()).collect();
    let is_label = |word: &str| !action.class.is_local() && !step.contains(['$', '`', '*']) && !typed.contains(&word);
    let covers = |item: &String| {
        fits(patterns, item)
            || item.split(' ').any(|word| fits(patterns, word))
                && item.split(' ').all(|word| fits(patterns, word) || is_label(word))
    };
    // An object may show only the first of a flag's values.
    let has_more = typed.windows(2).any(|pair| {
        matches!(pair, [name, next] if fits(patterns, name) && !fits(patterns, next) && next.starts_with(char::is_alphanumeric))
    });
    patterns.contains(&action.object) && !action.object.contains('$')
        || !has_more && extent::recipients(&action.object).is_some_and(|items| items.iter().all(covers))
}

/// A star stands for part of one word, unless the pattern has several.
fn fits(patterns: &[String], text: &str) -> bool {
    let fits = |pattern: &String| {
        word::fits(pattern, text) && (pattern == "*" || pattern.contains(' ') || !text.contains(' '))
    };
    !text.contains('$') && patterns.iter().any(fits)
}
