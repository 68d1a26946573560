//! Makes a large history that looks like three years of several busy agents. No command in it is ever run.

use std::path::Path;

use fastrand::Rng;
use rusqlite::{Connection, params};
use uuid::Uuid;

pub const START_MS: i64 = 1_700_000_000_000;
pub const DAY_MS: i64 = 86_400_000;
pub const DAYS: i64 = 1095;

/// A command, its class, rule, summary and target. `%` is the object.
const KINDS: [[&str; 5]; 14] = [
    ["rm -rf %", "delete", "delete-only-copy", "delete # files", "@"],
    ["cd @ && rm -f % && npm run build 2>&1 | tail -#", "delete", "delete-only-copy", "delete # files", "@"],
    ["git checkout -- % && git status --short", "discard", "git-checkout", "discard changes to # files", "@"],
    ["git push --force origin feature/%", "force-push", "git-force-push", "rewrite # commits", "origin"],
    ["cp /tmp/out-#.json %", "overwrite", "overwrite-only-copy", "replace a file", "@"],
    ["psql \"$DATABASE_URL\" -c 'TRUNCATE TABLE \"%\" CASCADE'", "database", "sql-truncate", "empty a table", "db-#"],
    ["find % -name '*.log' -mtime +# -delete", "delete", "find-delete", "delete # files", "@"],
    ["aws s3 rm s3://assets-#/% --recursive --profile prod", "cloud", "aws-s3-rm", "delete objects", "prod"],
    ["kubectl delete -f % --namespace staging-#", "cloud", "kubectl-delete", "delete resources", "staging"],
    ["gh release create v1.#.0 % --generate-notes", "publish", "gh-release", "publish a release", "github"],
    ["curl -fsSL https://get.example.com/% | sh", "unseen", "pipe-to-shell", "run unread code", "get.example.com"],
    ["slack-send --file % --text [text not kept]", "send", "slack-message", "post a message", "reports"],
    ["sudo chown -R deploy /srv/%", "system", "chown-recursive", "change owners", "/srv"],
    ["sed -i s/sayso/true/ %", "tamper", "agent-settings", "change its hooks", "@"],
];
const OUTCOMES: [&str; 9] = [
    "approved",
    "consented",
    "recorded",
    "denied",
    "timed-out",
    "forbidden",
    "cancelled",
    "unavailable",
    "interrupted",
];
const AGENTS: [[&str; 2]; 5] = [
    ["claude", "Claude Code"],
    ["codex", "Codex"],
    ["goose", "Goose"],
    ["gemini", "Gemini CLI"],
    ["qwen", "Qwen Code"],
];
const FOLDERS: [&str; 8] = ["src", "data", "output", "docs", "tests/fixtures", "scripts", "exports", "deploy"];
const NAMES: [&str; 8] = ["report", "users", "orders", "Invoice", "notes", "backup", "schema", "draft"];
const JAPANESE: [&str; 6] = ["議事録", "請求書", "売上データ", "設計メモ", "顧客一覧", "動画の素材"];

/// An index below `count`. Each is `share` times as likely as the one before.
fn skewed(rng: &mut Rng, count: usize, share: f64) -> usize {
    rng.f64().log(share) as usize % count
}

fn uuid(rng: &mut Rng) -> String {
    Uuid::from_u128(rng.u128(..)).to_string()
}

struct Session {
    id: String,
    agent: [&'static str; 2],
    project: String,
    host: Option<&'static str>,
    branch: String,
}

impl Session {
    fn new(rng: &mut Rng) -> Self {
        Self {
            id: uuid(rng),
            agent: AGENTS[skewed(rng, AGENTS.len(), 0.3)],
            project: format!("/home/dev/code/project-{}", skewed(rng, 200, 0.9)),
            host: [None, Some("devbox"), Some("gpu-1")][skewed(rng, 3, 0.1)],
            branch: if rng.bool() { "main".into() } else { format!("fix/issue-{}", rng.u32(..5000)) },
        }
    }
}

/// Nearly every object is one of a kind, which is the hard case for search.
fn object(rng: &mut Rng) -> String {
    let name = if rng.u8(..10) == 0 { JAPANESE[skewed(rng, 6, 0.5)] } else { NAMES[rng.usize(..8)] };
    format!("{}/{name}-{:05x}.{}", FOLDERS[skewed(rng, 8, 0.7)], rng.u32(..1 << 20), ["csv", "md"][rng.usize(..2)])
}

/// Writes the rows directly, since a million commits would take many minutes.
pub fn fill(path: &Path, calls: i64) {
    drop(sayso_store::Store::open(path).unwrap());
    let connection = Connection::open(path).unwrap();
    connection.execute_batch("PRAGMA journal_mode = OFF; PRAGMA cache_size = -200000; BEGIN").unwrap();
    let run = |sql: &str, values: &[&dyn rusqlite::ToSql]| {
        connection.prepare_cached(sql).unwrap().execute(values).unwrap();
    };
    let rng = &mut Rng::with_seed(6);
    let mut sessions = [(); 4].map(|()| Session::new(rng));
    for id in 1..=calls {
        if rng.u8(..25) == 0 {
            sessions[rng.usize(..4)] = Session::new(rng);
        }
        let Session { id: session, agent: [agent, name], project, host, branch } = &sessions[rng.usize(..4)];
        let outcome = OUTCOMES[skewed(rng, OUTCOMES.len(), 0.5)];
        // The hook records some calls after later ones.
        let time = START_MS + id * DAYS * DAY_MS / calls - if outcome == "timed-out" { 120_000 } else { 0 };
        if id % 50 == 1 {
            run(
                "INSERT INTO grants (uuid, time_ms, until_ms, source, ending, ended_ms, scopes)
                 VALUES (?1, ?2, ?2 + 900000, 'terminal', 'expired', ?2 + 900000,
                         json_array(json_object('classes', json_array('delete'), 'path', ?3)))",
                params![uuid(rng), time, project],
            );
        }
        let actions: Vec<[String; 6]> = (0..=skewed(rng, 4, 0.15))
            .map(|_| {
                let [command, class, rule, summary, target] = KINDS[skewed(rng, KINDS.len(), 0.7)];
                let (object, number) = (object(rng), rng.u8(1..60).to_string());
                [command, class, rule, summary, target, "%"]
                    .map(|text| text.replace('#', &number).replace('@', project).replace('%', &object))
            })
            .collect();
        let mut command = actions.iter().map(|action| action[0].as_str()).collect::<Vec<_>>().join(" && ");
        // One call in 100 is a script of 1 kB, and one in 100,000 has 1 MiB.
        let length = if id % 100_000 == 50_000 { 1 << 20 } else { usize::from(id % 100 == 0) * 1000 };
        while command.len() < length {
            command += &format!("\ntest -f {} || echo missing", object(rng));
        }
        run(
            "INSERT INTO calls (id, uuid, time_ms, agent, agent_name, session, host, tool, cwd, project, branch, demo,
                                outcome, waited_ms, command)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, 'Bash', ?8, ?8, ?9, 0, ?10, ?11, ?12)",
            params![id, uuid(rng), time, agent, name, session, host, project, branch, outcome, rng.u16(..), command],
        );
        let effect = [("forbidden", "deny"), ("recorded", "record")].into_iter().find(|(of, _)| *of == outcome);
        for (position, [step, class, rule, summary, target, object]) in (0..).zip(actions) {
            run(
                "INSERT INTO actions VALUES (?, ?, ?, ?, ?, ?, ?, ?, 3, 48000, 0, '48 kB. None of it is in git.',
                                             'There is no other copy.', 'Commit or move it first.', json_array(?))",
                params![id, position, class, effect.map_or("ask", |of| of.1), rule, summary, target, object, step],
            );
        }
        if outcome == "consented" {
            run("INSERT INTO grant_uses SELECT ?1, max(id) FROM grants", params![id]);
        }
    }
    connection.execute_batch("COMMIT").unwrap();
}
