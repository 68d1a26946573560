//! The session that a hook runs for, and how it is answered.

use std::env;
use std::io::{self, Write};
use std::path::PathBuf;

use sayso_agents::Agent;
use sayso_model::Request;
use sayso_store::Call;

use super::REFUSED;
use crate::os::guard::{self, OnFault};
use crate::{ExitCode, SUCCESS, record};

/// One agent's session.
pub struct Caller {
    pub agent: &'static Agent,
    /// Empty if the agent names none.
    pub session: String,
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
    /// The folder that the agent was started in, where it says so.
    pub fn project(&self) -> Option<PathBuf> {
        self.agent.project_variable.and_then(env::var_os).map(PathBuf::from).filter(|path| path.is_absolute())
    }

    /// Names and dates a request. A call that reaches Sayso twice gets the same name both times.
    pub fn new_call(&self, request: Request) -> Call {
        record::new_call(request)
    }

    /// Tells the agent that the call may run.
    pub fn let_through(&self, leave: Leave) -> ExitCode {
        if let Some(approval) = self.agent.approval.filter(|_| leave == Leave::Approved) {
            // Without it the agent merely asks once more.
            let _ = writeln!(io::stdout(), "{approval}");
        }
        SUCCESS
    }

    /// Tells the agent that it may not, and why. A later fault adds nothing to that.
    pub fn refuse(&self, why: &str) -> ExitCode {
        let _ = writeln!(io::stderr(), "{why}");
        guard::on_fault(OnFault::RefuseSilently);
        REFUSED
    }

    /// Hands the model a few lines as its session starts.
    pub fn brief(&self, text: Option<String>) -> ExitCode {
        if let Some(reply) = text.and_then(|text| self.agent.start_reply(&text)) {
            let _ = writeln!(io::stdout(), "{reply}");
        }
        SUCCESS
    }
}
