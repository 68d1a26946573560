//! Starting PowerShell or `cmd` from any shell.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::switch;
use crate::code::{self, Source};
use crate::programs::{Call, interpreters};
use crate::rules::Language;
use crate::walk::{Ran, Walk};
use crate::{windows, word};

pub fn powershell(walk: &mut Walk, call: &Call) -> Option<Ran> {
    const VALUES: &str = "executionpolicy ep windowstyle inputformat if outputformat of configurationname version \
        configurationfile settingsfile custompipename psconsolefile encodedarguments";
    let (mut words, mut shell) = (call.args, call.shell.clone());
    // Without a flag, Windows PowerShell takes a command and its successor a file.
    let mut is_file = call.program.starts_with("pwsh") && !words.last().is_some_and(|last| last.contains(' '));
    let mut decoded = None;
    while let Some((flag, rest)) =
        words.split_first().filter(|(flag, _)| flag.len() > 1 && flag.starts_with(['-', '/']))
    {
        let flag = flag.trim_start_matches(['-', '/']).to_ascii_lowercase();
        let is = |names: &str| names.split_ascii_whitespace().any(|name| name.starts_with(&flag));
        if flag.contains(['/', '.']) {
            break;
        }
        words = rest;
        if is("command commandwithargs cwa file") {
            is_file = is("file");
            break;
        } else if is("encodedcommand ec") {
            decoded = Some(decode(rest.first()?));
        } else if flag != "w" && is("workingdirectory wd") {
            shell = shell.within(&windows::path(walk, &shell, rest.first()?));
        } else if flag == "i" || !is(VALUES) {
            continue;
        }
        words = rest.get(1..).unwrap_or_default();
    }
    let call = Call { shell: &shell, ..*call };
    Some(match (decoded, words.split_first()) {
        (Some(text), _) => inline(walk, &call, Language::PowerShell, &text),
        (_, Some((first, _))) if !is_file && first != "-" => {
            inline(walk, &call, Language::PowerShell, &words.join(" "))
        }
        (_, Some((path, rest))) if path != "-" => {
            let words = [&[windows::path(walk, &shell, path)], rest].concat();
            interpreters::script(walk, &call, Language::PowerShell, &words)
        }
        _ => interpreters::script(walk, &call, Language::PowerShell, &[]),
    })
}

/// The text of `-EncodedCommand`: UTF-16 in Base64.
fn decode(encoded: &str) -> String {
    let Ok(bytes) = BASE64_STANDARD.decode(encoded) else { return word::hole("ENCODED_COMMAND") };
    let units: Vec<u16> =
        bytes.chunks_exact(2).filter_map(|pair| pair.try_into().ok()).map(u16::from_le_bytes).collect();
    String::from_utf16_lossy(&units)
}

fn inline(walk: &mut Walk, call: &Call, language: Language, text: &str) -> Ran {
    let shell = call.shell.child(Vec::new());
    code::judge(walk, &Source { stdin: call.stdin, ..Source::new(language, text, &shell) })
}

pub fn cmd(walk: &mut Walk, call: &Call) -> Option<Ran> {
    let words: Vec<String> =
        call.args.iter().map(|word| switch(word).map_or_else(|| word.clone(), |name| format!("/{name}"))).collect();
    let starts_command = |word: &String| ["/c", "/k", "/r"].iter().any(|flag| word::fits(&format!("{flag}*"), word));
    let Some(at) = words.iter().position(starts_command) else {
        return Some(interpreters::script(walk, call, Language::Cmd, &[]));
    };
    let attached = words.get(at)?.get(2..).filter(|text| !text.is_empty());
    let words: Vec<&str> = attached.into_iter().chain(words.iter().skip(at + 1).map(String::as_str)).collect();
    let line = match words.as_slice() {
        [only] => (*only).to_owned(),
        _ => words.iter().map(|word| crate::cmd::quoted(word)).collect::<Vec<_>>().join(" "),
    };
    Some(inline(walk, call, Language::Cmd, &line))
}
