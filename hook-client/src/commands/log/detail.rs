//! One call in full, for people.

use std::io::{self, Write};
use std::time::Duration;

use jiff::tz::TimeZone;
use sayso_consent::spelled;
use sayso_model::visible;
use sayso_store::Detail;

use super::table::short;

const LABEL: usize = 9;

pub fn print(call: &Detail, zone: &TimeZone, out: &mut impl Write) -> io::Result<()> {
    let (row, mut fields) = (&call.row, Vec::new());
    let outcome = row.outcome.map_or("waiting".into(), |outcome| outcome.to_string());
    let waited = row.waited_ms.map(|waited| Duration::from_millis(waited.unsigned_abs()));
    let waited = waited.filter(|waited| waited.as_secs() > 0).map(|waited| format!(" after {}", spelled(waited)));
    let added =
        |before: &str, text: &Option<String>| text.as_ref().map_or(String::new(), |text| [before, text].concat());
    fields.extend([
        ("Call", format!("{}{}", row.id, if row.demo { " (a demo)" } else { "" })),
        ("Time", row.time.to_zoned_datetime(zone.clone()).strftime("%F %T %Z").to_string()),
        ("Outcome", format!("{outcome}{}{}", added("", &waited), added(": ", &call.detail))),
        ("From", format!("{}{}, tool {}", row.agent_name, added(" on ", &row.host), call.tool)),
        ("In", format!("{}{}", call.cwd, added(", branch ", &call.branch))),
        ("Session", row.session.clone()),
    ]);
    let grants = call.grants.iter();
    fields
        .extend(grants.map(|grant| ("Grant", format!("{}  {}, for {}", short(grant.id), grant.summary, grant.holder))));
    fields.push(("Command", call.command.clone()));
    write_fields(&fields, out)?;

    for action in &call.actions {
        let mut fields = vec![
            ("Action", format!("{} ({})", action.summary, action.class)),
            ("Target", action.target.clone()),
            ("Object", action.object.clone()),
        ];
        fields.extend(action.steps.iter().filter(|step| **step != call.command).map(|step| ("Step", step.clone())));
        fields.extend(action.loss.as_ref().map(|loss| ("Loses", loss.text.clone())));
        fields.extend([("Rule", action.rule.clone()), ("Why", action.reason.clone()), ("Safer", action.safer.clone())]);
        writeln!(out)?;
        write_fields(&fields, out)?;
    }
    Ok(())
}

/// A value's further lines are indented, so that none can pass for a field.
fn write_fields(fields: &[(&str, String)], out: &mut impl Write) -> io::Result<()> {
    for (label, value) in fields {
        for (number, line) in value.split_terminator('\n').enumerate() {
            writeln!(out, "{:LABEL$}{}", if number == 0 { label } else { "" }, visible(line))?;
        }
    }
    Ok(())
}
