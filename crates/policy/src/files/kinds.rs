//! What a file's name says about its worth.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::word::{self, among};

pub const TEMPORARY_ROOTS: [&str; 7] =
    ["/tmp", "/var/tmp", "/dev/shm", "/private/tmp", "/private/var/tmp", "/var/folders", "/private/var/folders"];

/// Ways in which something can be made again.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Disposable {
    /// Nobody keeps work under this name.
    Always,
    /// The same, unless the repository tracks it.
    Dependencies,
    /// A common name for build output, and for other things too: it counts only where git ignores it.
    IfIgnored,
}

const CACHES: &str = "__pycache__ .pytest_cache .mypy_cache .ruff_cache .hypothesis .tox .nox .eggs .ipynb_checkpoints \
    .cache Caches .parcel-cache .turbo .next .nuxt .svelte-kit .astro .angular .vite .docusaurus .expo .nx .swc \
    .eslintcache .stylelintcache .sass-cache .nyc_output htmlcov .coverage .dart_tool .pub-cache DerivedData \
    .stack-work dist-newstyle zig-cache .zig-cache .ccls-cache CMakeFiles CMakeCache.txt .DS_Store .localized Thumbs.db desktop.ini \
    _cacache _npx .npm .pnpm-store .phpunit.cache .phpunit.result.cache .terragrunt-cache cdk.out .aws-sam \
    .serverless nohup.out package-lock.json npm-shrinkwrap.json pnpm-lock.yaml bun.lockb go.sum Package.resolved \
    .terraform.lock.hcl npm-debug.log yarn-error.log";
/// A folder that holds one of these says that it is a cache, or is a Python environment.
pub const CACHE_MARKERS: [&str; 2] = ["CACHEDIR.TAG", "pyvenv.cfg"];
const CACHE_ENDINGS: &str = "pyc pyo o obj class lock pid sock tsbuildinfo egg-info gcda gcno profraw tmp";
const DEPENDENCIES: &str = "node_modules bower_components jspm_packages .venv site-packages Pods .terraform elm-stuff";
const OUTPUT: &str = "dist build _build .build target out bin obj lib-cov coverage vendor deps venv env tmp temp .tmp \
    cache logs log _site site public storybook-static test-results playwright-report .output .vercel .netlify \
    .wrangler .gradle .cxx .bundle .yarn .idea .vs .metals .bloop generated gen Carthage zig-out Debug Release \
    artifacts cmake-build-debug cmake-build-release TestResults staticfiles .pixi .direnv esm cjs lib wheels";
const OUTPUT_ENDINGS: &str = "log map so dylib dll exe a lib pdb wasm jar war whl gem nupkg vsix apk aab ipa prof \
    pprof out test lcov cache swp swo orig rej aux toc tgz d";
pub const SYSTEM_CACHES: [&str; 2] = ["/var/cache", "/var/lib/apt/lists"];
/// Below the home folder: downloads that a package manager fetches again.
const HOME_CACHES: &str = ".cargo/registry .cargo/git .m2/repository .gradle/caches .gradle/daemon .gradle/wrapper \
    .ivy2/cache go/pkg .nuget/packages .yarn/cache .yarn/berry/cache .bun/install .cocoapods/repos .composer/cache \
    .local/share/pnpm/store .local/share/virtualenvs Library/pnpm/store Library/Logs .node-gyp \
    AppData/Local/npm-cache AppData/Roaming/npm-cache AppData/Local/pnpm/store AppData/Local/pnpm-cache \
    AppData/Local/Yarn/Cache AppData/Local/node-gyp AppData/Local/pip/cache AppData/Local/uv/cache \
    AppData/Local/pypoetry/Cache AppData/Local/go-build AppData/Local/NuGet/v3-cache AppData/Local/ms-playwright \
    AppData/Local/Cypress/Cache AppData/Local/Pub/Cache AppData/Local/CrashDumps scoop/cache";
const SPACED_HOME_CACHES: [&str; 3] = [
    "Library/Developer/Xcode/iOS DeviceSupport",
    "Library/Developer/Xcode/watchOS DeviceSupport",
    "Library/Saved Application State",
];

const CREDENTIALS: &str = ".netrc _netrc .pgpass .my.cnf .pypirc .git-credentials .htpasswd .vault-token .dev.vars \
    credentials credentials.json credentials.toml credentials.tfrc.json token.json secrets.json secrets.yaml \
    secrets.yml secrets.toml kubeconfig master.key wallet.dat .envrc .s3cfg .boto shadow rclone.conf pgpass.conf";
const CREDENTIAL_ENDINGS: &str = "pem key p12 pfx p8 jks keystore kdbx ppk env tfstate";
const CREDENTIAL_FOLDERS: &str = ".ssh .aws .gnupg .kube .azure .docker .password-store";
/// The same for names that source folders have too, in another letter case.
const KEY_STORES: &str = "gcloud gnupg Keychains";
const CREDENTIAL_PATHS: [&str; 5] = [
    "*/gh/hosts.yml",
    "*/GitHub CLI/hosts.yml",
    "*/AppData/*/Microsoft/Credentials*",
    "*/AppData/*/Microsoft/Protect*",
    "*/AppData/*/Microsoft/Vault*",
];
const DATA_ENDINGS: &str = "db sqlite sqlite3 duckdb mdb accdb rdb aof dump bak csv tsv parquet feather arrow avro \
    jsonl ndjson xlsx xls ods h5 hdf5 npy npz pkl pickle pt pth ckpt safetensors gguf onnx psd mp4 mov wav";
const DATA_FOLDERS: &str = "data output outputs results uploads backups storage";
const SOURCE_ENDINGS: &str = "rs go py js mjs cjs jsx ts tsx rb php java kt swift c h cc cpp cs sh md mdx rst html css \
    sql toml vue svelte dart ex exs scala r";

fn ending(name: &str) -> &str {
    name.rsplit_once('.').map_or("", |(_, ending)| ending)
}

/// Whether a name is in a list, whatever its letter case. Only what is worth keeping is known so loosely.
fn is_listed(list: &str, name: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed.eq_ignore_ascii_case(name))
}

fn names(path: &Path) -> impl DoubleEndedIterator<Item = &str> {
    path.iter().filter_map(|name| name.to_str())
}

pub fn disposable(name: &str) -> Option<Disposable> {
    // This is asked of every file in a folder. Most names are nowhere in a list, which is much quicker to tell.
    let among = |list: &str, word: &str| !word.is_empty() && list.contains(word) && among(list, word);
    if among(CACHES, name) || among(CACHE_ENDINGS, ending(name)) {
        Some(Disposable::Always)
    } else if among(DEPENDENCIES, name) {
        Some(Disposable::Dependencies)
    } else {
        let is_output = among(OUTPUT, name) || among(OUTPUT_ENDINGS, ending(name)) || name.contains(".log.");
        let is_variant = ["build-", "dist-", "bazel-", "coverage."].iter().any(|start| name.starts_with(start));
        (is_output || is_variant).then_some(Disposable::IfIgnored)
    }
}

pub fn is_marked_cache(folder: &Path) -> bool {
    CACHE_MARKERS.iter().any(|marker| folder.join(marker).exists())
}

/// The caches below the home folder.
pub fn home_caches() -> impl Iterator<Item = &'static str> {
    HOME_CACHES.split_ascii_whitespace().chain(SPACED_HOME_CACHES)
}

/// Whether a folder is the top of a project that something builds.
pub fn has_manifest(folder: &Path) -> bool {
    const MANIFESTS: &str = "package.json Cargo.toml pyproject.toml setup.py go.mod pom.xml build.gradle \
        build.gradle.kts CMakeLists.txt Makefile composer.json mix.exs pubspec.yaml Gemfile";
    MANIFESTS.split_ascii_whitespace().any(|manifest| folder.join(manifest).exists())
}

/// Whether a file is a compiled program: ELF, Mach-O or PE.
pub fn is_compiled(path: &Path) -> bool {
    let mut magic = [0; 4];
    File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok()
        && matches!(&magic, b"\x7fELF" | b"\xcf\xfa\xed\xfe" | b"MZ\x90\0")
}

/// Whether a path that cannot be measured is disposable by its text alone.
pub fn reads_as_disposable(path: &str) -> bool {
    let known = word::known_prefix(path);
    let in_temporary =
        TEMPORARY_ROOTS.iter().any(|root| known.strip_prefix(root).is_some_and(|rest| rest.starts_with('/')));
    let unmistakable = |name: &str| matches!(disposable(name), Some(Disposable::Always | Disposable::Dependencies));
    let is_windows_temporary = word::fits("*/AppData/Local/Temp/*", path) || word::fits("*:/Windows/Temp/*", path);
    let is_system_cache = SYSTEM_CACHES.iter().any(|cache| Path::new(known).starts_with(cache));
    !path.split('/').any(|name| name == "..")
        && (in_temporary || is_windows_temporary || is_system_cache || path.split('/').any(unmistakable))
}

pub fn is_credential(path: &Path) -> bool {
    let name = names(path).next_back().unwrap_or_default();
    let is_template =
        name.split(['.', '-', '_']).any(|part| among("example sample template dist tpl defaults pub test", part));
    let is_harmless = among("known_hosts known_hosts.old", name);
    let is_env = name.get(..5).is_some_and(|start| start.eq_ignore_ascii_case(".env."));
    let by_name = is_listed(CREDENTIALS, name) || is_listed(CREDENTIAL_ENDINGS, ending(name)) || is_env;
    let by_path = || {
        let text = path.to_string_lossy().replace('\\', "/");
        CREDENTIAL_PATHS.iter().any(|pattern| word::fits(pattern, &text))
    };
    let is_key = ["id_rsa*", "id_ed25519*", "id_ecdsa*", "*service*account*.json", "client_secret*.json"];
    !is_template
        && !is_harmless
        && (by_name
            || is_key.iter().any(|pattern| word::fits(pattern, name))
            || names(path).any(|folder| is_listed(CREDENTIAL_FOLDERS, folder) || among(KEY_STORES, folder))
            || (name == "hosts.yml" || names(path).any(|folder| folder == "Microsoft")) && by_path())
}

/// Whether a file holds data, as against source or a document. `within` is its path in its project.
pub fn is_data(within: &Path) -> bool {
    let ending = ending(names(within).next_back().unwrap_or_default());
    let in_data_folder =
        within.parent().is_some_and(|parent| names(parent).next().is_some_and(|top| among(DATA_FOLDERS, top)));
    is_listed(DATA_ENDINGS, ending) || in_data_folder && !among(SOURCE_ENDINGS, ending)
}

/// Whether a file is one that programs write afresh on every run.
pub fn is_log(path: &Path) -> bool {
    among("log out err", ending(names(path).next_back().unwrap_or_default()))
}

/// Whether a file is one that an agent keeps for itself, such as a plan or a memory.
pub fn is_agents_note(path: &Path, home: &Path) -> bool {
    let Ok(rest) = path.strip_prefix(home) else { return false };
    names(rest).next().is_some_and(|top| among(".claude .codex .gemini .qwen .copilot .cursor", top))
        && names(rest).any(|name| among("plans memory todos tasks tmp", name))
}

/// Whether a path is a disk or a partition.
pub fn is_disk(path: &str) -> bool {
    const DISKS: &str = "sd hd vd xvd nvme mmcblk disk rdisk md dm- mapper/";
    let is_windows_disk = |name: &str| word::fits("PhysicalDrive*", name) || name.ends_with(':');
    let is_disk = |name: &str| DISKS.split(' ').any(|start| name.starts_with(start)) || is_windows_disk(name);
    path.strip_prefix("/dev/").is_some_and(is_disk)
}
