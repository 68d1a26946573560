//! The same comparison for zsh.

use std::time::{Duration, SystemTime};

use super::*;

/// The walk does not count on zsh giving up at a glob with no match.
const PRELUDE: &str = "setopt nonomatch; A=one; B='two  words'; E=; G='*.txt'; P=sub/deep/name.tar.gz; L=(x 'y z' w); N=2\n\
                       C=a,b,,c; T=$'k\\nl m'; export A; f() { local A=inner; probe $A $@ $#; }\n";

/// These can be joined to each other.
#[rustfmt::skip]
const PIECES: &[&str] = &[
    "a", "-rf", "sub/", ".txt", "'s q'", "\"d q\"", "\\ ", "\\*", "''", "\"\"", "$'t\\tb'", "日本", "'$A'", "${A}", "${B}", "\"$B\"", "${E}", "${G}",
    "\"${L[@]}\"", "\"$L\"", "${L}", "${L[1]}", "${L[-1]}", "${L[2,3]}", "${L[$N]}", "${L[N]}", "${L[0]}", "${A[2,-1]}", "${#L}", "${#A}",
    "${E:-fallback}", "${E:-$L}", "${A:+set}", "${P##*/}", "${P%.*}", "${P/deep/x}", "${P:h}", "${P:t:r}", "${P:e}", "${P:h:h:h}", "${A:u}",
    "${P:gs/e/E/}", "${${P##*/}%%.*}", "${=B}", "${(s:,:)C}", "\"${(@s:,:)C}\"", "${(f)T}", "${(j:-:)L}", "${(U)A}", "${(O)L}", "${L:#y*}",
    "${(M)L:#(x|w)}", "${${(s:/:)P}[2]}", "*", "?", "[ab]", "sub/*", "$(echo c d)", "\"$(echo c d)\"", "`echo e`",
];

#[rustfmt::skip]
const WORDS: &[&str] = &[
    "$L", "$L[2]", "$L[1]/x", "\"$L[2,3]\"", "$#L", "$P:t:r", "$P:h/x", "\"$A:latest\"", "$A:/x", "$A:8080", "$P:s/deep/x/", "${P:A}", "${P:a}", "$=B", "${~G}", "$~G",
    "${(f)\"$(print -l a 'b c')\"}", "\"${(@f)$(print -l a 'b c')}\"", "${(ps:\\n:)T}", "${(u)${(s::)P}}", "${(z)B}", "${(P)${:-A}}", "${L[@]:1}", "${L:t}", "${L/#/-}",
    "${^L}.{c,h}", "x${^L}-y", "$A{p,q}", "{1..3}", "{1..$#L}", "$path[-1]", "$(echo '*')", "$(<a.txt)", "$(for v (a b) echo $v)", "$(case x in x) echo y;; esac)", "\"${E:-\"a } b\"}\"",
    "*(.)", "*(/)", "*(@)", "*(-/)", "*(^/)", "*(D.)", "*.none(N)", "none(N)", "a.txt(N)", "*(.om[1,2])", "*(.Om[1])", "*(.On[1])", "*(.[2,-1])", "*(.m+5)", "*(.mh-1)",
    "*(.L0)", "*(.L+1)", "*(/F)", "*(/,@)", "**/*(.)", "**/f", "**/*.txt(:t:r)", "sub/*(.:h)", "(a|b).txt", "(a|.hidden)", "*.(txt|md)", "(sub|link)/*", "n<1-9>", "n<->",
    "n<10->", "a(|.txt)(.)", "HEAD^", "HEAD~1", "a#b", "^a", "x=y", "a=", "{}", "@{u}",
];

#[rustfmt::skip]
const EXTENDED: &[&str] = &[
    "^*.txt", "^(a|sub|n*)", "*.txt~a*", "**/*~sub/deep/*", "sub/^deep", "(#i)A.TXT", "n[0-9]##", "n1#", "*(#q.)", "*.txt~(a|b).txt(.)", "(*/)#f", "^a*(D)",
];

#[rustfmt::skip]
const STATEMENTS: &[&str] = &[
    "probe §", "f §", "cd sub; probe §", "cd ..", "for v (§) probe $v", "for v in §; probe $v", "for v in §; { probe $v }", "for v (§); do probe $v; done",
    "for k v (§ 1) probe $k $v", "foreach v (§)\nprobe $v\nend", "for v (a b) for u (§) probe $v $u && probe again", "repeat 2 probe §", "() { for v; probe $v } §", "repeat $N { probe § }",
    "{ probe § }", "{probe § }", "if [[ -f a.txt ]] { probe § } else { probe no }", "if [[ -d a.txt ]] { probe no } elif [[ -d sub ]] { probe § }",
    "if [[ -f a.txt ]] probe §", "if false; then :; elif true; then probe §; else; fi", "() { probe $1 $# } §", "function { local A=brief; probe $A } §",
    "g() probe $@; g §", "function g { probe $argv[1] }; g §", "{ probe § } always { probe last }", "g() { { return } always { probe § }; probe never }; g",
    "case $A { (x|on*) probe §;; (*) probe other }", "case a.md in *.(txt|md)) probe §;; esac", "case $A in ( x | y ) probe no;; (one) probe §;| o*) probe too; esac",
    "[[ $P == *.(gz|xz) && ( -n $A || -n $E ) ]] && probe §", "[[ n7 == n<1-5> ]] || probe §", "echo k l | read u v; probe $u $v", "print -l k 'l m' | while read -r v; do A=$v; done",
    "echo k l | read -A R; probe $R[2]", "echo 'k\\nl' | xargs -n1 probe", "print -rN -- k 'l m' | xargs -0 probe", "echo k >/dev/null | xargs probe", "noglob probe * a?", "nocorrect probe §",
    "probe § >! /dev/null", "probe § &>| /dev/null", "probe § 2>&1 >>! /dev/null", "xargs probe < =(print k l)", "xargs probe <a.txt <b.txt", "<a.txt | xargs probe", "L+=v; L[1]=u; probe $L",
    "R=(§); probe $#R $R[1]", "R=(\n a # first\n *.txt(N)\n); probe $R", "typeset -a R; R+=a; R+=b; probe $R", "set -A R k l; probe $R[2]", "function g h { probe $1 }; g §; h §", "shift 2 L; probe $L", "probe ${A::=k}", "argv=(k l); probe $2", "setopt shwordsplit; probe $B", "setopt null_glob; probe *.none §",
    "setopt GLOB_DOTS; probe *", "set -o extendedglob; probe ^a*", "g() { emulate -L sh; probe $B ${L[1]} }; g; probe $B", "zsh -fc 'probe $1:t *(/)' name §", "zsh -o extendedglob -c 'probe ^a*'",
    "xargs probe <<END\n$L[1] ${P:t} $(echo e)\nEND", "for v (a b) xargs probe $v <<-'END'\n\t$L\n\tEND", "eval 'probe $L[1]'", "autoload -U zargs; zargs -n1 -- *.txt -- probe", "path+=(/none); probe $path[-1]",
    "autoload zmv; zmv -p probe '(*).txt' '$1.md'", "autoload zmv; noglob zmv -W -p probe sub/**/*.txt sub/**/*.md", ": a*.txt(e:'probe $REPLY':)", "cd sub/deep; cd sub/deep sub; probe",
];

fn bench() -> Bench {
    let bench = Bench::new();
    for (days, name) in ["n1", "n12", "n3", "a", "a.txt", "b.txt", "c d.txt"].into_iter().enumerate() {
        let file = fs::File::options().create(true).append(true).open(bench.root.join(name)).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(days as u64 * 2 * 86_400 + 60)).unwrap();
    }
    bench
}

#[test]
fn every_word_and_statement_is_worked_out_as_zsh_does() {
    let bench = bench();
    let pieces = PIECES.iter().map(|piece| format!("probe {piece} x{piece}-y"));
    let words = WORDS.iter().map(|word| format!("probe {word}"));
    let extended = EXTENDED.iter().map(|word| format!("setopt extendedglob\nprobe {word}"));
    let statements = STATEMENTS.iter().map(|statement| statement.replace('§', "w *.txt"));
    let differences = pieces.chain(words).chain(extended).chain(statements).filter_map(|statement| {
        let script = format!("{PRELUDE}{statement}\nprobe $A");
        let (walked, real) = (bench.in_walk("zsh", &script), bench.in_shell("zsh", &script));
        (walked != real).then(|| format!("{statement}\nwalk: {walked:?}\nzsh:  {real:?}\n"))
    });
    let differences = differences.collect::<String>().replace(bench.root.to_str().unwrap(), "~");
    assert!(differences.is_empty(), "{differences}");
}

proptest! {
    #![proptest_config(Config { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn words_globs_and_directories_agree_with_zsh(statement in statement(PIECES, STATEMENTS)) {
        let (bench, script) = (bench(), format!("{PRELUDE}{statement}\nprobe $A"));
        let (walked, real) = (bench.in_walk("zsh", &script), bench.in_shell("zsh", &script));
        prop_assert!(agrees(&walked, &real), "{statement}\nwalk: {walked:?}\nzsh: {real:?}");
    }
}
