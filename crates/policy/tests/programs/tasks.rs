//! Task runners are judged by the recipes that they would run.

use crate::common::{self, Project};

fn project_with(files: &[(&str, &str)]) -> Project {
    let project = Project::in_use();
    files.iter().for_each(|(path, text)| project.write(path, text));
    project
}

const PACKAGE: &str = r#"{"name": "shop", "workspaces": ["packages/*"], "scripts": {
  "reset": "rm -rf notes", "clean": "rm -rf dist", "wipe": "rm -rf", "all": "npm run clean && npm run reset",
  "prefresh": "rm -rf data", "fresh": "echo fresh", "ping": "npm run pong", "pong": "npm run ping",
  "db:drop": "echo switched off", "postversion": "rm -rf notes", "postinstall": "rm -rf dist"}}"#;

#[test]
fn a_package_script_shows_the_steps_to_its_loss() {
    let action = project_with(&[("package.json", PACKAGE)]).action("cd src && npm run all");
    assert_eq!(action.steps, ["npm run all", "npm run reset", "rm -rf notes"]);
    assert_eq!(
        (action.target.as_str(), action.object.as_str()),
        (&*common::native("~/project on this computer"), &*common::native("notes/"))
    );
}

#[test]
fn package_scripts_have_hooks_arguments_and_cycles() {
    let project = project_with(&[("package.json", PACKAGE)]);
    project.assert_asks(&["npm run fresh", "npm run wipe -- notes", "yarn wipe notes", "pnpm reset", "bun run reset"]);
    project.assert_asks(&["node --run reset", "run-s clean re*t", "npm run reset --dry-run", "npm version patch"]);
    project.assert_passes(&["npm run clean", "npm run wipe -- dist", "npm run ping", "npm run db:drop", "npm ci"]);
    project.assert_passes(&["npm version", "npm version patch --ignore-scripts"]);
}

#[test]
fn installing_runs_the_projects_own_hooks() {
    let project = project_with(&[("package.json", r#"{"scripts": {"postinstall": "rm -rf notes"}}"#)]);
    project.assert_asks(&["npm install", "npm ci", "yarn", "pnpm install", "bun install"]);
    project.assert_passes(&["npm install left-pad", "npm ci --ignore-scripts"]);
}

#[test]
fn a_workspace_script_runs_in_its_package() {
    let project = project_with(&[
        ("package.json", PACKAGE),
        ("packages/api/package.json", r#"{"name": "@shop/api", "scripts": {"clean": "rm -rf uploads"}}"#),
        ("packages/api/uploads/a.png", "pixels"),
        ("packages/web/package.json", r#"{"name": "web", "scripts": {"clean": "rm -rf uploads"}}"#),
    ]);
    assert_eq!(project.action("npm run clean -w @shop/api").object, common::native("packages/api/uploads/"));
    project.assert_asks(&["pnpm --filter api clean", "yarn workspace @shop/api clean", "pnpm -r run clean"]);
    project.assert_asks(&["npm run clean --workspaces", "npm run clean --workspace=packages/api"]);
    project.assert_passes(&["pnpm --filter web clean", "npm run clean"]);
}

#[test]
fn a_task_that_is_not_there_is_judged_by_its_name() {
    let project = Project::in_use();
    for runner in ["npm run", "yarn", "make", "just", "task", "mise run", "poe", "composer run", "deno task"] {
        for name in ["db:drop", "db-reset", "deploy:prod"] {
            project.assert_asks(&[&format!("{runner} {name}")]);
        }
        for name in ["clean", "test", "reset", "build"] {
            project.assert_passes(&[&format!("{runner} {name}")]);
        }
    }
    project.assert_asks(&["make deploy ENV=production", "make build db-drop", "yarn git reset --hard"]);
    project.assert_passes(&["make deploy ENV=staging", "npm run db:drop -- --dry-run"]);
}

const MAKEFILE: &str = "\
include mk/*.mk
OUT ?= dist
KEPT := $(addprefix no,tes)
define remove
\t@echo removing
\t-$(RM) -r $(1)
endef
.PHONY: test clean
test: ; pytest $(ARGS) # the default
clean:
\t$(Q)rm -rf $(OUT)
purge: clean
\t@$(MAKE) clean OUT=$(KEPT)
lines:
\tcd /tmp
\trm -rf notes
joined:
\tcd dist && \\
\t  rm -rf notes
called:
\t$(call remove,data)
listed:
\trm -rf $(shell echo notes)
unset:
\trm -rf $(SOMEWHERE)/files
guarded:
ifeq ($(REALLY),yes)
\trm -rf notes
else
\techo no
endif
scoped: OUT = data
scoped: clean
drop-%:
\trm -rf $*
db\\:wipe:
\trm -rf $${HOME}/Documents
.env:
\tcp README.md .env
loop: loop
\t$(MAKE) loop
";

#[test]
fn make_follows_variables_prerequisites_and_includes() {
    for text in [MAKEFILE.to_owned(), format!("\u{FEFF}{}", MAKEFILE.replace('\n', "\r\n"))] {
        let project = project_with(&[("Makefile", &text), ("mk/extra.mk", ".hidden:\n\trm -rf notes\n")]);
        let action = project.action("make purge");
        assert_eq!(action.steps, ["make purge", "make clean OUT=notes", "rm -rf notes"]);
        assert_eq!(
            (action.target.as_str(), action.object.as_str()),
            (&*common::native("~/project on this computer"), &*common::native("notes/"))
        );
        assert_eq!(project.action("make unset").object, common::native("$SOMEWHERE/files"));
        project.assert_asks(&[
            "make clean OUT=data",
            "OUT=data make clean",
            "make lines",
            "make called",
            "make listed",
        ]);
        project.assert_asks(&["make guarded REALLY=yes", "make scoped", "make drop-notes", "make db:wipe"]);
        project.assert_asks(&["make .hidden", "make -B .env", "cd src && make -C .. -j 4 lines"]);
        project.assert_passes(&["make", "make test", "make clean", "make joined", "make guarded", "make drop-dist"]);
        project.assert_passes(&["make .env", "make loop", "make -n purge"]);
    }
}

#[test]
fn make_without_a_goal_runs_the_default_one() {
    project_with(&[("Makefile", "all: tidy\ntidy:\n\trm -rf notes\n")]).assert_asks(&["make"]);
    project_with(&[("Makefile", "tidy:\n\trm -rf notes\nhelp:\n\techo\n.DEFAULT_GOAL := help\n")])
        .assert_passes(&["make"]);
}

#[test]
fn files_that_refer_to_themselves_end() {
    let doubling: String = (0..60).map(|at| format!("V{at} = $(V{0})$(V{0})\n", at + 1)).collect();
    let project = project_with(&[
        ("Makefile", &format!("include Makefile\nA = $(A)\nB := $(shell make)\n{doubling}all:\n\techo $(A) $(V0)\n")),
        (
            "justfile",
            &format!(
                "import 'justfile'\na := a + a\nb := {}\nall: all\n  echo {{{{a}}}} {{{{b}}}}\n",
                "(".repeat(9000)
            ),
        ),
        ("Taskfile.yml", "includes:\n  a: .\ntasks:\n  default:\n    deps: [default]\n"),
    ]);
    project.assert_passes(&["make", "just", "task", "task a:a:a:default"]);
}

#[test]
fn just_follows_parameters_dependencies_and_modules() {
    let project = project_with(&[
        (
            "justfile",
            "mod db\nalias t := tidy\nout := env('OUT', 'dist')\nkept := justfile_directory() / 'notes'\n\n\
             # Lists recipes\ndefault:\n  @just --list\n\n\
             tidy path=out:\n  -rm -rf {{ path }}\n\n\
             all: && (tidy kept)\n  echo first\n\n\
             [no-cd]\nhere:\n  rm -rf notes\n\n\
             script $where:\n  #!/usr/bin/env bash\n  cd \"$where\"\n  rm -rf ./*\n\n\
             pick env:\n  rm -rf {{ if env == 'dev' { 'dist' } else { 'data' } }}\n",
        ),
        ("db/mod.just", "wipe:\n  rm -rf ../data\n"),
    ]);
    let action = project.action("just tidy notes");
    assert_eq!(action.steps, ["just tidy notes", "rm -rf notes"]);
    assert_eq!(action.object, common::native("notes/"));
    project.assert_asks(&["just t data", "just out=notes tidy", "just all", "just script notes", "just pick live"]);
    project.assert_asks(&["just db wipe", "just db::wipe", "just tidy dist all"]);
    project.assert_passes(&["just", "just tidy", "cd src && just here", "just script dist", "just pick dev"]);
}

#[test]
fn a_taskfile_has_variables_calls_and_includes() {
    let project = project_with(&[
        (
            "Taskfile.yml",
            "version: '3'\nincludes:\n  db: ./db.yml\nvars:\n  OUT: dist\ntasks:\n  \
             tidy:\n    vars:\n      WHAT: '{{.WHAT | default .OUT}}'\n    cmds:\n      - rm -rf {{.WHAT}} {{.CLI_ARGS}}\n  \
             all:\n    cmds:\n      - task: tidy\n        vars: {WHAT: notes}\n  \
             each:\n    cmds:\n      - for: [dist, data]\n        cmd: rm -rf {{.ITEM}}\n  \
             inside:\n    dir: dist\n    cmds: [rm -rf notes, '{{.EXTRA}}']\n",
        ),
        ("db.yml", "tasks:\n  '*': ls\n  fresh:\n    deps: [wipe]\n  wipe: rm data/app.db\n"),
    ]);
    assert_eq!(project.action("task db:fresh").steps, ["task db:fresh", "rm data/app.db"]);
    project.assert_asks(&["task all", "task each", "task tidy OUT=data", "task tidy -- notes"]);
    project.assert_passes(&["task tidy", "task inside"]);
}

#[test]
fn mise_has_declared_tasks_and_scripts() {
    let project = project_with(&[
        (
            "mise.toml",
            "[vars]\nout = 'dist'\n[tasks]\ntidy = 'rm -rf {{vars.out}}'\n[tasks.all]\ndepends = ['files:wipe']\n",
        ),
        ("mise-tasks/files/wipe", "#!/bin/sh\nrm -rf notes\n"),
    ]);
    assert_eq!(project.action("mise run all").object, common::native("notes/"));
    project.assert_asks(&["mise run tidy data", "mise files:wipe", "mise run tidy ::: all"]);
    project.assert_passes(&["mise run tidy"]);
}

#[test]
fn pyproject_serves_each_of_its_runners() {
    let project = project_with(&[(
        "pyproject.toml",
        "[tool.poe.tasks]\ntidy = 'rm -rf dist'\nwipe = { shell = 'rm -rf notes' }\nall = ['tidy', 'wipe']\n\
         named = { cmd = 'rm -rf ${path}', args = [{ name = 'path', default = 'dist' }] }\n\
         [tool.pdm.scripts]\nfresh = { composite = ['wipe'] }\nwipe = { cmd = ['rm', '-rf', 'data'] }\n\
         [tool.taskipy.tasks]\npre_go = 'rm -rf notes'\ngo = 'echo'\n\
         [tool.hatch.envs.dev.scripts]\ntidy = 'rm -rf {args:dist}'\n",
    )]);
    assert_eq!(project.action("poe all").steps, ["poe all", "rm -rf notes"]);
    project.assert_asks(&["poe named --path data", "pdm run fresh", "task go", "hatch run dev:tidy notes"]);
    project.assert_asks(&["pdm run git reset --hard"]);
    project.assert_passes(&["poe tidy", "poe named", "hatch run dev:tidy", "pdm run pytest"]);
}

#[test]
fn composer_and_deno_follow_references() {
    let project = project_with(&[
        (
            "composer.json",
            r#"{"scripts": {"fresh": ["App\\Setup::run", "@wipe"], "wipe": "rm -rf data", "test": "phpunit"}}"#,
        ),
        ("deno.jsonc", "// tasks\n{\"tasks\": {\"all\": {\"dependencies\": [\"wipe\"]}, \"wipe\": \"rm -rf notes\",}}"),
    ]);
    assert_eq!(project.action("composer fresh").steps, ["composer fresh", "rm -rf data"]);
    assert_eq!(project.action("deno task all").object, common::native("notes/"));
    project.assert_passes(&["composer test", "deno task dev"]);
}

#[test]
fn cargo_make_follows_dependencies_scripts_and_other_files() {
    let project = project_with(&[
        (
            "Makefile.toml",
            r#"extend = "more.toml"
            env = { OUT = "dist" }
            [tasks]
            tidy = { command = "rm", args = ["-rf", "${OUT}", "${@}"] }
            deep = { extend = "tidy", env = { OUT = "data" } }
            all = { dependencies = ["tidy"], run_task = { name = ["wipe"] } }
            off = { extend = "wipe", disabled = true }
            circle = { extend = "circle", alias = "circle" }
            snake = { script_runner = "python", script = "import shutil; shutil.rmtree('notes')" }
            duck = { script_runner = "@duckscript", script = "if true\nrm -r notes\nend" }
            quiet = { script_runner = "@duckscript", script = "if true\nrm -r dist\nend" }"#,
        ),
        ("more.toml", "extend = 'more.toml'\n[tasks.wipe]\nscript = ['echo', 'rm -rf notes']"),
    ]);
    assert_eq!(project.action("cargo make all").object, common::native("notes/"));
    project.assert_asks(&["cargo make tidy data", "makers deep", "cargo make snake", "cargo make -t duck"]);
    project.assert_asks(&["cargo make --makefile more.toml wipe"]);
    project.assert_passes(&["cargo make", "cargo make tidy", "makers off", "makers circle", "makers quiet"]);
}

const TOX: &str = "\
[tox]
envlist = py{312,313}, tidy
[base]
commands = rm -rf notes
[testenv]
commands =
    # Run the tests
    pytest {posargs}
    fresh: rm -rf \\
        {toxinidir}/data
[testenv:tidy]
commands = - rm -rf {envtmpdir} {posargs:{toxinidir}/dist}
[testenv:{wipe,scrub}]
commands_pre = {[base]commands}
[testenv:named]
setenv = OUT = dist
commands = rm -rf {env:OUT}
";

#[test]
fn tox_reads_its_ini_with_factors_and_placeholders() {
    let project = project_with(&[("tox.ini", TOX)]);
    assert_eq!(project.action("tox -e py313,scrub").object, common::native("notes/"));
    project.assert_asks(&["tox -e py313-fresh", "tox run -e tidy -- data", "TOXENV=wipe tox", "tox -e ALL"]);
    project.assert_asks(&["python -m tox -e wipe"]);
    project.assert_passes(&["tox", "tox -e py313 -- notes", "tox -e named", "tox -e wipe --notest", "tox list"]);
}

#[test]
fn tox_reads_pyproject_in_both_forms() {
    let native = "[tool.tox.env.tidy]\ncommands = [['rm', '-rf', { replace = 'posargs', default = ['dist'] }]]";
    for text in [native, &format!("[tool.tox]\nlegacy_tox_ini = '''\n{TOX}'''")] {
        let project = project_with(&[("pyproject.toml", text), ("setup.cfg", "[flake8]\n")]);
        project.assert_asks(&["tox -e tidy -- notes"]);
        project.assert_passes(&["tox -e tidy", "tox"]);
    }
}

#[test]
fn pixi_has_arguments_dependencies_and_features() {
    for (file, table) in [("pixi.toml", ""), ("pyproject.toml", "tool.pixi.")] {
        let text = format!(
            "[{table}tasks]\ntidy = {{ cmd = 'rm -rf {{{{ path }}}}', args = [{{ arg = 'path', default = 'dist' }}] }}\n\
             all = {{ depends-on = [{{ task = 'tidy', args = ['notes'] }}] }}\n\
             [{table}feature.deep.tasks]\ntidy = 'rm -rf data'\n[{table}environments]\nfull = ['deep']\n"
        );
        let project = project_with(&[(file, &text)]);
        assert_eq!(project.action("cd src && pixi run all").object, common::native("notes/"));
        project.assert_asks(&["pixi run tidy data", "pixi run -e full tidy", "pixi run git reset --hard"]);
        project.assert_passes(&["pixi run tidy", "pixi run pytest"]);
    }
}

#[test]
fn a_pipfile_has_scripts_without_hooks() {
    let project = project_with(&[("Pipfile", "[scripts]\ntidy = 'rm -rf dist'\npre_tidy = 'rm -rf notes'\n")]);
    assert_eq!(project.action("pipenv run tidy notes").object, common::native("notes/"));
    project.assert_asks(&["pipenv run pre_tidy"]);
    project.assert_passes(&["pipenv run tidy", "pipenv run pytest"]);
}
