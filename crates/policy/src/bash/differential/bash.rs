//! What is compared with Bash.

use proptest::prelude::*;

use super::{Home, agrees, cases, one_by_one, statement};

const PRELUDE: &str = "A=one; B='two  words'; E=; G='*.txt'; P=sub/deep/name.tar.gz; L=(x 'y z'); export A\n\
                       f() { local A=inner; probe \"$A\" \"$@\" $#; }\n";

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "a", "-rf", "sub/", ".txt", "'s q'", "\"d q\"", "\\ ", "\\*", "''", "\"\"", "'\"'", "\"'\"", "\"\\\"\\$\\x\"", "$'t\\tb'", "日本",
    "$A", "${A}", "$B", "\"$B\"", "$E", "\"$E\"", "$G", "\"$G\"", "'$A'", "\"${L[@]}\"", "${L[1]}", "\"${L[*]}\"", "$PWD", "\"$HOME\"",
    "${E:-fallback}", "\"${U:-$B}\"", "${A:+set}", "${P##*/}", "${P%.*}", "${P%%.*}", "${P#*/}", "${P/deep/x}", "${A^^}",
    "*", "?", "[ab]", "[!a]", "*/", "sub/*", ".h*", "{p,q}", "{,.bak}", "{1..3}", "{x,{y,z}}", "\"{p,q}\"",
    "$(echo c d)", "\"$(echo c d)\"", "`echo e`", "$(printf '%s-' 1 2)", "$(basename \"$P\" .gz)", "$(dirname $P)", "\"$(pwd)\"",
    "$(echo $(echo $(echo $(echo deep))))", "$(<a.txt)",
];

#[rustfmt::skip]
const STATEMENTS: &[&str] = &[
    "probe §", "probe ~ ~/x a~ k=~/y §", "f §", "cd sub; probe §", "cd missing; probe §", "(cd ~/sub/deep && probe §)", "cd ..", "cd; probe §",
    "cd sub; cd - >/dev/null", "pushd ~/sub >/dev/null && probe § && popd >/dev/null", "cd link; cd ..; probe §", "cd sub | probe §",
    "for v in §; do probe \"$v\"; done", "set -- §; probe \"$@\" \"$1\"", "A=changed", "A+=more", "(A=lost)", "A=brief probe $A §",
    "true && probe § || :", "false && probe never; probe §", "false || probe §", "if [ -f a.txt ]; then probe yes §; else probe no; fi",
    "[[ $A == o* ]] && probe §", "case $A in x|on*) probe first §;; *) probe other;; esac", "eval 'probe $B'", "{ probe §; }",
    "bash -c 'probe $A \"$1\"' name §", "bash <<END\nprobe $A \\$A \"$B\"\nEND", "printf '%s\\n' k 'l m' | while read -r v; do probe \"$v\"; done",
    "printf '%s\\0' k 'l m' | xargs -0 probe §", "echo k l | xargs -n1 probe", "find . -maxdepth 1 -name 'a.*' -type f -exec probe {} ';'",
    "command probe §", "g() { for v; do probe \"$v\"; done; }; g §", "L+=(w); probe \"${L[@]}\"",
    "A=\"$A x\"; A=$A~; A=${A}y; A=\"${A}\"'$z'; Ax=k; A=$Ax$A", "A+=~/x", "A=~:~/x:\"k:~\":$A:~", "L=(\"${L[@]}\" §); probe \"${L[@]}\"", "L[1]=~/x; probe \"${L[@]}\" \"${L[5]}\"",
    "set -- k l m; shift; set -- \"$@\" §; shift 2; shift 99; probe \"$@\" $#", "declare -i N=7; probe $N",
    "g() { local OPTIND; while getopts :ab: o; do probe $o; done; shift $((OPTIND - 1)); probe \"$@\"; }; g -axa; g -a -bk -ab l m -a; g -b; g -- -a; g - k; g §",
    "g() { while (( $# > 0 )); do case $1 in -o) probe \"$2\"; shift;; a*) break;; esac; shift; done; probe \"$@\"; }; g -v -o k §",
    "(CDPATH=~/none:~/sub; cd deep >/dev/null; probe; cd ~; cd sub; probe; cd ~; cd ./deep; probe)", "(CDPATH=~; cd ~/sub; cd link >/dev/null; probe)",
];

/// The walk may call these unknown, but must not get them wrong.
#[rustfmt::skip]
const UNFOLLOWED: &[&str] = &[
    "declare -l V=UP; probe $V", "declare -u V; V=low; probe $V", "declare -u V; read V <<< low; probe $V", "declare -i N=1; N+=1; probe $N",
    "declare -i N; N=1+1; probe $N", "declare -i N=010; probe $N", "N=1; declare -i N+=1; probe $N", "N=1; : $((N+=1)); probe $N",
    "if probe; then declare -l V; fi; V=UP; probe $V", "declare -n R=A; probe $R", "declare -n R=A; R=other", "declare -A M=([k]=a); probe \"${M[0]}\"",
    "declare -A M; M[k]=a; M[l]=b; probe \"${M[1]}\"", "I=0; L[I]=k; probe ${L[0]}", "L[99]=k; probe \"${L[3]}\"", "L[0]+=k; probe ${L[0]}",
    "set -- k l; shift $((1)); probe $1",
];

#[test]
#[cfg_attr(target_os = "macos", ignore = "a Mac's Bash is version 3")]
fn every_piece_and_statement_is_worked_out_as_bash_does() {
    Home::new("bash", PRELUDE).assert_each(one_by_one(PIECES, STATEMENTS, "w *"), |walked, real| walked == real);
}

#[test]
#[cfg_attr(target_os = "macos", ignore = "a Mac's Bash is version 3")]
fn what_is_not_followed_is_unknown() {
    Home::new("bash", PRELUDE).assert_each(UNFOLLOWED, agrees);
}

proptest! {
    #![proptest_config(cases(250))]

    #[test]
    #[cfg_attr(target_os = "macos", ignore = "a Mac's Bash is version 3")]
    fn words_globs_and_directories_agree_with_bash(statements in prop::collection::vec(statement(PIECES, STATEMENTS), 1..4)) {
        Home::new("bash", PRELUDE).assert_each([statements.join("\n")], agrees);
    }
}
