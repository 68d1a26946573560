//! The packages of a JavaScript monorepo that a call selects.

use sayso_model::yaml;

use super::package::Package;
use super::{Manifest, texts};
use crate::args::Args;
use crate::files::glob;
use crate::shell::Shell;
use crate::walk::Walk;
use crate::word::{self, among};

/// How many packages are read.
const MAX_PACKAGES: usize = 500;

/// What a runner's own words ask for.
pub struct Selection<'w> {
    filters: Vec<&'w str>,
    wants_all: bool,
    wants_root: bool,
}

impl<'w> Selection<'w> {
    pub fn new(program: &str, words: &'w [String]) -> Self {
        // To pnpm, `-w` means the root.
        let flags = if program == "npm" { "-w --workspace" } else { "-F --filter --scope" };
        let args = Args::new(words, flags);
        let mut filters: Vec<&str> = args.values(flags).collect();
        filters.extend(args.operand(1).filter(|_| args.operand(0) == Some("workspace")));
        let wants_all = args.has("--workspaces --ws")
            || words.iter().any(|word| word == "-ws")
            || program == "pnpm" && args.has("-r --recursive")
            || args.operand(0) == Some("workspaces")
            || among("turbo lerna", program);
        Self { filters, wants_all, wants_root: program == "pnpm" && args.has("-w --workspace-root") }
    }

    /// The selected packages. Unless the words say otherwise, that is the nearest one.
    pub fn packages(&self, walk: &Walk, shell: &Shell) -> Vec<Package> {
        let Self { filters, wants_all, wants_root } = self;
        let monorepo = (!filters.is_empty() || *wants_all || *wants_root).then(|| root(walk, shell)).flatten();
        let Some((root, patterns)) = monorepo else {
            return Vec::from_iter(filters.is_empty().then(|| Package::nearest(walk, shell)).flatten());
        };
        let folders = if *wants_root {
            vec![root.clone()]
        } else {
            patterns.iter().flat_map(|pattern| folders(walk, shell, &root, pattern)).collect()
        };
        let manifests = folders
            .iter()
            .take(MAX_PACKAGES)
            .filter_map(|folder| Manifest::within(walk, shell, folder, "package.json"));
        let is_selected = |package: &Package| filters.is_empty() || filters.iter().any(|filter| fits(filter, package));
        manifests.filter_map(Package::parse).filter(is_selected).collect()
    }
}

/// The monorepo's folder, and the patterns for its packages.
fn root(walk: &Walk, shell: &Shell) -> Option<(String, Vec<String>)> {
    Manifest::upward(walk, shell, "pnpm-workspace.yaml package.json").find_map(|manifest| {
        let folder = manifest.folder.clone();
        let listing = if manifest.path.ends_with(".yaml") {
            yaml::parse(manifest.text())?
        } else {
            Package::parse(manifest)?.fields.workspaces.clone()
        };
        let patterns: Vec<String> = texts(listing.get("packages").or(Some(&listing))).map(str::to_owned).collect();
        (!patterns.is_empty()).then_some((folder, patterns))
    })
}

fn folders(walk: &Walk, shell: &Shell, root: &str, pattern: &str) -> Vec<String> {
    pattern.split('/').fold(vec![root.to_owned()], |found, name| {
        let inside = |folder: &String| {
            let names = if name.contains('*') {
                let children = glob::list(walk, shell, folder).unwrap_or_default().into_iter();
                children
                    .filter(|(child, is_folder)| *is_folder && word::fits(name, child))
                    .map(|(child, _)| child)
                    .collect()
            } else {
                vec![name.to_owned()]
            };
            names.into_iter().map(|name| format!("{folder}/{name}")).collect::<Vec<_>>()
        };
        found.iter().flat_map(inside).take(MAX_PACKAGES).collect()
    })
}

/// A filter is a package's name or folder. One that depends on git or excludes a package may select any.
fn fits(filter: &str, package: &Package) -> bool {
    let plain = filter.trim_matches(['.', '^', '{', '}', '/']);
    let name = package.fields.name.as_str().unwrap_or_default();
    let ends = |text: &str| word::fits(plain, text) || word::fits(&format!("*/{plain}"), text);
    filter.starts_with(['!', '[']) || !word::is_known(filter) || ends(name) || ends(&package.folder)
}
