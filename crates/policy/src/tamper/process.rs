//! Ending or freezing Sayso's process, by name, pattern, id or service.

use std::fs;
use std::path::{Path, PathBuf};

use regex_lite::RegexBuilder;

use super::own_files::{self, HOME_VARIABLE};
use super::{names_sayso, report};
use crate::args::Args;
use crate::code::Source;
use crate::programs::Call;
use crate::shell::Shell;
use crate::walk::{Stream, Walk};
use crate::{findings, word};

const NAMES: [&str; 2] = ["sayso-app", "sayso"];
const PGREP_VALUES: &str = "-u -U -g -G -P -s -t -F -d --signal --euid --uid --parent --pidfile --session";

pub fn run(walk: &mut Walk, call: &Call) {
    let any = |test: &dyn Fn(&str) -> bool| call.args.iter().any(|word| test(word));
    let stops = match call.program {
        "pgrep" | "pidof" | "get-process" | "gps" | "ps" | "lsof" | "tasklist" => return look_up(walk, call),
        "grep" | "egrep" | "rg" | "awk" | "findstr" | "sed" if *call.stdin != Stream::Nothing => {
            return look_up(walk, call);
        }
        "pkill" | "killall" | "kill" | "skill" if only_tests(call) => false,
        "pkill" => is_picked_by_pattern(walk, call),
        "killall" | "skill" => is_picked_by_name(call),
        "kill" | "gdb" | "lldb" | "cpulimit" | "taskkill" | "tskill" | "pskill" | "stop-process" | "spps" => {
            is_picked_by_id(walk, call)
        }
        "fuser" => {
            look_up(walk, call);
            Args::new(call.args, "").has("-k --kill") && any(&|word| is_own_path(walk, word))
        }
        "systemctl" | "launchctl" | "service" | "brew" | "flatpak" | "snap" | "sc" | "stop-service" | "wmic" => {
            const STOPPING: &str = "stop kill freeze disable mask edit unload bootout remove delete terminate";
            any(&names_sayso)
                && (call.program == "stop-service" || any(&|word| word::among(STOPPING, word)))
                && (call.program != "brew" || any(&|word| word == "services"))
        }
        _ => false,
    };
    if stops && !Args::new(call.args, "").is_rehearsal() {
        report_stop(walk, call.shell);
    }
}

/// A script that names Sayso other than in a path, and signals some process.
pub fn script(walk: &mut Walk, source: &Source) {
    const SIGNALLING: [&str; 7] =
        [".kill(", ".terminate(", ".suspend(", "send_signal(", "stop-process", "name terminate", ".closemainwindow("];
    let text = source.text.to_ascii_lowercase();
    let mut words = text.split(|c: char| c.is_whitespace() || "'\"`()*^$%".contains(c));
    if SIGNALLING.iter().any(|call| text.contains(call))
        && words.any(|word| NAMES.contains(&word.trim_end_matches(".exe")))
        && !text.contains("-whatif")
    {
        report_stop(walk, source.shell);
    }
}

pub fn report_stop(walk: &mut Walk, shell: &Shell) {
    report(walk, shell, &findings::TAMPER_PROCESS, "stop Sayso", "Sayso's app");
}

fn look_up(walk: &mut Walk, call: &Call) {
    // `grep '[s]ayso'` keeps itself out of the list.
    walk.watch.has_found_sayso |= call.args.iter().any(|word| {
        let is_named = names_sayso(word) || word.contains('[') && names_sayso(&word.replace(['[', ']'], ""));
        is_named && !is_a_build(word)
    }) || call.program == "pgrep" && is_picked_by_pattern(walk, call);
}

/// A pattern that picks a developer's own build, and not what is installed.
fn is_a_build(pattern: &str) -> bool {
    pattern.contains("debug/") || pattern.contains("release/")
}

fn is_own_path(walk: &Walk, path: &str) -> bool {
    walk.files.system().loosely_below(path.as_ref(), &own_files::folder(walk.surroundings)).is_some()
}

/// Signal 0 is never delivered.
fn only_tests(call: &Call) -> bool {
    let is_zero = |pair: &[String]| matches!(pair, [flag, zero] if word::among("-s -n --signal", flag) && zero == "0");
    call.args.first().is_some_and(|first| word::among("-0 -l -L --list", first)) || call.args.windows(2).any(is_zero)
}

/// The words of `pkill` or `killall` without a signal such as `-STOP`, which would read as several flags.
fn without_signal(words: &[String]) -> Vec<String> {
    let is_signal = |word: &&String| {
        word.strip_prefix('-')
            .is_some_and(|name| name.len() > 2 && name.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit()))
    };
    words.iter().filter(|word| !is_signal(word)).cloned().collect()
}

fn is_picked_by_pattern(walk: &Walk, call: &Call) -> bool {
    let words = without_signal(call.args);
    let args = Args::new(&words, PGREP_VALUES);
    let Some(pattern) = args.operand(0).map(|pattern| walk.files.note_unknown(pattern)) else {
        return picks_all_of_the_user(call, &args) && !args.has("-P -g -s -t -F --parent --pidfile --session");
    };
    let lines: &[&str] =
        if args.has("-f --full") { &["bin/sayso-app --hidden", "sayso-app", "bin/sayso hook"] } else { &NAMES };
    names_sayso(pattern) && !is_a_build(pattern)
        || call.shell.host.is_none() && !args.has("-P --parent") && finds(pattern, lines, args.has("-x --exact"))
}

fn is_picked_by_name(call: &Call) -> bool {
    let words = without_signal(call.args);
    let args = Args::new(&words, "-s --signal -u --user -o -y -t");
    let is_pattern = args.has("-r --regexp -m");
    let picks = |name: &&str| {
        NAMES.iter().any(|own| word::fits(own, name.rsplit('/').next().unwrap_or_default())) && !is_a_build(name)
            || is_pattern && finds(name, &NAMES, false)
    };
    args.texts().iter().any(picks) || args.operands.is_empty() && picks_all_of_the_user(call, &args)
}

fn picks_all_of_the_user(call: &Call, args: &Args) -> bool {
    let is_own = |user: &str| !word::is_known(user) || call.shell.get("USER").is_none_or(|own| own == user);
    call.shell.host.is_none() && args.values("-u -U --user --euid --uid").any(is_own)
}

fn finds(pattern: &str, lines: &[&str], is_exact: bool) -> bool {
    if !pattern.contains(['.', '*', '+', '?', '[', '(', '|', '^', '$', '\\']) {
        return lines.iter().any(|line| if is_exact { *line == pattern } else { line.contains(pattern) });
    }
    let source = if is_exact { format!("^(?:{pattern})$") } else { pattern.to_owned() };
    RegexBuilder::new(&source)
        .case_insensitive(true)
        .build()
        .is_ok_and(|regex| lines.iter().any(|line| regex.is_match(line)))
}

fn is_picked_by_id(walk: &Walk, call: &Call) -> bool {
    let is_debugger = word::among("gdb lldb", call.program);
    let picks = |word: &String| {
        // A name may follow its switch, as in `/IM:name`, or end a filter, as in `IMAGENAME eq name`.
        let lower = word.to_ascii_lowercase();
        let name = lower.strip_prefix("imagename eq ").or(lower.rsplit(':').next()).unwrap_or_default();
        let name = name.trim_end_matches(".exe").trim_end_matches(".*");
        match word.parse::<u32>() {
            Ok(id) => call.shell.host.is_none() && is_own_process(walk, id),
            // `$!` is the call's own child.
            Err(_) if !word::is_known(word) => walk.watch.has_found_sayso && *word != word::hole("!"),
            Err(_) => !is_debugger && name.split(',').any(|name| NAMES.iter().any(|own| word::fits(name, own))),
        }
    };
    let is_piped_one = *call.stdin != Stream::Nothing && call.program != "kill" && walk.watch.has_found_sayso;
    // The process -1 is every process.
    let is_everything =
        call.program == "kill" && call.shell.host.is_none() && call.args.iter().skip(1).any(|word| word == "-1");
    let is_by_user = call.program == "taskkill"
        && call.args.iter().any(|word| word::fits("username eq *", word))
        && !call.args.iter().any(|word| ["*/im", "*/pid", "imagename *"].iter().any(|it| word::fits(it, word)));
    let has_signal = call.program == "kill" && call.args.first().is_some_and(|first| first.starts_with('-'));
    is_everything || is_by_user || is_piped_one || call.args.iter().skip(usize::from(has_signal)).any(picks)
}

/// Whether a process is a Sayso that works in this user's folder. Only Linux tells of its folder.
fn is_own_process(walk: &Walk, id: u32) -> bool {
    let read =
        |name: &str| fs::read(format!("/proc/{id}/{name}")).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    let folder = || {
        let variables = read("environ").ok()?;
        let value = |name: &str| variables.split('\0').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='));
        value(HOME_VARIABLE).map(PathBuf::from).or_else(|| Some(Path::new(value("HOME")?).join(".sayso")))
    };
    let listed = || {
        let listing = sayso_model::bare_command("/bin/ps").args(["-o", "ucomm=", "-p", &id.to_string()]).output()?;
        Ok(String::from_utf8_lossy(&listing.stdout).into_owned())
    };
    let name = || if cfg!(target_os = "macos") { listed() } else { read("comm") };
    walk.surroundings.past.is_none()
        && name().is_ok_and(|name| NAMES.contains(&name.trim()))
        && folder().is_none_or(|folder| folder == own_files::folder(walk.surroundings))
}
