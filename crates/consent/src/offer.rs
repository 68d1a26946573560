//! The narrowest grants for a call.

use std::path::{Path, PathBuf};

use sayso_model::{Class, Request};

use crate::directive::Draft;
use crate::scope::last_word;
use crate::{DEFAULT_DURATION, Holder, MAX_SCOPES, Need, On, Scope, Terms};

/// More lines than this are no help to someone who must type them.
const MAX_LINES: usize = 3;

/// What the dialog's middle button grants: only the paths and the exact targets shown, to this session.
///
/// There is none for `system` and `unseen`, whose target is only a folder, so that "these" would mean anything.
pub fn for_these(request: &Request) -> Option<Terms> {
    let mut scopes = Vec::new();
    for need in Need::seen_in(&request.actions)? {
        let (path, on) = match need {
            Need::Path(_, path) => (path, None),
            Need::Guarded(..) => continue,
            Need::Outward { class, .. } if !class.is_outward() => return None,
            Need::Outward { directory, target, name, .. } => {
                (directory, Some(On::Exact { target: target.into(), name: name.into() }))
            }
        };
        let scope = Scope { classes: vec![need.class()], path: path.into(), on };
        if !scopes.contains(&scope) {
            scopes.push(scope);
        }
        if scopes.len() > MAX_SCOPES {
            return None;
        }
    }
    let (host, holder) = (request.host.clone(), Some(Holder::of(request)));
    let terms = Terms { host, holder, scopes, duration: DEFAULT_DURATION, uses: None };
    terms.check().is_ok().then_some(terms)
}

/// The fewest and narrowest directives that would cover a call, for a prompt whose paths start from `project`.
/// Empty if none would, or if it would take the whole of `home`.
pub fn narrowest_directives(request: &Request, project: &Path, home: &Path) -> Vec<String> {
    let needs = Need::seen_in(&request.actions).unwrap_or_default();
    let directives = |scopes: Vec<Scope>| {
        let is_too_wide = scopes.iter().any(|scope| home.starts_with(&scope.path));
        let lines = scopes.iter().map(|scope| Draft::of(scope, project).map(|draft| draft.to_string()));
        lines.collect::<Option<Vec<_>>>().filter(|_| !is_too_wide)
    };
    let each_path = scopes(&needs, |_, path| path.to_owned());
    let one_folder = || scopes(&needs, |class, path| common_folder(&needs, class, path));
    each_path.or_else(one_folder).and_then(directives).unwrap_or_default()
}

/// Scopes that cover every need, with `widen` choosing the folder for a path, unless they would be too many.
fn scopes(needs: &[Need], widen: impl Fn(Class, &Path) -> PathBuf) -> Option<Vec<Scope>> {
    let mut scopes: Vec<Scope> = Vec::new();
    for &need in needs {
        if scopes.iter().any(|scope| scope.covers(need)) {
            continue;
        }
        let (path, on) = match need {
            Need::Path(class, path) => (widen(class, path), None),
            Need::Guarded(_, path) => (path.into(), None),
            // A name that reads as a pattern would cover more than itself.
            Need::Outward { name, .. } if name.contains(['*', '?']) => return None,
            Need::Outward { class, directory, name, .. } => {
                let stands_alone = last_word(name).contains(['@', '#']);
                let pattern = if stands_alone { last_word(name) } else { name };
                (directory.into(), class.is_outward().then(|| On::Pattern(pattern.into())))
            }
        };
        scopes.push(Scope { classes: vec![need.class()], path, on });
        if scopes.len() > MAX_LINES {
            return None;
        }
    }
    Some(scopes)
}

/// The deepest folder above `one` that holds every path of a class.
fn common_folder(needs: &[Need], class: Class, one: &Path) -> PathBuf {
    let holds =
        |folder: &Path, need: &Need| !matches!(need, Need::Path(of, path) if *of == class && !path.starts_with(folder));
    one.ancestors().find(|folder| needs.iter().all(|need| holds(folder, need))).unwrap_or(one).to_owned()
}
