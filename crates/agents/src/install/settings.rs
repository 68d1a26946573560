//! Where and how each agent's hooks are configured.

use crate::Agent;

#[derive(Debug)]
pub(super) struct Settings {
    /// A folder in the user's home that shows the agent is in use.
    pub(super) sign_of_use: &'static str,
    /// The folder of `file`, in the user's home.
    pub(super) folder: &'static str,
    /// The variable that moves that folder.
    pub(super) folder_variable: Option<&'static str>,
    pub(super) file: &'static str,
    /// The name and content of the file that makes `folder` a plugin. Such a folder is Sayso's own.
    pub(super) manifest: Option<(&'static str, &'static str)>,
    /// The key that, set to `block`, makes the agent refuse a call when the hook fails.
    pub(super) fail_closed_key: &'static str,
    /// Whether the command needs `exec`, because the agent kills only the shell around a hook.
    pub(super) needs_exec: bool,
}

const MANIFEST: &str = concat!(
    "{\n  \"name\": \"sayso\",\n  \"version\": \"",
    env!("CARGO_PKG_VERSION"),
    "\",\n  \"description\": \"Holds irreversible tool calls until you approve them.\"\n}\n"
);

const CLAUDE: Settings = Settings {
    sign_of_use: ".claude",
    folder: ".claude",
    folder_variable: Some("CLAUDE_CONFIG_DIR"),
    file: "settings.json",
    manifest: None,
    fail_closed_key: "onFailure",
    needs_exec: false,
};

const GOOSE: Settings = Settings {
    sign_of_use: ".config/goose",
    folder: ".agents/plugins/sayso",
    folder_variable: None,
    file: "hooks/hooks.json",
    manifest: Some(("plugin.json", MANIFEST)),
    fail_closed_key: "on_failure",
    needs_exec: true,
};

impl Settings {
    pub(super) fn of(agent: &Agent) -> Option<&'static Self> {
        match agent.id {
            "claude" => Some(&CLAUDE),
            "goose" => Some(&GOOSE),
            _ => None,
        }
    }
}
