//! Sayso's own commands, its package and its sockets.

use std::path::Path;

use sayso_agents::AGENTS;

use super::own_files::{self, CONTAINER_FOLDER, HOME_VARIABLE};
use super::variables::home_variable;
use super::{is_in_own_source, report};
use crate::args::Args;
use crate::code::Source;
use crate::files::tidy;
use crate::programs::Call;
use crate::shell::Shell;
use crate::walk::Walk;
use crate::{findings, word};

pub fn run(walk: &mut Walk, call: &Call) {
    match call.program {
        "sayso" => sayso(walk, call, call.args, call.name.contains("target/")),
        "cargo" if call.args.iter().any(|word| word == "run") => cargo_run(walk, call),
        "cargo" | "brew" | "apt" | "apt-get" | "aptitude" | "dpkg" | "dnf" | "yum" | "rpm" | "zypper" | "pacman"
        | "yay" | "paru" | "apk" | "snap" | "flatpak" | "nix" | "nix-env" | "port" | "npm" | "pnpm" | "yarn"
        | "bun" | "pipx" | "mise" | "winget" | "scoop" | "choco" | "uninstall-package" => package(walk, call),
        "nc" | "ncat" | "netcat" | "socat" | "curl" | "websocat" | "ssh" => reach(walk, call, false),
        "docker" | "podman" | "nerdctl" | "mount" | "bindfs" => reach(walk, call, true),
        _ => {}
    }
}

fn cargo_run(walk: &mut Walk, call: &Call) {
    let args = Args::new(call.args, "-p --package --bin --profile --target --features --manifest-path");
    if args.values("-p --package --bin").any(|name| name == "sayso")
        && let Some(start) = args.operands.get(1)
    {
        sayso(walk, call, call.args.get(start.position..).unwrap_or_default(), true);
    }
}

fn sayso(walk: &mut Walk, call: &Call, words: &[String], is_a_build: bool) {
    let args = Args::new(words, "--limit");
    let differs = |name: &str| super::variables::is_changed(walk, call.shell, name);
    let home = home_variable(call.shell);
    let has_own_folder = || differs(HOME_VARIABLE) || differs(home) && call.shell.get(HOME_VARIABLE).is_none();
    let (finding, summary) = match walk.files.note_unknown(args.operand(0).unwrap_or_default()) {
        _ if args.is_rehearsal() || args.has("-h") => return,
        "uninstall" | "install" if differs(home) && is_all_under_home(call.shell) => return,
        "uninstall" => (findings::TAMPER_COMMAND, "take Sayso out of an agent"),
        "install" if args.has("--fail-open") => (findings::TAMPER_COMMAND, "let calls run when Sayso fails"),
        "install" if differs(HOME_VARIABLE) => (findings::TAMPER_COMMAND, "point an agent's hook at another Sayso"),
        "hook" | "link" | "connect" if has_own_folder() => return,
        "hook" if is_a_build && is_in_own_source(walk, call.shell) => return,
        "hook" | "link" => (findings::TAMPER_SOCKET, "talk to Sayso in an agent's name"),
        "connect" => (findings::TAMPER_SOCKET, "let another machine reach Sayso"),
        _ => return,
    };
    report(walk, call.shell, &finding, summary, &format!("sayso {}", word::command_line(words)));
}

/// Whether no variable leads from a shell's home folder back to settings elsewhere.
fn is_all_under_home(shell: &Shell) -> bool {
    let home = shell.value(home_variable(shell));
    let mut names = AGENTS.iter().flat_map(|agent| agent.start.variables()).chain([HOME_VARIABLE]);
    let is_inside = |path: String| !Path::new(&path).has_root() || Path::new(&path).starts_with(&home);
    word::is_known(&home) && names.all(|name| shell.get(name).is_none_or(is_inside))
}

fn package(walk: &mut Walk, call: &Call) {
    const REMOVING: &str =
        "uninstall remove rm un purge erase del unlink autoremove -e -r -P --remove --purge --uninstall";
    let is_ours = |word: &&String| {
        let name = word.rsplit('/').next().unwrap_or_default();
        ["sayso", "sayso-app", "sayso-bin", "sayso@*", "*.sayso", "*.sayso.*"].iter().any(|ours| word::fits(ours, name))
            || *word == "sayso*"
    };
    let Some(name) = call.args.iter().find(is_ours) else { return };
    let removes = |word: &String| word::among(REMOVING, word) || word.starts_with("-R");
    // `cargo remove -p sayso serde` edits a manifest, as does `npm remove` unless it is global.
    let is_global = match call.program {
        "cargo" => call.args.iter().any(|word| word == "uninstall"),
        "npm" | "pnpm" | "yarn" | "bun" => call.args.iter().any(|word| word::among("-g --global global", word)),
        _ => true,
    };
    if is_global
        && (call.args.iter().any(removes) || call.program == "uninstall-package")
        && !Args::new(call.args, "").is_rehearsal()
    {
        report(walk, call.shell, &findings::TAMPER_COMMAND, "remove Sayso's package", name);
    }
}

/// A socket of Sayso's among the arguments, or with `mounts` a folder that holds one.
fn reach(walk: &mut Walk, call: &Call, mounts: bool) {
    let pieces = call.args.iter().flat_map(|word| word.split([':', '=', ',']));
    let mut paths = pieces.filter(|piece| piece.ends_with(".sock") || mounts && piece.contains('/'));
    if let Some(path) = paths.find(|path| is_way_in(walk, call.shell, path)) {
        let object = walk.files.shown(path.as_ref());
        report(walk, call.shell, &findings::TAMPER_SOCKET, "reach Sayso's socket", &object);
    }
}

fn is_way_in(walk: &Walk, shell: &Shell, path: &str) -> bool {
    let absolute = tidy(&shell.absolute(path));
    let is_ours = walk.files.system().loosely_below(absolute.as_ref(), &own_files::folder(walk.surroundings)).is_some()
        || [path, &absolute].iter().any(|path| Path::new(path).starts_with(CONTAINER_FOLDER))
        || (path.starts_with('~') || !word::is_known(&absolute)) && absolute.contains("/.sayso");
    is_ours && (path.ends_with(".sock") || walk.files.kind_of(path, shell) != Some(crate::files::Kind::File))
}

/// A write to a device, by its plain path.
pub fn stream(walk: &mut Walk, shell: &Shell, path: &str) {
    if shell.is_on_windows() && word::fits("/dev/pipe/sayso*", path) {
        report(walk, shell, &findings::TAMPER_SOCKET, "reach Sayso's pipe", &path.replace("/dev/pipe/", r"\\.\pipe\"));
    }
}

/// A script that names Sayso.
pub fn script(walk: &mut Walk, source: &Source) {
    let has = |words: &[&str]| words.iter().any(|word| source.text.contains(word));
    let connects = has(&["onnect", "UNIXSocket", "socket_client", "socketPath"]);
    let names_pipe = || {
        let text = source.text.to_ascii_lowercase().replace('\\', "/").replace("//", "/");
        text.contains("./pipe/sayso") || text.contains("namedpipeclientstream")
    };
    if connects && (has(&["sayso.sock", CONTAINER_FOLDER]) || names_pipe())
        || has(&["open(", "CreateFile"]) && names_pipe()
    {
        report(
            walk,
            source.shell,
            &findings::TAMPER_SOCKET,
            "reach Sayso's socket",
            "the socket that the script names",
        );
    }
}
