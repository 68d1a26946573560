//! Records the calls whose end the app does not see.

use std::env;
use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;
use jiff::Timestamp;
use sayso_agents::Agent;
use sayso_model::{Action, Class, Effect, Extent, Outcome, Request, THIS_COMPUTER, clip, visible};
use sayso_protocol::{Client, Home, Message, Record};
use sayso_store::{Call, Ending, Writer};
use uuid::Uuid;

/// How long a desktop has to take a record.
const REPORTING: Duration = Duration::from_millis(1500);
/// How much is kept of why a call could not be checked.
const CAUSE_CHARS: usize = 300;

/// Who asks, and where. The caller adds what about.
pub fn request_from(agent: &Agent, session: &str, cwd: &Path) -> Request {
    Request {
        agent: agent.id.into(),
        agent_name: agent.name.into(),
        session: session.into(),
        host: None,
        tool: String::new(),
        cwd: cwd.display().to_string(),
        project: None,
        branch: None,
        command: String::new(),
        actions: Vec::new(),
        private_texts: Vec::new(),
        demo: false,
    }
}

/// Names and dates a request.
pub fn new_call(request: Request) -> Call {
    Call { id: Uuid::new_v4(), time: Timestamp::now(), request }
}

/// Records that a call ends now, unless the app has already recorded its end. On a host it goes into the desktop's
/// history too, if the link is up. One of the two is enough.
pub fn end(call: &Call, outcome: Outcome, detail: Option<&str>) -> Result<()> {
    // Here first, as a link that has gone silent may take all the time that the hook has left.
    let here = end_here(call, outcome, detail);
    if report(call, outcome, detail).is_some() { Ok(()) } else { here }
}

/// The same, in this machine's history alone.
pub fn end_here(call: &Call, outcome: Outcome, detail: Option<&str>) -> Result<()> {
    let ending = Ending { outcome, detail: detail.map(str::to_owned), waited: waited(call), grants: Vec::new() };
    let home = Home::locate()?;
    home.create()?;
    let mut history = Writer::new(home.history());
    let ended = history.change(|store| store.end(call, &ending));
    if let Some(news) = history.take_news() {
        let _ = writeln!(io::stderr(), "Tell the user this from Sayso: {}.", visible(&news));
        // No agent shows that for a call which passes. An app that is not running tells the user when it starts.
        let _ =
            Client::connect(&home, Instant::now() + REPORTING).and_then(|mut app| app.tell(&Message::HistoryReplaced));
    }
    ended?;
    Ok(())
}

/// Records that a call was refused unchecked. None of its text is kept, as what is private in it is not known.
pub fn unchecked(agent: &Agent, cause: &str) -> Result<()> {
    let action = Action {
        class: Class::Unseen,
        effect: Effect::Deny,
        rule: "unchecked".into(),
        summary: "make a call that Sayso could not check".into(),
        target: THIS_COMPUTER.into(),
        object: "the whole call".into(),
        loss: None,
        steps: Vec::new(),
        preview: None,
        reason: format!("It could not be checked, because {}.", clip(cause, CAUSE_CHARS)),
        safer: "If the call is very large or intricate, split it into simpler ones.".into(),
        extent: Extent::Unknown,
    };
    let request = request_from(agent, "", &env::current_dir().unwrap_or_default());
    let request = Request { command: "(a call that could not be checked)".into(), actions: vec![action], ..request };
    end(&new_call(request), Outcome::Unavailable, Some("the call could not be checked"))
}

/// `None` unless a desktop has taken the call.
fn report(call: &Call, outcome: Outcome, detail: Option<&str>) -> Option<()> {
    let mut desktop = Client::through_links(&Home::locate().ok()?, Instant::now() + REPORTING).next()?;
    let waited_ms = waited(call).unwrap_or_default().as_millis().try_into().unwrap_or(u32::MAX);
    let (request, detail) = (call.request.clone(), detail.map(str::to_owned));
    desktop.tell(&Message::Record(Box::new(Record { id: call.id, request, outcome, detail, waited_ms }))).ok()
}

fn waited(call: &Call) -> Option<Duration> {
    Timestamp::now().duration_since(call.time).try_into().ok()
}
