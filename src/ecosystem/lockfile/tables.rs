//! What the lockfiles in TOML have in common: a list of tables with a name and a version.

use toml::{Table, Value};

use super::locked::Locked;
use crate::ecosystem::Ecosystem;

pub(super) fn parse(text: &str) -> Result<Value, String> {
    let root = Value::Table(text.parse::<Table>().map_err(|error| {
        let before = text.bytes().take(error.span().map_or(0, |span| span.start));
        let line = before.filter(|&byte| byte == b'\n').count() + 1;
        format!("line {line} is not valid TOML: {}", error.message())
    })?);
    let is_manifest = root.get("package").is_some_and(Value::is_table)
        || root.get("project").is_some()
        || (root.get("tool").is_some() && root.get("lock-version").is_none());
    if is_manifest {
        return Err("this is a project's manifest, not its lockfile".to_owned());
    }
    if packages(&root).any(|package| text_at(package, &["name"]).is_none()) {
        return Err("a package in it has no name".to_owned());
    }
    Ok(root)
}

pub fn packages(root: &Value) -> impl Iterator<Item = &Value> {
    list(root, "package").chain(list(root, "packages"))
}

pub fn list<'a>(table: &'a Value, key: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
    table
        .get(key)
        .and_then(Value::as_array)
        .into_iter()
        .flatten()
}

pub fn text_at<'a>(table: &'a Value, path: &[&str]) -> Option<&'a str> {
    path.iter()
        .try_fold(table, |table, key| table.get(key))?
        .as_str()
}

pub fn named(ecosystem: Ecosystem, package: &Value) -> Locked {
    let [name, version] =
        ["name", "version"].map(|key| text_at(package, &[key]).unwrap_or_default());
    Locked::new(ecosystem, name, version)
}
