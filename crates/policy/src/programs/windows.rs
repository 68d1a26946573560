//! Starting PowerShell or `cmd` from any shell, and Windows' programs that copy or search whole folders.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::{Call, interpreters, remote};
use crate::code::{self, Source};
use crate::files::{self, Kind, Reach, Transfer};
use crate::rules::Language;
use crate::walk::{Ran, Stream, Walk};
use crate::windows::{self, Search};
use crate::word;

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

/// The name of a switch, in lower case. Git Bash needs its slash doubled.
fn switch(word: &str) -> Option<String> {
    let name = word.strip_prefix("//").or_else(|| word.strip_prefix('/'))?;
    let is_name = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '+';
    name.split(':')
        .next()
        .is_some_and(|name| !name.is_empty() && name.chars().all(is_name))
        .then(|| name.to_lowercase())
}

/// A Windows program's arguments.
#[derive(Default)]
struct Switches<'c> {
    operands: Vec<&'c str>,
    /// Each switch, with the words after it.
    given: Vec<(String, Vec<&'c str>)>,
}

impl<'c> Switches<'c> {
    /// Only the switches in `takers` take the words after them.
    fn new(words: &'c [String], takers: &str) -> Self {
        let mut all = Self::default();
        for word in words {
            match (switch(word), all.given.last_mut()) {
                (Some(name), _) => all.given.push((name, Vec::new())),
                (None, Some((name, values))) if word::among(takers, name) => values.push(word),
                (None, _) => all.operands.push(word),
            }
        }
        all
    }

    fn has(&self, names: &str) -> bool {
        self.given.iter().any(|(name, _)| word::among(names, name))
    }

    fn values(&self, names: &str) -> Vec<&'c str> {
        self.given.iter().filter(|(name, _)| word::among(names, name)).flat_map(|(_, values)| values.clone()).collect()
    }
}

pub fn robocopy(walk: &mut Walk, call: &Call) -> Option<Ran> {
    let switches = Switches::new(call.args, "xd xf");
    let ([source, destination], names) = switches.operands.split_first_chunk()?;
    let (source, destination) = (windows::path(walk, call.shell, source), windows::path(walk, call.shell, destination));
    if switches.has("l") {
        return Some(call.unknown_output());
    }
    let excluded: Vec<&str> = switches.values("xd xf").into_iter().map(|path| windows::split(path).1).collect();
    if switches.has("mir purge") && !switches.has("xx") {
        let mut extra = Vec::new();
        remote::extraneous(walk, call, Some(&source), &destination, &excluded, &mut extra);
        files::delete(walk, call.shell, &extra, Reach::Folders);
    }
    let search = Search {
        names: names.iter().map(|name| (*name).to_owned()).collect(),
        excluded: excluded.iter().map(|name| (*name).to_owned()).collect(),
        kind: (!switches.has("s e mir")).then_some(Kind::File),
        ..Search::default()
    };
    let how = Transfer { moves: switches.has("mov move"), spares: switches.has("xc") && switches.has("xn") };
    copy_content(walk, call, &search, &source, &destination, how)
}

pub fn xcopy(walk: &mut Walk, call: &Call) -> Option<Ran> {
    let switches = Switches::new(call.args, "");
    let source = windows::path(walk, call.shell, switches.operands.first()?);
    let destination = windows::path(walk, call.shell, switches.operands.get(1).unwrap_or(&"."));
    let how = Transfer { moves: false, spares: switches.has("-y") };
    let (folder, filter) = match windows::kind_of(walk, call.shell, &source) {
        _ if switches.has("l t") => return Some(call.unknown_output()),
        _ if source.contains(['*', '?']) => (windows::split(&source).0, Some(windows::split(&source).1.to_owned())),
        Some(Kind::Folder) => (source.as_str(), None),
        _ => {
            files::transfer_into(walk, call.shell, &[&source], &destination, how);
            return Some(call.unknown_output());
        }
    };
    let search = Search { filter, kind: (!switches.has("s e")).then_some(Kind::File), ..Search::default() };
    copy_content(walk, call, &search, folder, &destination, how)
}

fn copy_content(
    walk: &mut Walk,
    call: &Call,
    search: &Search,
    source: &str,
    destination: &str,
    how: Transfer,
) -> Option<Ran> {
    files::create(walk, call.shell, destination, Kind::Folder);
    let sources = search.below(walk, call.shell, source);
    files::transfer_into(walk, call.shell, &sources, &format!("{destination}/"), how);
    Some(call.unknown_output())
}

pub fn forfiles(walk: &mut Walk, call: &Call) -> Option<Ran> {
    let switches = Switches::new(call.args, "p m c d");
    let root = windows::path(walk, call.shell, switches.values("p").first().unwrap_or(&"."));
    let filter = switches.values("m").first().map(|mask| (*mask).to_owned());
    let command = switches.values("c").join(" ").replace("0x22", "\"");
    for path in (Search { filter, recurses: switches.has("s"), ..Search::default() }).below(walk, call.shell, &root) {
        let quoted = format!("\"{}\"", call.shell.absolute(&path));
        if !walk.spend(call.shell, command.matches('@').count().saturating_mul(quoted.len())) {
            break;
        }
        let line = ["@path", "@PATH", "@file", "@FILE", "@relpath"]
            .iter()
            .fold(command.clone(), |line, name| line.replace(name, &quoted));
        windows::run(walk, &windows::words(&line), &Stream::Nothing, call.shell);
    }
    Some(call.unknown_output())
}
