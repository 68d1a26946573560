//! Values beside their labels.

use std::io::{self, Write};

use sayso_model::visible;

const LABEL: usize = 9;

/// An empty value is left out. A value's further lines are indented, so that none can pass for a field.
pub fn write_fields(out: &mut impl Write, indent: &str, fields: &[(&str, String)]) -> io::Result<()> {
    for (label, value) in fields {
        for (number, line) in value.split_terminator('\n').enumerate() {
            writeln!(out, "{indent}{:LABEL$}{}", if number == 0 { label } else { "" }, visible(line))?;
        }
    }
    Ok(())
}
