//! Follows a Python, JavaScript, Ruby or PHP script from its top level, looking for a listed set of calls.
//!
//! `syntax` parses it, `flow` and `calls` follow its statements with what is known of each value, `catalog` says
//! which calls matter, and `effects` hands those to the same judges that a command line meets.

mod branches;
mod calls;
mod catalog;
mod effects;
mod flow;
mod foreign;
mod methods;
mod names;
mod operators;
mod options;
mod paths;
mod rewrite;
mod syntax;
mod value;

pub use rewrite::rewritten;

use std::collections::HashSet;

use super::Source;
use crate::args::Args;
use crate::findings;
use crate::rules::Language;
use crate::shell::Shell;
use crate::walk::{Exits, Jump, Ran, Stream, Walk};
use catalog::Catalog;
use syntax::Function;
use value::{Heap, Id, Value};

/// A longer script is a bundle or other generated code, and is not read.
const MAX_SCRIPT_BYTES: usize = 512 << 10;

/// One running script.
struct Script<'w, 'a, 's> {
    walk: &'w mut Walk<'a>,
    language: Language,
    text: &'s str,
    /// Whether it reads a `.env` file, so that a variable which the hook cannot see may well be set.
    loads_variables: bool,
    /// Whether it puts a stand-in in the place of AWS.
    mocks_aws: bool,
    shell: Shell<'s>,
    stdin: &'s Stream,
    catalog: Catalog,
    heap: Heap,
    /// The table that holds the current variables.
    scope: Id,
    /// Set while statements are being skipped.
    jump: Option<Jump>,
    /// What the current function may return.
    returned: Option<Value>,
    /// While in what may not run, or not to its end: each variable that has been changed, with the value before.
    changes: Option<Vec<(Id, String, Value)>>,
    is_in_branch: bool,
    /// How often a known value has become unknown, since a branch may have changed it.
    forgotten: usize,
    /// The jumps that may have been made, each with the number of changes before it.
    exits: Exits<usize>,
    /// Functions that are running, and those that have.
    running: Vec<*const Function>,
    entered: HashSet<*const Function>,
    /// How many expressions have been evaluated.
    work: usize,
    depth: usize,
    options: options::Options,
    pending: effects::Pending,
}

pub fn judge(walk: &mut Walk, source: &Source) -> Ran {
    let Source { language, text, shell, stdin, .. } = *source;
    if text.len() > MAX_SCRIPT_BYTES || is_rehearsal(source) {
        return Ran::default();
    }
    let Some(catalog) = Catalog::for_script(language, text) else { return Ran::default() };
    // A one-liner may leave out its last semicolon.
    let text = &if language == Language::Php { format!("{text}\n;") } else { text.to_owned() };
    let Some(tree) = syntax::parse(language, text, walk.files.deadline) else {
        walk.unseen(&findings::TOO_COMPLEX, shell, "a script that nests too deep or takes too long to read");
        return Ran::default();
    };
    let mut heap = Heap::default();
    let mut script = Script {
        walk,
        language,
        text,
        loads_variables: text.contains("dotenv"),
        mocks_aws: text.contains("moto") && text.contains("mock_"),
        shell: shell.clone(),
        stdin,
        catalog,
        scope: heap.scope(None),
        heap,
        jump: None,
        returned: None,
        changes: None,
        is_in_branch: false,
        forgotten: 0,
        exits: Exits::default(),
        running: Vec::new(),
        entered: HashSet::new(),
        work: 0,
        depth: 0,
        options: options::Options::default(),
        pending: effects::Pending::default(),
    };
    script.evaluate(&tree);
    script.run_chosen_command();
    script.finish();
    Ran::default()
}

/// Whether the script is given a flag such as `--dry-run`, and has the word for it.
fn is_rehearsal(source: &Source) -> bool {
    const PARSERS: [&str; 5] = ["argparse", "click", "typer", "commander", "yargs"];
    let args = Args::new(source.shell.arguments.get(1..).unwrap_or_default(), "");
    args.rehearsal_flag().is_some_and(|flag| {
        let word = flag.name.trim_start_matches('-').split(['-', '_']).next().unwrap_or_default();
        source.text.contains(word) || word == "help" && PARSERS.iter().any(|parser| source.text.contains(parser))
    })
}
