//! Runs one program, in the mind: by code for the few that need it, and otherwise by the rules.

mod applescript;
mod archives;
mod containers;
mod copying;
mod editing;
mod env;
mod filters;
mod find;
mod git;
pub mod http;
mod interpreters;
mod ownership;
mod printing;
mod remote;
mod removing;
pub mod tasks;
mod windows;
mod xargs;

use std::borrow::Cow;

pub use printing::{parent, unescape, which};

use crate::shell::Shell;
use crate::walk::{Ran, Stream, Walk};
use crate::{code, custom, findings, rules, tamper, word};

/// One call of a program. Its words may have holes.
#[derive(Debug, Clone, Copy)]
pub struct Call<'c> {
    /// The first word, as given.
    pub name: &'c str,
    /// The name that rules know it by: lower case, without folder, version or `.exe`.
    pub program: &'c str,
    pub args: &'c [String],
    pub stdin: &'c Stream,
    pub shell: &'c Shell<'c>,
}

impl<'c> Call<'c> {
    /// The result of a program whose output and effect on files are unknown.
    pub fn opaque(&self, walk: &mut Walk) -> Ran {
        walk.ran_opaque_program = true;
        self.unknown_output()
    }

    /// Its standard input as a command in `shell` gets it. A file that is piped to another machine is read on this one.
    pub fn input_for(&self, walk: &Walk, shell: &Shell) -> Cow<'c, Stream> {
        match self.stdin {
            Stream::File(_) if shell.host != self.shell.host => {
                Cow::Owned(Stream::Text(walk.text_of(self.stdin, self.shell)))
            }
            stdin => Cow::Borrowed(stdin),
        }
    }

    pub fn unknown_output(&self) -> Ran {
        Ran::printing(word::output_of([self.program].into_iter().chain(self.args.iter().map(String::as_str))))
    }
}

/// Walks a call, or returns `None` to leave it to the rules.
type Handler = fn(&mut Walk, &Call) -> Option<Ran>;

fn handler(program: &str) -> Option<Handler> {
    Some(match program {
        "echo" => printing::echo,
        "print" => printing::print,
        "printf" => printing::printf,
        "cat" => printing::cat,
        "ls" => printing::ls,
        "seq" => printing::seq,
        "mktemp" => printing::mktemp,
        "pwd" | "dirname" | "basename" | "realpath" | "readlink" | "which" => printing::path,
        "grep" | "egrep" | "fgrep" => filters::grep,
        "head" | "tail" | "sort" | "uniq" | "tac" | "pv" | "envsubst" => filters::pass_on,
        "base64" | "gzip" | "xz" | "zstd" | "xxd" => filters::encode,
        "tr" => filters::tr,
        "sed" => editing::sed,
        "sd" => editing::sd,
        "jq" | "gojq" | "jaq" | "yq" => editing::jq,
        "perl" => editing::in_place,
        "patch" => editing::patch,
        "tee" | "sponge" => filters::tee,
        "rm" | "unlink" | "shred" | "srm" => removing::rm,
        "truncate" => removing::truncate,
        "mv" | "cp" | "install" => copying::copy_or_move,
        "ditto" => copying::ditto,
        "ln" => copying::ln,
        "dd" => copying::dd,
        "touch" | "mkdir" => copying::create,
        "tar" | "bsdtar" => archives::tar,
        "zip" => archives::zip,
        "chmod" | "chown" | "chgrp" => ownership::change,
        "find" => find::run,
        "fd" | "fdfind" => find::fd::run,
        "env" => env::respell,
        "xargs" => xargs::xargs,
        "parallel" => xargs::parallel,
        "ssh" | "autossh" => remote::ssh,
        "scp" => remote::scp,
        "rsync" => remote::rsync,
        "docker" | "podman" | "nerdctl" => containers::run,
        "git" => git::run,
        "curl" => http::curl::run,
        "wget" => http::clients::wget,
        "http" | "https" | "xh" | "xhs" => http::clients::httpie,
        "nc" | "ncat" | "netcat" | "socat" | "telnet" => http::clients::netcat,
        "gh" | "glab" => http::services::forge,
        "az" => http::services::azure,
        "apply_patch" | "applypatch" => editing::apply_patch,
        "sh" | "bash" | "zsh" | "dash" | "ksh" | "ash" | "fish" => interpreters::shell,
        "python" | "py" | "pypy" | "ipython" => interpreters::python,
        "node" | "nodejs" | "tsx" | "ts-node" | "vite-node" | "esno" | "jiti" | "zx" => interpreters::node,
        "pwsh" | "powershell" => windows::shells::powershell,
        "cmd" => windows::shells::cmd,
        "robocopy" => windows::folders::robocopy,
        "xcopy" => windows::folders::xcopy,
        "forfiles" => windows::folders::forfiles,
        "osascript" => applescript::osascript,
        "java" => interpreters::java,
        "ruby" | "php" => interpreters::ruby_or_php,
        _ => return None,
    })
}

/// Whether code or a rule describes the program that a word names.
pub fn is_known(name: &str) -> bool {
    let program = program_name(name);
    handler(&program).is_some() || rules::knows(&program)
}

/// Walks a program and its arguments.
pub fn run(walk: &mut Walk, words: &[String], stdin: &Stream, shell: &Shell) -> Ran {
    let Some((name, args)) = words.split_first() else { return Ran::default() };
    #[cfg(test)]
    walk.calls.push([std::slice::from_ref(&shell.cwd), words].concat());
    if !walk.spend_on_words(shell, words) {
        return Ran::default();
    }
    let program = program_name(name);
    let call = Call { name, program: &program, args, stdin, shell };
    let converted = crate::windows::from_git_bash(&call);
    let call = Call { args: converted.as_deref().unwrap_or(args), ..call };
    walk.nested(shell, |walk| {
        custom::program(walk, &call, |walk| tamper::program(walk, &call, |walk| run_call(walk, &call)))
    })
}

fn run_call(walk: &mut Walk, call: &Call) -> Ran {
    let (name, program) = (&*call.shell.plain(call.name), call.program);
    if !word::is_known(walk.files.note_unknown(name.rsplit('/').next().unwrap_or(name))) {
        return run_unknown(walk, call);
    }
    crate::unhooked::program(walk, call);
    // A project's own script is read, even one named like a known program.
    let is_installed =
        ["/bin/", "/sbin/", "/usr/", "/opt/"].iter().any(|root| name.starts_with(root)) && name.contains("bin/");
    let may_be_script =
        name.contains('/') && !is_installed && !name.contains("node_modules/") && !name.contains("venv/");
    if may_be_script && let Some(ran) = interpreters::executable(walk, call) {
        return ran;
    }
    handler(program).and_then(|handler| handler(walk, call)).unwrap_or_else(|| rules::judge(walk, call))
}

/// Walks a command that no shell has spelled out, so that it shows as a step of its own.
pub fn run_as_step(walk: &mut Walk, words: &[String], stdin: &Stream, shell: &Shell) -> Ran {
    const MAX_SHOWN: usize = 24;
    let shown = words.get(..words.len().min(MAX_SHOWN)).unwrap_or_default();
    let text = word::command_line(shown) + if shown.len() < words.len() { " …" } else { "" };
    walk.step(text, |walk| run(walk, words, stdin, shell))
}

/// A program whose name is in a variable is judged by its arguments and the variable's name. A command's output run
/// as a command is unseen.
fn run_unknown(walk: &mut Walk, call: &Call) -> Ran {
    const LOCATORS: &str = "which whereis type readlink realpath find ls dirname xcrun";
    let is_code = |words: Vec<&str>| words.first().is_some_and(|program| !word::among(LOCATORS, program));
    if word::is_hole(call.name) && word::producers(call.name).any(is_code) && !code::is_shell_setup(call.name) {
        walk.unseen(&findings::UNSEEN_CODE, call.shell, call.name);
    } else if call.args.first().is_some_and(|flags| word::among("-rf -fr -Rf", flags)) {
        removing::rm(walk, call);
    } else if call.args.first().is_some_and(|first| word::among("rm git docker", first)) {
        // Such as `$SUDO rm …`.
        return run(walk, call.args, call.stdin, call.shell);
    } else if let Some(program) = named_by_variable(call.name) {
        // Its flags are in the variable too.
        let flags = (program == "rm").then(|| "-rf".to_owned());
        let words: Vec<String> = [program].into_iter().chain(flags).chain(call.args.iter().cloned()).collect();
        return run(walk, &words, call.stdin, call.shell);
    } else {
        rules::judge_by_verb(walk, call);
    }
    call.opaque(walk)
}

/// The program that an unknown `$GIT` or `$KUBECTL_BIN` is named after.
fn named_by_variable(name: &str) -> Option<String> {
    let variable = word::shown(name).strip_prefix('$').filter(|_| word::is_hole(name))?.to_ascii_lowercase();
    let program =
        ["_bin", "_cmd", "_path"].iter().find_map(|ending| variable.strip_suffix(ending)).unwrap_or(&variable);
    is_known(program).then(|| program.to_owned())
}

/// The name that rules know a program by, given the word that runs it.
pub fn program_name(name: &str) -> String {
    let name = name.strip_prefix("npm:").unwrap_or(name);
    let is_package = name.starts_with('@');
    let base = if is_package { name } else { name.rsplit(['/', '\\']).next().unwrap_or(name) };
    let versioned = base
        .rsplit_once('@')
        .filter(|(name, _)| !name.is_empty())
        .or_else(|| base.split_once("=="))
        .or_else(|| base.split_once('^'));
    let base = versioned.map_or(base, |(name, _)| name).to_ascii_lowercase();
    let base = [".exe", ".cmd", ".bat"].iter().find_map(|ending| base.strip_suffix(ending)).unwrap_or(&base);
    let base = base.strip_prefix('g').filter(|name| is_gnu_tool(name)).unwrap_or(base);
    let unnumbered = base.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    if word::among("python pypy ipython php ruby", unnumbered) { unnumbered } else { base }.to_owned()
}

/// Whether Homebrew installs a program with a `g` before this name.
#[rustfmt::skip]
fn is_gnu_tool(name: &str) -> bool {
    matches!(
        name,
        "base64" | "basename" | "cat" | "chgrp" | "chmod" | "chown" | "cp" | "dd" | "dirname" | "echo" | "env" | "find"
            | "grep" | "head" | "install" | "ln" | "ls" | "make" | "mkdir" | "mktemp" | "mv" | "nice" | "nohup" | "patch"
            | "printf" | "pwd" | "readlink" | "realpath" | "rm" | "rmdir" | "sed" | "seq" | "shred" | "sort" | "stdbuf"
            | "tac" | "tail" | "tar" | "tee" | "time" | "timeout" | "touch" | "tr" | "truncate" | "uniq" | "unlink" | "xargs"
    )
}
