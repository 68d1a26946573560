//! Calls that reach a database: by SQL, or through a model or a driver.

use serde_json::Value as Json;

use super::super::foreign::Database;
use super::{Effect, Entry, Script, Site, Value};
use crate::api::fields;
use crate::code::{self, Source};
use crate::findings;
use crate::rules::Language;
use crate::walk::Details;
use crate::word::{self, among};

/// Methods that narrow a query to some rows.
const NARROWING: &str = "filter filter_by exclude find find_by findOrFail findOne findById find_one get get_or_create \
    first last take limit eq neq in in_ lt lte gt gte like match is only onlyTrashed doc document create create_user";
/// Names on the way to a table that are not the table's.
const PLUMBING: &str = "objects all query unscoped db session prisma client getRepository createQueryBuilder table \
    collection from schema metadata meta __table__ model knex default database connection withTrashed <item>";
/// Methods that find keys by a pattern.
const SEARCHES: &str = "keys scan scan_iter scanIterator scanStream";
/// Words in the names of keys that nobody would miss.
const DISPOSABLE_KEYS: &str = "cache cached tmp temp test lock locks ratelimit rate throttle";

impl Script<'_, '_, '_> {
    /// A connection, which remembers its database.
    pub(super) fn connect(&mut self, entry: &Entry, site: &Site) -> Value {
        let Value::Foreign(mut connection) = self.result_of(site) else { return Value::Nothing };
        let arguments = self.json_of(site.arguments);
        let field = |names: &str| fields::texts(&arguments, names).into_iter().next();
        let address = self.taken_text(entry, site, 0).or_else(|| field("connectionstring url uri dsn connection"));
        let in_url = address.as_deref().and_then(|address| {
            let (scheme, rest) = address.split_once(':')?;
            let path = rest.strip_prefix("///").or(rest.strip_prefix("//")).unwrap_or(rest);
            among("sqlite sqlite3 duckdb file", scheme.split('+').next()?).then(|| path.to_owned())
        });
        let own = (entry.effect == Effect::DatabaseFile).then(|| address.clone().unwrap_or_default());
        let database = match field("filename storage").or(in_url).or(own) {
            Some(name) => Some(Database { name, is_file: true }),
            None => {
                let named =
                    [field("database dbname db"), field("host")].into_iter().flatten().collect::<Vec<_>>().join(" on ");
                Some(named).filter(|name| !name.is_empty()).or(address).map(|name| Database { name, is_file: false })
            }
        };
        if database.is_some() {
            std::rc::Rc::make_mut(&mut connection).database = database;
        }
        Value::Foreign(connection)
    }

    /// The database that a call reaches, as a target, or `None` if nobody would miss it.
    fn database(&mut self, site: &Site) -> Option<String> {
        self.settle();
        let Value::Foreign(result) = self.result_of(site) else { return None };
        match &result.database {
            _ if self.is_stand_in(site) => None,
            Some(Database { name, is_file: true }) if code::is_disposable_database(self.walk, &self.shell, name) => {
                None
            }
            Some(Database { name, .. }) => Some(name.clone()),
            None => Some(String::new()),
        }
    }

    pub(super) fn query(&mut self, entry: &Entry, site: &Site) -> Option<()> {
        let text = self.taken_text(entry, site, 0)?;
        code::reads_as_sql(self.walk.files.note_unknown(&text)).then_some(())?;
        if let Value::Foreign(result) = self.result_of(site)
            && let Some(Database { name, is_file: true }) = &result.database
        {
            code::note_sql(self.walk, &self.shell, name, &text);
        }
        if let Some(target) = self.database(site) {
            code::judge(self.walk, &Source { target: &target, ..Source::new(Language::Sql, &text, &self.shell) });
        }
        Some(())
    }

    pub(super) fn wipe(&mut self, entry: &Entry, site: &Site) -> Option<()> {
        let filter = self.taken(entry, site, 0).map(|filter| self.heap.json(&filter));
        if entry.effect == Effect::WipeUnfiltered && is_narrowed(site, filter.as_ref()) {
            return Some(());
        }
        let pattern = if entry.effect == Effect::WipeListed { Some(searched_keys(site)?) } else { None };
        let target = self.database(site)?;
        let details = Details {
            summary: entry.does.to_owned(),
            target: code::database_target(self.walk, &self.shell, &target),
            object: pattern.or_else(|| self.table_of(entry, site)).unwrap_or_else(|| "the whole database".to_owned()),
            ..Details::default()
        };
        self.walk.report(&findings::SCRIPT_WIPE, details);
        Some(())
    }

    /// The table or model that a call is about: named in an argument, or on the way to the method.
    fn table_of(&self, entry: &Entry, site: &Site) -> Option<String> {
        let is_name =
            |text: &String| !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c));
        let bare = |text: &str| word::shown(text).trim_start_matches('$').to_owned();
        let first_of = |arguments: &Json| arguments.get(0)?.as_str().map(bare).filter(is_name);
        if entry.does.contains("database") {
            return site.arguments.listed.first()?.known().map(str::to_owned);
        }
        let is_plumbing = |name: &str| among(PLUMBING, name) || among(PLUMBING, &name.to_lowercase());
        let before =
            site.callee.names.iter().rev().nth(1).filter(|name| !is_plumbing(name) && !name.starts_with('@')).cloned();
        let given = || site.callee.settings.last().and_then(|arguments| first_of(arguments));
        let on_the_way = || site.callee.names.iter().rev().skip(1).find(|name| !is_plumbing(name)).cloned();
        first_of(&self.json_of(site.arguments)).or(before).or_else(given).or_else(on_the_way)
    }
}

/// The keys that a call is given, if a search found them and they are worth keeping.
fn searched_keys(site: &Site) -> Option<String> {
    let is_search =
        |names: &[String]| names.first() == site.callee.names.first() && names.iter().any(|name| among(SEARCHES, name));
    let search = site.arguments.all().find_map(|value| match value {
        Value::Foreign(found) if is_search(&found.names) => Some(found),
        _ => None,
    })?;
    let given = search.settings.last().map(|arguments| fields::leaves(arguments)).unwrap_or_default();
    let pattern = given.iter().find(|text| text.contains('*')).map_or("*", String::as_str);
    let is_disposable = pattern.split(|c: char| !c.is_alphanumeric()).any(|part| among(DISPOSABLE_KEYS, part));
    (!is_disposable).then(|| format!("keys {}", word::shown(pattern)))
}

fn is_narrowed(site: &Site, filter: Option<&Json>) -> bool {
    let narrows = |name: &str| among(NARROWING, name) || name.to_ascii_lowercase().contains("where");
    let was_given_filter = site.callee.settings.iter().any(|arguments| arguments.get(0).is_some());
    let by_method = site
        .callee
        .names
        .iter()
        .rev()
        .skip(1)
        .any(|name| narrows(name) && (was_given_filter || !among("filter get", name)));
    let is_condition = |(key, value): (&String, &Json)| match key.as_str() {
        "where" | "filter" => value.as_object().is_none_or(|conditions| !conditions.is_empty()),
        "query" => value.get("match_all").is_none(),
        other => !among("match_all truncate cascade force transaction restartIdentity synchronize_session", other),
    };
    let by_argument = match filter {
        Some(Json::Object(fields)) => fields.iter().any(is_condition),
        Some(other) => !other.is_null(),
        None => false,
    };
    // Only the items of `all` are every row.
    let is_one_item =
        site.callee.names.windows(2).any(|pair| matches!(pair, [list, item] if item == "<item>" && list != "all"));
    let is_one_key = matches!(site.arguments.listed.first(), Some(Value::Text(_) | Value::Number(_)));
    by_method || by_argument || is_one_item || is_one_key && site.name() == "delete" || narrows(site.next)
}
