//! Which registry the user's cargo is set to, read without starting it.

use std::env;
use std::path::PathBuf;

use toml::Value;

use crate::ecosystem::registry::settings::{in_home, read_toml, variables};

pub fn cargo_home() -> Option<PathBuf> {
    env::var_os("CARGO_HOME")
        .map(PathBuf::from)
        .or_else(|| in_home(".cargo"))
}

/// Every setting that names a registry.
pub fn registries() -> Vec<String> {
    let is_address = |name: &str| {
        (name.starts_with("cargo_registr")
            && (name.ends_with("_index") || name.ends_with("_default")))
            || name.starts_with("cargo_source_")
    };
    let set = variables().into_iter().filter(|(name, _)| is_address(name));
    let mut registries: Vec<String> = set.map(|(name, value)| format!("{name}={value}")).collect();
    for settings in ["config", "config.toml"]
        .into_iter()
        .filter_map(|name| read_toml(&cargo_home()?.join(name)))
    {
        registries.extend(settings.get("source").map(Value::to_string));
        registries.extend(
            settings
                .get("registry")
                .and_then(|registry| registry.get("default"))
                .map(Value::to_string),
        );
        for (name, registry) in settings
            .get("registries")
            .and_then(Value::as_table)
            .into_iter()
            .flatten()
        {
            registries.extend(registry.get("index").map(|index| format!("{name}={index}")));
        }
    }
    registries
}
