//! The session that a hook runs for, and how it is answered.

use std::cell::OnceCell;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;
use std::{env, thread};

use sayso_agents::{Agent, Delivery, REFUSED};
use sayso_model::{Request, ToolCall};
use sayso_store::Call;

use super::sessions;
use super::twins::Arrival;
use crate::guard::{self, OnFault};
use crate::{ExitCode, SUCCESS, os, record};

/// How soon a call that its agent has abandoned is withdrawn.
const WATCH_EVERY: Duration = Duration::from_millis(200);

/// One agent's session.
pub struct Caller {
    pub agent: &'static Agent,
    /// Empty if the agent names none.
    pub session: String,
    delivery: Delivery,
    /// Kept until the hook has answered.
    arrival: OnceCell<Option<Arrival>>,
}

/// Why a call may run.
#[derive(Clone, Copy, PartialEq)]
pub enum Leave {
    /// It is ordinary, or a rule or a grant covers it. The agent's own permissions stay as they are.
    Unasked,
    /// The human has just approved it.
    Approved,
}

impl Caller {
    pub fn new(delivery: Delivery, session: String) -> Self {
        Self { agent: delivery.agent, session, delivery, arrival: OnceCell::new() }
    }

    /// The folder that the agent was started in, where it says so.
    pub fn project(&self) -> Option<PathBuf> {
        let project = self.agent.project_variable.and_then(env::var_os)?;
        Some(sayso_paths::System::CURRENT.native(project.as_ref()).into_owned()).filter(|path| path.is_absolute())
    }

    /// Notes that a call has reached this hook, with all that it would write or send.
    pub fn note_arrival(&self, call: &ToolCall) {
        self.arrive(&format!("{call:?}"));
    }

    /// Names and dates a request. A call that has arrived at two hooks gets the same name at both.
    pub fn new_call(&self, request: Request) -> Call {
        let name = self.arrival.get().and_then(Option::as_ref).map(|arrival| arrival.name);
        let call = record::new_call(request);
        Call { id: name.unwrap_or(call.id), ..call }
    }

    /// Which of the agent's hooks this is, for the call that `new_call` named.
    pub fn route(&self) -> Option<String> {
        Some(self.arrival.get()?.as_ref()?.route.clone())
    }

    /// Whether another hook has been given this very prompt, and answers it.
    pub fn is_second_to_hear(&self, prompt: &str) -> bool {
        self.arrive(prompt).is_some_and(|arrival| arrival.is_twin)
    }

    /// If the arrival cannot be noted, a twin merely asks again.
    fn arrive(&self, content: &str) -> Option<&Arrival> {
        self.arrival.get_or_init(|| Arrival::note(&self.delivery, &self.session, content).ok()).as_ref()
    }

    /// From now on the hook ends, and so its dialog closes, once nobody waits for its answer. Some agents send no
    /// signal when they quit, or when the human cancels.
    pub fn stop_when_abandoned(&self) {
        // A subagent may go on in the background while the human types.
        let is_tied_to_turn = self.agent.abandons_hooks && !self.delivery.is_subagent;
        let mark = is_tied_to_turn.then(|| sessions::mark_waiting(self.agent, &self.session)).flatten();
        // Without the thread, the dialog stays until its time is up.
        let _ = thread::Builder::new().spawn(move || {
            while !os::loses_reader_within(WATCH_EVERY) && mark.as_ref().is_none_or(|mark| mark.exists()) {}
            guard::fail("the agent stopped waiting for it");
        });
    }

    /// Tells the agent that the call or prompt may go on.
    pub fn let_through(&self, leave: Leave) -> ExitCode {
        reply(self.agent.approval().filter(|_| leave == Leave::Approved).or(self.delivery.pass))
    }

    /// Tells the agent that it may not, and why. A later fault adds nothing to that.
    pub fn refuse(&self, why: &str) -> ExitCode {
        let _ = writeln!(io::stderr(), "{why}");
        guard::on_fault(OnFault::RefuseSilently);
        let _ = self.agent.write_refusal(&mut io::stdout(), &why);
        REFUSED
    }

    /// Hands the model a few lines as its session starts.
    pub fn brief(&self, text: Option<String>) -> ExitCode {
        reply(text.and_then(|text| self.agent.start_reply(&text)).as_deref())
    }

    /// Lets a prompt go on, with news of its directives.
    pub fn tell(&self, news: &str) -> ExitCode {
        let to_model = self.agent.prompt_reply(news);
        if to_model.is_none() {
            let _ = writeln!(io::stderr(), "{news}");
        }
        reply(to_model.as_deref().or(self.delivery.pass))
    }
}

fn reply(text: Option<&str>) -> ExitCode {
    if let Some(text) = text {
        // An agent that has stopped listening needs no answer.
        let _ = writeln!(io::stdout(), "{text}");
    }
    SUCCESS
}
