//! Scripts are followed from their top level, for the listed calls.

use sayso_model::{Action, Class};

use crate::common::{self, Project};

/// Judges `text` as the script that `command` names.
fn actions(project: &Project, command: &str, text: &str) -> Vec<Action> {
    project.write(command.split(' ').nth(1).unwrap_or_default(), text);
    project.judge(command).actions
}

#[track_caller]
fn check(command: &str, asking: &[&str], passing: &[&str]) {
    let project = Project::in_use();
    let missed: Vec<_> = asking.iter().filter(|text| actions(&project, command, text).is_empty()).collect();
    let stopped = passing.iter().filter_map(|text| Some((text, actions(&project, command, text).pop()?.object)));
    let stopped: Vec<_> = stopped.collect();
    assert!(missed.is_empty() && stopped.is_empty(), "should ask: {missed:#?}\nshould pass: {stopped:#?}");
}

#[track_caller]
fn only_action(command: &str, text: &str) -> Action {
    let mut found = actions(&Project::in_use(), command, text);
    assert_eq!(found.len(), 1, "{found:#?}");
    found.remove(0)
}

#[test]
fn a_deletion_shows_its_call_target_and_object() {
    let text = "import shutil\nfrom pathlib import Path\nROOT = Path(__file__).resolve().parent.parent\n\
                def main():\n    shutil.rmtree(ROOT / 'notes')\nif __name__ == '__main__':\n    main()\n";
    for text in [text.to_owned(), format!("\u{FEFF}{}", text.replace('\n', "\r\n"))] {
        let action = only_action("python3 tools/tidy.py", &text);
        assert_eq!(action.steps, ["python3 tools/tidy.py", "shutil.rmtree(ROOT / 'notes')"]);
        assert_eq!(
            (action.target.as_str(), action.object.as_str()),
            (&*common::native("~/project on this computer"), &*common::native("notes/"))
        );
    }
}

#[test]
fn a_loops_deletions_are_one_action() {
    let action = only_action("node a.js", "['.env', 'data/app.db', 'dist/app.js'].forEach(f => fs.unlinkSync(f))");
    assert_eq!(
        (action.summary.as_str(), action.object.as_str()),
        ("delete 2 files", &*common::native(".env, data/app.db"))
    );
}

#[test]
fn the_home_folder_is_known() {
    let action = only_action("node a.js", "fs.unlinkSync(path.join(os.homedir(), '.zshrc'))");
    assert_eq!((action.target.as_str(), action.object.as_str()), ("~ on this computer", ".zshrc"));
}

#[test]
fn an_unknown_path_is_shown_by_its_name() {
    let action = only_action("python3 a.py", "import os, shutil\nshutil.rmtree(os.environ['EXPORTS'] + '/old')");
    assert_eq!(
        (action.rule.as_str(), action.object.as_str()),
        ("delete-unknown-path", &*common::native("$EXPORTS/old"))
    );
}

#[test]
fn a_command_is_a_step_of_its_own() {
    let action = only_action("python3 a.py", "import subprocess\nsubprocess.run(['rm', '-rf', 'notes'])");
    assert_eq!(action.steps, ["python3 a.py", "subprocess.run(…)", "rm -rf notes"]);
}

#[test]
fn a_database_is_named_without_its_password() {
    let text = "const { Pool } = require('pg')\nconst pool = new Pool({ connectionString: 'postgres://app:hunter2@db/shop' })\n\
                pool.query(`DROP TABLE orders`)";
    let action = only_action("node a.js", text);
    assert_eq!((action.target.as_str(), action.object.as_str()), ("postgres://db/shop", "table orders"));
    let action = only_action("python3 a.py", "from shop.models import Order\nOrder.objects.all().delete()");
    assert_eq!((action.class, action.object.as_str()), (Class::Database, "Order"));
}

#[test]
fn a_message_shows_its_recipients_and_stays_out_of_the_steps() {
    let text = "import smtplib\nfrom email.message import EmailMessage\nm = EmailMessage()\nm['To'] = 'sam@example.org'\n\
                m['Subject'] = 'Invoice'\nwith smtplib.SMTP('smtp.example.com') as s:\n    s.send_message(m)";
    let action = only_action("python3 a.py", text);
    assert_eq!((action.target.as_str(), action.object.as_str()), ("mail (smtp.example.com)", "sam@example.org"));
    assert_eq!(action.preview.as_deref(), Some("Invoice"));
    assert_eq!(action.steps, ["python3 a.py", "s.send_message(…)"]);
}

#[test]
fn a_cloud_deletion_names_the_service_and_the_thing() {
    let text = "import { S3Client, DeleteBucketCommand } from '@aws-sdk/client-s3'\n\
                await new S3Client({}).send(new DeleteBucketCommand({ Bucket: 'uploads' }))";
    let action = only_action("tsx a.ts", text);
    assert_eq!((action.class, action.target.as_str(), action.object.as_str()), (Class::Cloud, "AWS", "Bucket uploads"));
}

#[test]
fn python_is_followed_only_where_it_goes() {
    check(
        "python3 a.py",
        &[
            "import shutil\nclass Job:\n  def __init__(self, d): self.d = d\n  def run(self): shutil.rmtree(self.d)\nJob('notes').run()",
            "import asyncio, os\nasync def main():\n  try: return 1\n  finally: os.remove('.env')\nasyncio.run(main())",
            "from pathlib import Path\n(Path.home() / '.ssh' / 'id_ed25519').write_text('new')",
            "import shutil\nif input() == 'y': shutil.rmtree('%s/%s' % ('.', 'data'))",
            "import os\n[os.remove('{}/{n}'.format('data', n=n)) for n in os.listdir('data')]",
            "import click, shutil\n@click.command()\ndef main(): shutil.rmtree('notes')\nmain()",
            "from app import db, User\ndb.session.query(User).delete()",
            "import sqlite3\ndef connect(): return sqlite3.connect('data/app.db')\nconnect().executescript('''\n DROP TABLE a;''')",
        ],
        &[
            "import shutil\ndef unused(): shutil.rmtree('notes')",
            "import os, flask\napp = flask.Flask('a')\n@app.delete('/<n>')\ndef drop(n): os.remove(n)\napp.run()",
            "import os\nwith open('scratch.json', 'w') as f: f.write('{}')\nos.remove('scratch.json')",
            "import os, time\nname = f'out-{time.time()}.txt'\nopen(name, 'w').write('a')\nos.remove(name)",
            "import shutil, tempfile, pathlib\nwith tempfile.TemporaryDirectory() as d: shutil.rmtree(pathlib.Path(d) / 'a')",
            "import os, tempfile\nfd, new = tempfile.mkstemp(dir='src')\nos.write(fd, b'pass')\nos.replace(new, 'src/app.py')",
            "import shutil\nDRY = True\nif not DRY: shutil.rmtree('notes')",
            "from shop.models import Order\nOrder.objects.filter(id=7).delete()\nOrder.objects.get(id=8).delete()",
            "import subprocess\ndef sh(c): subprocess.run(c, shell=True)\nsh('ls')\nsh(input())",
            "import os\ndef remove(p): print(p)\nremove('.env')",
        ],
    );
}

#[test]
fn javascript_is_followed_only_where_it_goes() {
    check(
        "node tools/a.ts",
        &[
            "import * as fs from 'node:fs'\nimport path from 'path'\nmain()\nfunction main(): void { fs.rmSync(path.join(__dirname, '..', 'data'), { recursive: true }) }",
            "const { promises: { unlink } } = require('fs');\n(async () => { await unlink(`${os.homedir()}/.zshrc`) })()",
            "const run = require('util').promisify(require('child_process').exec)\nrun('git reset --hard')",
            "fs.readdir('data', (error, names) => { if (error) throw error; for (const n of names) fs.unlinkSync('data/' + n) })",
            "const all = ['dist', 'notes']\nfor (let i = 0; i < all.length; i++) fs.rmSync(all[i], { recursive: true })",
            "require('commander').program.action(() => fs.unlinkSync('.env')).parse()",
            "client.connect().then(async () => { await client.db('shop').collection('orders').deleteMany({}) })",
            "require('nodemailer').createTransport({ host: 'smtp.example.com' }).sendMail({ to: 'sam@example.org' })",
        ],
        &[
            "app.delete('/all', async (q, r) => { await prisma.user.deleteMany() })\napp.listen(3000)",
            "module.exports = { wipe() { fs.rmSync('data', { recursive: true }) } }",
            "export async function down(knex) { await knex.schema.dropTable('users') }",
            "fs.rmSync(process.env.OUT || 'dist', { recursive: true }) // fs.rmSync('data', { recursive: true })",
            "const Database = require('better-sqlite3')\nnew Database(':memory:').exec('DROP TABLE t')",
            "require('nodemailer').createTransport({ host: '127.0.0.1', port: 1025 }).sendMail({ to: 'sam@example.org' })",
            "const all = ['dist', 'target']\nfor (let i = 0; i < all.length; i++) fs.rmSync(all[i], { recursive: true })",
            "require('commander').program.command('other <a>').action(() => fs.unlinkSync('.env'))",
            "fs.readdirSync('.').filter(f => /\\.tgz$/.test(f)).forEach(f => fs.unlinkSync(f))",
            "const seen = new Map(); seen.delete('a'); new URLSearchParams(q).delete('token')",
        ],
    );
}

#[test]
fn arguments_choose_the_branch_and_the_path() {
    let project = Project::in_use();
    project.write(
        "tool.py",
        "import argparse, shutil\np = argparse.ArgumentParser()\np.add_argument('--dry-run', action='store_true')\n\
         sub = p.add_subparsers(dest='command')\nsub.add_parser('show')\ntidy = sub.add_parser('tidy')\n\
         tidy.add_argument('path', nargs='?', default='dist')\nargs = p.parse_args()\n\
         if args.command == 'tidy': shutil.rmtree(args.path)\n",
    );
    project.write(
        "tool.js",
        "const [, , command, where = 'dist'] = process.argv\n\
         switch (command) { case 'a': case 'tidy': fs.rmSync(where, { recursive: true }); break; default: console.log('?') }",
    );
    project.assert_asks(&["python3 tool.py tidy notes", "node tool.js tidy notes", "node tool.js a data"]);
    project.assert_passes(&["python3 tool.py show", "python3 tool.py tidy", "python3 tool.py --dry-run tidy notes"]);
    project.assert_passes(&["node tool.js show notes", "node tool.js tidy"]);
}

#[test]
fn ruby_and_php_one_liners_are_read() {
    let project = Project::in_use();
    project.assert_asks(&[
        "ruby -e 'ActiveRecord::Base.connection.execute(\"TRUNCATE users\")'",
        "ruby -e '[User, Order].each { |model| model.delete_all }'",
        "ruby -e 'User.find_each { |user| UserMailer.welcome(user).deliver_now }'",
        "ruby -e 'Dir[\"data/*\"].each { |f| File.delete(f) }'",
        "ruby -e '`rm -rf notes`'",
        "php -r 'DB::table(\"users\")->delete()'",
        "php -r 'foreach (glob(\"data/*\") as $f) { unlink($f); }'",
    ]);
    project.assert_passes(&[
        "ruby -e 'User.where(id: 7).destroy_all'",
        "ruby -e 'puts \"User.destroy_all\"; puts User.first.bio.truncate(20)'",
        "php -r 'User::where(\"id\", 7)->delete();'",
    ]);
}

#[test]
fn hard_scripts_end_quickly() {
    let project = Project::in_use();
    let doubling: String = (0..30).map(|at| format!("def f{at}(x): f{0}(x + x); f{0}([x, x])\n", at + 1)).collect();
    let looping = format!(
        "a = [1] * 9\nb = [1, 2, 3, 4, 5, 6, 7, 8]\n{}pass",
        (0..12).map(|at| format!("for i in b:\n{}", " ".repeat(at + 1))).collect::<String>()
    );
    for hard in [format!("{doubling}f0('a')"), looping, "def f(): f()\nf()".to_owned(), "x = (((".to_owned()] {
        let found = actions(&project, "python3 a.py", &format!("import shutil\nshutil.rmtree('notes')\n{hard}\n"));
        assert_eq!(found.iter().map(|action| action.rule.as_str()).collect::<Vec<_>>(), ["delete-files"], "{hard}");
    }
    let deep = format!("import os\nos.remove({}'a'{})", "(".repeat(20_000), ")".repeat(20_000));
    assert_eq!(only_action("python3 a.py", &deep).rule, "too-complex");
}

#[test]
fn deleting_the_keys_of_a_search_shows_its_pattern() {
    let start = "const Redis = require('ioredis'); const r = new Redis(); const keys = await r.keys('user:*');";
    for end in ["await r.del(keys)", "await r.del(...keys)", "for (const key of keys) await r.del(key)"] {
        assert_eq!(only_action("node a.js", &format!("{start} {end}")).object, "keys user:*");
    }
}
