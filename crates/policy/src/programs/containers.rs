//! `docker run`: a new container's own files are disposable, but what is mounted into it is not.

use sayso_paths::text::has_drive;

use super::Call;
use crate::args::{Args, Syntax};
use crate::files;
use crate::shell::Host;
use crate::walk::{Ran, Walk};
use crate::word;

const VALUES: &str = "-v -e -w -p -u -h -l -m -c -a";
/// `run` has far more long flags with a value than without, so these are the ones listed.
const SWITCHES: &str = "--rm --detach --interactive --tty --init --privileged --read-only --publish-all --quiet \
    --no-healthcheck --oom-kill-disable --sig-proxy --replace --disable-content-trust --use-api-socket";

pub fn run(walk: &mut Walk, call: &Call) -> Option<Ran> {
    let words = match Args::leading(call.args, "-c --context -H --host -l --log-level --config").words_from(0) {
        [run, rest @ ..] if run == "run" => rest,
        [container, run, rest @ ..] if container == "container" && run == "run" => rest,
        _ => return None,
    };
    let syntax = Syntax { values: VALUES, long_switches: Some(SWITCHES), stop_at_operand: true, ..Syntax::default() };
    let args = Args::with_syntax(words, syntax);
    let (image, command) = args.words_from(0).split_first()?;
    let mounts = args.values("-v --volume").filter_map(volume).chain(args.values("--mount").filter_map(mount));
    let mounts = mounts.map(|(here, there)| {
        let is_folder = here.starts_with(['/', '.', '\\']) || has_drive(here) || !word::is_known(here);
        (there, if is_folder { call.shell.absolute(here) } else { format!("{}/{here}", word::hole("VOLUMES")) })
    });
    let mut shell = call.shell.on(Host {
        name: format!("a new {image} container"),
        mounts: files::mount_table(mounts),
        throwaway: true,
    });
    shell.cwd = args.value("-w --workdir").unwrap_or("/").to_owned();
    args.values("-e --env").for_each(|assignment| _ = shell.export_assignment(assignment));
    // An image named after a tool runs that tool: `hashicorp/terraform destroy`.
    let tool =
        image.rsplit('/').next().and_then(|name| name.split(':').next()).map(|name| name.trim_end_matches("-cli"));
    let is_implied =
        |tool: &&str| super::is_known(tool) && command.first().is_some_and(|first| !super::is_known(first));
    let program = args.value("--entrypoint").or(tool.filter(is_implied));
    let words: Vec<String> = program.map(str::to_owned).into_iter().chain(command.iter().cloned()).collect();
    if words.is_empty() && args.has("-i --interactive") {
        crate::unhooked::reads_commands(walk, call, &shell);
    }
    let stdin = call.input_for(walk, &shell);
    super::run(walk, &words, &stdin, &shell);
    Some(call.opaque(walk))
}

/// A slash before `$PWD` keeps Git Bash from converting the path.
fn without_guard(path: &str) -> &str {
    path.strip_prefix('/').filter(|rest| rest.starts_with(char::is_uppercase) && has_drive(rest)).unwrap_or(path)
}

/// `here:there[:options]`, unless it is read-only.
fn volume(text: &str) -> Option<(&str, &str)> {
    let text = without_guard(text);
    // The colon of a drive separates nothing. In `v:/data`, `v` is a volume.
    let mut skips = has_drive(text) && text.get(2..).is_some_and(|rest| rest.contains(":/"));
    let mut fields = text.split(|c| c == ':' && !std::mem::take(&mut skips));
    let pair = fields.next().zip(fields.next());
    pair.filter(|_| !fields.any(|options| options.split(',').any(|option| option == "ro")))
}

fn mount(text: &str) -> Option<(&str, &str)> {
    let field = |keys: &str| {
        text.split(',')
            .filter_map(|field| field.split_once('='))
            .find(|(key, _)| word::among(keys, key))
            .map(|(_, value)| value)
    };
    field("source src")
        .map(without_guard)
        .zip(field("target destination dst"))
        .filter(|_| !text.split(',').any(|field| word::among("ro readonly", field)))
}
