//! Directives as people type them, and what they are told when one cannot be read.
#![cfg(test)]

use std::fs;
#[cfg(unix)]
use std::os::unix::fs::symlink;
#[cfg(windows)]
use std::os::windows::fs::symlink_dir as symlink;
use std::path::PathBuf;
use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};
use sayso_consent::directive::{self, Directives, Misread, Place};
use sayso_consent::{On, Terms};
use sayso_model::Class;
use sayso_paths::System;
use tempfile::TempDir;

struct Shop {
    _folder: TempDir,
    place: Place,
}

impl Shop {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let home = System::CURRENT.real(folder.path());
        let project = home.join("shop");
        for name in ["data/exports", "My Files", "資料/２０２６"] {
            fs::create_dir_all(project.join(name)).unwrap();
        }
        Self { _folder: folder, place: Place { system: System::CURRENT, project, home } }
    }

    fn read(&self, prompt: &str) -> Directives {
        directive::read(prompt, &self.place)
    }

    #[track_caller]
    fn terms(&self, prompt: &str) -> Terms {
        let all = self.read(prompt).allow.unwrap_or_else(|misread| panic!("{prompt}: {misread}"));
        assert!(all.len() == 1 && directive::may_start(prompt), "{prompt}");
        all[0].clone()
    }

    fn path(&self, typed: &str) -> PathBuf {
        self.terms(&format!("sayso allow delete in {typed}")).scopes[0].path.clone()
    }
}

#[test]
fn every_spelling_asks_for_the_same_grant() {
    let shop = Shop::new();
    let expected = shop.terms("sayso allow delete in data/exports for 20m");
    assert_eq!(expected.scopes[0].classes, [Class::Delete]);
    assert_eq!(expected.scopes[0].path, shop.place.project.join("data/exports"));
    assert_eq!(expected.duration, Duration::from_secs(1200));
    for prompt in [
        "SAYSO Allow DELETE In data/exports FOR 20M",
        "Sayso: allow delete in data/exports/ for 20 minutes.",
        "sayso:allow delete for 20min in ./data/exports/**",
        "\u{feff}\n  sayso\tallow  delete\u{a0}in data/exports, for 20 mins\r\nThen clear it out.",
        "`sayso allow delete in data/exports for 20m`",
        "sayso allow delete in \"~/shop/data/exports\" for 1200s",
        "sayso allow delete in data/../data/exports/* for 20分",
        "ｓａｙｓｏ：　ａｌｌｏｗ　ｄｅｌｅｔｅ　ｉｎ　ｄａｔａ／ｅｘｐｏｒｔｓ／　ｆｏｒ　２０分間。",
    ] {
        assert_eq!(shop.terms(prompt), expected, "{prompt}");
    }
}

#[test]
fn classes_durations_and_targets_are_read() {
    let shop = Shop::new();
    for classes in ["delete, overwrite", "delete,overwrite", "delete、overwrite", "delete and overwrite"] {
        assert_eq!(shop.terms(&format!("sayso allow {classes}")).scopes[0].classes, [Class::Delete, Class::Overwrite]);
    }
    for (typed, minutes) in
        [("1.5h", 90), ("1 hour", 60), ("an hour", 60), ("1h 30m", 90), ("1時間30分", 90), ("12h", 720)]
    {
        assert_eq!(shop.terms(&format!("sayso allow delete for {typed}")).duration.as_secs(), minutes * 60, "{typed}");
    }
    for (typed, pattern) in
        [("send on ＃reports", "#reports"), ("force push on Fix/*", "Fix/*"), ("cloud on 'cluster dev'", "cluster dev")]
    {
        assert_eq!(shop.terms(&format!("sayso allow {typed}")).scopes[0].on, Some(On::Pattern(pattern.into())));
    }
}

#[test]
fn a_path_keeps_its_spaces_case_and_width() {
    let shop = Shop::new();
    for typed in ["\"My Files\"", "'My Files/'", "“My Files”", "「My Files」"] {
        assert_eq!(shop.path(typed), shop.place.project.join("My Files"));
    }
    // On Windows, that backslash would end a folder's name.
    let dropped = shop.read("sayso allow delete in My\\ Files").allow.map(|all| all[0].scopes[0].path.clone());
    assert_eq!(dropped.ok(), cfg!(unix).then(|| shop.place.project.join("My Files")));
    assert_eq!(shop.path("資料/２０２６"), shop.place.project.join("資料/２０２６"));
    assert_eq!(shop.path("\"for\""), shop.place.project.join("for"));
    assert_eq!(shop.path("data/exports/.."), shop.place.project.join("data"));
    assert_eq!(shop.path("."), shop.place.project);
    assert_eq!(shop.path("~"), shop.place.home);
}

#[test]
#[cfg_attr(all(windows, target_env = "gnu"), ignore = "Wine makes no links")]
fn a_link_stands_for_the_folder_that_it_leads_to() {
    let shop = Shop::new();
    symlink(shop.place.project.join("data").join("exports"), shop.place.project.join("out")).unwrap();
    assert_eq!(shop.path("out/new"), shop.place.project.join("data/exports/new"));
}

#[test]
fn the_defaults_are_the_project_and_a_quarter_of_an_hour_but_never_the_home_folder() {
    let mut shop = Shop::new();
    let terms = shop.terms("sayso allow delete");
    assert_eq!((&terms.scopes[0].path, terms.duration.as_secs()), (&shop.place.project, 900));
    for project in [shop.place.home.clone(), shop.place.home.ancestors().last().unwrap().into()] {
        shop.place.project = project;
        assert_eq!(shop.read("sayso allow delete").allow.unwrap_err().corrected, "sayso allow delete in <folder>");
    }
}

#[test]
fn a_directive_that_cannot_be_read_gets_its_corrected_form() {
    let shop = Shop::new();
    for (typed, problem, corrected) in [
        ("allow", "what to allow", "<class>"),
        ("allow delte in data for 20m", "`delte` is none", "delete in data for 20m"),
        ("allow rm", "`rm` is none", "delete"),
        ("allow everything", "is none", "<class>"),
        ("alow delete", "says `allow`", "delete"),
        ("grant delete for 1h", "says `allow`", "delete for 1h"),
        ("delete in data", "`allow` is missing", "delete in data"),
        ("allow delete data/exports", "after `in`", "delete in data/exports"),
        ("allow delete on data/exports", "with `in`", "delete in data/exports"),
        ("allow delete in", "nothing follows", "delete in <folder>"),
        ("allow delete in My Files for 5m", "in quotes", "delete in \"My Files\" for 5m"),
        ("allow delete in \"My Files", "not closed", "delete in \"My Files\""),
        ("allow delete in data/*.csv", "not a pattern", "delete in data"),
        ("allow delete in data except app.db", "one word", "delete in data"),
        ("allow delete in data in src", "twice", "delete in data"),
        ("allow delete for 20", "a unit", "delete for 20m"),
        ("allow delete for 20m and tidy up", "next line", "delete for 20m"),
        ("allow delete for 7009882us please", "next line", "delete for 7s"),
        ("allow delete for 13h", "12 hours", "delete for 12h"),
        ("allow delete for 2 days", "12 hours", "delete for 12h"),
        ("allow delete for 0s", "1 second", "delete for 15m"),
        ("allow delete for -5m", "a unit", "delete for 15m"),
        ("allow delete for 10:30:00", "a unit", "delete for 15m"),
        ("allow send", "needs `on`", "send on <target>"),
        ("allow delete, force-push", "needs `on`", "delete, force-push on <branch>"),
        ("allow delete, tamper", "always asks", "delete"),
        (&format!("allow delete, tamper in {}", "a".repeat(5000)), "too long", "delete in <folder>"),
        (&format!("allow send on {}", "a".repeat(5000)), "too long", "send on <target>"),
    ] {
        let misread = shop.read(&format!("sayso {typed}")).allow.expect_err(typed);
        assert!(misread.problem.contains(problem), "{typed}: {misread}");
        assert_eq!(misread.corrected, format!("sayso allow {corrected}"));
    }
}

#[test]
fn talk_about_sayso_is_no_directive() {
    let shop = Shop::new();
    for prompt in [
        "sayso is broken, help",
        "sayso",
        "sayso allows delete without asking, why?",
        "sayso delete is too strict",
        "sayso grants shows nothing",
        "saysoallow delete",
        "please sayso allow delete",
        "Tidy up.\nsayso allow delete",
        "> sayso allow delete",
        "\n\n<pasted_content id=\"1\">\nsayso allow delete\n",
    ] {
        assert_eq!(shop.read(prompt), Directives { revoke: false, allow: Ok(Vec::new()) }, "{prompt}");
    }
}

#[test]
fn directives_come_one_a_line_until_the_prompt_proper() {
    let shop = Shop::new();
    let read = shop.read("sayso revoke\nsayso allow delete\n\nsayso allow send on x\nGo.\nsayso allow overwrite");
    assert_eq!((read.revoke, read.allow.unwrap().len()), (true, 2));
    let read = shop.read("sayso allow delete\nsayso allow send\nSayso: REVOKE all");
    assert!(read.revoke && read.allow.is_err());
    assert!(shop.read(&"sayso allow delete\n".repeat(13)).allow.is_err());
    assert!(shop.read(&format!("sayso allow delete{} in data", " ".repeat(9000))).allow.is_err());
}

fn pieces() -> impl Strategy<Value = Vec<String>> {
    const PIECES: &str = "delete send tamper delte in on for data data/exports ~ .. / * /** 20m 1.5h 99h 20 分 、 \
                          \" ' 「 」 \\ ｉｎ #x , . \u{202e} \0";
    let known = prop::sample::select(PIECES.split(' ').collect::<Vec<_>>()).prop_map(str::to_owned);
    prop::collection::vec(prop_oneof![9 => known, 1 => ".{0,4}"], 0..8)
}

/// Looking at files takes Windows far longer.
fn runner() -> TestRunner {
    let rng_seed = RngSeed::Fixed(1);
    TestRunner::new(ProptestConfig {
        cases: if cfg!(windows) { 200 } else { 3000 },
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    })
}

#[test]
fn any_directive_is_fit_to_grant_or_has_a_correction_that_is() {
    let shop = Shop::new();
    let check = |(start, pieces): (String, Vec<String>)| {
        match shop.read(&format!("sayso allow {start}{}", pieces.join(" "))).allow {
            Ok(all) => prop_assert!(!all.is_empty() && all.iter().all(|terms| terms.check().is_ok())),
            Err(Misread { corrected, .. }) => {
                prop_assert!(corrected.contains('<') || shop.read(&corrected).allow.is_ok(), "{corrected}");
            }
        }
        Ok(())
    };
    runner().run(&("(delete |delete in |)", pieces()), check).unwrap();
}

#[test]
fn letter_case_and_width_never_change_the_words() {
    let (shop, plain) = (Shop::new(), "sayso allow delete, overwrite for 1.5 hours");
    let expected = shop.terms(plain);
    let wide = |c: char| if c == ' ' { '\u{3000}' } else { char::from_u32(u32::from(c) + 0xfee0).unwrap() };
    let change = |(c, how): (char, usize)| [c, c.to_ascii_uppercase(), wide(c)][how];
    let check = |changes: Vec<usize>| {
        prop_assert_eq!(&shop.terms(&plain.chars().zip(changes).map(change).collect::<String>()), &expected);
        Ok(())
    };
    runner().run(&prop::collection::vec(0..3_usize, plain.len()), check).unwrap();
}

#[test]
fn a_path_on_another_machine_is_taken_as_written() {
    let read = |line: &str| {
        let arguments: Vec<String> = line.split(' ').map(str::to_owned).collect();
        sayso_consent::directive::read_arguments_for(&arguments, "devbox".into())
    };
    // Here it is a link.
    let terms = read("delete in /proc/self/cwd/./**").unwrap();
    assert_eq!((terms.host.as_deref(), terms.scopes[0].path.to_str()), (Some("devbox"), Some("/proc/self/cwd")));
    for line in ["delete", "delete in data", "delete in ~/data", "delete in /srv/../etc"] {
        assert_eq!(
            read(line).unwrap_err().to_string(),
            "nothing was granted, because a grant for another machine needs `in` and the full path there. \
             Type: sayso allow delete in <folder>"
        );
    }
}
