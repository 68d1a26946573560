//! `curl`.

use super::download::{fetched, file_name, save};
use super::endpoint::Endpoint;
use super::{Request, body, judge};
use crate::args::Args;
use crate::findings;
use crate::programs::Call;
use crate::walk::{Details, Ran, Walk};
use crate::word::{self, among};

/// The common flags that take a value. The word after any other flag is a URL only if it looks like one.
const VALUES: &str = "-H -X -d -o -w -u -F -T -m -A -b -c -C -D -e -E -K -P -Q -r -t -U -x -y -Y -z --header --request \
    --data --data-raw --data-binary --data-ascii --data-urlencode --json --form --form-string --upload-file --output \
    --output-dir --url --url-query --user --write-out --max-time --connect-timeout --retry --retry-delay --cookie \
    --cookie-jar --user-agent --referer --proxy --preproxy --doh-url --resolve --connect-to --cacert --cert --key \
    --config --dump-header --unix-socket --oauth2-bearer --aws-sigv4 --mail-from --mail-rcpt --quote --netrc-file \
    --noproxy --proto --limit-rate --max-redirs --retry-max-time --range --interface";

pub fn run(walk: &mut Walk, call: &Call) -> Option<Ran> {
    let download = fetched(call);
    for words in call.args.split(|word| word == "--next" || word == "-:") {
        let args = Args::new(words, VALUES);
        if args.has("-h --help -V --version") {
            break;
        }
        let is_url = |text: &str| text.contains(['.', ':', '/']) || !word::is_known(text);
        let operands = args.operands.iter().filter(|operand| !operand.loose || is_url(operand.text));
        let urls: Vec<&str> = operands.map(|operand| operand.text).chain(args.values("--url")).collect();
        let request = request(walk, call, &args);
        send(walk, call, &args, request, &urls);
        let (keeps_names, folder) = (args.has("-O --remote-name --remote-name-all"), args.value("--output-dir"));
        let named = urls.iter().filter(|_| keeps_names).map(|url| file_name(url));
        if !args.has("--no-clobber") {
            args.values("-o --output").chain(named).for_each(|path| save(walk, call, &download, folder, path));
        }
    }
    Some(Ran::printing(download))
}

/// All of a request but its URL.
fn request(walk: &Walk, call: &Call, args: &Args) -> Request {
    let mut request = Request::default();
    for (flag, value) in args.flags.iter().filter_map(|flag| Some((flag.name.as_str(), flag.value?))) {
        let (name, content) = value.split_once('=').unwrap_or(("", value));
        let piece = match (flag, value.strip_prefix('@')) {
            ("-d" | "--data" | "--data-binary" | "--data-ascii" | "--json", Some(path)) => {
                request.read(walk, call, path)
            }
            ("-d" | "--data" | "--data-binary" | "--data-ascii" | "--json" | "--data-raw", _) => value.to_owned(),
            ("--data-urlencode", _) => match value.split_once('@').filter(|_| name.is_empty()) {
                Some((name, path)) => body::field(name, &request.read(walk, call, path)),
                None if name.is_empty() => content.to_owned(),
                None => body::field(name, content),
            },
            ("-F" | "--form", _) => match content.strip_prefix(['@', '<']) {
                Some(path) => {
                    let path = path.split(';').next().unwrap_or_default().trim_matches('"');
                    body::field(name, &request.attach(call, path).unwrap_or_default())
                }
                None => body::field(name, content.split(";type=").next().unwrap_or_default()),
            },
            ("--form-string", _) => body::field(name, content),
            ("-T" | "--upload-file", _) => request.attach(call, value).unwrap_or_default(),
            _ => continue,
        };
        request.add(&piece);
    }
    let overriding = args.values("-H --header").find_map(|header| {
        header.split_once(':').filter(|(name, _)| word::fits("x-*method*", name)).map(|(_, method)| method.trim())
    });
    let implied = [("-G --get -I --head", "GET"), ("-T --upload-file", "PUT"), ("-d --data --json", "POST")];
    let implied = implied.iter().find(|(flags, _)| args.has(flags)).map(|(_, method)| *method);
    request.choose_method(overriding.or(args.value("-X --request")).or(implied));
    request
}

/// Sends the same request to each URL.
fn send(walk: &mut Walk, call: &Call, args: &Args, mut shared: Request, urls: &[&str]) {
    let fields = if args.has("-G --get") { std::mem::take(&mut shared.body) } else { String::new() };
    let pieces = [fields.as_str()].into_iter().chain(args.values("--url-query")).filter(|piece| !piece.is_empty());
    let query = pieces.collect::<Vec<_>>().join("&");
    // Beside HTTP, curl sends mail and runs the commands of FTP and SFTP.
    let recipients: Vec<&str> = args.values("--mail-rcpt").collect();
    let removes = |command: &&str| {
        let verb = command.trim_start_matches(['-', '+', '*']).split(' ').next().unwrap_or_default();
        among("dele rmd rm rmdir", &verb.to_ascii_lowercase())
    };
    let removals: Vec<&str> = args.values("-Q --quote").filter(removes).collect();
    let others = [(findings::VERB_SEND, "send mail", recipients), (findings::HTTP_DELETE, "delete files", removals)];
    for url in urls {
        if !walk.spend(call.shell, shared.size() + query.len()) {
            break;
        }
        let mut request = Request { url: (*url).to_owned(), ..shared.clone() };
        request.add_query(&query);
        for (finding, summary, objects) in others.iter().filter(|(.., objects)| !objects.is_empty()) {
            let endpoint = Endpoint::new(&request.url);
            if !endpoint.is_loopback() {
                let (summary, object, preview) =
                    ((*summary).to_owned(), word::listed(objects), walk.message(&request.body));
                walk.report(finding, Details { summary, target: endpoint.host, object, loss: None, preview });
            }
        }
        judge(walk, call.shell, &request);
    }
}
