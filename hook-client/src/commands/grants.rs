//! `sayso allow`, `sayso grants` and `sayso revoke`.

use std::io::{self, Write};
use std::num::NonZeroU32;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use sayso_consent::{Grant, Terms, directive};
use sayso_model::{Class, clip, visible};
use sayso_protocol::{Chosen, Granting, Home, Host, Message};
use sayso_store::{Entry, Exporter, Format};

use crate::asking::{self, Deadline, LONGEST_WAIT};
use crate::{granting, setting};

/// How long a running app has to list or revoke.
const PATIENCE: Duration = Duration::from_secs(10);
/// In characters. A grant for a retry holds a whole command.
const LONGEST_SUMMARY: usize = 1000;

const EXAMPLES: &str = "Examples:
  sayso allow delete in data/exports for 20m
  sayso allow send on '#reports' for 8h --uses 3
  sayso allow force-push on 'feature/*'
  sayso allow --host devbox delete in /srv/shop/exports";

#[derive(clap::Args)]
#[command(after_help = format!("Classes: {}\n\n{EXAMPLES}", classes()))]
pub struct Allow {
    /// <class>[, <class>…] [in <path>] [on <pattern>] [for <duration>]; by default this folder, for 15 minutes
    #[arg(required = true)]
    directive: Vec<String>,
    /// End the grant after this many calls
    #[arg(long, value_name = "N")]
    uses: Option<NonZeroU32>,
    /// Make the grant for a host or container of `sayso connect`; the path is the full one there
    #[arg(long, value_name = "NAME")]
    host: Option<String>,
}

#[derive(clap::Args)]
pub struct List {
    /// Print one JSON object a line, as `sayso log --json` does
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
pub struct Revoke {
    /// A grant's id from `sayso grants`, or the start of it [default: every grant]
    id: Option<String>,
}

pub fn allow(options: &Allow) -> Result<()> {
    let terms = match &options.host {
        Some(name) => directive::read_arguments_for(&options.directive, known_host(name)?)?,
        None => {
            let place = granting::place(setting::directory()?)?;
            directive::read_arguments(&options.directive, &place)?
        }
    };
    let terms = Terms { uses: options.uses.map(NonZeroU32::get), ..terms };
    writeln!(io::stderr(), "This only asks: press Approve in Sayso's dialog to grant it.")?;
    match asking::propose(vec![terms], Deadline { start: Instant::now(), wait: LONGEST_WAIT }) {
        Granting::Granted(grants) => print(&grants, |grant| format!("granted until {}", granting::end_time(grant))),
        Granting::Refused(decision) => bail!(granting::not_granted(&decision)),
    }
}

fn classes() -> String {
    Class::grantable().map(|class| class.to_string()).collect::<Vec<_>>().join(", ")
}

/// The host that reads so, or else the container of that name.
fn known_host(name: &str) -> Result<String> {
    let hosts = Home::locate()?.hosts();
    let host = hosts.iter().find(|host| host.to_string() == name || host.name.as_str() == name);
    host.map(Host::to_string).with_context(|| format!("`sayso connect` has not been run here for `{name}`"))
}

pub fn list(options: &List) -> Result<()> {
    let grants = granting::grants(&Message::ListGrants, Instant::now() + PATIENCE)?;
    if options.json {
        let mut out = Exporter::new(Format::Json, io::stdout().lock())?;
        grants.iter().try_for_each(|grant| out.write(&Entry::Granted(grant.masked())))?;
        return Ok(out.flush()?);
    }
    if grants.is_empty() {
        writeln!(io::stderr(), "No grant is live.")?;
    }
    print(&grants, Grant::remainder)
}

pub fn revoke(options: &Revoke) -> Result<()> {
    let chosen = options.id.as_ref().map_or(Chosen::All, |id| Chosen::Id(id.to_lowercase()));
    let ended = granting::grants(&Message::Revoke(chosen), Instant::now() + PATIENCE)?;
    if let Some(id) = &options.id {
        ensure!(!ended.is_empty(), "no live grant has the id `{id}`; `sayso grants` lists them");
    } else if ended.is_empty() {
        writeln!(io::stderr(), "No grant is live.")?;
    }
    print(&ended, |_| "revoked".into())
}

fn print(grants: &[Grant], state: impl Fn(&Grant) -> String) -> Result<()> {
    for grant in grants {
        let summary = clip(&grant.summary(None), LONGEST_SUMMARY);
        let line = format!("{}  {}  {}: {summary}", grant.short_id(), state(grant), grant.holder_name());
        writeln!(io::stdout(), "{}", visible(&line))?;
    }
    Ok(())
}
