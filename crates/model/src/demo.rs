//! The request that shows the dialog without an agent.

use std::path::Path;

use crate::{Action, Class, Effect, Extent, Loss, Request};

impl Request {
    /// A request to delete imaginary files in `folder`. Nothing runs, whatever the answer.
    pub fn demo(folder: &Path) -> Self {
        let cwd = folder.display().to_string();
        let command = "rm -rf imaginary-notes".to_owned();
        let action = Action {
            class: Class::Delete,
            effect: Effect::Ask,
            rule: "demo".into(),
            summary: "delete 3 imaginary files".into(),
            target: cwd.clone(),
            object: "imaginary-notes/".into(),
            loss: Some(Loss {
                text: "Nothing. A real request says here what would be gone.".into(),
                ..Loss::default()
            }),
            steps: vec![command.clone()],
            preview: None,
            reason: "This is a demo: nothing runs, whichever button you press.".into(),
            safer: "Nothing needs doing.".into(),
            extent: Extent::Unknown,
        };
        Self {
            agent: "demo".into(),
            agent_name: "Sayso's demo".into(),
            session: "demo".into(),
            tool: "demo".into(),
            cwd,
            project: None,
            branch: None,
            command,
            actions: vec![action],
            private_texts: Vec::new(),
            host: None,
            demo: true,
        }
    }
}
