//! Whether a call of a program fits a pattern such as `git push --force|-f`.

use crate::args::Args;
use crate::programs::{Call, program_name};
use crate::walk::Walk;
use crate::{files, rules, word};

/// Whether `call` fits `pattern`. With `strictly`, a subcommand that may be a flag's value does not count.
pub fn fits(walk: &Walk, pattern: &str, call: &Call, strictly: bool) -> bool {
    let (programs, rest) = pattern.split_once(' ').unwrap_or((pattern, ""));
    if !programs.split('|').any(|program| is_program(walk, program, call)) {
        return false;
    }
    // A word that a quick walk left unknown may be the one that the pattern looks for.
    call.args.iter().filter(|_| !rest.is_empty()).for_each(|word| _ = walk.files.note_unknown(word));
    rest.is_empty() || rules::with_args(call, |args| has_words(args, rest, strictly))
}

fn is_program(walk: &Walk, pattern: &str, call: &Call) -> bool {
    if !pattern.contains(['/', '\\']) || pattern.starts_with('@') {
        let may_differ =
            pattern.len() > call.program.len() && pattern.ends_with(|c: char| c.is_ascii_digit() || "etd".contains(c));
        return word::fits(pattern, call.program)
            || may_differ && pattern.starts_with(call.program) && program_name(pattern) == call.program
            || call.program.starts_with('@') && rules::is_package_of(call.program, pattern);
    }
    let pattern = pattern.replace('\\', "/");
    let whole = match pattern.strip_prefix("~/") {
        Some(rest) => format!("{}/{rest}", walk.surroundings.home.display()),
        None if pattern.starts_with('/') => pattern.clone(),
        None => format!("*/{}", pattern.trim_start_matches("./")),
    };
    // A name alone is looked up on the `PATH`.
    let is_installed = pattern.starts_with(['/', '~']) && pattern.ends_with(&format!("bin/{}", call.name));
    is_installed || word::fits(&whole, &files::tidy(&call.shell.absolute(call.name)))
}

/// Whether the arguments have each of the pattern's flags, anywhere, and start with its other words.
fn has_words(args: &Args, pattern: &str, strictly: bool) -> bool {
    let (mut words, mut operands) = (pattern.split_whitespace().peekable(), Vec::new());
    while let Some(word) = words.next() {
        if !word.starts_with('-') {
            operands.push(word);
            continue;
        }
        let (names, joined) = word.split_once('=').map_or((word, None), |(names, value)| (names, Some(value)));
        let names = names.replace('|', " ");
        let has_value = |wanted: &str| {
            let mut values = args.named(&names).filter_map(|flag| flag.value.or(flag.loose_value));
            values.any(|value| wanted.split('|').any(|choice| word::fits(choice, value)))
        };
        let next = words.peek().filter(|next| !next.starts_with('-'));
        let holds = match (joined, next) {
            (Some(wanted), _) => has_value(wanted),
            (_, Some(next)) if has_value(next) => words.next().is_some(),
            (_, Some(_)) if args.value(&names).is_some() => false,
            _ => names.split(' ').any(|name| has_flag(args, name)),
        };
        if !holds {
            return false;
        }
    }
    let certain = args.operands.iter().take_while(|operand| strictly && operand.loose).count();
    rules::rest_after(&operands.join(" "), args.operands.get(certain..).unwrap_or_default(), true).is_some()
}

/// `-rf` stands for `-r` and `-f`, however they are written.
fn has_flag(args: &Args, name: &str) -> bool {
    let letters = name.strip_prefix('-').filter(|letters| !letters.is_empty() && !letters.starts_with('-'));
    args.has(name) || letters.is_some_and(|letters| letters.chars().all(|letter| args.has(&format!("-{letter}"))))
}
