//! What a tool with no rule is handed: SQL, a command for some machine, a disk, or a file to write.

use crate::args::{Args, Flag};
use crate::code::{self, Source};
use crate::files::changes::{self, How};
use crate::files::{self, Content};
use crate::programs::{self, Call};
use crate::rules::Language;
use crate::walk::Walk;
use crate::word::{self, among};

const OUTPUT_FLAGS: &str = "-o -out -keyout --out --output --outfile --out-file --output-file";

/// The values of some flags, given as the next word or after `=`.
fn values_of<'c>(call: &Call<'c>, flags: &'c str) -> impl Iterator<Item = &'c str> {
    let joined = call.args.iter().filter_map(|word| word.split_once('='));
    let pairs = call.args.iter().zip(call.args.iter().skip(1)).map(|(flag, value)| (flag.as_str(), value.as_str()));
    pairs.chain(joined).filter(move |(flag, _)| flag.starts_with('-') && among(flags, flag)).map(|(_, value)| value)
}

/// Most programs write to the file that an output flag names. Since `-o` can mean other things, only the name of a
/// credential or of data counts.
pub fn write_output(walk: &mut Walk, call: &Call) {
    if call.args.iter().any(|word| word == "--append" || word == "--dry-run") {
        return;
    }
    for path in values_of(call, OUTPUT_FLAGS).filter(|path| files::is_precious_by_name(path.as_ref())) {
        files::write(walk, call.shell, path, Content::Unknown);
    }
}

/// Notes what the output flags name as changed, where that reads as a path and not as a format or an option.
pub fn note_outputs(walk: &mut Walk, call: &Call) {
    const FOLDER_FLAGS: &str =
        "--outdir --out-dir --outDir --output-dir --output_dir --output-directory --output-folder";
    const OTHER_MEANING: &str = "rg ag ack ugrep ggrep zgrep pcregrep pdfgrep ps lsof mount sshfs sftp ssh-copy-id";
    if among(OTHER_MEANING, call.program) || call.args.iter().any(|word| word == "--dry-run") {
        return;
    }
    for path in values_of(call, OUTPUT_FLAGS) {
        if is_file_name(path) {
            changes::touch(walk, call.shell, path, How::Write(Content::Unknown));
        } else if path.contains('/') && !path.contains(['=', '{']) {
            changes::touch(walk, call.shell, path, How::Fill(None));
        }
    }
    values_of(call, FOLDER_FLAGS).for_each(|folder| changes::touch(walk, call.shell, folder, How::Fill(None)));
}

/// Whether a word ends as a file's name does, or in a part that is unknown.
pub(super) fn is_file_name(word: &str) -> bool {
    let ending = word.rsplit_once('.').map_or("", |(_, ending)| ending);
    let is_ending = ending.contains(char::is_alphabetic) && ending.chars().all(char::is_alphanumeric);
    (is_ending || word::known_parts(word).last() == Some("") && !word.is_empty())
        && !word.starts_with('-')
        && (!word.contains(['=', '{']) || word.starts_with('/'))
}

/// A disk among the arguments is written to if another argument says so.
pub fn write_disk(walk: &mut Walk, call: &Call) {
    let values = || call.args.iter().map(|word| word.rsplit('=').next().unwrap_or_default());
    let writes = |value: &str| {
        ["*write*", "*randrw", "*flash*", "*burn*", "*erase*", "format"].iter().any(|verb| word::fits(verb, value))
    };
    if let Some(disk) = values().find(|value| files::is_disk(value)).filter(|_| values().any(writes)) {
        files::write(walk, call.shell, disk, Content::Unknown);
    }
}

/// Judges text that follows a word for running it, as in `warehouse sql 'DROP TABLE t'` or `box ssh web 'rm -r x'`.
pub fn run_text(walk: &mut Walk, call: &Call, args: &Args, target: impl Fn(&Walk) -> String) {
    const RUNNING: &str = "sql query exec execute shell ssh run-command";
    const FLAGS: &str = "-c -e -q --command --cmd --execute --exec --sql --query --statement";
    const ONLY_READING: &str = "search find grep list get explain format fmt lint parse validate ask chat";
    let mut subcommands = args.operands.iter().take(3);
    if subcommands.clone().any(|operand| among(ONLY_READING, operand.text)) {
        return;
    }
    let after = subcommands.find(|operand| among(RUNNING, operand.text)).map_or(usize::MAX, |operand| operand.position);
    let operands =
        args.operands.iter().filter(|operand| operand.position > after && !operand.loose).map(|operand| operand.text);
    let values = args.named(FLAGS).filter_map(Flag::possible_value);
    let piped = if after == usize::MAX { String::new() } else { walk.text_of(call.stdin, call.shell) };
    for text in operands.chain(values).chain([piped.as_str()]).filter(|text| text.contains(' ')) {
        let first = text.split_whitespace().next().unwrap_or_default();
        if code::reads_as_sql(text) {
            code::judge(walk, &Source { target: &target(walk), ..Source::new(Language::Sql, text, call.shell) });
        } else if (first == "cd" || programs::is_known(first)) && crate::bash::parses(text) {
            let shell = call.shell.on_machine(&format!("wherever {} runs commands", call.program));
            code::judge(walk, &Source::new(Language::Bash, text, &shell));
        }
    }
}
