//! The commands of tox's environments.

mod settings;

use std::cell::OnceCell;
use std::collections::HashMap;
use std::rc::Rc;

use serde_json::Value;

use super::session::{Session, Step, Task, Tasks};
use super::{Manifest, Request, entries, fill_between, folders_upward, items, text, texts, variables};
use crate::shell::Shell;
use crate::walk::Walk;
use crate::word::{self, among};

const FILES: &str = "tox.ini setup.cfg pyproject.toml tox.toml";
/// How deep one setting may refer to another.
const MAX_REFERENCES: usize = 3;

struct Tox<'t> {
    /// In the folder of the settings.
    shell: Shell<'t>,
    path: String,
    settings: Rc<Value>,
}

/// One environment, as it is being run.
struct Environment<'e> {
    tox: &'e Tox<'e>,
    name: &'e str,
    arguments: &'e [String],
    /// Its variables that hold no placeholder.
    plain: OnceCell<HashMap<String, String>>,
}

pub fn run(walk: &mut Walk, request: &Request) {
    let shell = request.call.shell;
    let folders = request.file.map_or_else(|| folders_upward(shell), |path| vec![path.to_owned()]);
    let usual = folders.iter().flat_map(|folder| FILES.split(' ').map(move |file| format!("{folder}/{file}")));
    let tox = request.file.map(str::to_owned).into_iter().chain(usual).find_map(|path| {
        let manifest = Manifest::read(walk, shell, &path)?;
        Some(Tox { settings: settings::read(&manifest)?, shell: shell.within(&manifest.folder), path: manifest.path })
    });
    let mut names = settings::names(&request.names.join(","));
    let Some(tox) = tox else { return names.iter().for_each(|name| request.judge_by_name(walk, name, &[])) };
    let is_all = names.iter().any(|name| name == "ALL");
    if names.is_empty() || is_all {
        names = texts(tox.settings.get("env_list")).flat_map(settings::names).collect();
    }
    if is_all {
        names.extend(entries(tox.settings.get("env")).map(|(name, _)| name.clone()));
    }
    if names.is_empty() {
        names.push("py".to_owned());
    }
    let mut session = Session::new(request, tox);
    names.iter().for_each(|name| session.run(walk, name, request.around("--").1));
}

impl Tasks for Tox<'_> {
    fn path(&self) -> &str {
        &self.path
    }

    fn find(&mut self, _: &mut Walk, name: &str, arguments: &[String]) -> Option<Task> {
        let run = Environment { tox: self, name, arguments, plain: OnceCell::new() };
        let commands = ["commands_pre", "commands", "commands_post"].into_iter().filter_map(|key| run.setting(key));
        let steps: Vec<Step> =
            commands.flat_map(|list| run.commands(list)).map(|words| Step::program(&words)).collect();
        steps.first()?;
        let folder = run.setting("change_dir changedir").and_then(Value::as_str).unwrap_or(".");
        let directory = self.shell.absolute(run.render(folder).trim());
        let environment = run.variables().into_iter().map(|(name, value)| (name, run.render(&value))).collect();
        Some(Task { directory, environment, steps, ..Task::default() })
    }
}

impl Environment<'_> {
    /// The setting with one of these spellings.
    fn setting(&self, keys: &str) -> Option<&Value> {
        let settings = &self.tox.settings;
        let tables = [settings.get("env").and_then(|all| all.get(self.name)), settings.get("env_run_base")];
        tables.into_iter().flatten().find_map(|table| keys.split(' ').find_map(|key| table.get(key)))
    }

    fn variables(&self) -> Vec<(String, String)> {
        let table = self.setting("set_env setenv");
        let lines = self.lines(table.and_then(Value::as_str).unwrap_or_default());
        let pairs = lines.iter().filter_map(|line| line.split_once('='));
        pairs.map(|(name, value)| (name.trim().to_owned(), value.trim().to_owned())).chain(variables(table)).collect()
    }

    /// The first value that a variable is given without a placeholder.
    fn plain_variable(&self, name: &str) -> Option<String> {
        let gather = || self.variables().into_iter().rev().filter(|(_, value)| !value.contains('{')).collect();
        self.plain.get_or_init(gather).get(name).cloned()
    }

    /// Each command's words. No shell reads them, and a leading `-` or `!` only changes what counts as failure.
    fn commands(&self, list: &Value) -> Vec<Vec<String>> {
        let split = |line: &String| shlex::split(self.render(line).trim_start_matches(['-', '!']));
        let listed = |command: &Value| {
            items(Some(command))
                .iter()
                .flat_map(|word| self.words(word))
                .skip_while(|word| among("- !", word))
                .collect()
        };
        match list.as_str() {
            Some(lines) => self.lines(lines).iter().filter_map(split).collect(),
            None => items(Some(list)).iter().map(listed).collect(),
        }
    }

    /// What one item of a command in TOML stands for.
    fn words(&self, item: &Value) -> Vec<String> {
        match (item.as_str(), text(item, "replace")) {
            (Some(word), _) if word.starts_with("{posargs") => shlex::split(&self.render(word)).unwrap_or_default(),
            (Some(word), _) => vec![self.render(word)],
            (_, Some("posargs")) if self.arguments.is_empty() => {
                texts(item.get("default")).map(|word| self.render(word)).collect()
            }
            (_, Some("posargs")) => self.arguments.to_vec(),
            (_, kind) => vec![word::hole(text(item, "name").or(kind).unwrap_or("value"))],
        }
    }

    /// The lines of an INI value that apply here, with each `{[section]key}` replaced.
    fn lines(&self, value: &str) -> Vec<String> {
        let referred = |reference: &str| {
            let (section, key) = reference.split_once(']')?;
            text(self.tox.settings.get("sections")?.get(section)?, key).map(str::to_owned)
        };
        let value = (0..MAX_REFERENCES).fold(value.to_owned(), |value, _| {
            fill_between(&value, "{[", "}", |name| referred(name).unwrap_or_else(|| word::hole("setting")))
        });
        value.replace("\\\n", " ").lines().filter_map(|line| self.applicable(line)).map(str::to_owned).collect()
    }

    /// A line without its condition, as in `lint,py313-!unit: ruff check`, if that holds.
    fn applicable<'l>(&self, line: &'l str) -> Option<&'l str> {
        let is_condition =
            |text: &str| text.replace(", ", ",").chars().all(|c| c.is_alphanumeric() || "_.-,!{}".contains(c));
        let Some((condition, rest)) = line.split_once(": ").filter(|(start, _)| is_condition(start)) else {
            return Some(line);
        };
        let has = |factor: &str| self.name.split('-').any(|own| own == factor);
        let holds = |factor: &str| factor.strip_prefix('!').map_or_else(|| has(factor), |factor| !has(factor));
        settings::names(condition).iter().any(|choice| choice.split('-').all(holds)).then_some(rest.trim_start())
    }

    fn render(&self, template: &str) -> String {
        // Paths go first, since they also stand in the defaults of other placeholders.
        let placed = template.split_inclusive('}').map(|piece| {
            let known =
                piece.rsplit_once('{').and_then(|(before, name)| Some((before, self.fact(name.strip_suffix('}')?)?)));
            known.map_or_else(|| piece.to_owned(), |(before, value)| format!("{before}{value}"))
        });
        fill_between(&placed.collect::<String>(), "{", "}", |placeholder| {
            match placeholder.split_once(':').unwrap_or((placeholder, "")) {
                ("posargs", default) if self.arguments.is_empty() => default.to_owned(),
                ("posargs", _) => word::command_line(self.arguments),
                ("env", variable) => {
                    let (name, default) =
                        variable.split_once(':').map_or((variable, None), |(name, rest)| (name, Some(rest)));
                    let value = self.plain_variable(name).or_else(|| self.tox.shell.get(name));
                    value.or(default.map(str::to_owned)).unwrap_or_else(|| word::hole(name))
                }
                ("tty", _) => String::new(),
                (name, "") if crate::shell::is_name(name) => word::hole(name),
                _ => format!("{{{placeholder}}}"),
            }
        })
    }

    /// The value of a placeholder that tox defines itself.
    fn fact(&self, placeholder: &str) -> Option<String> {
        let root = &self.tox.shell.cwd;
        Some(match placeholder.replace('_', "").as_str() {
            "/" => "/".to_owned(),
            "envname" => self.name.to_owned(),
            "envpython" | "basepython" => "python".to_owned(),
            "toxinidir" | "toxroot" => root.clone(),
            "toxworkdir" | "workdir" => format!("{root}/.tox"),
            "envdir" => format!("{root}/.tox/{}", self.name),
            folder if among("envtmpdir envlogdir envbindir envsitepackagesdir tempdir distdir", folder) => {
                format!("{root}/.tox/{}/{folder}", self.name)
            }
            _ => return None,
        })
    }
}
