//! What a crate's manifest says of its library.

use std::collections::BTreeMap;

use toml::{Table, Value};

use crate::ecosystem::is_macro_library;
use crate::ecosystem::manifest::{Section, resolved};
use crate::index::files::{FileId, Index};

pub struct Library {
    pub name: String,
    pub root: FileId,
    manifest: Table,
}

impl Library {
    pub fn of(index: Index<'_>) -> Option<Self> {
        let text = index.files.text(index.find(&"Cargo.toml".into())?).ok()?;
        let manifest: Table = text.as_str().parse().ok()?;
        let field = |table: &str, key: &str| manifest.get(table)?.get(key)?.as_str();
        let name = field("lib", "name")
            .or(field("package", "name"))?
            .replace('-', "_");
        let root = index.find(&resolved(field("lib", "path").unwrap_or("src/lib.rs")))?;
        Some(Library {
            name,
            root,
            manifest,
        })
    }

    pub fn has_only_macros(&self) -> bool {
        self.manifest.get("lib").is_some_and(is_macro_library)
    }

    /// Their packages' names, by the words that the code has for them.
    pub fn dependencies(&self) -> BTreeMap<String, String> {
        let targets = self.manifest.get("target").and_then(Value::as_table);
        let targets = targets.into_iter().flat_map(Table::values);
        let tables = targets
            .filter_map(|it| it.get("dependencies"))
            .chain(self.manifest.get("dependencies"));
        let named = |(key, dependency): (&String, &Value)| {
            let package = dependency.get("package").and_then(Value::as_str);
            (key.replace('-', "_"), package.unwrap_or(key).to_owned())
        };
        tables
            .filter_map(Value::as_table)
            .flatten()
            .map(named)
            .collect()
    }

    /// An optional dependency is a feature too, unless one names it with `dep:`.
    pub fn features(&self, index: Index<'_>) -> BTreeMap<String, Vec<String>> {
        let declared = self
            .manifest
            .get("features")
            .and_then(Value::as_table)
            .into_iter()
            .flatten();
        let enabled = |list: &Value| {
            let all = list
                .as_array()
                .into_iter()
                .flatten()
                .filter_map(Value::as_str);
            // `a/b` turns the dependency `a` on, and `a?/b` does not.
            Vec::from_iter(all.filter_map(|it| it.split('/').next()).map(str::to_owned))
        };
        let mut features: BTreeMap<_, _> = declared
            .map(|(name, list)| (name.clone(), enabled(list)))
            .collect();
        for (name, _) in index.manifest.section(Section::OptionalDependency) {
            if !features
                .values()
                .flatten()
                .any(|it| it.strip_prefix("dep:") == Some(name))
            {
                features.entry(name.to_owned()).or_default();
            }
        }
        features
    }
}
