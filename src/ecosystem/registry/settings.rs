//! Reads which registry the user's package managers are set to, without starting them.

use std::env;
use std::path::{Path, PathBuf};

use toml::{Table, Value};

use super::without_secrets;
use crate::base::folders::Folder;
use crate::base::text;
use crate::ecosystem::manifest::Ecosystem;

/// Text that differs whenever the registry does, and holds no credential.
pub fn registry_identity(ecosystem: Ecosystem, index_url: Option<&str>) -> String {
    let settings = match ecosystem {
        Ecosystem::Pypi => python_index(index_url)
            .into_iter()
            .map(|index| index.trim_end_matches('/').to_owned())
            .collect(),
        Ecosystem::Npm => npm_registries(),
        Ecosystem::Cargo => cargo_registries(),
    };
    without_secrets(&settings.join("\n"))
}

fn read(path: &Path) -> Option<String> {
    std::fs::read(path).ok().map(text::tidied)
}

fn read_toml(path: &Path) -> Option<Table> {
    read(path)?.parse().ok()
}

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

/// Sorted, with names in lower case.
fn variables() -> Vec<(String, String)> {
    let text = |(name, value): (std::ffi::OsString, std::ffi::OsString)| {
        Some((
            name.to_str()?.to_ascii_lowercase(),
            value.into_string().ok()?,
        ))
    };
    let mut variables: Vec<_> = env::vars_os().filter_map(text).collect();
    variables.sort();
    variables
}

fn in_home(path: &str) -> Option<PathBuf> {
    Some(env::home_dir()?.join(path))
}

/// Section, key and value of each setting.
fn ini(text: &str) -> Vec<(&str, &str, &str)> {
    let mut section = "";
    let mut settings = Vec::new();
    let mut lines = text
        .lines()
        .map(str::trim)
        .filter(|line| !line.starts_with(['#', ';']));
    while let Some(line) = lines.next() {
        if let Some(name) = line.strip_prefix('[') {
            section = name.trim_end_matches(']');
        } else if let Some((key, value)) = line.split_once('=').or_else(|| line.split_once(':')) {
            let next = lines.clone().next().filter(|next| next.starts_with("http"));
            settings.push((
                section,
                key.trim(),
                if value.is_empty() {
                    next.unwrap_or_default()
                } else {
                    value.trim()
                },
            ));
        }
    }
    settings
}

/// The flag, else pip's and uv's variables, else their files.
pub fn python_index(flag: Option<&str>) -> Option<String> {
    // uv lets a name stand before the address.
    let unnamed = |value: String| {
        value
            .find("=http")
            .map_or_else(|| value.clone(), |at| value[at + 1..].to_owned())
    };
    let from_variables = || {
        ["PIP_INDEX_URL", "UV_DEFAULT_INDEX", "UV_INDEX_URL"]
            .into_iter()
            .find_map(variable)
            .map(unnamed)
    };
    flag.map(str::to_owned)
        .or_else(from_variables)
        .or_else(pip_index)
        .or_else(uv_index)
}

fn pip_index() -> Option<String> {
    let name = if cfg!(windows) { "pip.ini" } else { "pip.conf" };
    let chosen = env::var_os("PIP_CONFIG_FILE").map(PathBuf::from);
    if chosen.as_deref() == Some(Path::new("/dev/null")) {
        return None;
    }
    let most_specific_first = [
        chosen,
        env::var_os("VIRTUAL_ENV").map(|folder| Path::new(&folder).join(name)),
        Folder::Config
            .base()
            .map(|folder| folder.join("pip").join(name)),
        in_home("Library/Application Support/pip/pip.conf"),
        in_home(".pip/pip.conf"),
        Some("/etc/pip.conf".into()),
        Some("/etc/xdg/pip/pip.conf".into()),
    ];
    let files: Vec<String> = most_specific_first
        .into_iter()
        .flatten()
        .filter_map(|path| read(&path))
        .collect();
    let settings: Vec<_> = files.iter().flat_map(|text| ini(text)).collect();
    ["install", "download", "global"]
        .into_iter()
        .find_map(|wanted| {
            let is_index = |(section, key, _): &&(&str, &str, &str)| {
                *section == wanted && matches!(*key, "index-url" | "index_url")
            };
            settings
                .iter()
                .find(is_index)
                .map(|(_, _, value)| (*value).to_owned())
        })
}

fn uv_index() -> Option<String> {
    let files = [
        env::var_os("UV_CONFIG_FILE").map(PathBuf::from),
        Folder::Config
            .base()
            .map(|folder| folder.join("uv/uv.toml")),
        Some("/etc/uv/uv.toml".into()),
    ];
    files
        .into_iter()
        .flatten()
        .filter_map(|path| read_toml(&path))
        .find_map(|settings| {
            let mut indexes = settings
                .get("index")
                .and_then(Value::as_array)
                .into_iter()
                .flatten();
            let default =
                indexes.find(|index| index.get("default").and_then(Value::as_bool) == Some(true));
            let address = default
                .and_then(|index| index.get("url"))
                .or(settings.get("index-url"));
            Some(
                address
                    .or_else(|| settings.get("pip")?.get("index-url"))?
                    .as_str()?
                    .to_owned(),
            )
        })
}

/// The login that `.netrc` has for a host, where pip and uv look too.
pub fn netrc_login(host: &str) -> Option<(String, String)> {
    let text = read(
        &env::var_os("NETRC")
            .map(PathBuf::from)
            .or_else(|| in_home(".netrc"))?,
    )?;
    let words: Vec<&str> = text.split_whitespace().collect();
    let start = words
        .windows(2)
        .position(|pair| pair == ["machine", host])?
        + 2;
    let entry = words[start..]
        .chunks_exact(2)
        .take_while(|pair| !matches!(pair[0], "machine" | "default"));
    let field = |name| {
        entry
            .clone()
            .find(|pair| pair[0] == name)
            .map(|pair| pair[1].to_owned())
    };
    Some((field("login").unwrap_or_default(), field("password")?))
}

fn npm_registries() -> Vec<String> {
    let variables = variables();
    let setting = |key: &str| {
        let found = variables
            .iter()
            .find(|(name, _)| name.strip_prefix("npm_config_") == Some(key));
        found.map(|(_, value)| PathBuf::from(value))
    };
    let node_prefix = || {
        let path = env::var_os("PATH")?;
        let node =
            env::split_paths(&path).find_map(|folder| folder.join("node").canonicalize().ok())?;
        Some(node.parent()?.parent()?.to_owned())
    };
    let global = setting("globalconfig")
        .or_else(|| Some(setting("prefix").or_else(node_prefix)?.join("etc/npmrc")));
    let files = [setting("userconfig").or_else(|| in_home(".npmrc")), global];
    let is_registry = |key: &str| key.ends_with("registry");
    let set = variables
        .iter()
        .filter(|(name, _)| name.starts_with("npm_config_") && is_registry(name));
    let mut registries: Vec<String> = set.map(|(name, value)| format!("{name}={value}")).collect();
    for text in files.into_iter().flatten().filter_map(|path| read(&path)) {
        for (_, key, value) in ini(&text)
            .into_iter()
            .filter(|(_, key, _)| is_registry(key))
        {
            let expand = |value: String, (name, _): (&str, &str)| {
                value.replace(&format!("${{{name}}}"), &variable(name).unwrap_or_default())
            };
            let named = value
                .split("${")
                .skip(1)
                .filter_map(|rest| rest.split_once('}'));
            registries.push(format!("{key}={}", named.fold(value.to_owned(), expand)));
        }
    }
    registries
}

pub fn cargo_home() -> Option<PathBuf> {
    env::var_os("CARGO_HOME")
        .map(PathBuf::from)
        .or_else(|| in_home(".cargo"))
}

fn cargo_registries() -> Vec<String> {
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
