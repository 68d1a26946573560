//! What is left of a request once everything private is taken out.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use crate::replace::{MASK, NOT_KEPT, Needles, counts, replace_ranges};
use crate::secrets::{find_secrets, needles};
use crate::{Extent, Request};

/// Fewer letters than this could be anything, so they are not looked for in another spelling.
const FEW_LETTERS: usize = 4;

impl Request {
    /// The request as it may be stored, notified or told to the agent: secrets masked, and without previews or
    /// the text that the call writes or sends. A secret that is found in one place is masked in all of them.
    #[must_use]
    pub fn redacted(&self) -> Self {
        let private = self.private_texts.iter().map(|text| text.trim()).filter(|text| !text.is_empty());
        let exact = Needles::new(private.clone());
        let spelled = Needles::new(private.clone().map(letters).filter(|letters| letters.len() >= FEW_LETTERS));
        // A step is often the whole command, and actions share steps, so each is searched once.
        let steps = self.actions.iter().flat_map(|action| &action.steps);
        let commands: HashSet<&str> = steps.chain([&self.command]).map(String::as_str).collect();
        let commands: Vec<_> = commands.into_iter().map(|command| (command, find_secrets(command))).collect();
        let words: Vec<_> =
            private.clone().filter(|text| !text.contains(' ')).map(|text| (text, find_secrets(text))).collect();
        let found = (commands.iter().chain(&words))
            .flat_map(|(text, secrets)| secrets.iter().filter_map(|range| text.get(range.clone())));
        // In a message, what follows `Password:` may be an ordinary word, which the rest of the call is free to use.
        let prose: HashSet<&str> = private.filter(|text| text.contains(' ')).flat_map(str::split_whitespace).collect();
        let known = needles(found.filter(|secret| !(prose.contains(secret) && secret.chars().all(char::is_lowercase))));
        let masks =
            |text: &str, secrets: Vec<_>| secrets.into_iter().chain(known.find(text)).map(|range| (range, MASK));
        let redact = |(command, secrets)| {
            let written = exact.find(command).into_iter().chain(find_spelled(&spelled, command));
            (command, replace_ranges(command, written.map(|range| (range, NOT_KEPT)).chain(masks(command, secrets))))
        };
        let redacted: HashMap<&str, String> = commands.into_iter().map(redact).collect();
        let redact_command =
            |command: &mut String| *command = redacted.get(command.as_str()).cloned().unwrap_or_default();

        let mut request = Self { private_texts: Vec::new(), ..self.clone() };
        redact_command(&mut request.command);
        for action in &mut request.actions {
            action.preview = None;
            action.extent = Extent::Unknown;
            action.steps.iter_mut().for_each(redact_command);
            let texts =
                [&mut action.summary, &mut action.target, &mut action.object, &mut action.reason, &mut action.safer];
            for text in texts.into_iter().chain(action.loss.as_mut().map(|loss| &mut loss.text)) {
                *text = replace_ranges(text, masks(text, find_secrets(text)));
            }
        }
        request
    }
}

/// What stays the same however a text is quoted, escaped or indented: its letters and digits.
pub fn letters(text: &str) -> String {
    letter_indices(text).map(|(_, letter)| letter).collect()
}

fn letter_indices(text: &str) -> impl Iterator<Item = (usize, char)> {
    text.char_indices().filter(|(index, letter)| {
        let is_escaped = text.get(..*index).is_some_and(|before| before.ends_with(['\\', '`']));
        letter.is_alphanumeric() && !(is_escaped && matches!(letter, 'n' | 'r' | 't'))
    })
}

/// Where `command` spells one of the texts whose [`letters`] are looked for.
fn find_spelled(texts: &Needles, command: &str) -> Vec<Range<usize>> {
    if texts.is_empty() {
        return Vec::new();
    }
    let origins: Vec<usize> =
        letter_indices(command).flat_map(|(index, letter)| index..index + letter.len_utf8()).collect();
    let origin = |found: Range<usize>| Some(*origins.get(found.start)?..origins.get(found.end.checked_sub(1)?)? + 1);
    texts
        .find_anywhere(&letters(command))
        .into_iter()
        .filter_map(origin)
        .filter(|found| counts(command, found))
        .collect()
}

#[cfg(test)]
mod tests {
    use crate::Request;

    #[test]
    fn text_that_a_call_sends_is_not_kept() {
        let mut request = Request::sample("mail --body 'Dear Ann,\nI resign.' --token hunter2");
        request.private_texts = vec!["Dear Ann,\nI resign.".into(), String::new()];
        request.actions[0].preview = Some("Dear Ann,".into());
        request.actions[0].target = "smtp://me:hunter2@mail.example".into();

        let mut expected = Request::sample("mail --body '[text not kept]' --token [masked]");
        expected.actions[0].target = "smtp://me:[masked]@mail.example".into();
        assert_eq!(request.redacted(), expected);
    }

    #[test]
    fn a_private_text_is_found_however_it_is_escaped() {
        let mut request = Request::sample(r#"node -e "send('Zoë said \"no\"\\nto José')""#);
        request.private_texts = vec!["Zoë said \"no\"\nto José".into()];
        assert_eq!(request.redacted().command, r#"node -e "send('[text not kept]')""#);
    }

    #[test]
    fn a_secret_that_was_taken_for_a_name_is_masked() {
        let mut request = Request::sample("./rebuild");
        request.actions[0].steps = vec!["cloud rebuild web1 --root_pass hunter2".into()];
        request.actions[0].object = "web1, hunter2".into();
        assert_eq!(request.redacted().actions[0].object, "web1, [masked]");
    }

    #[test]
    fn a_short_private_text_leaves_other_words_whole() {
        let request = Request { private_texts: vec!["e".into()], ..Request::sample("echo e > .env") };
        assert_eq!(request.redacted().command, "echo [text not kept] > .env");
    }
}
