//! What a replay says to a person.

use std::io;
use std::path::PathBuf;

use console::Style;
use indicatif::HumanCount;
use sayso_agents::Transcript;
use sayso_config::{NoRule, Sources};
use sayso_model::{Action, Effect, Verdict, counted};

use super::gather::Filter;
use super::judge::Stop;
use super::page::Page;
use super::summary::Summary;

const MOST_RULES: usize = 8;
const MOST_STOPS: usize = 5;
const MOST_PROBLEMS: usize = 3;
/// With less room than this beside its rule, an example gets a line of its own.
const EXAMPLE_WIDTH: usize = 32;
const AGENT: &str = Transcript::AGENT.name;

pub fn overview(page: &mut Page, summary: &Summary) -> io::Result<()> {
    page.prose(&coverage(summary))?;
    page.gap()?;
    verdicts(page, summary)?;
    if !summary.rules.is_empty() {
        page.heading("Noisiest rules")?;
        rules(page, summary)?;
    }
    let stops = summary.stops.iter().filter(|stop| stop.verdict() >= Verdict::Ask);
    let mut latest = stops.filter_map(|stop| Some((stop, stop.request.actions.first()?))).take(MOST_STOPS).peekable();
    if latest.peek().is_some() {
        page.heading("Latest stops")?;
    }
    latest.try_for_each(|(stop, action)| entry(page, stop, action, &action.rule))?;
    if let Some(noisiest) = summary.rules.first() {
        page.heading("If a rule is too noisy")?;
        page.verbatim(&format!("  sayso replay --rule {}", noisiest.rule))?;
        page.wrapped("  ", "lists its stops, and drafts a rule of your own that lets such calls pass.", &Style::new())?;
    }
    caveats(page, summary)
}

pub fn one_rule(page: &mut Page, summary: &Summary, rule: &str, sources: &Sources) -> io::Result<()> {
    page.prose(&coverage(summary))?;
    if summary.stops.is_empty() {
        page.gap()?;
        page.prose(&format!("No rule called `{rule}` stops any of them."))?;
        if !summary.rules.is_empty() {
            page.heading("Rules that do")?;
            rules(page, summary)?;
        }
    } else {
        page.heading(&format!("{} by {rule}", counted(summary.stops.len(), "stop")))?;
    }
    for stop in &summary.stops {
        if let Some(action) = stop.request.actions.iter().find(|action| action.rule == rule) {
            entry(page, stop, action, "")?;
            page.row(&format!("    {}: {}", action.summary, action.object), &Style::new().dim())?;
        }
    }
    remedy(page, summary, rule, sources)?;
    caveats(page, summary)
}

/// Says why there is no call to judge in `places`.
pub fn nothing(page: &mut Page, summary: &Summary, places: &[PathBuf], filter: &Filter) -> io::Result<()> {
    let places = places.iter().map(|place| page.folder(place)).collect::<Vec<_>>().join(", ");
    let transcripts = counted(summary.reading.transcripts, "transcript");
    page.prose(&match summary.reading.transcripts {
        0 => format!("There are no {AGENT} transcripts in {places}. If yours are elsewhere: `sayso replay <folder>`."),
        _ if filter.is_narrow() => format!("No call in {transcripts} is from that time or project."),
        _ => format!("Found no tool call of {AGENT} in {transcripts} at {places}."),
    })?;
    unread(page, summary)
}

fn coverage(summary: &Summary) -> String {
    let days = match summary.first_day.zip(summary.last_day) {
        Some((first, last)) if first != last => format!("{} from {first} to {last}", counted(summary.days, "day")),
        _ => summary.last_day.unwrap_or_default().to_string(),
    };
    let (calls, commands) = (counted(summary.calls, "call"), counted(summary.commands, "command"));
    format!("Replayed {calls} ({commands}) from {}, on {days}.", counted(summary.sessions, &format!("{AGENT} session")))
}

fn verdicts(page: &mut Page, summary: &Summary) -> io::Result<()> {
    let width = number(summary.calls).len();
    let lead = |calls| format!("  {:>width$}  ", number(calls));
    let with_rate = |fate: &str, calls| match calls {
        0 => fate.to_owned(),
        _ => format!("{fate}: {} of calls, {}", share(calls, summary.calls), per_day(calls, summary.days)),
    };
    page.wrapped(&lead(summary.ask), &with_rate("would have asked", summary.ask), &Style::new().bold())?;
    let others = [(summary.deny, "would have been refused"), (summary.record, "would only have been recorded")];
    for (calls, fate) in others.into_iter().filter(|(calls, _)| *calls > 0) {
        page.wrapped(&lead(calls), &with_rate(fate, calls), &Style::new())?;
    }
    page.wrapped(&lead(summary.pass), "would have run in silence", &Style::new())
}

fn rules(page: &mut Page, summary: &Summary) -> io::Result<()> {
    // Someone who is trying a rule out must see it, however little it finds.
    let is_shown = |place: usize, effect: Effect| place < MOST_RULES || effect != Effect::Ask;
    let shown = summary.rules.iter().enumerate().filter(|(place, noise)| is_shown(*place, noise.effect));
    let shown: Vec<_> = shown.map(|(_, noise)| (number(noise.calls), noise.effect.to_string(), noise)).collect();
    let [calls_width, effect_width, rule_width] = shown.iter().fold([0; 3], |[a, b, c], (calls, effect, noise)| {
        [a.max(calls.len()), b.max(effect.len()), c.max(noise.rule.len())]
    });
    for (calls, effect, noise) in &shown {
        let start = format!("  {calls:>calls_width$}  {effect:effect_width$}  {:rule_width$}  ", noise.rule);
        if start.len() + EXAMPLE_WIDTH <= page.width {
            page.row(&(start + &noise.example), &Style::new())?;
        } else {
            page.row(&start, &Style::new())?;
            page.row(&format!("  {:calls_width$}  {}", "", noise.example), &Style::new().dim())?;
        }
    }
    match summary.rules.len() - shown.len() {
        0 => Ok(()),
        more => page.wrapped(
            "  ",
            &format!("and {}, which `--json` lists", counted(more, "more rule")),
            &Style::new().dim(),
        ),
    }
}

fn entry(page: &mut Page, stop: &Stop, action: &Action, label: &str) -> io::Result<()> {
    let folder = page.folder(&stop.request.cwd) + if stop.folder.is_gone { " (gone)" } else { "" };
    let parts = [&page.time(stop.time), &action.effect.to_string(), label, &folder];
    let parts: Vec<&str> = parts.into_iter().filter(|part| !part.is_empty()).collect();
    page.row(&format!("  {}", parts.join("  ")), &Style::new().dim())?;
    page.row(&format!("    {}", stop.cause(action)), &Style::new())
}

/// The rule that "Stop asking about this" would write for the latest stop that can have one, or why there is none.
fn remedy(page: &mut Page, summary: &Summary, rule: &str, sources: &Sources) -> io::Result<()> {
    let narrow = |stop: &Stop| {
        let mut request = stop.request.clone();
        request.actions.retain(|action| action.rule == rule);
        stop.folder.config.narrow_rules(&request, &sources.home)
    };
    let mut drafts = summary.stops.iter().map(narrow);
    let Some(draft) = drafts.clone().find(Result::is_ok).or_else(|| drafts.next()) else { return Ok(()) };
    match draft {
        Ok(text) => {
            page.heading("If it is too noisy")?;
            let file = page.folder(&sources.user);
            page.prose(&format!(
                "In {file}, this lets one such call pass. Widen it as you see fit, and replay again."
            ))?;
            page.gap()?;
            page.verbatim(&text)
        }
        Err(NoRule::NotAsked) => Ok(()),
        Err(why) => {
            page.heading("If it is too noisy")?;
            page.prose(&format!("There is no rule to suggest: {why}."))
        }
    }
}

fn caveats(page: &mut Page, summary: &Summary) -> io::Result<()> {
    page.gap()?;
    page.prose(
        "Nothing was run. The calls were judged against today's files and rules, so deleting what is gone by now \
         passes, and discarding changes asks if there are any today.",
    )?;
    let (gone, rest) = (&summary.gone, summary.calls - summary.gone.calls);
    if gone.calls > 0 {
        let (calls, folders) = (counted(gone.calls, "call"), counted(gone.folders, "folder"));
        let exist = if gone.folders == 1 { "exists" } else { "exist" };
        let mut text = format!("{calls} ran in {folders} that no longer {exist}, where no loss can be measured.");
        if rest > 0 {
            let (theirs, others) = (share(gone.ask, gone.calls), share(summary.ask - gone.ask, rest));
            text += &format!(" Of those calls {theirs} would have asked, and of the others {others}.");
        }
        page.prose(&text)?;
    }
    if summary.unchecked > 0 {
        let calls = counted(summary.unchecked, "call");
        page.prose(&format!("For {calls} a rule would have run its `require` script, which is taken to succeed."))?;
    }
    if !summary.faults.is_empty() {
        page.prose("While a rule file cannot be read, every call that could change something asks. Mend this first:")?;
        list(page, &summary.faults)?;
    }
    unread(page, summary)
}

fn unread(page: &mut Page, Summary { reading, .. }: &Summary) -> io::Result<()> {
    if reading.broken_lines > 0 {
        let lines = counted(reading.broken_lines, "line");
        page.prose(&format!("Skipped {lines}: cut short, or not a transcript's JSON in UTF-8."))?;
    }
    if !reading.unreadable.is_empty() {
        page.prose(&format!("Could not read {}:", counted(reading.unreadable.len(), "path")))?;
    }
    list(page, &reading.unreadable)
}

fn list<'a>(page: &mut Page, problems: impl IntoIterator<Item = &'a String>) -> io::Result<()> {
    problems.into_iter().take(MOST_PROBLEMS).try_for_each(|problem| page.wrapped("  ", problem, &Style::new()))
}

fn number(count: usize) -> String {
    HumanCount(count as u64).to_string()
}

fn share(part: usize, whole: usize) -> String {
    match part as f64 * 100.0 / whole as f64 {
        _ if part == 0 => "none".to_owned(),
        ..0.01 => "under 0.01%".to_owned(),
        percent @ ..1.0 => format!("{percent:.2}%"),
        percent => format!("{percent:.1}%"),
    }
}

fn per_day(calls: usize, days: usize) -> String {
    match calls as f64 / days as f64 {
        rate @ ..=0.5 => format!("one in {:.0} days", rate.recip()),
        rate if rate < 10.0 && !calls.is_multiple_of(days) => format!("{rate:.1} a day"),
        rate => format!("{rate:.0} a day"),
    }
}
