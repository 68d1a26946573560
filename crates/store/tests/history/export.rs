//! JSON lines and CSV.

use std::collections::HashMap;
use std::io;

use sayso_model::Outcome;
use sayso_store::{Error, Filter, Format};

use crate::{Fixture, grant, search};

fn csv_of(fixture: &Fixture) -> String {
    let mut bytes = Vec::new();
    fixture.history().export(&Filter::default(), Format::Csv, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn csv_is_marked_as_utf8_and_has_one_entry_a_line() {
    let mut fixture = Fixture::new();
    fixture.store.grant(&grant(0, "/data")).unwrap();
    fixture.record(1, "rm \"議事録, 1\"\n\x1b[2J", Outcome::Denied);
    let text = csv_of(&fixture);
    assert!(text.starts_with("\u{feff}kind,time,") && text.matches("\r\n").count() == 3 && text.lines().count() == 3);

    let rows: Vec<HashMap<String, String>> =
        csv::Reader::from_reader(text.as_bytes()).deserialize().collect::<Result<_, _>>().unwrap();
    let cells = |row: usize, names: &str| Vec::from_iter(names.split(' ').map(|name| rows[row][name].as_str()));
    assert_eq!(
        cells(0, "command outcome waited_ms branch"),
        ["rm \"議事録, 1\"\\n\\u{1b}[2J", "denied", "1500", "main"]
    );
    assert_eq!(cells(1, "kind outcome class command"), ["grant", "granted", "delete", "delete in /data"]);
}

#[test]
fn no_cell_starts_a_formula_whether_commas_or_semicolons_split_them() {
    let mut fixture = Fixture::new();
    let formulas =
        ["=1+1", "+1", "-1+1", "@SUM(1)", " =1", "\t=1", "\r=1", "＝1", "　=1", "a;=1", "a;\"=1", "a\n=1", "a,=1"];
    for formula in formulas {
        let mut call = crate::call(0, formula);
        (call.request.session, call.request.actions[0].object) = (formula.into(), formula.into());
        fixture.store.end(&call, &crate::ending(Outcome::Recorded)).unwrap();
    }
    let text = csv_of(&fixture);
    for delimiter in *b",;" {
        let mut reader = csv::ReaderBuilder::new().delimiter(delimiter).flexible(true).from_reader(text.as_bytes());
        let rows: Vec<_> = reader.records().map(Result::unwrap).collect();
        assert!(delimiter == b';' || rows.len() == formulas.len());
        for cell in rows.iter().flatten() {
            assert!(!cell.trim_start().starts_with(['=', '+', '-', '@', '＝']), "{cell:?}");
        }
    }
    assert!(text.contains(",'=1+1,"));
}

#[test]
fn no_cell_is_too_long_for_excel() {
    let mut fixture = Fixture::new();
    fixture.record(0, &("𠮷".repeat(20_000) + "=1"), Outcome::Recorded);
    assert!(csv_of(&fixture).split(',').all(|cell| cell.encode_utf16().count() <= 32_767));
}

#[test]
fn an_export_follows_the_filter_and_reports_a_full_disk() {
    let mut fixture = Fixture::new();
    fixture.record(0, "rm 議事録\u{202e}", Outcome::Denied);
    fixture.record(1, "rm other", Outcome::Denied);
    let (history, mut bytes) = (fixture.history(), Vec::new());
    assert_eq!(history.export(&search("議"), Format::Json, &mut bytes).unwrap(), 1);
    assert_eq!(serde_json::from_slice::<serde_json::Value>(&bytes).unwrap()["command"], "rm 議事録\u{202e}");
    for format in [Format::Json, Format::Csv] {
        let result = history.export(&Filter::default(), format, [0; 100].as_mut_slice());
        assert!(matches!(result, Err(Error::Export(cause)) if cause.kind() == io::ErrorKind::WriteZero));
    }
}
