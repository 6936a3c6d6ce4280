//! uv's settings, read without starting it.

use std::collections::HashSet;
use std::path::PathBuf;

use serde::Deserialize;
use url::Url;

use super::installer::{Index, Installer, SetBy, Strategy};
use crate::base::folders::Folder;
use crate::ecosystem::pypi::forms::{ALL_PACKAGES, FormRules};
use crate::ecosystem::registry::Form;
use crate::ecosystem::registry::settings::{is_true, read_toml, system_folders, variable};

/// A `uv.toml`, its `[pip]` table, or the variables that stand for the same keys.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct UvLayer {
    index: Vec<UvIndex>,
    index_url: Option<String>,
    extra_index_url: Vec<String>,
    find_links: Vec<String>,
    index_strategy: Option<String>,
    no_index: Option<bool>,
    no_binary: Option<Packages>,
    no_binary_package: Vec<String>,
    only_binary: Vec<String>,
    pip: Option<Box<UvLayer>>,
}

/// A switch at the top of the file, and pip's list in the `[pip]` table.
#[derive(Deserialize)]
#[serde(untagged)]
enum Packages {
    All(bool),
    Named(Vec<String>),
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct UvIndex {
    name: Option<String>,
    url: String,
    default: bool,
    explicit: bool,
    format: Option<String>,
    ignore_error_codes: Vec<u16>,
}

pub fn settings() -> Installer {
    let variables = from_variables();
    let set_by_variable = !variables.indexes().is_empty();
    let mut layers = vec![variables];
    for table in files().iter().filter_map(|path| read_toml(path)) {
        // uv itself stops at a file that it cannot read.
        let mut layer: UvLayer = table.try_into().unwrap_or_default();
        layers.extend(layer.pip.take().map(|pip| *pip));
        layers.push(layer);
    }

    let mut uv = Installer {
        strategy: match layers
            .iter()
            .find_map(|layer| layer.index_strategy.as_deref())
        {
            Some("unsafe-first-match" | "unsafe-any-match" | "unsafe-best-match") => {
                Strategy::FirstWithVersion
            }
            _ => Strategy::FirstWithPackage,
        },
        find_links: layers
            .iter()
            .flat_map(|layer| &layer.find_links)
            .map(|place| Index::at(place))
            .collect(),
        no_index: layers.iter().find_map(|layer| layer.no_index) == Some(true),
        forms: forms(&layers),
        ..Installer::default()
    };
    let mut names = HashSet::new();
    for index in layers.iter().flat_map(UvLayer::indexes) {
        if index.name.clone().is_none_or(|name| names.insert(name)) {
            index.add_to(&mut uv);
        }
    }
    if set_by_variable {
        uv.set_by = SetBy::Variable;
    } else if uv.main.is_some() || !uv.extra.is_empty() {
        uv.set_by = SetBy::File;
    }
    uv
}

/// Lists add up, and the first switch wins.
fn forms(layers: &[UvLayer]) -> FormRules {
    let mut names = Vec::new();
    let mut is_for_all = None;
    for layer in layers {
        names.extend_from_slice(&layer.no_binary_package);
        match &layer.no_binary {
            Some(Packages::All(is_on)) => is_for_all = is_for_all.or(Some(*is_on)),
            Some(Packages::Named(named)) => names.extend_from_slice(named),
            None => {}
        }
    }
    if is_for_all == Some(true) {
        names.push(ALL_PACKAGES.to_owned());
    }
    let mut forms = FormRules::default();
    forms.add(Form::Source, &names.join(","));
    for layer in layers {
        forms.add(Form::Built, &layer.only_binary.join(","));
    }
    forms
}

fn from_variables() -> UvLayer {
    let words = |name| -> Vec<String> {
        variable(name)
            .unwrap_or_default()
            .split_whitespace()
            .map(str::to_owned)
            .collect()
    };
    let default = variable("UV_DEFAULT_INDEX").map(|written| UvIndex {
        default: true,
        ..UvIndex::parse(&written)
    });
    UvLayer {
        index: default
            .into_iter()
            .chain(
                words("UV_INDEX")
                    .iter()
                    .map(|written| UvIndex::parse(written)),
            )
            .collect(),
        index_url: variable("UV_INDEX_URL"),
        extra_index_url: words("UV_EXTRA_INDEX_URL"),
        find_links: variable("UV_FIND_LINKS")
            .map(|places| places.split(',').map(str::to_owned).collect())
            .unwrap_or_default(),
        index_strategy: variable("UV_INDEX_STRATEGY"),
        no_binary: variable("UV_NO_BINARY").map(|value| Packages::All(is_true(&value))),
        no_binary_package: words("UV_NO_BINARY_PACKAGE"),
        ..UvLayer::default()
    }
}

/// An earlier one overrides a later one.
fn files() -> Vec<PathBuf> {
    if let Some(chosen) = variable("UV_CONFIG_FILE") {
        return vec![chosen.into()];
    }
    if variable("UV_NO_CONFIG").is_some_and(|value| is_true(&value)) {
        return Vec::new();
    }
    let system = system_folders()
        .into_iter()
        .chain(cfg!(unix).then(|| "/etc".into()))
        .map(|folder| folder.join("uv/uv.toml"))
        .find(|path| path.exists());
    let user = Folder::Config
        .base()
        .map(|folder| folder.join("uv/uv.toml"));
    user.into_iter().chain(system).collect()
}

impl UvLayer {
    fn indexes(&self) -> Vec<UvIndex> {
        let mut indexes = self.index.clone();
        indexes.extend(
            self.extra_index_url
                .iter()
                .map(|address| UvIndex::parse(address)),
        );
        indexes.extend(self.index_url.iter().map(|address| UvIndex {
            default: true,
            ..UvIndex::parse(address)
        }));
        indexes
    }
}

impl UvIndex {
    /// `URL` or `NAME=URL`.
    fn parse(written: &str) -> Self {
        let named = written
            .split_once('=')
            .filter(|(name, _)| !name.contains([':', '/']));
        UvIndex {
            name: named.map(|(name, _)| name.to_owned()),
            url: named.map_or(written, |(_, address)| address).to_owned(),
            ..UvIndex::default()
        }
    }

    fn add_to(&self, uv: &mut Installer) {
        let index = Index {
            address: self
                .with_login()
                .map_or_else(|| self.url.clone(), String::from),
            may_refuse: self
                .ignore_error_codes
                .iter()
                .any(|code| matches!(code, 401 | 403)),
        };
        if self.format.as_deref() == Some("flat") {
            uv.find_links.push(index);
        } else if self.explicit || (self.default && uv.main.is_some()) {
            uv.explicit.push(index);
        } else if self.default {
            uv.main = Some(index);
        } else {
            uv.extra.push(index);
        }
    }

    /// A named index may have its login in variables.
    fn with_login(&self) -> Option<Url> {
        let name = self
            .name
            .as_ref()?
            .to_uppercase()
            .replace(|character: char| !character.is_ascii_alphanumeric(), "_");
        // `Url` would take a percent sign for the start of an escape.
        let part = |part| {
            variable(&format!("UV_INDEX_{name}_{part}")).map(|value| value.replace('%', "%25"))
        };
        let user = part("USERNAME");
        let password = part("PASSWORD");
        user.as_ref().or(password.as_ref())?;
        let mut address = Url::parse(&self.url).ok()?;
        address.set_username(&user.unwrap_or_default()).ok()?;
        address.set_password(password.as_deref()).ok()?;
        Some(address)
    }
}
