//! The actions that a walk finds.

use std::cmp::Reverse;
use std::path::PathBuf;

use sayso_model::{Action, Class, Extent, Loss};

use super::Walk;
use crate::files::Place;
use crate::findings::Finding;
use crate::shell::Shell;
use crate::{Judgement, custom, extent, word};

/// How many actions are listed one by one.
const MAX_ACTIONS: usize = 200;

/// What is particular to one action. Texts may have holes.
#[derive(Debug, Default)]
pub struct Details {
    /// Completes "Claude Code wants to …".
    pub summary: String,
    pub target: String,
    pub object: String,
    pub loss: Option<Loss>,
    pub preview: Option<String>,
}

impl Walk<'_> {
    pub fn action_count(&self) -> usize {
        self.actions.len()
    }

    /// Whether every action found since there were `count`, if any, only sends.
    pub fn only_sends_since(&self, count: usize) -> bool {
        self.actions.iter().skip(count).all(|action| action.class == Class::Send)
    }

    /// Reports an action that runs in the directory of the innermost level. No grant covers one on files: those
    /// go to `report_reaching`.
    pub fn report(&mut self, finding: &Finding, details: Details) {
        self.report_reaching(self.extent_of(finding, &details), finding, details);
    }

    pub fn extent_of(&self, finding: &Finding, details: &Details) -> Extent {
        extent::of_other(finding, details, self.directory())
    }

    /// The located directory of the innermost level, if it is known and on this computer.
    pub fn directory(&self) -> Option<PathBuf> {
        let directory = self.levels.last().map_or(Some("."), Option::as_deref)?;
        match self.files.locate(directory, &Shell::new(self.surroundings, self.start)) {
            Place::Local(directory) => Some(directory),
            _ => None,
        }
    }

    /// Whether the innermost level is on another machine.
    pub fn is_elsewhere(&self) -> bool {
        self.levels.last().is_some_and(Option::is_none)
    }

    /// Reports an action whose extent is known.
    pub fn report_reaching(&mut self, extent: Extent, finding: &Finding, details: Details) {
        let extent = if self.files.moved_blind && finding.class.is_local() { Extent::Unknown } else { extent };
        custom::review(self, self.action(extent, finding, details));
    }

    /// An action of the command that is being walked.
    pub fn action(&self, extent: Extent, finding: &Finding, details: Details) -> Action {
        let mut steps: Vec<String> = self.steps.iter().map(|step| word::shown(&abridged(step))).collect();
        steps.dedup();
        Action {
            class: finding.class,
            effect: finding.effect,
            rule: finding.id.to_owned(),
            summary: word::shown(&details.summary),
            // A URL, for one, may name no host.
            target: word::shown(if details.target.is_empty() { "an unknown place" } else { &details.target }),
            object: word::shown(&details.object),
            loss: details.loss,
            steps,
            preview: details.preview.as_deref().map(word::shown),
            reason: finding.reason.to_owned(),
            safer: finding.safer.to_owned(),
            extent,
        }
    }

    /// Lists an action that every rule has seen. One that stands for several reaches as far as all of them.
    pub fn add(&mut self, mut action: Action) {
        // A loop can yield any number of actions. Past the limit, one more of each rule stands for all the rest.
        let stands_for_it = |(at, listed): &(usize, &mut Action)| {
            (&listed.rule, listed.effect, listed.class) == (&action.rule, action.effect, action.class)
                && (*at >= MAX_ACTIONS || (&listed.target, &listed.object) == (&action.target, &action.object))
        };
        if let Some((_, listed)) = self.actions.iter_mut().enumerate().find(stands_for_it) {
            return listed.extent.absorb(action.extent);
        }
        if self.actions.len() >= MAX_ACTIONS {
            action.object = "more than can be listed".to_owned();
        }
        self.actions.push(action);
    }

    /// Reports code that cannot be read.
    pub fn unseen(&mut self, finding: &Finding, shell: &Shell, object: &str) {
        let summary = "run code that Sayso cannot read".to_owned();
        let details = Details { summary, target: self.place(shell), object: object.to_owned(), ..Details::default() };
        self.report(finding, details);
    }

    /// Keeps a message's text out of the record, and returns its first lines for the dialog.
    pub fn message(&mut self, text: &str) -> Option<String> {
        const LINES: usize = 6;
        const LINE_CHARS: usize = 300;
        let text = text.trim();
        self.private_texts.push(text.to_owned());
        let lines: Vec<String> = text.lines().take(LINES).map(|line| line.chars().take(LINE_CHARS).collect()).collect();
        (!lines.is_empty()).then(|| lines.join("\n"))
    }

    pub fn finish(self) -> Judgement {
        let (mut actions, custom::Progress { matched, mut conditional, .. }) = (self.actions, self.progress);
        for action in actions.iter_mut().chain(conditional.iter_mut().map(|one| &mut one.action)) {
            custom::name_objects(&self.surroundings.config, action);
            if self.surroundings.config.grants.never.contains(&action.class) {
                action.extent = Extent::Unknown;
            }
        }
        actions.sort_by_key(|action| Reverse(action.effect));
        Judgement {
            actions,
            conditional,
            matched,
            flows: vec![(self.flow, self.private_texts)],
            notes: self.files.into_notes(),
            ..Judgement::default()
        }
    }
}

fn abridged(step: &str) -> String {
    const MAX_STEP_BYTES: usize = 4096;
    if step.len() > MAX_STEP_BYTES { first_word(step) } else { step.to_owned() }
}

/// A command cut to its first word. Cut anywhere else, a private text in it would no longer be recognised.
pub fn first_word(command: &str) -> String {
    const MAX_CHARS: usize = 80;
    command.trim_start().chars().take_while(|c| !c.is_whitespace()).take(MAX_CHARS).chain(" …".chars()).collect()
}
