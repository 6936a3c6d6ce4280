//! What a `package.json` lets users import.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::base::path::EntryPath;
use crate::code::syntax::Loader;
use crate::code::{Language, is_named_as_declarations};
use crate::index::files::{FileId, Index};
use crate::index::namespaces::graph::Layer;
use crate::index::resolve::{Resolution, exports};

/// The version of TypeScript for which `typesVersions` is read.
const TYPESCRIPT: (u64, u64, u64) = (5, 9, 0);

#[derive(Clone, Copy)]
pub struct EntryPoints<'a> {
    index: Index<'a>,
    json: &'a Value,
}

impl<'a> EntryPoints<'a> {
    /// A manifest that cannot be read has a finding, and offers `index.js` here.
    pub fn of(index: Index<'a>) -> Self {
        let json = index
            .package_json(&EntryPath::default())
            .unwrap_or(&Value::Null);
        EntryPoints { index, json }
    }

    pub fn has_map(self) -> bool {
        !self.json["exports"].is_null()
    }

    /// What follows the package's name in each import that it offers. That is empty for the package itself.
    pub fn subpaths(self) -> BTreeSet<String> {
        let mut all = BTreeSet::from([String::new()]);
        for (key, value) in exports::subpaths(&self.json["exports"]) {
            let subpath = key.trim_start_matches('.');
            if subpath.contains('*') {
                all.extend(self.stars(value).iter().map(|it| subpath.replace('*', it)));
            } else {
                all.insert(subpath.to_owned());
            }
        }
        all
    }

    /// What a `*` in a key can stand for. One that offers any file of any kind says nothing of what is meant for users.
    fn stars(self, value: &Value) -> Vec<String> {
        let targets = exports::targets(value, &|it| it != "types");
        let pattern = targets
            .first()
            .and_then(|it| it.trim_start_matches("./").split_once('*'));
        let Some((start, end)) = pattern.filter(|(_, end)| !end.is_empty()) else {
            return Vec::new();
        };
        let paths = self
            .index
            .all()
            .iter()
            .map(|&it| self.index.path(it).text());
        paths
            .filter_map(|it| Some(it.strip_prefix(start)?.strip_suffix(end)?.to_owned()))
            .collect()
    }

    /// The file that Node, or TypeScript, takes.
    pub fn file(self, subpath: &str, layer: Layer, loader: Loader) -> Option<FileId> {
        let key = format!(".{subpath}");
        if !self.has_map() {
            let mapped = self
                .types_version(subpath)
                .filter(|_| layer == Layer::Declarations);
            return mapped.or_else(|| self.at(&key, layer));
        }
        let own = if loader == Loader::Require {
            "require"
        } else {
            "import"
        };
        let for_node = |it: &str| {
            ["node", "default", own].contains(&it)
                || (it == "types" && layer == Layer::Declarations)
        };
        // A package for browsers alone is imported through a bundler.
        let for_bundler =
            |it: &str| loader == Loader::Import && !["require", "types"].contains(&it);
        let map = &self.json["exports"];
        let target = exports::taken(map, &key, &for_node)
            .or_else(|| exports::taken(map, &key, &for_bundler))?;
        let stated =
            || (layer == Layer::Declarations && subpath.is_empty()).then(|| self.at(".", layer))?;
        self.at(&target, layer).or_else(stated)
    }

    pub fn module_build(self) -> Option<FileId> {
        self.at(&format!("./{}", self.json["module"].as_str()?), Layer::Code)
    }

    /// Whether declarations are at this path, whatever the map says.
    pub fn has_declarations_at(self, subpath: &str) -> bool {
        self.at(&format!(".{subpath}"), Layer::Declarations)
            .is_some()
    }

    fn types_version(self, subpath: &str) -> Option<FileId> {
        let fits = |range: &str| {
            nodejs_semver::Range::parse(range).is_ok_and(|it| it.satisfies(&TYPESCRIPT.into()))
        };
        let (_, paths) = self.json["typesVersions"]
            .as_object()?
            .iter()
            .find(|(range, _)| fits(range))?;
        let stated = self.json["types"]
            .as_str()
            .or(self.json["typings"].as_str());
        let asked = subpath.strip_prefix('/').or(stated).unwrap_or("index.d.ts");
        let target = exports::best(
            paths
                .as_object()?
                .iter()
                .map(|(key, it)| (key.as_str(), it)),
            asked.trim_start_matches("./"),
            &|_| true,
        )?;
        self.at(&format!("./{target}"), Layer::Declarations)
    }

    fn at(self, relative: &str, layer: Layer) -> Option<FileId> {
        let importer = if layer == Layer::Code {
            "index.js"
        } else {
            "index.d.ts"
        };
        self.index
            .resolve(&importer.into(), Language::JavaScript, relative)
            .module()
    }

    /// The nearest `package.json` decides, unless the file's name does.
    pub fn is_es_module(self, file: FileId) -> bool {
        let path = self.index.path(file);
        let mut folders = path.ancestors().skip(1);
        let mut is_in_module_folder = || {
            folders
                .find_map(|it| self.index.package_json(&it))
                .is_some_and(|it| it["type"] == "module")
        };
        match path.extension().as_str() {
            "mjs" | "mts" => true,
            "js" => is_in_module_folder(),
            "ts" => is_named_as_declarations(path) && is_in_module_folder(),
            _ => false,
        }
    }
}

/// What an import leads to, if that is JavaScript or TypeScript.
pub fn script(index: Index<'_>, importer: &EntryPath, specifier: &str) -> Option<FileId> {
    let Resolution::Modules(files) = index.resolve(importer, Language::JavaScript, specifier)
    else {
        return None;
    };
    files
        .into_iter()
        .find(|&file| index.files.language(file) == Some(Language::JavaScript))
}
