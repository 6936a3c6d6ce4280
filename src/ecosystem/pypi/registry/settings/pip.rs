//! pip's settings, read without starting it, and its default index, which only pip can name.

use std::path::{Path, PathBuf};

use super::installer::{Index, Installer, SetBy};
use crate::base::folders::Folder;
use crate::ecosystem::pypi::forms::FormRules;
use crate::ecosystem::pypi::manifest::ini::{self, IniValues};
use crate::ecosystem::pypi::registry::interpreter;
use crate::ecosystem::registry::Form;
use crate::ecosystem::registry::settings::{in_home, read, system_folders, variable};

const FILE_NAME: &str = if cfg!(windows) { "pip.ini" } else { "pip.conf" };
const TRUE_WORDS: [&str; 6] = ["1", "true", "t", "yes", "y", "on"];

pub fn settings() -> Installer {
    let mut values = IniValues::new();
    for text in files().iter().filter_map(|path| read(path)) {
        values.extend(ini::parse(&text));
    }
    let in_variable =
        |key: &str| variable(&format!("PIP_{}", key.to_uppercase().replace('-', "_")));
    let in_file = |key: &str| {
        let mut found = ["install", "global"]
            .into_iter()
            .filter_map(|section| values.get(&(section.to_owned(), key.to_owned())));
        found.find(|value| !value.is_empty()).cloned()
    };
    let value = |key: &str| {
        in_variable(key)
            .or_else(|| in_file(key))
            .unwrap_or_default()
    };
    let indexes = |key: &str| -> Vec<Index> {
        value(key)
            .split_whitespace()
            .map(|address| Index {
                may_refuse: true,
                ..Index::at(address)
            })
            .collect()
    };
    let mut forms = FormRules::default();
    forms.add(Form::Source, &value("no-binary"));
    forms.add(Form::Built, &value("only-binary"));

    let index_keys = ["index-url", "extra-index-url"];
    let set_by = if index_keys.into_iter().any(|key| in_variable(key).is_some()) {
        SetBy::Variable
    } else if index_keys.into_iter().any(|key| in_file(key).is_some()) {
        SetBy::File
    } else {
        SetBy::Nothing
    };
    Installer {
        set_by,
        main: indexes("index-url").pop(),
        extra: indexes("extra-index-url"),
        find_links: indexes("find-links"),
        no_index: TRUE_WORDS.contains(&value("no-index").to_lowercase().as_str()),
        forms,
        ..Installer::default()
    }
}

/// A later one overrides an earlier one.
fn files() -> Vec<PathBuf> {
    let chosen = variable("PIP_CONFIG_FILE").map(PathBuf::from);
    if chosen.as_deref() == Some(Path::new(if cfg!(windows) { "nul" } else { "/dev/null" })) {
        return Vec::new();
    }
    let shared = system_folders().into_iter();
    let mut files = Vec::from_iter(shared.map(|folder| folder.join("pip").join(FILE_NAME)));
    if cfg!(unix) {
        files.extend(
            ["/etc/pip.conf", "/Library/Application Support/pip/pip.conf"].map(PathBuf::from),
        );
    }
    if !chosen.as_deref().is_some_and(Path::exists) {
        files.extend(in_home(if cfg!(windows) {
            "pip/pip.ini"
        } else {
            ".pip/pip.conf"
        }));
        files.extend(
            Folder::Config
                .base()
                .map(|folder| folder.join("pip").join(FILE_NAME)),
        );
        files.extend(in_home("Library/Application Support/pip/pip.conf"));
    }
    files.extend(interpreter::environment().map(|folder| folder.join(FILE_NAME)));
    files.extend(chosen);
    files
}
