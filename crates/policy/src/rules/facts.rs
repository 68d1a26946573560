//! Facts from the user's files that name where a tool acts. They are read only for a call that a rule has matched.

use configparser::ini::Ini;
use sayso_model::yaml;
use serde_json::Value;

use crate::shell::Shell;
use crate::walk::Walk;

/// A fact that an earlier part of the call changes, as `kubectl config use-context` does.
#[derive(Debug)]
pub struct Choice {
    fact: String,
    pub now: String,
    /// What still holds if that command fails.
    pub before: String,
}

/// Notes a choice, given as `fact=value`.
pub fn choose(walk: &mut Walk, shell: &Shell, choice: &str) {
    if let Some((fact, now)) = choice.split_once('=').filter(|_| shell.host.is_none()) {
        let before = on_record(walk, shell, fact).unwrap_or_default();
        walk.choices.retain(|earlier| earlier.fact != fact);
        walk.choices.push(Choice { fact: fact.to_owned(), now: now.to_owned(), before });
    }
}

pub fn look_up(walk: &Walk, shell: &Shell, fact: &str) -> Option<String> {
    let recorded = on_record(walk, shell, fact);
    // A variable that has been set since then counts for more.
    let is_current = |choice: &&Choice| choice.fact == fact && choice.before == recorded.as_deref().unwrap_or_default();
    walk.choices.iter().find(is_current).map(|choice| choice.now.clone()).or(recorded)
}

fn on_record(walk: &Walk, shell: &Shell, fact: &str) -> Option<String> {
    let variable = |name: &str| shell.get(name).filter(|value| !value.is_empty());
    let read = |path: &str| walk.files.read_script(path, shell);
    let json = |path: &str| serde_json::from_str::<Value>(&read(path)?).ok();
    let folder =
        |name: &str, default: &str| variable(name).unwrap_or_else(|| format!("{}/{default}", shell.value("HOME")));
    match fact {
        "folder" => {
            Some(shell.host.as_ref().map_or_else(|| walk.files.shown(shell.cwd.as_ref()), |host| host.name.clone()))
        }
        "repository" => walk.files.repository_of(shell)?.slug(),
        "package" => package(&read),
        "aws-profile" => {
            variable("AWS_PROFILE").or_else(|| variable("AWS_DEFAULT_PROFILE")).or_else(|| Some("default".to_owned()))
        }
        "kubernetes-context" => std::env::split_paths(&folder("KUBECONFIG", ".kube/config")).find_map(|path| {
            let settings = yaml::parse(&read(path.to_str()?)?)?;
            settings.get("current-context")?.as_str().filter(|name| !name.is_empty()).map(str::to_owned)
        }),
        "gcloud-project" => variable("CLOUDSDK_CORE_PROJECT").or_else(|| {
            let folder = folder("CLOUDSDK_CONFIG", ".config/gcloud");
            let active =
                variable("CLOUDSDK_ACTIVE_CONFIG_NAME").or_else(|| read(&format!("{folder}/active_config")))?;
            let mut settings = Ini::new();
            settings.read(read(&format!("{folder}/configurations/config_{}", active.trim()))?).ok()?;
            settings.get("core", "project")
        }),
        "azure-subscription" => {
            let profile = json(&format!("{}/azureProfile.json", folder("AZURE_CONFIG_DIR", ".azure")))?;
            let default = profile
                .get("subscriptions")?
                .as_array()?
                .iter()
                .find(|one| one.get("isDefault") == Some(&Value::Bool(true)))?;
            default.get("name")?.as_str().map(str::to_owned)
        }
        "terraform-workspace" => {
            variable("TF_WORKSPACE").or_else(|| Some(read(".terraform/environment")?.trim().to_owned()))
        }
        "docker-context" => variable("DOCKER_HOST").or_else(|| variable("DOCKER_CONTEXT")).or_else(|| {
            json(&format!("{}/config.json", folder("DOCKER_CONFIG", ".docker")))?
                .get("currentContext")?
                .as_str()
                .map(str::to_owned)
        }),
        _ => None,
    }
}

/// The name and version in the directory's manifest.
fn package(read: &dyn Fn(&str) -> Option<String>) -> Option<String> {
    let section = |path: &str, name: &str| toml::from_str::<Value>(&read(path)?).ok()?.get(name).cloned();
    let manifest = read("package.json")
        .and_then(|text| serde_json::from_str::<Value>(&text).ok())
        .or_else(|| section("Cargo.toml", "package"))
        .or_else(|| section("pyproject.toml", "project"))?;
    let fields: Vec<&str> = ["name", "version"].iter().map_while(|field| manifest.get(field)?.as_str()).collect();
    (!fields.is_empty()).then(|| fields.join(" "))
}
