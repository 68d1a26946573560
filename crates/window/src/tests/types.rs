//! Keeps `ui/src/generated.ts` the same as the Rust types.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::{env, fs};

use ts_rs::{Config, TS, TypeVisitor};

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../ui/src/generated.ts");
const REWRITE: &str = "UPDATE_TYPES=1 cargo test -p sayso-window";

/// The commands, and every type that they reach.
#[derive(Default)]
pub(crate) struct Types {
    commands: RefCell<String>,
    declarations: RefCell<BTreeMap<String, String>>,
}

fn config() -> Config {
    Config::new().with_large_int("number")
}

impl Types {
    pub(crate) fn name<T: TS + 'static>(&self) -> String {
        (&mut &*self).visit::<T>();
        T::name(&config())
    }

    pub(crate) fn command(&self, name: &str, argument: Option<String>, answer: String) {
        let argument = argument.as_deref().unwrap_or("null");
        self.commands.borrow_mut().push_str(&format!("  {name}: {{ argument: {argument}; answer: {answer} }};\n"));
    }
}

impl TypeVisitor for &Types {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if T::output_path().is_some() {
            let declaration = format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&config()));
            if let Some(known) = self.declarations.borrow_mut().insert(T::ident(&config()), declaration.clone()) {
                return assert_eq!(known, declaration, "two types have one name");
            }
        }
        T::visit_generics(self);
        T::visit_dependencies(self);
    }
}

#[test]
fn the_pages_types_are_current() {
    let types = Types::default();
    crate::commands::declare(&types);
    let declarations: Vec<String> = types.declarations.take().into_values().collect();
    let text = format!(
        "// Written from crates/window by `{REWRITE}`.\n\nexport interface Commands {{\n{}}}\n\n{}",
        types.commands.take(),
        declarations.join("\n"),
    );
    let text: String = text.lines().map(|line| format!("{}\n", line.trim_end())).collect();
    if env::var_os("UPDATE_TYPES").is_some() {
        fs::write(FILE, &text).unwrap();
    }
    assert!(fs::read_to_string(FILE).unwrap() == text, "ui/src/generated.ts is out of date: run `{REWRITE}`");
}
