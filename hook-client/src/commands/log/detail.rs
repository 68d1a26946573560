//! One call in full, for people.

use std::io::{self, Write};
use std::time::Duration;

use jiff::tz::TimeZone;
use sayso_consent::spelled;
use sayso_store::Detail;

use super::table::short;
use crate::commands::fields::write_fields;

pub fn print(call: &Detail, zone: &TimeZone, out: &mut impl Write) -> io::Result<()> {
    let row = &call.row;
    let outcome = row.outcome.map_or("waiting".into(), |outcome| outcome.to_string());
    let waited = row.waited_ms.map(|waited| Duration::from_millis(waited.unsigned_abs()));
    let waited = waited.filter(|waited| waited.as_secs() > 0).map(|waited| format!(" after {}", spelled(waited)));
    let added =
        |before: &str, text: &Option<String>| text.as_ref().map_or(String::new(), |text| [before, text].concat());
    let mut fields = vec![
        ("Call", format!("{}{}", row.id, if row.demo { " (a demo)" } else { "" })),
        ("Time", row.time.to_zoned_datetime(zone.clone()).strftime("%F %T %Z").to_string()),
        ("Outcome", format!("{outcome}{}{}", added("", &waited), added(": ", &call.detail))),
        ("From", format!("{}{}, tool {}", row.agent_name, added(" on ", &row.host), call.tool)),
        ("In", format!("{}{}", call.cwd, added(", branch ", &call.branch))),
        ("Session", row.session.clone()),
    ];
    for grant in &call.grants {
        fields.push(("Grant", format!("{}  {}, for {}", short(grant.id), grant.summary, grant.holder)));
    }
    fields.push(("Command", call.command.clone()));
    write_fields(out, "", &fields)?;

    for action in &call.actions {
        let mut fields = vec![
            ("Action", format!("{} ({})", action.summary, action.class)),
            ("Target", action.target.clone()),
            ("Object", action.object.clone()),
        ];
        fields.extend(action.steps.iter().filter(|step| **step != call.command).map(|step| ("Step", step.clone())));
        fields.extend(action.loss.as_ref().map(|loss| ("Loses", loss.text.clone())));
        fields.extend([
            ("Rule", action.rule.clone()),
            ("Why", action.reason.clone()),
            ("Instead", action.safer.clone()),
        ]);
        writeln!(out)?;
        write_fields(out, "", &fields)?;
    }
    Ok(())
}
