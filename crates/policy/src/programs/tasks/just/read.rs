//! Sorts a `justfile`'s lines into recipes, variables and settings.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::expression::{tokens, unquoted};
use crate::files;
use crate::programs::tasks::{Format, MAX_DEPTH, Manifest, Stamp, manifest};
use crate::shell::Shell;
use crate::walk::Walk;

#[derive(Debug, Default)]
pub struct Justfile {
    pub path: String,
    pub folder: String,
    recipes: HashMap<String, Recipe>,
    pub first_recipe: Option<String>,
    /// Each variable's expression.
    pub variables: HashMap<String, Vec<String>>,
    pub exported: HashSet<String>,
    pub settings: HashMap<String, String>,
    aliases: HashMap<String, String>,
    /// Each module's path, if one is given.
    modules: HashMap<String, Option<String>>,
    /// The path of each import, and what was there.
    imports: HashMap<String, Option<Stamp>>,
}

/// What was last made of a text and its imports.
#[derive(Default)]
struct Latest(RefCell<Option<Rc<Justfile>>>);

impl Format for Latest {
    fn parse(_: &str) -> Option<Self> {
        Some(Self::default())
    }
}

#[derive(Debug, Default)]
pub struct Recipe {
    name: String,
    pub parameters: Vec<Parameter>,
    /// Recipes that run first, each with the expressions for its arguments.
    pub before: Vec<(String, Vec<String>)>,
    pub after: Vec<(String, Vec<String>)>,
    pub body: String,
    attributes: String,
}

#[derive(Debug, Default)]
pub struct Parameter {
    pub name: String,
    pub default: Vec<String>,
    pub is_variadic: bool,
    pub is_exported: bool,
}

impl Justfile {
    /// It is sorted again only once the call has changed it or one of its imports.
    pub fn read(walk: &Walk, shell: &Shell, manifest: Manifest) -> Rc<Self> {
        let latest: Rc<Latest> = manifest.parsed().unwrap_or_default();
        let is_same = |(path, stamp): (&String, &Option<Stamp>)| {
            import(walk, shell, path).as_ref().map(Manifest::stamp) == *stamp
        };
        if let Some(file) = latest.0.borrow().clone().filter(|file| file.imports.iter().all(is_same)) {
            return file;
        }
        let mut file = Self { path: manifest.path.clone(), folder: manifest.folder.clone(), ..Self::default() };
        file.add(walk, shell, &manifest, 0);
        Rc::clone(latest.0.borrow_mut().insert(Rc::new(file)))
    }

    fn add(&mut self, walk: &Walk, shell: &Shell, manifest: &Manifest, depth: usize) {
        manifest::charge_parsing(walk, manifest.text());
        let (mut lines, mut attributes) = (manifest.text().lines().peekable(), String::new());
        while let Some(line) = lines.next() {
            if line.is_empty() || line.starts_with('#') {
                continue;
            }
            if line.starts_with('[') {
                attributes.push_str(line);
                continue;
            }
            let indented: Vec<&str> =
                std::iter::from_fn(|| lines.next_if(|line| line.is_empty() || line.starts_with([' ', '\t', '}', ')'])))
                    .collect();
            let words = tokens(line);
            match words.iter().map(String::as_str).collect::<Vec<_>>().as_slice() {
                ["alias", name, ":=", target] => drop(self.aliases.insert((*name).into(), (*target).into())),
                ["set", name] => drop(self.settings.insert((*name).into(), "true".into())),
                ["set", name, ":=", value, ..] => drop(self.settings.insert((*name).into(), (*value).into())),
                ["mod", "?", name, path @ ..] | ["mod", name, path @ ..] if !words.contains(&":".into()) => {
                    self.modules.insert((*name).into(), path.first().map(|path| unquoted(path).to_owned()));
                }
                ["import", .., path] if *path != unquoted(path) => {
                    let path = files::tidy(&shell.within(&manifest.folder).absolute(unquoted(path)));
                    if depth < MAX_DEPTH && !self.imports.contains_key(&path) {
                        let imported = import(walk, shell, &path);
                        self.imports.insert(path, imported.as_ref().map(Manifest::stamp));
                        imported.inspect(|imported| self.add(walk, shell, imported, depth + 1));
                    }
                }
                ["export", name, ":=", ..] | [name, ":=", ..] => {
                    self.exported.extend(line.starts_with("export ").then(|| (*name).to_owned()));
                    let expression = words.iter().skip_while(|word| *word != ":=").skip(1).cloned();
                    self.variables.insert((*name).into(), expression.chain(tokens(&indented.join("\n"))).collect());
                }
                _ => {
                    if let Some(recipe) = Recipe::read(&words, &indented, std::mem::take(&mut attributes)) {
                        self.add_recipe(recipe);
                    }
                }
            }
        }
    }

    /// Of several recipes with one name, the one for this system counts, or else the first.
    fn add_recipe(&mut self, recipe: Recipe) {
        self.first_recipe.get_or_insert_with(|| recipe.name.clone());
        if !self.recipes.contains_key(&recipe.name) || recipe.suits_this_system() {
            self.recipes.insert(recipe.name.clone(), recipe);
        }
    }

    pub fn recipe(&self, name: &str) -> Option<&Recipe> {
        self.recipes.get(self.aliases.get(name).map_or(name, String::as_str))
    }

    pub fn module(&self, walk: &Walk, shell: &Shell, name: &str) -> Option<Manifest> {
        let names = match self.modules.get(name)? {
            Some(path) => format!("{path} {path}/mod.just {path}/justfile"),
            None => format!("{name}.just {name}/mod.just {name}/justfile {name}/.justfile"),
        };
        Manifest::within(walk, shell, &self.folder, &names)
    }

    pub fn is_set(&self, setting: &str) -> bool {
        self.settings.get(setting).is_some_and(|value| value == "true")
    }
}

fn import(walk: &Walk, shell: &Shell, path: &str) -> Option<Manifest> {
    /// What a look at the disk costs, in bytes of the walk's budget.
    const LOOK_COST: usize = 512;
    walk.charge(LOOK_COST);
    Manifest::read(walk, shell, path)
}

/// The next token, or all those up to the bracket that closes it.
fn group<'t>(tokens: &mut impl Iterator<Item = &'t String>) -> Vec<String> {
    let (mut group, mut depth) = (Vec::new(), 0_usize);
    for token in tokens {
        depth = (depth + usize::from(token == "(")).saturating_sub(usize::from(token == ")"));
        group.push(token.clone());
        if depth == 0 {
            break;
        }
    }
    group
}

impl Recipe {
    fn read(header: &[String], lines: &[&str], attributes: String) -> Option<Self> {
        let (signature, needs) = header.split_at(header.iter().position(|token| token == ":")?);
        let mut signature = signature.iter().skip_while(|token| *token == "@");
        let mut recipe = Self { name: signature.next()?.clone(), attributes, ..Self::default() };
        let mut next = Parameter::default();
        while let Some(token) = signature.next() {
            match (token.as_str(), recipe.parameters.last_mut()) {
                ("*" | "+", _) => next.is_variadic = true,
                ("$", _) => next.is_exported = true,
                ("=", Some(last)) => last.default = group(&mut signature),
                (name, _) => recipe.parameters.push(Parameter { name: name.to_owned(), ..std::mem::take(&mut next) }),
            }
        }
        let (mut needs, mut calls) = (needs.iter().skip(1), &mut recipe.before);
        loop {
            match group(&mut needs).as_slice() {
                [name] if name == "&&" => calls = &mut recipe.after,
                [name] => calls.push((name.clone(), Vec::new())),
                [_, name, arguments @ .., _] => calls.push((name.clone(), arguments.to_vec())),
                _ => break,
            }
        }
        let indent =
            lines.iter().find(|line| !line.trim().is_empty()).map_or(0, |line| line.len() - line.trim_start().len());
        recipe.body = lines.iter().map(|line| line.get(indent..).unwrap_or_default()).collect::<Vec<_>>().join("\n");
        Some(recipe)
    }

    pub fn most_arguments(&self) -> usize {
        if self.parameters.iter().any(|parameter| parameter.is_variadic) { usize::MAX } else { self.parameters.len() }
    }

    /// The text of an attribute's argument, which is empty if it has none.
    pub fn attribute(&self, name: &str) -> Option<&str> {
        let mut all = self.attributes.split(['[', ']', ',']).map(str::trim);
        let rest =
            all.find_map(|one| one.strip_prefix(name).filter(|rest| rest.is_empty() || rest.starts_with(['(', ':'])))?;
        Some(rest.trim_matches(['(', ')', ':', ' ']))
    }

    fn suits_this_system(&self) -> bool {
        [std::env::consts::OS, std::env::consts::FAMILY].iter().any(|system| self.attribute(system).is_some())
    }
}
