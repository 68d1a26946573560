//! `setopt` and `emulate`.

use crate::bash::Bash;
use crate::word::among;

/// The options that only zsh has, or that change what its words mean.
#[derive(Debug, Clone, Copy, Default)]
pub struct Options {
    pub extended_glob: bool,
    pub null_glob: bool,
    pub no_glob: bool,
    /// Whether globs match more, in a way that is not followed.
    pub widens_globs: bool,
    /// Whether every array is spread over its word, as `${^a}` is. That is not followed.
    pub distributes: bool,
    /// Whether branches differ on how a value is split, globbed or indexed.
    pub is_unsure: bool,
    /// `None` if the call has not said.
    pub splits_values: Option<bool>,
    pub globs_values: bool,
    /// Arrays start at 0, and a bare name is the first element.
    pub ksh_arrays: bool,
    /// Whether the options go back to what they were when the function ends.
    pub are_local: bool,
}

impl Options {
    pub fn merge(&mut self, other: &Self) {
        let reading = |options: &Self| (options.splits_values, options.globs_values, options.ksh_arrays);
        self.is_unsure |= other.is_unsure || reading(self) != reading(other);
        self.widens_globs |= other.widens_globs || self.extended_glob != other.extended_glob;
        self.extended_glob |= other.extended_glob;
        self.distributes |= other.distributes;
        self.are_local |= other.are_local;
        self.null_glob &= other.null_glob;
        self.no_glob &= other.no_glob;
    }
}

impl Bash<'_, '_, '_> {
    /// Names ignore case and `_`, and a leading `no` turns them round.
    pub(in crate::bash) fn set_zsh_option(&mut self, name: &str, is_on: bool) {
        let name = name.replace(['_', '-'], "").to_ascii_lowercase();
        let (name, is_on) = name.strip_prefix("no").map_or((name.as_str(), is_on), |name| (name, !is_on));
        let options = &mut self.options;
        match name {
            "errexit" => options.exit_on_error = is_on,
            "allexport" => options.export_all = is_on,
            "globdots" | "dotglob" => options.glob_hidden = is_on,
            "extendedglob" => options.zsh.extended_glob = is_on,
            "nullglob" | "cshnullglob" => options.zsh.null_glob = is_on,
            "glob" => options.zsh.no_glob = !is_on,
            "caseglob" => options.zsh.widens_globs |= !is_on,
            "globstarshort" => options.zsh.widens_globs |= is_on,
            "rcexpandparam" => options.zsh.distributes = is_on,
            "shwordsplit" => options.zsh.splits_values = Some(is_on),
            "globsubst" => options.zsh.globs_values = is_on,
            "ksharrays" => options.zsh.ksh_arrays = is_on,
            "localoptions" => options.zsh.are_local = is_on,
            _ => {}
        }
    }

    /// Whether `shwordsplit` is on. People set it in their profile so that commands written for Bash work.
    pub(super) fn splits_values(&self) -> bool {
        let folder = self.shell.get("ZDOTDIR").unwrap_or_else(|| self.shell.value("HOME"));
        let sets_it = |line: &str| {
            let line = line.split('#').next().unwrap_or_default().replace('_', "").to_ascii_lowercase();
            let mut words = line.split([' ', '\t', ';']);
            words.any(|word| among("setopt -o", word)) && words.any(|word| word == "shwordsplit")
        };
        let files = if self.walk.open_scripts.is_empty() { ".zshenv .zprofile .zshrc" } else { ".zshenv" };
        let read = |name: &str| self.walk.files.read(&format!("{folder}/{name}"), &self.shell);
        let is_in_profile = || files.split(' ').filter_map(read).any(|text| text.lines().any(sets_it));
        self.options.zsh.splits_values.unwrap_or_else(is_in_profile)
    }

    pub(super) fn emulate(&mut self, shell: &str, is_local: bool) {
        let is_like_bash = among("sh ksh bash", shell);
        self.options.glob_hidden = false;
        self.options.zsh = Options {
            splits_values: Some(is_like_bash),
            globs_values: is_like_bash,
            ksh_arrays: is_like_bash,
            are_local: is_local,
            ..Options::default()
        };
    }
}
