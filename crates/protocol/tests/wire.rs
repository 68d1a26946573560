//! Messages are versioned and bounded, and Sayso's folder is private.
#![cfg(test)]

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sayso_model::Request;
use sayso_protocol::{Ask, Error, MAX_MESSAGE_BYTES, Message, Reply, VERSION, decode, encode};
use uuid::Uuid;

fn ask(request: Request) -> Message {
    Message::Ask(Box::new(Ask { id: Uuid::nil(), request, wait_ms: 60_000, denied_since_prompt: false, route: None }))
}

#[test]
fn a_mebibyte_command_with_many_actions_fits() {
    let mut request = Request::sample(&"\u{1}".repeat(1 << 20));
    request.actions.extend(vec![Request::sample("rm notes").actions.remove(0); 10_000]);
    let message = ask(request);
    assert!(decode::<Message>(&encode(&message).unwrap()).unwrap() == message);
}

#[test]
fn a_line_past_the_limit_is_neither_written_nor_read() {
    let text = "x".repeat(MAX_MESSAGE_BYTES as usize);
    assert!(matches!(decode::<Message>(text.as_bytes()), Err(Error::TooLarge)));
    assert!(matches!(encode(&Reply::Rejected(text)), Err(Error::TooLarge)));
}

#[test]
fn a_version_mismatch_names_the_program_to_restart() {
    let error = |version| {
        let line = format!("{{\"body\":{{\"unheard-of\":1}},\"version\":{version}}}\n");
        decode::<Reply>(line.as_bytes()).unwrap_err().to_string()
    };
    assert!(error(VERSION - 1).contains("quit `sayso-app` and start it again"));
    assert!(error(VERSION + 1).contains("restart the agent"));
}

#[cfg(unix)]
#[test]
fn the_folder_is_made_private_but_a_shared_one_is_left_alone() {
    use std::fs::{Permissions, set_permissions};
    use std::os::unix::fs::PermissionsExt;

    let folder = tempfile::tempdir().unwrap();
    let home = sayso_protocol::Home::at(folder.path().join("new/.sayso"));
    let mode = || home.path().metadata().unwrap().permissions().mode() & 0o7777;
    home.create().unwrap();
    assert_eq!(mode(), 0o700);

    set_permissions(home.path(), Permissions::from_mode(0o755)).unwrap();
    home.create().unwrap();
    assert_eq!(mode(), 0o700);

    set_permissions(home.path(), Permissions::from_mode(0o1777)).unwrap();
    assert!(home.create().unwrap_err().to_string().contains("shared with other users"));
    assert_eq!(mode(), 0o1777);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_command_travels_as_one_line_and_no_part_of_it_is_a_message(
        command in prop::collection::vec(any::<char>(), 0..40),
        cut: prop::sample::Index,
    ) {
        let message = ask(Request::sample(&String::from_iter(command)));
        let line = encode(&message).unwrap();
        prop_assert_eq!(decode::<Message>(&line).unwrap(), message);
        prop_assert!(matches!(decode::<Message>(&line[..cut.index(line.len())]), Err(Error::Closed)));
    }
}
