//! What the agent is told when its call does not run.

use std::env;
use std::path::Path;

use sayso_agents::Runner;
use sayso_consent::narrowest_directives;
use sayso_doctor::Kept;
use sayso_model::{Action, Effect, Request, clip, mask_secrets, visible};
use sayso_protocol::{Decision, Home};

/// How many actions are spelled out, and how much of each text. The agent pays for every word.
const ACTIONS_LISTED: usize = 3;
const TEXT_WIDTH: usize = 300;
/// A rule's own words may hold a long command, which is of no use if it is cut.
const ADVICE_WIDTH: usize = 1500;

const NO_DETOUR: &str = "Do not reach the same end another way, such as by another command, a script or another tool.";

/// What happened to a call, and what the agent should do next.
pub struct Opening {
    happened: String,
    next: &'static str,
}

impl Opening {
    /// `None` for a call that may run, and for nothing else.
    pub fn of(decision: &Decision) -> Option<Self> {
        let (happened, next) = match decision {
            Decision::Approved | Decision::Consented(_) => return None,
            Decision::DeniedBefore => (
                "the user said no to the same call a moment ago, and was not asked again".into(),
                "Stop retrying it. Ask the user what they want instead.",
            ),
            Decision::Denied => {
                ("the user said no, and denied it".into(), "Do not retry it. Ask the user what they want instead.")
            }
            Decision::Dismissed => (
                "the user closed the dialog without approving it".into(),
                "Take that as a no, and ask the user before you try it again.",
            ),
            Decision::TimedOut => (
                "nobody answered in time".into(),
                "Go on with other work, and tell the user that this step waits for their approval.",
            ),
            Decision::Unavailable(why) => (
                format!("nobody could be asked, because {}", plain(why)),
                "Tell the user, who can start `sayso-app` on their desktop or take this step themselves.",
            ),
            Decision::Cancelled | Decision::Interrupted => (
                "the Sayso app stopped before anyone answered".into(),
                "Tell the user, and try it again only when they say so.",
            ),
        };
        Some(Self { happened, next })
    }

    /// The whole refusal.
    pub fn text(&self, redacted: &Request) -> String {
        let actions = redacted.held_actions();
        let mut lines = vec![format!("Sayso refused this call: {}. None of it ran.", self.happened)];
        lines.extend(actions.iter().take(ACTIONS_LISTED).map(describe));
        if actions.len() > ACTIONS_LISTED {
            lines.push(format!("- And {} more.", actions.len() - ACTIONS_LISTED));
        }
        lines.push(format!("{} {NO_DETOUR}", self.next));
        lines.join("\n")
    }
}

/// The refusal of a call that no human may approve.
pub fn forbidden(redacted: &Request) -> String {
    let mut request = redacted.clone();
    request.actions.retain(|action| action.effect == Effect::Deny);
    let next = if request.actions.iter().any(|action| !action.safer.is_empty()) {
        "It cannot be approved, so do not retry it as it is. Take the advice above, and only that, or leave it to the user."
    } else {
        "It cannot be approved, so do not retry it. If it is really needed, leave it to the user."
    };
    Opening { happened: "a rule forbids it".into(), next }.text(&request)
}

/// Why a running session may not take up its changed settings.
pub fn vetoed(request: &Request) -> String {
    let lines = request.redacted().actions.iter().take(ACTIONS_LISTED).map(describe).collect::<Vec<_>>();
    format!("Sayso kept this session from reloading its settings.\n{}", lines.join("\n"))
}

/// The end of a refusal that nobody answered: what the human can do about it.
pub fn how_to_allow(request: &Request, project: &Path, home: &Path) -> String {
    let once = "\nThe user can allow one retry of this exact call from Sayso's tray menu";
    let directives = narrowest_directives(request, project, home).join("\n");
    // A directive with its secret masked would cover nothing.
    if directives.is_empty() || mask_secrets(&directives) != directives {
        return format!("{once}.");
    }
    format!(
        "{once}, or start their next prompt with this and approve it. It is theirs to type, not yours:\n{directives}"
    )
}

/// The end of every refusal once Sayso has been removed, since the user may believe that it is gone.
pub fn how_to_disconnect() -> Option<String> {
    let home = Home::locate().ok()?;
    let kept = Kept::within(&home);
    let origin = plain(&kept.lost_origin()?.to_string_lossy());
    // PowerShell reads the first as every Unix shell does, whatever the home folder is called.
    let command = if env::home_dir().is_some_and(|user| home.path() == user.join(".sayso")) {
        format!("~/.sayso/bin/sayso{} uninstall", env::consts::EXE_SUFFIX)
    } else {
        visible(&Runner::USERS.line(kept.hook().to_str()?, &["uninstall"]))
    };
    Some(format!(
        "\nTell the user too that Sayso was removed or moved from `{origin}`, but that their agents still run its copy. \
         To keep Sayso, they can run `sayso install` from where it is now. To disconnect the agents, they can run \
         this and restart them. It is theirs to run, not yours:\n{command}"
    ))
}

fn describe(action: &Action) -> String {
    let [summary, object, rule] = [&action.summary, &action.object, &action.rule].map(|text| plain(text));
    let [reason, safer] = [&action.reason, &action.safer].map(|text| visible(&clip(text, ADVICE_WIDTH)));
    let label = if action.effect == Effect::Deny { "Instead" } else { "Safer" };
    let advice = if safer.is_empty() { String::new() } else { format!("\n  {label}: {safer}") };
    format!("- It would {summary} ({object}; rule `{rule}`). {reason}{advice}")
}

fn plain(text: &str) -> String {
    visible(&clip(text, TEXT_WIDTH))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_agent_is_told_no_secret_and_not_too_much() {
        let mut request = Request::sample("rm a");
        request.actions[0].object = format!("postgres://app:hunter2@db/\x1b{}", "x".repeat(100_000));
        request.actions = vec![request.actions[0].clone(); 5];
        let text = Opening::of(&Decision::Denied).unwrap().text(&request.redacted());
        assert!(text.contains(r"postgres://app:[masked]@db/\u{1b}x") && text.contains("And 2 more"), "{text}");
        assert!(text.contains("Safer: Commit them first.") && text.len() < 2000, "{text}");
    }

    #[test]
    fn a_forbidden_call_names_only_what_is_forbidden() {
        let mut request = Request::sample("rm a");
        request.actions.push(Action { effect: Effect::Deny, rule: "never".into(), ..request.actions[0].clone() });
        let text = forbidden(&request);
        assert!(text.contains("a rule forbids it") && text.contains("rule `never`"), "{text}");
        assert!(!text.contains(&request.actions[0].rule), "{text}");
    }
}
