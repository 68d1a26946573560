//! A ready-made request for tests.

use crate::{Action, Class, Effect, Extent, Loss, Request};

impl Request {
    /// A request from Claude Code to delete two files with `command`.
    pub fn sample(command: &str) -> Self {
        let action = Action {
            class: Class::Delete,
            effect: Effect::Ask,
            rule: "delete-only-copy".into(),
            summary: "delete 2 files".into(),
            target: "/home/dev/shop".into(),
            object: "notes/".into(),
            loss: Some(Loss { files: 2, bytes: 2048, commits: 0, text: "2 kB. None of it is in git.".into() }),
            steps: vec![command.into()],
            preview: None,
            reason: "There is no other copy.".into(),
            safer: "Commit them first.".into(),
            extent: Extent::Unknown,
        };
        Self {
            agent: "claude".into(),
            agent_name: "Claude Code".into(),
            session: "session-1".into(),
            tool: "Bash".into(),
            cwd: "/home/dev/shop".into(),
            project: Some("/home/dev/shop".into()),
            branch: Some("main".into()),
            command: command.into(),
            actions: vec![action],
            private_texts: Vec::new(),
            host: None,
            demo: false,
        }
    }
}
