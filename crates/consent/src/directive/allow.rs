//! Reads what follows `sayso allow`. It reads on past a mistake, so that the corrected form has everything else.

use std::path::PathBuf;
use std::time::Duration;

use jiff::{SignedDuration, Span};
use sayso_model::{Class, clip};
use sayso_paths::text::is_plain;

use super::place::{elsewhere, without_ending};
use super::words::{Word, folded, is_punctuation, narrow, quoted};
use super::{CLAUSES, Draft, Misread, Place};
use crate::{DEFAULT_DURATION, LONGEST_DURATION, On, Scope, Terms, Unfit};

/// Words that people reach for in place of a class. They are suggested, never taken.
const SYNONYMS: [(&str, Class); 9] = [
    ("rm", Class::Delete),
    ("remove", Class::Delete),
    ("deletion", Class::Delete),
    ("write", Class::Overwrite),
    ("reset", Class::Discard),
    ("push", Class::ForcePush),
    ("db", Class::Database),
    ("deploy", Class::Publish),
    ("mail", Class::Send),
];
const UNITS: [(&str, &str); 6] =
    [("時間", "h"), ("分間", "m"), ("分", "m"), ("秒間", "s"), ("秒", "s"), ("an hour", "1h")];
/// As many as `1 hour 30 minutes 15 seconds` has.
const MAX_DURATION_WORDS: usize = 6;
const MAX_QUOTED_CHARS: usize = 40;
const OWN_LINE: &str = "the rest of the prompt goes on the next line";
const NO_DEFAULT: &str = "the home folder is never the default, so it needs `in` and a folder";
const FULL_PATH: &str = "a grant for another machine needs `in` and the full path there";

pub(super) struct Reader<'a> {
    /// `None` for another machine, whose folders are unknown here.
    place: Option<&'a Place>,
    draft: Draft,
    problem: Option<String>,
}

impl<'a> Reader<'a> {
    /// `problem` is a mistake that has been found already.
    pub(super) fn new(place: Option<&'a Place>, problem: Option<String>) -> Self {
        Self { place, draft: Draft::default(), problem }
    }

    pub(super) fn read(mut self, words: &[Word]) -> Result<Terms, Misread> {
        let (mut path, mut on, mut duration) = (None, None, None);
        for clause in words.chunk_by(|_, next| !CLAUSES.contains(&next.keyword().as_str())) {
            let Some((first, value)) = clause.split_first() else { continue };
            match first.keyword().as_str() {
                "in" if self.draft.path.is_none() => path = self.path(value),
                "on" if self.draft.on.is_none() => on = self.pattern(value),
                "for" if self.draft.duration.is_none() => duration = self.duration(value),
                keyword if CLAUSES.contains(&keyword) => self.fault(format!("`{keyword}` comes twice; {OWN_LINE}")),
                _ => self.classes(clause),
            }
        }
        let path = path.or_else(|| self.place?.default_folder()).unwrap_or_else(|| {
            self.fault(if self.place.is_some() { NO_DEFAULT } else { FULL_PATH }.into());
            self.draft.path.get_or_insert_with(|| "<folder>".into());
            PathBuf::from("/")
        });
        let scopes = vec![Scope { classes: self.draft.classes.clone(), path, on }];
        let terms =
            Terms { host: None, holder: None, scopes, duration: duration.unwrap_or(DEFAULT_DURATION), uses: None };
        if let Err(unfit) = terms.check() {
            self.mend(unfit);
        }
        match self.problem {
            None => Ok(terms),
            Some(problem) => Err(Misread { problem, corrected: self.draft.to_string() }),
        }
    }

    fn fault(&mut self, problem: String) {
        self.problem.get_or_insert(problem);
    }

    fn mend(&mut self, unfit: Unfit) {
        self.fault(unfit.to_string());
        let draft = &mut self.draft;
        if unfit == Unfit::TooLong {
            draft.path = draft.path.take().map(|_| "<folder>".into());
            draft.on = draft.on.take().map(|_| "<target>".into());
        }
        draft.classes.retain(|class| *class != Class::Tamper);
        if let Some(class) = draft.classes.iter().find(|class| class.is_outward()) {
            draft.on.get_or_insert_with(|| if *class == Class::ForcePush { "<branch>" } else { "<target>" }.into());
        } else if draft.classes.iter().all(|class| class.is_local()) {
            let meant_as_path = draft.on.take().filter(|on| !on.contains('*'));
            draft.path = draft.path.take().or(meant_as_path);
        }
    }

    fn classes(&mut self, words: &[Word]) {
        let (paths, words): (Vec<&Word>, Vec<&Word>) =
            words.iter().partition(|word| word.text.contains(['/', '\\', '~']));
        let text = words.iter().map(|word| folded(&word.text)).collect::<Vec<_>>().join(" ");
        let text = text.replace("force push", "force-push");
        for name in text.split(|c| c == ' ' || is_punctuation(c)).filter(|name| !matches!(*name, "" | "and")) {
            let class = name.parse().ok().or_else(|| {
                let classes: Vec<String> = Class::grantable().map(|class| class.to_string()).collect();
                self.fault(format!(
                    "`{}` is none of the classes ({})",
                    clip(name, MAX_QUOTED_CHARS),
                    classes.join(", ")
                ));
                nearest_class(name)
            });
            self.draft.classes.extend(class.filter(|class| !self.draft.classes.contains(class)));
        }
        if let Some(path) = paths.first() {
            self.fault("a path comes after `in`".into());
            self.draft.path = quoted(&path.text).filter(|path| !path.contains('*')).or_else(|| Some("<folder>".into()));
        }
    }

    /// The one word of a clause, without a comma or a full stop after it.
    fn value(&mut self, keyword: &str, words: &[Word]) -> Option<String> {
        let text = words.first().map(|word| match word.text.trim_end_matches(is_punctuation) {
            bare if word.quoted || bare.is_empty() || bare.ends_with(['/', '\\']) && word.text.ends_with("..") => {
                &word.text
            }
            bare => bare,
        });
        if text.is_none_or(|text| text.trim().is_empty()) {
            self.fault(format!("nothing follows `{keyword}`"));
            return None;
        }
        if words.len() > 1 {
            self.fault(format!("`{keyword}` takes one word, or several in quotes; {OWN_LINE}"));
        }
        text.map(str::to_owned)
    }

    fn path(&mut self, words: &[Word]) -> Option<PathBuf> {
        self.draft.path = Some("<folder>".into());
        let typed = self.value("in", words)?;
        let (folder, spaced) = (without_ending(&typed), joined(words));
        let meant = match folder.split_once('*') {
            _ if words.len() > 1 && self.place.is_some_and(|place| place.exists(&place.locate(&spaced))) => &spaced,
            Some((start, _)) => {
                self.fault("`in` takes a folder or a file, not a pattern".into());
                start.rsplit_once(['/', '\\']).map_or(".", |(folder, _)| folder)
            }
            None => &typed,
        };
        let path = match self.place {
            Some(place) => place.locate(meant),
            None => Some(elsewhere(without_ending(meant))).filter(|path| is_plain(path))?,
        };
        self.draft.path = quoted(meant).or(self.draft.path.take());
        Some(path)
    }

    fn pattern(&mut self, words: &[Word]) -> Option<On> {
        let pattern = self.value("on", words).map(|pattern| narrow(&pattern));
        self.draft.on = pattern.as_deref().and_then(quoted).or_else(|| Some("<target>".into()));
        pattern.map(On::Pattern)
    }

    fn duration(&mut self, words: &[Word]) -> Option<Duration> {
        let texts = (1..=words.len().min(MAX_DURATION_WORDS))
            .rev()
            .filter_map(|count| Some((count, duration_text(words.get(..count)?))));
        let mut readable =
            texts.clone().filter_map(|(count, text)| Some((count, text.parse::<SignedDuration>().ok()?)));
        let found = readable.next().and_then(|(count, duration)| Some((count, Duration::try_from(duration).ok()?)));
        let longest_first = texts.map(|(_, text)| text).collect::<Vec<_>>();
        let (meant, problem) = match found {
            Some((_, duration)) if duration > LONGEST_DURATION => (LONGEST_DURATION, Some(Unfit::Duration.to_string())),
            Some((_, duration)) if duration.as_secs() == 0 => (DEFAULT_DURATION, Some(Unfit::Duration.to_string())),
            Some((count, duration)) => (duration, (count < words.len()).then(|| OWN_LINE.into())),
            // Only a span has days and weeks.
            None if longest_first.iter().any(|text| text.parse::<Span>().is_ok_and(|span| span.is_positive())) => {
                (LONGEST_DURATION, Some(Unfit::Duration.to_string()))
            }
            None => {
                let minutes =
                    longest_first.last().and_then(|text| text.parse::<u16>().ok()).filter(|minutes| *minutes > 0);
                let meant = minutes.map_or(DEFAULT_DURATION, |minutes| Duration::from_secs(u64::from(minutes) * 60));
                (meant.min(LONGEST_DURATION), Some("`for` takes a number and a unit".into()))
            }
        };
        // A correction with fractions of a second would not read back.
        let meant = Duration::from_secs(meant.as_secs());
        self.draft.duration = SignedDuration::try_from(meant).ok().map(|meant| format!("{meant:#}"));
        problem.into_iter().for_each(|problem| self.fault(problem));
        Some(meant)
    }
}

fn joined(words: &[Word]) -> String {
    words.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ")
}

fn duration_text(words: &[Word]) -> String {
    let text = folded(&joined(words));
    let text = UNITS.iter().fold(text, |text, (unit, letter)| text.replace(unit, letter));
    // To the library `1:30:00` is a duration, but whoever types a colon may mean a time of day.
    if text.contains(':') { String::new() } else { text.trim_end_matches(is_punctuation).to_owned() }
}

/// The class that a word was probably meant to be.
pub(super) fn nearest_class(word: &str) -> Option<Class> {
    let synonym = SYNONYMS.iter().find(|(name, _)| *name == word).map(|(_, class)| *class);
    let is_near = |class: &Class| {
        let name = class.to_string();
        strsim::osa_distance(word, &name) <= name.len() / 3
            || word.strip_suffix("ing").is_some_and(|stem| stem == name.trim_end_matches('e'))
    };
    synonym.or_else(|| Class::grantable().find(is_near))
}
