//! What is compared with zsh.

use std::fs::File;
use std::time::{Duration, SystemTime};

use proptest::prelude::*;

use super::{Home, agrees, cases, one_by_one, statement};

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

/// These stand alone.
#[rustfmt::skip]
const WORDS: &[&str] = &[
    "$L", "$L[2]", "$L[1]/x", "\"$L[2,3]\"", "$#L", "$P:t:r", "$P:h/x", "\"$A:latest\"", "$A:/x", "$A:8080", "$P:s/deep/x/", "${P:A}", "${P:a}", "$=B", "${~G}", "$~G",
    "${(f)\"$(print -l a 'b c')\"}", "\"${(@f)$(print -l a 'b c')}\"", "${(ps:\\n:)T}", "${(u)${(s::)P}}", "${(z)B}", "${(P)${:-A}}", "${L[@]:1}", "${L:t}", "${L/#/-}",
    "${^L}.{c,h}", "x${^L}-y", "$A{p,q}", "{1..3}", "{1..$#L}", "$path[-1]", "$(echo '*')", "$(<a.txt)", "$(for v (a b) echo $v)", "$(case x in x) echo y;; esac)", "\"${E:-\"a } b\"}\"",
    "*(.)", "*(/)", "*(@)", "*(-/)", "*(^/)", "*(D.)", "*.none(N)", "none(N)", "a.txt(N)", "*(.om[1,2])", "*(.Om[1])", "*(.On[1])", "*(.[2,-1])", "*(.m+5)", "*(.mh-1)",
    "*(.L0)", "*(.L+1)", "*(/F)", "*(/,@)", "**/*(.)", "**/f", "**/*.txt(:t:r)", "sub/*(.:h)", "(a|b).txt", "(a|.hidden)", "*.(txt|md)", "(sub|link)/*", "n<1-9>", "n<->",
    "n<10->", "a(|.txt)(.)", "HEAD^", "HEAD~1", "a#b", "^a", "x=y", "a=", "{}", "@{u}",
];

/// These need `extendedglob`.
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
    "A=\"$A x\"; A=${A}y; A=$A[2,-1]; A=$A:u", "L=(\"${L[@]}\" §); probe $L ${#L[@]} \"$L[9]\" \"$L[-9]\" $L[2][1]", "setopt ksharrays; L[1]=k; probe ${L[@]} ${L[0]} ${#L}",
    "set -- k l; 1=~/x; 4=m V=n; probe \"$@\" $V", "0=sub/name; probe $0:h", "set -- k l; argv[2]=m; argv+=(n); argv+=o; probe $@ $#argv", "set -- k; : ${2:=l} ${1::=m}; probe $@",
    "A=~:~/x:\"k:~\":$A:~", "set -- k l m; shift; set -- \"$@\" §; shift 2; shift 99; probe $@", "integer I=7; probe $I",
    "cdpath=(~/none ~/sub); cd deep; probe", "cdpath+=~/sub; cd deep; probe", "CDPATH=~/sub; cd ./deep; probe", "cdpath=(~/..); cd ..; cd home; cd sub; probe",
    "functions[g]='probe $1'; g §", "functions+=(g 'probe $2'); g k l", "aliases[g]='probe k'; eval 'g l'", "noglob probe * $(echo *.txt)",
    "if [[ -x none ]] { setopt noglob }; probe *.txt", "[[ -x none ]] && setopt noglob; probe *.txt", "[[ ! -x none ]] || setopt nullglob; probe *.none",
    "REPLY=k; echo l | read V; probe $REPLY; echo m | read '?prompt'; probe $REPLY; echo n | read '?prompt' V; probe $V $REPLY",
];

/// The walk may call these unknown, but must not get them wrong.
#[rustfmt::skip]
const UNFOLLOWED: &[&str] = &[
    "typeset -l V=UP; probe $V", "typeset -u A", "typeset -Z 3 V=7; probe $V", "typeset -L2 A", "integer I=1; I+=1; probe $I", "integer I; I=N+1; probe $I",
    "typeset -i 16 I=255; probe $I", "float F=1; probe $F", "typeset -A M=(1 k 2 l); probe $M[1]", "typeset -A M=(1 k 2 l); probe $#M",
    "typeset -A M; M[k]=a; M[1]=b; M[l]=c; probe \"$M[2]\"", "L[N]=k; probe $L[2]", "L[-1]=k; probe $L[3]", "set -- k l; 1+=m; probe $1", "set -- k l; 1=(m n); probe $2",
    "set -- k; 1=l probe $1; probe $1", "set -- k; 1=l :; probe $1",
    "set -- k l; argv[N]=m; probe $2", "cdpath=(~/none); cdpath[1]=~/sub; cd deep; probe", "[[ -x none ]] && setopt ksharrays; probe ${L[1]}",
    "[[ -x none ]] && setopt shwordsplit; probe $B", "[[ ! -x none ]] && setopt globsubst; probe $G",
];

/// Its files are two days apart in age.
fn home() -> Home {
    let home = Home::new("zsh", PRELUDE);
    for (days, name) in ["n1", "n12", "n3", "a", "a.txt", "b.txt", "c d.txt"].into_iter().enumerate() {
        let file = File::options().create(true).append(true).open(home.root.join(name)).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(days as u64 * 2 * 86_400 + 60)).unwrap();
    }
    home
}

#[test]
fn every_word_and_statement_is_worked_out_as_zsh_does() {
    let words = WORDS.iter().map(|word| format!("probe {word}"));
    let extended = EXTENDED.iter().map(|word| format!("setopt extendedglob\nprobe {word}"));
    let statements = words.chain(extended).chain(one_by_one(PIECES, STATEMENTS, "w *.txt"));
    home().assert_each(statements, |walked, real| walked == real);
}

#[test]
fn what_is_not_followed_is_unknown() {
    home().assert_each(UNFOLLOWED, agrees);
}

proptest! {
    #![proptest_config(cases(150))]

    #[test]
    fn words_globs_and_directories_agree_with_zsh(statement in statement(PIECES, STATEMENTS)) {
        home().assert_each([statement], agrees);
    }
}
