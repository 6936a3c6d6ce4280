//! Which registries the user's npm is set to, read without starting it.

use std::env;
use std::path::PathBuf;

use crate::ecosystem::registry::settings::{in_home, read, variable, variables};

/// Every setting that names a registry.
pub fn registries() -> Vec<String> {
    let mut registries = Vec::new();
    for (name, value) in variables() {
        if name.strip_prefix("npm_config_").is_some_and(names_registry) {
            registries.push(format!("{name}={value}"));
        }
    }
    for text in files().filter_map(|path| read(&path)) {
        let settings = text
            .lines()
            .filter(|line| !line.trim_start().starts_with(['#', ';']))
            .filter_map(|line| line.split_once('='));
        for (key, value) in settings {
            if names_registry(key.trim()) {
                registries.push(format!("{}={}", key.trim(), expanded(value.trim())));
            }
        }
    }
    registries
}

/// `scope` lends its registry to the packages that have no scope.
fn names_registry(key: &str) -> bool {
    key.ends_with("registry") || key == "scope"
}

/// The user's file, then the installation's.
fn files() -> impl Iterator<Item = PathBuf> {
    let user = path_setting("userconfig").or_else(|| in_home(".npmrc"));
    let in_prefix = || {
        Some(
            path_setting("prefix")
                .or_else(node_prefix)?
                .join("etc/npmrc"),
        )
    };
    [user, path_setting("globalconfig").or_else(in_prefix)]
        .into_iter()
        .flatten()
}

fn path_setting(key: &str) -> Option<PathBuf> {
    let (_, value) = variables()
        .into_iter()
        .find(|(name, _)| name.strip_prefix("npm_config_") == Some(key))?;
    Some(value.into())
}

fn node_prefix() -> Option<PathBuf> {
    if cfg!(windows) {
        return Some(PathBuf::from(variable("APPDATA")?).join("npm"));
    }
    let path = env::var_os("PATH")?;
    let node =
        env::split_paths(&path).find_map(|folder| folder.join("node").canonicalize().ok())?;
    Some(node.parent()?.parent()?.to_owned())
}

/// With each `${NAME}` replaced by that variable.
fn expanded(value: &str) -> String {
    let mut expanded = value.to_owned();
    for (name, _) in value
        .split("${")
        .skip(1)
        .filter_map(|rest| rest.split_once('}'))
    {
        expanded = expanded.replace(&format!("${{{name}}}"), &variable(name).unwrap_or_default());
    }
    expanded
}
