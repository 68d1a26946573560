//! `wget`, HTTPie and `nc`.

use super::download::{fetched, file_name, save};
use super::{Request, body, judge, leak};
use crate::args::Args;
use crate::code::Source;
use crate::files::changes::{self, How};
use crate::files::{self, Kind};
use crate::programs::Call;
use crate::rules::is_loopback;
use crate::walk::{Ran, Walk};
use crate::word;

const WGET_VALUES: &str = "-O --output-document -o --output-file -a -P --directory-prefix -i --input-file -t --tries \
    -T --timeout -w --wait -U --user-agent -e -l -A -R -D -X -I -Q -B --header --method --post-data --post-file \
    --body-data --body-file --user --password --http-user --http-password --referer --load-cookies --save-cookies";
const HTTPIE_VALUES: &str = "-a --auth -A --auth-type -o --output -p --print -s --style --pretty --session \
    --session-read-only --verify --cert --cert-key --proxy --timeout --max-redirects --raw --boundary --bearer \
    --default-scheme --format-options --ssl";

fn response(call: &Call) -> Option<Ran> {
    Some(Ran::printing(fetched(call)))
}

pub fn wget(walk: &mut Walk, call: &Call) -> Option<Ran> {
    let args = Args::new(call.args, WGET_VALUES);
    let mut request = Request { body: args.values("--post-data --body-data").collect(), ..Request::default() };
    if let Some(path) = args.value("--post-file --body-file") {
        request.body = request.read(walk, call, path);
    }
    request.choose_method(args.value("--method").or(args.has("--post-data").then_some("POST")));
    let (download, folder) = (fetched(call), args.value("-P --directory-prefix"));
    let (output, is_spider) = (args.value("-O --output-document"), args.has("--spider"));
    let replaces = args.has("-N --timestamping");
    for url in args.texts() {
        if !walk.spend(call.shell, request.size()) {
            break;
        }
        judge(walk, call.shell, &Request { url: url.to_owned(), ..request.clone() });
        let name = file_name(url);
        // A file that is in the way stays, and the download gets a numbered name.
        let is_free =
            || walk.files.kind_of(&format!("{}/{name}", folder.unwrap_or(".")), call.shell) == Some(Kind::Absent);
        match output {
            Some(path) => save(walk, call, &download, None, path),
            None if !is_spider && (replaces || is_free()) => save(walk, call, &download, folder, name),
            None => {}
        }
    }
    if args.has("-r --recursive -m --mirror -i --input-file --content-disposition") {
        walk.ran_opaque_program = true;
        changes::touch(walk, call.shell, folder.unwrap_or("."), How::Fill(None));
    }
    Some(Ran::printing(download))
}

pub fn httpie(walk: &mut Walk, call: &Call) -> Option<Ran> {
    let args = Args::new(call.args, HTTPIE_VALUES);
    let operands = args.texts();
    let is_method = |text: &str| word::among("get head options post put patch delete", &text.to_ascii_lowercase());
    let (method, url, items) = match operands.as_slice() {
        _ if args.has("--offline --help") => return response(call),
        [method, url, items @ ..] if is_method(method) => (Some(*method), *url, items),
        [url, items @ ..] => (None, *url, items),
        [] => return response(call),
    };
    let mut request = Request::new("", &if url.starts_with(':') { format!("localhost{url}") } else { url.to_owned() });
    for item in items {
        let (name, rest) = item.split_at(item.find([':', '=', '@']).unwrap_or(item.len()));
        let value = rest.strip_prefix(":=").or_else(|| rest.strip_prefix('='));
        match (rest.strip_prefix("=="), value, rest.strip_prefix('@')) {
            (Some(value), ..) => request.add_query(&body::field(name, value)),
            (_, Some(value), _) => {
                let text = value.strip_prefix('@').map_or(value.to_owned(), |path| request.read(walk, call, path));
                request.add(&body::field(name, &text));
            }
            (.., Some(path)) if name.is_empty() => request.body = request.read(walk, call, path),
            (.., Some(path)) => request.uploads.extend(path.split(';').next().map(str::to_owned)),
            _ => {}
        }
    }
    if let Some(raw) = args.value("--raw") {
        request.body = raw.to_owned();
    } else if request.body.is_empty() && !args.has("-I --ignore-stdin") {
        request.body = request.read(walk, call, "-");
    }
    request.choose_method(method);
    judge(walk, call.shell, &request);
    save(walk, call, &fetched(call), None, args.value("-o --output").unwrap_or_default());
    response(call)
}

/// Notes a credential that is piped to another machine, and leaves the rest to the rules.
pub fn netcat(walk: &mut Walk, call: &Call) -> Option<Ran> {
    let args = Args::new(call.args, "-w -q -p -s -i -x -X");
    let host = args.texts().into_iter().find(|host| *host != "-")?;
    let host = host.split_once(':').filter(|_| call.program == "socat").map_or(host, |(_, address)| address);
    if args.texts().iter().any(|operand| matches!(operand.rsplit(':').next(), Some("6379" | "11211"))) {
        let text = walk.text_of(call.stdin, call.shell).replace("\\r", "");
        let source = Source::new(crate::rules::Language::Redis, &text, call.shell);
        crate::code::judge(walk, &Source { target: host, ..source });
    }
    if !is_loopback(host) && !args.has("-z -U") {
        let mut request = Request::default();
        let piped = request.attach(call, "-").unwrap_or_default();
        leak(walk, call.shell, &piped, host);
        files::upload(walk, call.shell, &request.uploads, host);
    }
    None
}
