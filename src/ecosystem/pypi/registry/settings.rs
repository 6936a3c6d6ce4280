//! Which index the user's pip or uv is set to, read without starting them.

use std::env;
use std::path::{Path, PathBuf};

use toml::Value;

use crate::base::folders::Folder;
use crate::ecosystem::registry::settings::{IniSetting, in_home, ini, read, read_toml, variable};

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
            let is_index = |setting: &&IniSetting<'_>| {
                setting.section == wanted && matches!(setting.key, "index-url" | "index_url")
            };
            settings
                .iter()
                .find(is_index)
                .map(|setting| setting.value.to_owned())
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
