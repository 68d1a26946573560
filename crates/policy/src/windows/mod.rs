//! What PowerShell and `cmd` share: Windows' paths, variables and command lines.

mod paths;
mod search;
mod spelling;

pub use paths::{kind_of, path, rename, split, split_extension};
pub use search::{Search, expand, fits};
pub use spelling::{absolute, is_on_network, plain, shown, text};

use sayso_paths::text::has_drive;

use crate::files::Kind;
use crate::programs::Call;
use crate::shell::Shell;
use crate::walk::{Ran, Stream, Walk};
use crate::{programs, word};

/// The same shell, with its directory written with slashes.
pub fn shell<'s>(outer: &Shell<'s>) -> Shell<'s> {
    let mut shell = outer.clone();
    if has_drive(&shell.cwd) {
        shell.cwd = shell.cwd.replace('\\', "/");
    }
    shell
}

/// An environment variable, whatever its letter case. One that Windows always sets has its usual value.
pub fn variable(shell: &Shell, name: &str) -> String {
    let upper = name.to_uppercase();
    let profile = || {
        let home = shell.get("HOME").filter(|_| shell.is_on_windows());
        home.unwrap_or_else(|| format!("C:/Users/{}", word::hole("USERNAME")))
    };
    shell.get(&upper).or_else(|| shell.get(name)).unwrap_or_else(|| match upper.as_str() {
        "USERPROFILE" | "HOMEPATH" => shell.get("HOME").unwrap_or_else(profile),
        "HOMEDRIVE" => String::new(),
        "TEMP" | "TMP" => shell.get("TMPDIR").unwrap_or_else(|| shell.plain("/tmp").into_owned()),
        "APPDATA" => profile() + "/AppData/Roaming",
        "LOCALAPPDATA" => profile() + "/AppData/Local",
        "SYSTEMDRIVE" => "C:".to_owned(),
        "SYSTEMROOT" | "WINDIR" => "C:/Windows".to_owned(),
        "PROGRAMFILES" => "C:/Program Files".to_owned(),
        "PROGRAMDATA" => "C:/ProgramData".to_owned(),
        "COMSPEC" => "cmd.exe".to_owned(),
        _ => word::hole(name),
    })
}

pub fn set_variable(shell: &mut Shell, name: &str, value: String) {
    let name = name.to_uppercase();
    shell.set(&name, word::bounded(value));
    shell.export(&name);
}

/// Splits a command line as a program's runtime does: at spaces outside double quotes, with `\"` for a quote.
pub fn words(line: &str) -> Vec<String> {
    let (mut words, mut word, mut quoted) = (Vec::new(), None::<String>, false);
    let mut characters = line.chars().peekable();
    while let Some(c) = characters.next() {
        match c {
            '\\' if characters.next_if_eq(&'"').is_some() => word.get_or_insert_default().push('"'),
            '"' => {
                quoted = !quoted;
                word.get_or_insert_default();
            }
            _ if c.is_whitespace() && !quoted => words.extend(word.take()),
            _ => word.get_or_insert_default().push(c),
        }
    }
    words.extend(word);
    words
}

/// The arguments that a Windows program gets from Git Bash, which turns `/c/data` into `C:/data`. `/s/q` is switches.
pub fn from_git_bash(call: &Call) -> Option<Vec<String>> {
    let is_path = |text: &str| match text.split('/').collect::<Vec<_>>().as_slice() {
        ["", "tmp", ..] => true,
        ["", drive, name, ..] => drive.len() == 1 && name.len() != 1,
        _ => false,
    };
    let convert = |text: &String| if is_path(text) { call.shell.plain(text).into_owned() } else { text.clone() };
    (call.shell.is_on_windows() && word::among("git pwsh powershell cmd robocopy xcopy forfiles", call.program))
        .then(|| call.args.iter().map(convert).collect())
}

/// Walks a program. Its name, and each argument that is plainly a local path, get slashes for backslashes.
pub fn run(walk: &mut Walk, words: &[String], stdin: &Stream, shell: &Shell) -> Ran {
    let is_local_path = |text: &str| {
        let Some((first, _)) = text.split_once('\\').filter(|_| !text.contains(['"', '\'', '\n', ';', '|'])) else {
            return false;
        };
        !first.is_empty() && kind_of(walk, shell, first) == Some(Kind::Folder)
            || shell.is_on_windows() && has_drive(text)
    };
    let convert = |(at, text): (usize, &String)| {
        if at == 0 && text.contains('\\') || is_local_path(text) { path(walk, shell, text) } else { text.clone() }
    };
    let words: Vec<String> = words.iter().enumerate().map(convert).collect();
    // Git's own tools expand wildcards when a Windows shell starts them.
    let expands = shell.is_on_windows()
        && words.first().is_some_and(|name| word::among("rm mv cp shred", &programs::program_name(name)));
    let expanded = |text: String| match expands && text.contains(['*', '?']) {
        true => Some(expand(walk, shell, &shell.plain(&text))).filter(|found| !found.is_empty()).unwrap_or(vec![text]),
        false => vec![text],
    };
    let words: Vec<String> = words.into_iter().flat_map(expanded).collect();
    programs::run(walk, &words, stdin, shell)
}
