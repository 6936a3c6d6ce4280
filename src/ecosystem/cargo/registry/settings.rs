//! Which registries the user's cargo is set to, read without starting it.

use std::collections::BTreeMap;
use std::path::{self, Path, PathBuf};
use std::sync::LazyLock;

use toml::{Table, Value};

use crate::ecosystem::registry::settings::{
    in_home, is_same_address, read_toml, variable, variables,
};

/// Cargo refuses a ring of includes. This only has to end on one.
const INCLUDE_DEPTH: usize = 8;

/// The user's file and those that it includes. An earlier one overrides a later one.
static FILES: LazyLock<Vec<Table>> = LazyLock::new(|| {
    main_file()
        .map(|path| with_includes(&path, INCLUDE_DEPTH))
        .unwrap_or_default()
});

pub fn cargo_home() -> Option<PathBuf> {
    let home = variable("CARGO_HOME")
        .map(PathBuf::from)
        .or_else(|| in_home(".cargo"));
    path::absolute(home?).ok()
}

pub fn main_file() -> Option<PathBuf> {
    let home = cargo_home()?;
    ["config", "config.toml"]
        .into_iter()
        .map(|name| home.join(name))
        .find(|path| path.exists())
}

/// A file's settings, with each `include` path made absolute, so that they hold in any folder.
pub fn read_anchored(path: &Path) -> Option<Table> {
    let mut settings = read_toml(path)?;
    let folder = path.parent()?;
    for included in included_paths(&mut settings) {
        *included = folder.join(&included).to_string_lossy().into_owned();
    }
    Some(settings)
}

fn included_paths(settings: &mut Table) -> impl Iterator<Item = &mut String> {
    let includes = settings.get_mut("include").and_then(Value::as_array_mut);
    includes
        .into_iter()
        .flatten()
        .filter_map(|include| match include {
            Value::String(path) => Some(path),
            Value::Table(fields) => match fields.get_mut("path")? {
                Value::String(path) => Some(path),
                _ => None,
            },
            _ => None,
        })
}

fn with_includes(path: &Path, depth: usize) -> Vec<Table> {
    let Some(mut settings) = read_anchored(path).filter(|_| depth > 0) else {
        return Vec::new();
    };
    let included: Vec<PathBuf> = included_paths(&mut settings)
        .map(|path| PathBuf::from(&path))
        .collect();
    let mut files = vec![settings];
    for path in included.iter().rev() {
        files.extend(with_includes(path, depth - 1));
    }
    files
}

/// The name and `key` of each table under `section`, the overriding ones first.
fn named(section: &str, key: &str) -> Vec<(&'static str, &'static str)> {
    let tables = FILES
        .iter()
        .filter_map(|file| file.get(section)?.as_table())
        .flatten();
    tables
        .filter_map(|(name, table)| Some((name.as_str(), table.get(key)?.as_str()?)))
        .collect()
}

/// The index of each registry, and of each source that replaces one or is replaced.
pub fn indexes() -> Vec<String> {
    let mut by_name = BTreeMap::new();
    for (name, index) in named("registries", "index").into_iter().rev() {
        by_name.insert(name.to_lowercase().replace('-', "_"), index.to_owned());
    }
    for (variable, index) in variables() {
        if let Some(name) = variable
            .strip_prefix("cargo_registries_")
            .and_then(|rest| rest.strip_suffix("_index"))
        {
            by_name.insert(name.to_owned(), index);
        }
    }
    let sources = named("source", "registry")
        .into_iter()
        .map(|(_, index)| index.to_owned());
    by_name.into_values().chain(sources).collect()
}

/// An index as a lockfile's `source` spells it.
pub fn as_source(index: &str) -> String {
    if index.starts_with("sparse+") {
        index.to_owned()
    } else {
        format!("registry+{index}")
    }
}

/// The user's index that a lockfile's `source` names.
pub fn index_of(source: &str) -> Option<String> {
    let bare = |source: &str| {
        source
            .trim_end_matches('/')
            .trim_end_matches(".git")
            .to_owned()
    };
    indexes()
        .into_iter()
        .find(|index| is_same_address(&bare(&as_source(index)), &bare(source)))
}

/// Every setting that says where crates come from.
pub fn registries() -> Vec<String> {
    let set = variables()
        .into_iter()
        .filter(|(name, _)| name.starts_with("cargo_source_"));
    let mut registries: Vec<String> = set.map(|(name, value)| format!("{name}={value}")).collect();
    registries.extend(
        FILES
            .iter()
            .filter_map(|file| file.get("source"))
            .map(Value::to_string),
    );
    registries.extend(
        named("registries", "index")
            .iter()
            .map(|(name, index)| format!("{name}={index}")),
    );
    registries.extend(indexes());
    registries
}
