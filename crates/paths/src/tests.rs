//! Each system's spellings of a path, and which of them mean the same file.

use std::fs;
use std::path::PathBuf;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use tempfile::TempDir;
use unicode_normalization::UnicodeNormalization;

use crate::{Family, System, text, windows};

const LINUX: System = System { family: Family::Linux, ..System::CURRENT };
const WINDOWS: System = System { family: Family::Windows, ..System::CURRENT };
/// One whose volume ignores letter case.
const FOLDING: System = if cfg!(windows) { System::CURRENT } else { System::SAMPLE_MAC };

fn plain(path: &str) -> String {
    windows::plain(path, || r"C:\Temp\".to_owned())
}

#[test]
fn every_spelling_on_windows_has_one_plain_form() {
    for (typed, expected) in [
        (r"c:\a\b", "C:/a/b"),
        ("c:", "C:/"),
        ("/c", "C:/"),
        ("/cygdrive/d/a", "D:/a"),
        (r"\\?\C:\a\", "C:/a/"),
        (r"\\?\UNC\nas\share\a", "//nas/share/a"),
        (r"\\nas\share\a. ", "//nas/share/a"),
        (r"\\?\Volume{1}\a", "//volume/Volume{1}/a"),
        (r"\\.\PhysicalDrive0", "/dev/PhysicalDrive0"),
        (r"\\.\C:", "/dev/C:"),
        (r"\\.\pipe\a", "/dev/pipe/a"),
        (r"C:\a\NUL", "/dev/null"),
        ("nul:", "/dev/null"),
        ("/tmp/a", "C:/Temp/a"),
        ("/tmpx", "/tmpx"),
        (r"a.txt::$DATA", "a.txt"),
        (r"..\.\a.\...", ".././a/..."),
        ("C:..", "C:.."),
    ] {
        assert_eq!(plain(typed), expected, "{typed}");
    }
}

#[test]
fn a_relative_path_on_windows_starts_from_its_own_drive() {
    for (path, expected) in [
        ("a", Some("D:/work/a")),
        ("d:a", Some("D:/work/a")),
        ("C:a", None),
        ("/data", Some("D:/data")),
        ("/usr/bin", Some("/usr/bin")),
        ("/", Some("/")),
        ("//nas/a", Some("//nas/a")),
    ] {
        assert_eq!(windows::joined("D:/work", path).as_deref(), expected, "{path}");
    }
}

#[test]
fn a_path_of_another_machine_is_compared_by_that_machines_rules() {
    for (folder, path, expected) in [
        ("/a/data", "/a/data/x", true),
        ("/a/data", r"/a/data\x", false),
        ("/a/data", "/a/Data/x", false),
        ("/a/data", "/a/data/../x", false),
        ("/", r"C:\a", false),
        (r"C:\a", r"C:\a\x", true),
        (r"C:\a", r"C:\a\..\x", false),
        (r"C:\", r"D:\a", false),
        ("a", "a/x", false),
    ] {
        assert_eq!(text::holds(folder.as_ref(), path.as_ref()), expected, "{path} in {folder}");
    }
}

#[test]
fn nothing_off_this_computer_is_resolved() {
    for path in [r"\\nas\share\a", r"\\?\UNC\nas\share", r"\\.\pipe\a", r"Q:\a", "/usr/bin"] {
        let path = WINDOWS.native(path.as_ref());
        assert!(!WINDOWS.is_local(&path) && WINDOWS.resolve(&path, true, &WINDOWS).is_none(), "{path:?}");
    }
}

#[cfg(unix)]
#[test]
fn a_macs_volumes_are_drives_and_its_data_volume_shows_in_the_root() {
    let mac = System::MAC;
    assert_eq!(mac.real("/System/Volumes/Data/usr/no such".as_ref()), std::path::Path::new("/usr/no such"));
    for (path, expected) in [("/volumes/Backup", true), ("/System/Volumes/Data", true), ("/Volumes/Backup/a", false)] {
        assert_eq!((mac.is_drive(path.as_ref()), LINUX.is_drive(path.as_ref())), (expected, false), "{path}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_volume_that_minds_case_keeps_its_names_apart() {
    let folder = TempDir::new().unwrap();
    let top = System::MAC.real(folder.path());
    fs::create_dir(top.join("data")).unwrap();
    assert_eq!(System::MAC.real(&top.join("DATA")), top.join("DATA"));
    assert!(!System::MAC.ignores_case_in(&top.join("data/new")) && FOLDING.ignores_case_in(&top.join("data/new")));
}

fn name() -> impl Strategy<Value = String> {
    "x[a-zA-Z0-9éÜñΣжが .-]{0,6}[a-zé]"
}

fn recased(name: &str, bits: u32) -> String {
    let recase = |(at, c): (usize, char)| match bits >> (at % 32) & 1 {
        0 => c.to_lowercase().to_string(),
        _ => c.to_uppercase().to_string(),
    };
    name.chars().enumerate().map(recase).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(8), ..ProptestConfig::default() })]

    #[test]
    fn on_linux_a_path_is_below_a_folder_if_its_names_start_so(
        start in "/[ab./]{0,4}",
        ends in prop::collection::vec(["[ab./]{0,4}", "[ab./]{0,3}"], 40),
    ) {
        for [path, folder] in ends.into_iter().map(|ends| ends.map(|end| PathBuf::from(format!("{start}{end}")))) {
            prop_assert_eq!(LINUX.loosely_below(&path, &folder), path.strip_prefix(&folder).ok());
        }
    }

    #[test]
    fn spellings_on_windows_agree(
        names in prop::collection::vec((name(), select(&["", ".", " ", ". ."][..]), select(&["/", "\\"][..])), 1..5),
        start in select(&["C:", "c:", "/c", "//c", "/mnt/c", r"\\?\C:", r"\\.\c:", r"\\LOCALHOST\C$"][..]),
    ) {
        let typed: String = names.iter().map(|(name, end, separator)| format!("{separator}{name}{end}")).collect();
        let expected: String = names.iter().map(|(name, ..)| format!("/{name}")).collect();
        let found = plain(&format!("{start}{typed}"));
        prop_assert_eq!(&found, &format!("C:{expected}"));
        prop_assert_eq!(plain(&windows::shown(&found)), found);
    }

    #[test]
    fn any_text_has_a_plain_form_and_a_stable_fold(text in r"[/\\.:?$ cCßſİẞé\u{301}]{0,12}") {
        prop_assert!(!plain(&text).contains('\\'));
        for system in [System::MAC, WINDOWS] {
            let folded = system.fold(&text);
            prop_assert_eq!(system.fold(&folded), folded.as_ref());
        }
    }

    #[test]
    fn another_spelling_is_loosely_in_a_folder_and_a_longer_name_is_not(name in name(), bits: u32) {
        let (folder, other) = (format!("/a/{name}"), format!("/A/{}", recased(&name, bits).nfd().collect::<String>()));
        let below = |system: System, path: String| system.loosely_below(path.as_ref(), folder.as_ref()).is_some();
        prop_assert!(below(System::MAC, format!("{other}/x")), "{other}");
        prop_assert!(!below(System::MAC, format!("{other}x")) && !below(LINUX, other.clone()), "{other}");
    }

    #[test]
    fn every_spelling_of_a_file_has_the_same_real_path(folder in name(), file in name(), bits: u32) {
        let temporary = TempDir::new().unwrap();
        let top = FOLDING.real(temporary.path());
        fs::create_dir(top.join(&folder)).unwrap();
        fs::write(top.join(&folder).join(&file), "").unwrap();
        let typed = recased(&format!("{folder}/../{folder}/{file}"), bits);
        let typed = if cfg!(windows) { typed } else { typed.nfd().collect() };
        prop_assert_eq!(FOLDING.real(&top.join(typed)), top.join(&folder).join(&file));
    }
}
