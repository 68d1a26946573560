//! `wget`, HTTPie and `nc`, and what all clients share: bodies from files, and downloads into them.

use super::endpoint::Endpoint;
use super::{Request, body, judge, leak};
use crate::args::Args;
use crate::code::Source;
use crate::files::changes::{self, How};
use crate::files::{self, Content, Kind};
use crate::programs::Call;
use crate::rules::is_loopback;
use crate::walk::size_of_words;
use crate::walk::{Ran, Stream, Walk};
use crate::word;

const WGET_VALUES: &str = "-O --output-document -o --output-file -a -P --directory-prefix -i --input-file -t --tries \
    -T --timeout -w --wait -U --user-agent -e -l -A -R -D -X -I -Q -B --header --method --post-data --post-file \
    --body-data --body-file --user --password --http-user --http-password --referer --load-cookies --save-cookies";
const HTTPIE_VALUES: &str = "-a --auth -A --auth-type -o --output -p --print -s --style --pretty --session \
    --session-read-only --verify --cert --cert-key --proxy --timeout --max-redirects --raw --boundary --bearer \
    --default-scheme --format-options --ssl";

impl Request {
    /// Notes that a file is sent, or standard input if `path` is `-`. Returns its text if that was piped.
    pub(super) fn attach(&mut self, call: &Call, path: &str) -> Option<String> {
        match (word::among("- /dev/stdin", path), call.stdin) {
            (true, Stream::Nothing) => return Some(String::new()),
            (true, Stream::Text(text)) => return Some(text.clone()),
            (true, Stream::File(path)) => self.uploads.push(path.clone()),
            (false, _) => self.uploads.push(path.to_owned()),
        }
        None
    }

    /// The same, for a file whose text is the body or a field. A credential is not read.
    pub(super) fn read(&mut self, walk: &Walk, call: &Call, path: &str) -> String {
        self.attach(call, path).unwrap_or_else(|| {
            let path = self.uploads.last().filter(|path| !files::is_credential(path.as_ref()));
            path.and_then(|path| walk.files.read(path, call.shell)).unwrap_or_else(|| word::hole("file"))
        })
    }

    /// Adds an encoded piece to a form.
    pub(super) fn add(&mut self, piece: &str) {
        self.body.extend((!self.body.is_empty()).then_some('&'));
        self.body = word::bounded(std::mem::take(&mut self.body) + piece);
    }

    /// The bytes that sending it to one more URL copies.
    pub(super) fn size(&self) -> usize {
        self.body.len() + size_of_words(&self.uploads)
    }

    pub(super) fn add_query(&mut self, piece: &str) {
        if !piece.is_empty() {
            self.url.push(if self.url.contains('?') { '&' } else { '?' });
            self.url.push_str(piece);
        }
    }

    /// Sets the method, by default the one that the body calls for.
    pub(super) fn choose_method(&mut self, given: Option<&str>) {
        let is_empty = self.body.is_empty() && self.uploads.is_empty();
        self.method = given.unwrap_or(if is_empty { "GET" } else { "POST" }).to_owned();
    }
}

/// The name under which a client saves a URL.
pub(super) fn file_name(url: &str) -> &str {
    let address = url.split(['?', '#']).next().unwrap_or_default();
    address.rsplit("://").next().and_then(|rest| rest.rsplit_once('/')).map_or("", |(_, name)| name)
}

/// Writes a download to a file, so that running it later is running what nobody has seen.
pub(super) fn save(walk: &mut Walk, call: &Call, download: &str, folder: Option<&str>, path: &str) {
    if !path.is_empty() && path != "-" {
        let path = folder.map_or_else(|| path.to_owned(), |folder| format!("{folder}/{path}"));
        files::write(walk, call.shell, &path, Content::Text(download));
    }
}

/// What a client fetches: unknown text, labelled by the host alone, since the rest of a URL may be a secret.
pub(super) fn fetched(call: &Call) -> String {
    let url = call.args.iter().find(|word| word.starts_with("http://") || word.starts_with("https://"));
    word::output_of([call.program.to_owned()].into_iter().chain(url.map(|url| Endpoint::new(url).host)))
}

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
