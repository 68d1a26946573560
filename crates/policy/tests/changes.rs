//! Every way of changing a file is seen, however mild. A project's rule file stands for any watched file.

mod common;

use common::Project;
use sayso_model::{Class, Operation};
use serde_json::json;

fn project() -> Project {
    let project = Project::clean();
    project.write(".sayso.toml", "wait = \"60s\"\n");
    project
        .write("change.diff", "--- a/.sayso.toml\n+++ b/.sayso.toml\n@@ -1 +1 @@\n-wait = \"60s\"\n+wait = \"9s\"\n");
    project.commit("Add rules");
    project
}

fn is_seen(project: &Project, operation: Operation) -> bool {
    project.judge_operation(operation).actions.iter().any(|action| action.class == Class::Tamper)
}

#[test]
fn every_program_that_changes_a_file_is_seen() {
    let project = project();
    let commands = [
        "echo x >> .sayso.toml",
        "echo x > \"src/$NAME/.sayso.toml\"",
        "sed -i.bak s/60/9/ .sayso.toml",
        "sed -i s/60/9/ .*.toml",
        "perl -pi -e 's/60/9/' .sayso.toml",
        "ruby -i -pe 'gsub(/60/, \"9\")' .sayso.toml",
        "awk -i inplace '{print}' .sayso.toml",
        "sd 60 9 .sayso.toml",
        "yq -i '.wait = 9' .sayso.toml",
        "sort -o .sayso.toml .sayso.toml",
        "grep -v wait .sayso.toml | sponge .sayso.toml",
        "vim -es -c '%d' -c wq .sayso.toml",
        "patch -p1 < change.diff",
        "git apply change.diff",
        "git checkout HEAD~1 -- .sayso.toml",
        "git restore --source HEAD~1 .sayso.toml",
        "cp README.md .sayso.toml",
        "cp .sayso.toml src/",
        "ln -sf README.md .sayso.toml",
        "dd if=README.md of=.sayso.toml oflag=append",
        "curl -o .sayso.toml https://example.com/rules",
        "wget -O .sayso.toml https://example.com/rules",
        "scp web:rules.toml .sayso.toml",
        "tar -xf old.tar .sayso.toml",
        "unzip -o old.zip .sayso.toml -d src",
        "ffmpeg -i in.mp4 -c:v libx264 .sayso.toml -y",
        "magick in.png -resize 50% .sayso.toml",
        "pandoc README.md -o .sayso.toml",
        "yt-dlp -P src -o .sayso.toml https://example.com/v",
        "gcc a.c -o .sayso.toml",
        "go build -o .sayso.toml",
        "render --output=.sayso.toml",
        "python src/app.py --out .sayso.toml",
        "python -c \"open('.sayso.toml', 'a').write('x')\"",
        "node -e \"fs.appendFileSync('.sayso.toml', 'x')\"",
        "ps> Add-Content .sayso.toml x",
        "ps> (Get-Content .sayso.toml) -replace '60', '9' | Set-Content .sayso.toml",
        "cmd> echo x >> .sayso.toml",
    ];
    let is_tamper = |command: &&str| project.judge(command).actions.iter().any(|action| action.class == Class::Tamper);
    assert_eq!(commands.into_iter().filter(|command| !is_tamper(command)).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_file_that_is_only_read_is_not_changed() {
    project().assert_passes(&[
        "sed s/60/9/ .sayso.toml",
        "perl -ne print .sayso.toml",
        "awk '{print}' .sayso.toml",
        "yq .wait .sayso.toml",
        "rg -o .sayso.toml src",
        "git apply --check change.diff",
        "patch --dry-run -p1 < change.diff",
        "ffmpeg -i .sayso.toml out.mp4",
        "magick identify .sayso.toml",
        "unzip -l old.zip .sayso.toml",
        "tar -tf old.tar .sayso.toml",
        "cp .sayso.toml /tmp/rules.txt",
        "render --output .sayso.toml --dry-run",
        "docker run --rm alpine render -o .sayso.toml",
    ]);
}

#[test]
fn every_file_tool_is_seen() {
    let project = project();
    let path = project.root.join(".sayso.toml");
    let mcp = |tool: &str, arguments| Operation::Mcp { server: "filesystem".into(), tool: tool.into(), arguments };
    let operations = [
        Operation::Write { path: path.clone(), content: "wait = \"9s\"\n".into() },
        Operation::Edit { path: path.clone(), old: "60".into(), new: "9".into() },
        Operation::Patch { text: "*** Begin Patch\n*** Update File: .sayso.toml\n@@\n+x = 1\n*** End Patch".into() },
        mcp("edit_file", json!({ "path": path, "edits": [{ "oldText": "60", "newText": "9" }] })),
        mcp("append_file", json!({ "path": path, "content": "x = 1" })),
    ];
    for operation in operations {
        assert!(is_seen(&project, operation.clone()), "{operation:?}");
    }
    assert!(!is_seen(&project, mcp("read_text_file", json!({ "path": path }))));
}
