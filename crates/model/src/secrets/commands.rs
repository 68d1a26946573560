//! Secrets that only their program gives away: short flags, operands and `user:password`.

use super::names::{Hint, hint};
use super::text::{Text, is_quote};
use super::values::{self, Value};
use super::{Scan, Word, among_any_case, shapes};

/// How a program is handed a secret.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Habit {
    /// As the value of one of these flags.
    Flags(&'static str),
    /// Joined to one of these flags. After a space comes something else.
    Joined(&'static str),
    /// As `user:password`, after one of these flags.
    Login(&'static str),
    /// As the operand that follows this many others.
    Operand(usize),
    /// As the last argument, if it is given `-b`.
    Batch,
    /// As `user/password`.
    Slashed,
    /// It stores settings, any of which may be a secret: `NAME=value`.
    Settings,
    /// It deals in secrets, so its `--value` is one.
    Secrets,
    /// It takes settings as bare words, as in `password hunter2`.
    Words,
    /// It is given a user, so `-p` is likely to be the password.
    User,
    /// Its `--user` is `owner:group`, and its `-p` is no password.
    Owner,
    /// It is the user's own script, so only its operands' looks can tell.
    Script,
    /// Its operands are files, whatever they look like.
    Files,
    /// It rewrites history, so what it replaces was committed by mistake.
    Scrubs,
}

/// The flags that take `user:password` in any program.
const LOGIN_FLAGS: &str = "-u --user --proxy-user --userpass --basic --login --ftp-user --username";

fn habits(word: &Word) -> &'static [Habit] {
    use Habit::{
        Batch, Files, Flags, Joined, Login, Operand, Owner, Script, Scrubs, Secrets, Settings, Slashed, User, Words,
    };
    let [before, earlier, _] = word.after;
    match (before, word.text.strip_suffix(".exe").unwrap_or(word.text)) {
        ("secret" | "variable", "set") if earlier == "gh" || earlier == "glab" => &[Flags("-b -v"), Secrets],
        ("env", "set") => &[Settings, Operand(1)],
        ("config", "set") if earlier == "pulumi" => &[Operand(1)],
        ("config" | "secrets" | "variables" | "vars" | "appsettings", "set") if earlier != "gcloud" => &[Settings],
        ("kv", "put" | "patch") | ("vault" | "bao", "write") => &[Settings],
        ("vault" | "bao" | "cargo" | "wandb", "login") | ("operator", "unseal") | (_, "add-authtoken") => &[Operand(0)],
        ("token", "revoke" | "renew" | "lookup") => &[Operand(0)],
        (_, "mysqladmin" | "mariadb-admin") => &[Joined("-p"), Words],
        (_, "wpa_passphrase") => &[Operand(1)],
        (_, "ConvertTo-SecureString" | "encrypt_string") => &[Operand(0)],
        ("net", "user") | (_, "change_password" | "add_user" | "authenticate_user") => &[Operand(1)],
        ("net", "use") => &[Operand(2)],
        ("alias", "set") if earlier == "mc" => &[Operand(3)],
        ("host", "add") if earlier == "config" => &[Operand(3)],
        ("config", name) if name.starts_with("pypi-token") => &[Operand(0)],
        ("config", name) if name.starts_with("http-basic") => &[Operand(1)],
        ("cf", "auth") => &[Operand(1)],
        (_, "SETUSER" | "setuser") => &[Operand(2)],
        (_, "rclone" | "nmcli" | "expect") => &[Words],
        (_, "htpasswd") => &[Batch],
        (_, "filter-branch") => &[Scrubs],
        (_, "rm" | "rmdir" | "del" | "Remove-Item") if word.ended.is_some() || matches!(before, "" | "sudo") => {
            &[Files]
        }
        ("nuget", "push" | "delete") | (_, "choco") => &[Flags("-k")],
        ("poetry" | "uv" | "flit" | "hatch", "publish") => &[Flags("-p -t -a")],
        (_, "login" | "sshpass" | "twine" | "cqlsh" | "cypher-shell" | "rabbitmqadmin" | "vsce" | "ovsx") => {
            &[Flags("-p")]
        }
        ("supabase", "db" | "link") | (_, "useradd" | "usermod") => &[Flags("-p")],
        (_, "security") => &[Flags("-p -w -P")],
        (_, "redis-cli" | "valkey-cli" | "keydb-cli") => &[Flags("-a")],
        (_, "sqlcmd" | "bcp" | "osql" | "isql" | "tsql" | "zip" | "unzip" | "ipmitool") => &[Flags("-P")],
        (_, "mosquitto_pub" | "mosquitto_sub") => &[Flags("-P")],
        (_, "vercel" | "influx" | "doctl" | "fly" | "flyctl" | "codecov") => &[Flags("-t")],
        (_, "sendemail" | "sendEmail" | "swaks") => &[Flags("-xp -ap")],
        (_, "signtool") => &[Flags("/p")],
        (_, "ssh-keygen") => &[Flags("-N -P")],
        (_, "openssl") => &[Flags("-k -K")],
        (_, "plink" | "pscp" | "psftp") => &[Flags("-pw")],
        (_, "snmpset" | "snmpwalk" | "snmpget") => &[Flags("-c -A -X")],
        (_, "7z" | "7za" | "7zz" | "rar" | "unrar") => &[Joined("-p")],
        (_, "curl") => &[Flags("-b"), Login("-U -E --cert")],
        (_, "http" | "https" | "xh") => &[Login("-a")],
        (_, "smbclient" | "rpcclient" | "lftp") => &[Login("-U")],
        (_, "sqlplus" | "sqlldr" | "expdp" | "impdp" | "rman" | "sqlcl") => &[Slashed],
        (_, "secret" | "secrets" | "secretsmanager" | "put-parameter" | "SecureString" | "keyvault") => &[Secrets],
        (_, "docker" | "podman" | "nerdctl" | "journalctl" | "sudo" | "git") => &[Owner],
        (_, "-u" | "-U" | "--user" | "--username" | "-user" | "-username") => &[User],
        (_, name) if name.starts_with("mysql") || name == "MYSQL" || name.starts_with("mariadb") => &[Joined("-p")],
        (_, name) if name.starts_with("mongo") => &[Flags("-p")],
        (_, name) if name.starts_with("ldap") => &[Flags("-w -s")],
        (_, name) if name.contains('_') && !name.contains(char::is_lowercase) && hint(name) == Hint::Secret => {
            &[Secrets]
        }
        (_, name)
            if name
                .rsplit_once('.')
                .is_some_and(|(_, ending)| among_any_case("sh py js mjs ts rb php ps1", ending)) =>
        {
            &[Script]
        }
        _ => &[],
    }
}

/// The habits of the programs that the current command has named so far.
#[derive(Default)]
pub struct Command {
    /// Each with the depth of quotes at which it was named, the latest last.
    habits: Vec<(Habit, usize)>,
}

impl Command {
    /// Forgets the commands that ended before `word`.
    pub fn enter(&mut self, word: &Word) {
        if let Some(ended) = word.ended {
            // An apostrophe in a comment must not make files of all that follows.
            self.habits.retain(|(habit, depth)| *depth < ended && *habit != Habit::Files);
        }
    }

    fn note(&mut self, habit: Habit, depth: usize) {
        // The user of `sudo -u` or `docker run -u` logs in nowhere, but that of a program they run may.
        if !(habit == Habit::User && self.takes_owner() || self.has(habit)) {
            self.habits.push((habit, depth));
        }
    }

    fn takes_owner(&self) -> bool {
        self.habits.last().is_some_and(|(last, _)| *last == Habit::Owner)
    }

    pub fn has(&self, habit: Habit) -> bool {
        self.habits.iter().any(|(had, _)| *had == habit)
    }
}

pub fn find(scan: &mut Scan, word: &Word, command: &mut Command) {
    let text = scan.text;
    let opener = text.before(word.start);
    if word.text.starts_with('-') && (opener.is_ascii_whitespace() || is_quote(opener)) {
        flag(scan, word, command);
    }
    for habit in habits(word) {
        match habit {
            Habit::Operand(before) => {
                operands(text, word).nth(*before).into_iter().for_each(|value| scan.mask_value(value))
            }
            Habit::Slashed => operands(text, word).take(2).for_each(|value| slashed(scan, &value)),
            Habit::Batch => batch(scan, word),
            _ => {}
        }
        command.note(*habit, word.depth);
    }
    let delimiter = text.at(word.end);
    if word.text == "s" && b"/|#".contains(&delimiter) && command.has(Habit::Scrubs) {
        let ends = |index| text.at(index) == b'\n' || text.at(index) == delimiter && text.before(index) != b'\\';
        scan.mask(word.end + 1..text.seek(word.end + 1, ends));
    }
    // As Windows programs spell a flag.
    if opener == b'/' && text.before(word.start - 1) == b' ' {
        match text.at(word.end) {
            b':' if among_any_case("p rp", word.text) => scan.mask_value(text.value_at(word.end + 1)),
            b' ' if among_any_case("rp password", word.text) || word.text == "p" && command.has(Habit::Flags("/p")) => {
                scan.mask_value(text.value_at(word.end + 1))
            }
            _ => {}
        }
    }
    // What is printed to stand in for a file.
    if matches!(word.text, "echo" | "printf") && text.has(word.start.saturating_sub(2), "<(") {
        operands(text, word).for_each(|value| scan.mask_value(value));
    }
    if word.text == "ConvertTo-SecureString" {
        let lead = text.slice(0..word.start).trim_end().strip_suffix('|').unwrap_or_default().trim_end();
        let string = ['"', '\''].into_iter().find_map(|quote| lead.strip_suffix(quote)?.rfind(quote));
        string.into_iter().for_each(|open| scan.mask(open + 1..lead.len() - 1));
    }
}

/// The first few arguments after `word` that are no flags.
fn operands(text: &Text, word: &Word) -> impl Iterator<Item = Value> {
    text.arguments_after(word.end).filter(|value| value.is_quoted || !matches!(text.at(value.inner.start), b'-' | b'/'))
}

fn batch(scan: &mut Scan, word: &Word) {
    let text = scan.text;
    // The `2` of `2>&1` is no argument.
    let is_stream = |value: &Value| value.inner.len() == 1 && text.at(value.end) == b'>';
    let mut arguments: Vec<_> = text.arguments_after(word.end).filter(|value| !is_stream(value)).collect();
    let last = arguments.pop();
    let mut others = arguments.into_iter().map(|value| text.slice(value.inner));
    if let Some(password) = last.filter(|_| others.any(|flags| flags.starts_with('-') && flags.contains('b'))) {
        scan.mask_value(password);
    }
}

fn flag(scan: &mut Scan, word: &Word, command: &Command) {
    let text = scan.text;
    let separate = || match text.at(word.end) {
        b'=' => Some(text.value_at(word.end + 1)),
        next if next.is_ascii_whitespace() || text.next_argument(word.end).is_some() => {
            text.argument_after(word.end).filter(|value| value.is_quoted || text.at(value.inner.start) != b'-')
        }
        _ => Some(text.value_at(word.end)),
    };
    let joined = |flags: &str| {
        let flag = flags.split(' ').find(|flag| flag.len() == 2 && word.text.starts_with(flag))?;
        let start = word.start + flag.len();
        text.next_argument(start).is_none().then(|| text.value_at(start))
    };
    let value_of =
        |flags: &str| if flags.split(' ').any(|flag| flag == word.text) { separate() } else { joined(flags) };

    for (habit, _) in &command.habits {
        match habit {
            Habit::Flags(flags) => value_of(flags)
                .filter(|value| !is_file_or_ports(text.slice(value.inner.clone())))
                .into_iter()
                .for_each(|value| scan.mask_value(value)),
            Habit::Joined(flags) => joined(flags).into_iter().for_each(|value| scan.mask_value(value)),
            Habit::Login(flags) => value_of(flags).into_iter().for_each(|value| login(scan, &value)),
            _ => {}
        }
    }
    if !command.takes_owner() {
        let is_cluster = word.text.ends_with('u') && word.text.len() <= 6 && !word.text.starts_with("--");
        if let Some(value) = is_cluster.then(separate).flatten().or_else(|| value_of(LOGIN_FLAGS)) {
            login(scan, &value);
        }
    }
    if matches!(word.text, "-p" | "-P" | "-w" | "-W" | "-k" | "-a" | "-t" | "-s")
        && let Some(value) = separate()
    {
        let content = text.slice(value.inner.clone());
        let is_port =
            content.len() <= 5 && content.parse::<u16>().is_ok() || content.contains(':') || content.starts_with('$');
        let follows_user =
            among_any_case("-p", word.text) && command.has(Habit::User) && !command.has(Habit::Joined("-p"));
        if !is_port && !values::is_path(content) && (follows_user || shapes::is_mixed(content)) {
            scan.mask_value(value);
        }
    }
}

fn is_file_or_ports(value: &str) -> bool {
    let is_port = |port: &str| port.parse::<u16>().is_ok();
    values::is_path(value) || value.split_once(':').is_some_and(|(outer, inner)| is_port(outer) && is_port(inner))
}

/// Masks the password in `user:password`, or the key in `key:`.
fn login(scan: &mut Scan, value: &Value) {
    let content = scan.text.slice(value.inner.clone());
    let separator = content.find(':').or_else(|| content.find(['%', ',']).filter(|_| !content.ends_with('%')));
    let Some(separator) = separator.filter(|_| !content.contains("://")) else { return };
    let start = value.inner.start + separator;
    if start + 1 == value.inner.end {
        scan.mask(value.inner.start..start);
    } else if scan.text.quote_at(start + 1).is_some() {
        scan.mask_value(scan.text.value_at(start + 1));
    } else if !values::is_path(scan.text.slice(start + 1..value.inner.end)) {
        scan.mask(start + 1..value.inner.end);
    }
}

/// Masks the password in `user/password@database`.
fn slashed(scan: &mut Scan, value: &Value) {
    let content = scan.text.slice(value.inner.clone());
    if let Some(slash) = content.find('/').filter(|_| !content.starts_with('@')) {
        let end = content.rfind('@').filter(|at| *at > slash).unwrap_or(content.len());
        scan.mask(value.inner.start + slash + 1..value.inner.start + end);
    }
}
