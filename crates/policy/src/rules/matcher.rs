//! Finds the rule that a call matches.

use super::schema::{Rule, Tool};
use super::selector::Scope;
use crate::args::{Args, Operand, Syntax};
use crate::programs::Call;
use crate::walk::Walk;
use crate::word;

/// A rule, and the call as that rule sees it.
pub struct Match<'m> {
    pub tool: &'m Tool,
    pub rule: &'m Rule,
    pub scope: Scope<'m>,
}

impl Tool {
    pub(super) fn is_rehearsal(&self, args: &Args) -> bool {
        // Anywhere else, and for `shutdown`, `-h` is a host or a halt.
        let asks_for_help =
            args.flags.last().is_some_and(|last| last.name == "-h" && last.position + 1 == args.words.len())
                && args.operands.first().is_some_and(|first| {
                    first.position == 0 && first.text != "now" && first.text.starts_with(char::is_alphabetic)
                });
        asks_for_help
            || args.words.first().is_some_and(|first| first == "help")
            || args.has(&self.dry_run)
            || args.is_rehearsal()
    }

    pub(super) fn read<'m>(&'m self, words: &'m [String]) -> Args<'m> {
        let Self { single_dash, ignore_case, .. } = *self;
        Args::with_syntax(words, Syntax { values: &self.values, single_dash, ignore_case, ..Syntax::default() })
    }
}

impl<'m> Match<'m> {
    pub fn find(walk: &Walk, call: &'m Call<'m>, tool: &'m Tool) -> Option<Self> {
        if tool.rule.is_empty() {
            return None;
        }
        let args = tool.read(call.args);
        // Flags of the inner command are not the wrapper's: `sudo rsync -l` is not `sudo -l`.
        let wrappers = || tool.rule.iter().filter(|rule| rule.is_wrapper());
        let start_of = |rule: &Rule| inner_start(rule, &args, leading(rule, &args, false)?);
        let after_subcommand = wrappers().filter(|rule| !rule.run.is_empty()).find_map(start_of);
        let after_name = wrappers().find(|rule| rule.run.is_empty()).and_then(start_of);
        let first = |lenient: bool| {
            tool.rule.iter().filter(|rule| !lenient || !rule.pass && !rule.run.is_empty()).find_map(|rule| {
                let skipped = leading(rule, &args, lenient)?;
                let end = after_subcommand.or(after_name.filter(|_| rule.run.is_empty())).unwrap_or(usize::MAX);
                let scope = Scope { call, args: args.with_flags_before(end), skipped };
                let holds = rule.when.iter().all(|condition| scope.holds(walk, condition, rule.class.is_some()))
                    && !rule.unless.iter().any(|condition| {
                        scope.holds(walk, condition, false)
                            && (rule.pass || !scope.production_overrules(walk, condition))
                    });
                holds.then_some(Self { tool, rule, scope })
            })
        };
        match first(false) {
            Some(found) if !found.rule.run.is_empty() => Some(found),
            general if args.operands.iter().any(|operand| operand.loose) => first(true).or(general),
            general => general,
        }
    }
}

/// Where a wrapper's inner command starts among the words, given how many operands `run` matched.
pub fn inner_start(rule: &Rule, args: &Args, skipped: usize) -> Option<usize> {
    if !rule.stands_for.is_empty() {
        return Some(args.operands.get(skipped.checked_sub(1)?)?.position + 1);
    }
    let start = |choice: &str| match choice {
        "--" => args.double_dash.map(|position| position + 1),
        number => Some(args.operands.get(skipped + number.parse::<usize>().ok()?.checked_sub(1)?)?.position),
    };
    // A double dash that stands after the inner command's name belongs to that command.
    let by_operand = rule.runs.split('|').filter(|choice| *choice != "--").find_map(start);
    let by_dashes = start("--").filter(|_| rule.runs.contains("--"));
    let is_inner = |operand: usize| args.operands.iter().any(|found| found.position == operand && !found.loose);
    by_operand.filter(|operand| by_dashes.is_none_or(|dashes| *operand < dashes && is_inner(*operand))).or(by_dashes)
}

/// How many operands the rule's `run` matches. If `lenient`, words that may be a flag's value can be passed over.
fn leading(rule: &Rule, args: &Args, lenient: bool) -> Option<usize> {
    if rule.run.is_empty() {
        return Some(0);
    }
    rule.run.iter().find_map(|pattern| Some(args.operands.len() - rest_after(pattern, &args.operands, lenient)?))
}

/// How many operands are left once `pattern` has matched the leading ones.
pub fn rest_after(pattern: &str, operands: &[Operand], lenient: bool) -> Option<usize> {
    /// Subcommands stand at the front, so a search for them need not go through a long list of files.
    const MAX_SKIPPED: usize = 8;
    if pattern.is_empty() {
        return Some(operands.len());
    }
    let (wanted, further) = pattern.split_once(' ').unwrap_or((pattern, ""));
    if wanted == "**" {
        return (0..=MAX_SKIPPED).find_map(|count| rest_after(further, operands.get(count..)?, lenient));
    }
    let skippable = operands.iter().take(MAX_SKIPPED).take_while(|operand| lenient && operand.loose).count();
    (0..=skippable).find_map(|count| {
        let (operand, rest) = operands.get(count..)?.split_first()?;
        wanted.split('|').any(|choice| word::fits(choice, operand.text)).then(|| rest_after(further, rest, lenient))?
    })
}
