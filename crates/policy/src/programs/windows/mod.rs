//! Windows' own programs, whose switches start with a slash.

pub mod folders;
pub mod shells;

/// The name of a switch, in lower case. Git Bash needs its slash doubled.
fn switch(word: &str) -> Option<String> {
    let name = word.strip_prefix("//").or_else(|| word.strip_prefix('/'))?;
    let is_name = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '+';
    name.split(':')
        .next()
        .is_some_and(|name| !name.is_empty() && name.chars().all(is_name))
        .then(|| name.to_lowercase())
}
