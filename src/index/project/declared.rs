//! The runtimes that a project says it runs on, and the dependencies that it asks for.

use std::sync::LazyLock;

use regex::bytes::Regex;
use serde_json::Value;

use super::sources::ProjectFile;
use crate::base::text::pattern;
use crate::code::Language;
use crate::ecosystem::parse_package_json;

const NPM_TABLES: [&str; 4] = [
    "dependencies",
    "devDependencies",
    "optionalDependencies",
    "peerDependencies",
];
const CARGO_TABLES: [&str; 3] = ["dependencies", "dev-dependencies", "build-dependencies"];

#[derive(Default)]
pub struct ProjectManifests {
    /// By the runtime's name. A manifest comes before a file that only pins the developers' version.
    runtimes: Vec<(String, Declaration)>,
    pub dependencies: Vec<Dependency>,
    /// The positions of those that do not parse.
    pub(super) malformed: Vec<usize>,
}

/// A range of versions, and where it is written.
#[derive(Clone)]
pub struct Declaration {
    pub range: String,
    /// Its position among the project's files.
    pub file: usize,
    pub offset: usize,
}

pub struct Dependency {
    pub language: Language,
    pub package: String,
    /// What the project's code calls it.
    pub local_name: String,
    pub declaration: Declaration,
    /// Those that it asks of a crate, with `default` unless it declines them.
    pub features: Vec<String>,
}

impl ProjectManifests {
    pub(super) fn read(files: &[ProjectFile]) -> Self {
        let mut manifests = ProjectManifests::default();
        for (position, file) in files.iter().enumerate() {
            let at = |key: &str, range: &str| Declaration {
                range: range.to_owned(),
                file: position,
                offset: offset_of_key(file.text.as_str(), key, range),
            };
            let text = file.text.as_str().trim_start_matches('\u{feff}');
            let is_parsed = match file.path.file_name() {
                b"package.json" => parse_package_json(text)
                    .map(|it| manifests.add_npm(&it, &at))
                    .is_ok(),
                b"Cargo.toml" => text.parse().map(|it| manifests.add_cargo(it, &at)).is_ok(),
                _ => true,
            };
            manifests.malformed.extend((!is_parsed).then_some(position));
            manifests.runtimes.extend(stated_runtime(file, position));
        }
        let is_pin = |it: &ProjectFile| {
            it.path.file_name().starts_with(b".") || it.path.file_name().starts_with(b"rust-")
        };
        manifests
            .runtimes
            .sort_by_key(|(_, it)| (files[it.file].path.depth(), is_pin(&files[it.file])));
        manifests
    }

    /// By the manifest that is nearest to the top.
    pub fn runtime(&self, name: &str) -> Option<&Declaration> {
        let mut all = self.runtimes.iter();
        all.find(|(own, _)| own == name).map(|(_, it)| it)
    }

    fn add_npm(&mut self, json: &Value, at: &dyn Fn(&str, &str) -> Declaration) {
        let entries = |table: &str| {
            json[table]
                .as_object()
                .into_iter()
                .flatten()
                .filter_map(|(name, it)| Some((name, it.as_str()?)))
        };
        self.runtimes
            .extend(entries("engines").map(|(name, range)| (name.clone(), at(name, range))));
        for (name, range) in NPM_TABLES.into_iter().flat_map(entries) {
            let aliased = range
                .strip_prefix("npm:")
                .and_then(|it| it.rsplit_once('@'));
            let (package, range) = aliased.unwrap_or((name, range));
            self.dependencies.push(Dependency {
                language: Language::JavaScript,
                package: package.to_owned(),
                local_name: name.clone(),
                declaration: at(name, range),
                features: Vec::new(),
            });
        }
    }

    fn add_cargo(&mut self, table: toml::Table, at: &dyn Fn(&str, &str) -> Declaration) {
        let root = toml::Value::Table(table);
        let targets = root
            .get("target")
            .and_then(toml::Value::as_table)
            .into_iter()
            .flat_map(toml::Table::values);
        let holders = std::iter::once(&root)
            .chain(root.get("workspace"))
            .chain(targets);
        let tables = holders.flat_map(|it| {
            CARGO_TABLES
                .into_iter()
                .filter_map(|table| it.get(table)?.as_table())
        });
        let own_features = root
            .get("features")
            .and_then(toml::Value::as_table)
            .into_iter()
            .flat_map(toml::Table::values);
        let forwarded = Vec::from_iter(
            own_features
                .filter_map(toml::Value::as_array)
                .flatten()
                .filter_map(|it| it.as_str()?.split_once('/')),
        );
        for (name, written) in tables.flatten() {
            let forwarded = forwarded
                .iter()
                .filter(|(to, _)| to.trim_end_matches('?') == name)
                .map(|&(_, feature)| feature);
            let detail = |key| written.get(key).and_then(toml::Value::as_str);
            let listed = written
                .get("features")
                .and_then(toml::Value::as_array)
                .into_iter()
                .flatten();
            let declines = ["default-features", "default_features"]
                .iter()
                .any(|it| written.get(it).and_then(toml::Value::as_bool) == Some(false));
            let default = (!declines && written.get("workspace").is_none()).then_some("default");
            self.dependencies.push(Dependency {
                language: Language::Rust,
                package: detail("package").unwrap_or(name).to_owned(),
                local_name: name.replace('-', "_"),
                declaration: at(name, detail("version").or(written.as_str()).unwrap_or("*")),
                features: listed
                    .filter_map(toml::Value::as_str)
                    .chain(forwarded)
                    .chain(default)
                    .map(str::to_owned)
                    .collect(),
            });
        }
    }
}

/// For the files in which one line states it.
fn stated_runtime(file: &ProjectFile, position: usize) -> Option<(String, Declaration)> {
    static PYTHON: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r#"(?m)(?:requires-python|python_requires|^python)\s*=\s*["']?([^"'\r\n]*\d[^"'\r\n]*)"#,
        )
    });
    static RUST: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"(?m)^\s*(?:rust-version|channel)\s*=\s*["'](\d[\d.]*)"#));
    static PINNED: LazyLock<Regex> = LazyLock::new(|| pattern(r"\A\s*v?(\d[\d.]*)"));
    let (runtime, form) = match file.path.file_name() {
        b"pyproject.toml" | b"setup.cfg" | b"setup.py" => ("python", &PYTHON),
        b".python-version" => ("python", &PINNED),
        b".nvmrc" => ("node", &PINNED),
        b"Cargo.toml" | b"rust-toolchain.toml" => ("rust", &RUST),
        _ => return None,
    };
    let text = file.text.as_str();
    let found = form.captures(text.as_bytes())?.get(1)?;
    let declaration = Declaration {
        range: text[found.range()].trim().to_owned(),
        file: position,
        offset: found.start(),
    };
    Some((runtime.to_owned(), declaration))
}

/// Only for pointing at its line.
fn offset_of_key(text: &str, key: &str, range: &str) -> usize {
    let spellings = [
        format!("\"{key}\": \"{range}\""),
        format!("\"{key}\":"),
        format!("{key} ="),
        format!(".{key}]"),
        key.to_owned(),
    ];
    spellings
        .iter()
        .find_map(|it| text.find(it.as_str()))
        .unwrap_or(0)
}
