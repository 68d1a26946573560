//! `git`: which repository a call works in, and which of its subcommands need a closer look.

mod branches;
mod clean;
mod creating;
mod output;
mod push;
mod saving;
mod stashes;
mod submodules;
mod worktree;

use std::path::PathBuf;
use std::rc::Rc;

use sayso_model::Extent;

use super::Call;
use crate::args::Args;
use crate::code::{self, Source};
use crate::files::{Kind, Place, Tally};
use crate::findings::Finding;
use crate::git::Repository;
use crate::rules::Language;
use crate::shell::Shell;
use crate::walk::{Details, Ran, Walk};
use crate::{extent, word};

/// Subcommands that need no look at the repository. Any other name may be an alias.
const HARMLESS: &str = "status diff log show pull blame grep config remote tag describe shortlog help version \
    cherry-pick revert am format-patch ls-tree ls-remote cat-file rev-list merge-base for-each-ref show-ref \
    diff-tree diff-index diff-files check-ignore check-attr hash-object count-objects fsck notes range-diff archive \
    bundle symbolic-ref name-rev whatchanged cherry var sparse-checkout maintenance repack pack-refs write-tree \
    commit-tree mktree update-index interpret-trailers verify-commit difftool mergetool rerere replace";

/// One subcommand, and where it runs.
struct Git<'g> {
    call: Call<'g>,
    name: &'g str,
    /// The words after its name.
    words: &'g [String],
}

/// The repository that a subcommand would change.
enum Site {
    /// One that is here and matters, with the directory that the subcommand runs in.
    Here(Rc<Repository>, PathBuf),
    /// One that cannot be seen.
    Unknown,
    /// None, or one that nobody would miss.
    Nothing,
}

pub fn run(walk: &mut Walk, call: &Call) -> Option<Ran> {
    let global = Args::leading(call.args, "-C -c --git-dir --work-tree --namespace --config-env");
    let (name, words) = global.words_from(0).split_first()?;
    let mut shell = global.values("-C").fold(call.shell.clone(), |shell, directory| shell.within(directory));
    let setting = |flag: &str, variable: &str| global.value(flag).map(str::to_owned).or_else(|| shell.get(variable));
    if let Some(git_folder) = setting("--git-dir", "GIT_DIR") {
        let (git_folder, tree) = (shell.absolute(&git_folder), setting("--work-tree", "GIT_WORK_TREE"));
        let tree = crate::files::tidy(&shell.absolute(tree.as_deref().unwrap_or(".")));
        shell.cwd =
            if crate::files::tidy(&git_folder) == format!("{tree}/.git") { tree } else { word::hole("GIT_WORK_TREE") };
    }
    let git = Git { call: Call { shell: &shell, ..*call }, name, words };
    if words.iter().take_while(|word| *word != "--").any(|word| word == "--help" || word == "-h") && name != "commit" {
        return Some(call.unknown_output());
    }
    match name.as_str() {
        "rev-parse" | "ls-files" => return Some(output::of(walk, &git).unwrap_or_else(|| call.unknown_output())),
        "branch" if words == ["--show-current"] => {
            return Some(output::branch(walk, &git).unwrap_or_else(|| call.unknown_output()));
        }
        "reset" | "read-tree" => worktree::reset(walk, &git),
        "checkout" | "switch" => worktree::checkout(walk, &git),
        "restore" => worktree::restore(walk, &git),
        "rm" | "checkout-index" => worktree::forced(walk, &git),
        "clean" => clean::clean(walk, &git),
        "worktree" => worktree::worktree(walk, &git),
        "fetch" => branches::fetch(walk, &git),
        "apply" => worktree::apply(walk, &git),
        "branch" => branches::branch(walk, &git),
        "update-ref" => branches::update_ref(walk, &git),
        "stash" => stashes::stash(walk, &git),
        "add" | "stage" => saving::add(walk, &git),
        "commit" => saving::commit(walk, &git),
        "merge" => saving::merge(walk, &git),
        "clone" | "init" => creating::new_repository(walk, &git),
        "push" => walk.nested(&shell, |walk| push::push(walk, &git)),
        "mv" => worktree::rename(walk, &git),
        _ if word::among(HARMLESS, name) => {}
        _ => return walk.nested(&shell, |walk| other(walk, &git, &global)),
    }
    Some(call.opaque(walk))
}

/// A subcommand that a rule file describes, or an alias.
fn other(walk: &mut Walk, git: &Git, global: &Args) -> Option<Ran> {
    let name = git.name;
    let words = [&[name.to_owned()], git.words].concat();
    let is_disposable = word::among("reflog filter-branch filter-repo submodule prune gc", name)
        && matches!(git.site(walk), Site::Nothing);
    if is_disposable {
        return Some(git.call.opaque(walk));
    }
    if name == "submodule" {
        submodules::force(walk, git);
    }
    if let Some(ran) = crate::rules::judge_by_rule(walk, &Call { args: &words, ..git.call }) {
        return Some(ran);
    }
    let key = format!("alias.{name}");
    let inline =
        global.values("-c").find_map(|setting| setting.strip_prefix(&key)?.strip_prefix('=')).map(str::to_owned);
    let configured = || Some(walk.files.repository_of(git.call.shell)?.setting(&key)?.to_owned());
    if word::among("rebase bisect reflog submodule gc prune", name) {
        return Some(git.call.opaque(walk));
    }
    let Some(alias) = inline.or_else(configured) else {
        // Git runs a program of that name.
        let words = [&[format!("git-{name}")], git.words].concat();
        return Some(super::run(walk, &words, git.call.stdin, git.call.shell));
    };
    let command = format!(
        "{} {}",
        alias.strip_prefix('!').map_or_else(|| format!("git {alias}"), str::to_owned),
        word::command_line(git.words)
    );
    Some(code::judge(walk, &Source::new(Language::Bash, &command, git.call.shell)))
}

impl<'g> Git<'g> {
    fn args(&self, values: &'g str) -> Args<'g> {
        Args::new(self.words, values)
    }

    fn shell(&self) -> &Shell<'g> {
        self.call.shell
    }

    fn site(&self, walk: &Walk) -> Site {
        let directory = match walk.files.locate(".", self.shell()) {
            Place::Local(directory) => directory,
            Place::Unknown(directory) if !crate::files::reads_as_disposable(&format!("{directory}/")) => {
                return Site::Unknown;
            }
            _ => return Site::Nothing,
        };
        let is_new = walk.files.overlay.is_in_new_repository(&directory);
        let is_absent = walk.files.kind(&directory) == Some(Kind::Absent);
        match walk.files.repository(&directory) {
            Some(repository) if !is_new && !is_absent && !walk.files.is_scratch_repository(&repository.root) => {
                Site::Here(repository, directory)
            }
            _ => Site::Nothing,
        }
    }

    /// Reports what `measure` says would be lost of the repository as a whole.
    fn discard(
        &self,
        walk: &mut Walk,
        finding: &Finding,
        what: &str,
        measure: impl FnOnce(&mut Walk, &Repository, &PathBuf) -> Option<Details>,
    ) {
        self.discard_reaching(walk, finding, what, |walk, repository, directory| {
            let whole = extent::of_repository(&repository.root);
            Some((whole, measure(walk, repository, directory)?))
        });
    }

    /// Reports what `measure` says would be lost. Where the repository cannot be seen, that is unknown, so it asks.
    fn discard_reaching(
        &self,
        walk: &mut Walk,
        finding: &Finding,
        what: &str,
        measure: impl FnOnce(&mut Walk, &Repository, &PathBuf) -> Option<(Extent, Details)>,
    ) {
        let found = match self.site(walk) {
            Site::Nothing => None,
            Site::Here(repository, directory) => measure(walk, &repository, &directory).map(|(extent, details)| {
                (extent, Details { target: walk.files.local_place(&repository.root), ..details })
            }),
            Site::Unknown => Some((
                Extent::Unknown,
                Details {
                    summary: format!("discard {what} that Sayso cannot see"),
                    target: walk.place(self.shell()),
                    object: what.to_owned(),
                    ..Details::default()
                },
            )),
        };
        if let Some((extent, details)) = found {
            walk.report_reaching(extent, finding, details);
        }
    }
}

/// The branch that is checked out by this point of the call.
fn current_branch(walk: &Walk, repository: &Repository) -> Option<String> {
    walk.files.overlay.git.switched_to.clone().or_else(|| repository.branch())
}

/// The details of losing commits, or `None` if none are lost. `commits` is `None` where git failed.
fn lost_commits(summary: &str, object: String, commits: Option<Vec<String>>) -> Option<Details> {
    let tally = Tally::of_commits(commits);
    (!tally.is_empty()).then(|| Details {
        summary: summary.to_owned(),
        object,
        loss: Some(tally.loss()),
        preview: tally.commit_lines(),
        ..Details::default()
    })
}
