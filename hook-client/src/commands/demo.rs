//! `sayso demo`: a request that takes the real path, and runs nothing whatever the answer.

use std::env;
use std::io::{self, Write};
use std::time::Instant;

use anyhow::{Result, bail};
use sayso_model::Request;
use sayso_protocol::Decision;

use crate::asking::{self, Deadline, LONGEST_WAIT};
use crate::record;

pub fn run() -> Result<()> {
    writeln!(io::stdout(), "Answer Sayso's dialog. This is a demo: nothing runs, whichever button you press.")?;
    let call = record::new_call(Request::demo(&env::current_dir().unwrap_or_default()));
    let asked = asking::ask(&call, false, None, Deadline { start: Instant::now(), wait: LONGEST_WAIT });
    if let Err(error) = asked.record(&call) {
        super::report(&error);
    }
    let meaning = match &asked.decision {
        Decision::Approved | Decision::Consented(_) => "An agent's call would run now.",
        Decision::Denied | Decision::DeniedBefore | Decision::Dismissed => "An agent would be told that you said no.",
        Decision::TimedOut => "An agent's call would be refused, since nobody answered.",
        Decision::Unavailable(why) => bail!("unavailable: {why}"),
        Decision::Cancelled | Decision::Interrupted => bail!("interrupted: the app stopped before you answered"),
    };
    writeln!(io::stdout(), "{}: {meaning} See it in `sayso log`.", asked.decision.outcome())?;
    Ok(())
}
