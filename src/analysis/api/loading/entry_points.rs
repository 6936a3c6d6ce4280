//! What a `package.json` lets users import.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::base::path::EntryPath;
use crate::code::Language;
use crate::index::{FileId, Index, Resolution, exports};

const CODE_CONDITIONS: [&str; 5] = ["node", "import", "module", "require", "default"];

pub struct EntryPoints<'a> {
    index: Index<'a>,
    json: &'a Value,
}

#[derive(Default)]
pub struct EntryFiles {
    pub code: Option<FileId>,
    pub types: Option<FileId>,
}

impl<'a> EntryPoints<'a> {
    /// A manifest that cannot be read has a finding, and offers `index.js` here.
    pub fn of(index: Index<'a>) -> Self {
        let json = index
            .package_json(&EntryPath::default())
            .unwrap_or(&Value::Null);
        EntryPoints { index, json }
    }

    pub fn has_map(&self) -> bool {
        !self.json["exports"].is_null()
    }

    /// By what follows the package's name, which is empty for the package itself.
    pub fn all(&self) -> BTreeMap<String, EntryFiles> {
        let mut all = BTreeMap::new();
        for (key, value) in exports::subpaths(&self.json["exports"]) {
            let subpath = key.trim_start_matches('.');
            for star in self.stars(subpath, value) {
                let target =
                    |conditions: &[&str]| Some(target(value, conditions)?.replace('*', &star));
                all.insert(
                    subpath.replace('*', &star),
                    self.files_of(
                        target(&CODE_CONDITIONS),
                        target(&[&["types"][..], &CODE_CONDITIONS].concat()),
                    ),
                );
            }
        }
        let field = |key: &str| self.json[key].as_str().map(str::to_owned);
        let mut main = self.files_of(
            field("main").or(Some("index".to_owned())),
            field("types").or(field("typings")),
        );
        match all.get_mut("") {
            Some(own) => own.types = own.types.take().or(main.types),
            None if !self.has_map() => {
                // TypeScript looks there last, wherever `main` leads.
                main.types = main.types.or_else(|| self.types_file("index"));
                all.insert(String::new(), main);
            }
            None => {}
        }
        all.retain(|_, files| files.code.is_some() || files.types.is_some());
        all
    }

    /// Whether Node has always been able to `require` it.
    pub fn can_be_required(&self) -> bool {
        let main = match exports::subpaths(&self.json["exports"])
            .into_iter()
            .find(|(key, _)| *key == ".")
        {
            Some((_, value)) => target(value, &["node", "require", "default"]),
            None => Some(self.json["main"].as_str().unwrap_or("index.js")),
        };
        main.is_some_and(|main| {
            main.ends_with(".cjs") || (!main.ends_with(".mjs") && !self.is_in_module_folder(main))
        })
    }

    /// The nearest `package.json` decides.
    fn is_in_module_folder(&self, file: &str) -> bool {
        let mut folders = EntryPath::from(file).ancestors().skip(1);
        let nearest = folders.find_map(|folder| self.index.package_json(&folder));
        nearest.is_some_and(|json| json["type"] == "module")
    }

    /// What a `*` in the key can stand for. One that offers any file of any kind says nothing of what is meant for users.
    fn stars(&self, subpath: &str, value: &Value) -> Vec<String> {
        if !subpath.contains('*') {
            return vec![String::new()];
        }
        let pattern = target(value, &CODE_CONDITIONS)
            .and_then(|target| target.trim_start_matches("./").split_once('*'));
        let fitting = |(start, end): (&str, &str)| {
            let paths = self
                .index
                .all()
                .iter()
                .map(|&file| self.index.path(file).text());
            paths
                .filter_map(|path| Some(path.strip_prefix(start)?.strip_suffix(end)?.to_owned()))
                .collect()
        };
        pattern
            .filter(|(_, end)| !end.is_empty())
            .map(fitting)
            .unwrap_or_default()
    }

    fn files_of(&self, code: Option<String>, types: Option<String>) -> EntryFiles {
        EntryFiles {
            types: types
                .iter()
                .chain(&code)
                .find_map(|target| self.types_file(target)),
            code: code
                .and_then(|target| script(self.index, &"index.js".into(), &format!("./{target}"))),
        }
    }

    fn types_file(&self, target: &str) -> Option<FileId> {
        script(self.index, &"index.d.ts".into(), &format!("./{target}"))
    }
}

/// The first that these conditions lead to, in the order of the map.
fn target<'v>(value: &'v Value, conditions: &[&str]) -> Option<&'v str> {
    exports::targets(value, &|it| conditions.contains(&it))
        .first()
        .copied()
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
