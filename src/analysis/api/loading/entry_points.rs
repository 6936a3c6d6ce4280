//! What a `package.json` lets users import.

use std::collections::BTreeMap;

use serde_json::Value;

use super::files::SourceFiles;
use crate::base::side::Side;
use crate::code::Language;
use crate::compare::Comparison;
use crate::ecosystem::manifest::resolved;

const CODE_CONDITIONS: [&str; 5] = ["node", "import", "module", "require", "default"];
const CODE_ENDINGS: [&str; 8] = [
    "",
    ".js",
    ".cjs",
    ".mjs",
    ".ts",
    ".tsx",
    "/index.js",
    "/index.ts",
];
/// Conditions nest two or three deep.
const MOST_LEVELS: usize = 8;

pub struct EntryPoints<'a> {
    files: SourceFiles<'a>,
    json: Value,
}

#[derive(Default)]
pub struct EntryFiles {
    pub code: Option<String>,
    pub types: Option<String>,
}

impl<'a> EntryPoints<'a> {
    /// A manifest that cannot be read has a finding, and offers `index.js` here.
    pub fn of(comparison: &'a Comparison, side: Side) -> Self {
        let files = SourceFiles::new(comparison, side, Language::JavaScript);
        let json = files
            .text("package.json")
            .and_then(|text| serde_json::from_str(text.trim_start_matches('\u{feff}')).ok());
        EntryPoints {
            files,
            json: json.unwrap_or_default(),
        }
    }

    pub fn has_map(&self) -> bool {
        !self.json["exports"].is_null()
    }

    /// By what follows the package's name, which is empty for the package itself.
    pub fn all(&self) -> BTreeMap<String, EntryFiles> {
        let mut all = BTreeMap::new();
        for (key, value) in self.map() {
            let subpath = key.trim_start_matches('.');
            for star in self.stars(subpath, value) {
                let target =
                    |conditions: &[&str]| Some(target(value, conditions, 0)?.replace('*', &star));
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
                main.types = main.types.or_else(|| types_file(&self.files, "index"));
                all.insert(String::new(), main);
            }
            None => {}
        }
        all.retain(|_, files| files.code.is_some() || files.types.is_some());
        all
    }

    /// Whether Node has always been able to `require` it.
    pub fn can_be_required(&self) -> bool {
        let main = match self.map().into_iter().find(|(key, _)| *key == ".") {
            Some((_, value)) => target(value, &["node", "require", "default"], 0),
            None => Some(self.json["main"].as_str().unwrap_or("index.js")),
        };
        main.is_some_and(|main| {
            main.ends_with(".cjs") || (!main.ends_with(".mjs") && !self.is_in_module_folder(main))
        })
    }

    /// The nearest `package.json` decides.
    fn is_in_module_folder(&self, file: &str) -> bool {
        let path = resolved(file).to_string();
        let mut folders = path.rmatch_indices('/').map(|(slash, _)| &path[..=slash]);
        let nearest = folders.find_map(|folder| {
            serde_json::from_str::<Value>(&self.files.text(&format!("{folder}package.json"))?).ok()
        });
        nearest.as_ref().unwrap_or(&self.json)["type"] == "module"
    }

    fn map(&self) -> Vec<(&str, &Value)> {
        match &self.json["exports"] {
            Value::Null => Vec::new(),
            Value::Object(map) if map.keys().any(|key| key.starts_with('.')) => map
                .iter()
                .map(|(key, value)| (key.as_str(), value))
                .collect(),
            whole => vec![(".", whole)],
        }
    }

    /// What a `*` in the key can stand for. One that offers any file of any kind says nothing of what is meant for users.
    fn stars(&self, subpath: &str, value: &Value) -> Vec<String> {
        if !subpath.contains('*') {
            return vec![String::new()];
        }
        let pattern = target(value, &CODE_CONDITIONS, 0)
            .and_then(|target| target.trim_start_matches("./").split_once('*'));
        let fitting = |(start, end): (&str, &str)| {
            self.files
                .by_path
                .keys()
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
                .find_map(|target| types_file(&self.files, target)),
            code: code.and_then(|target| code_file(&self.files, &target)),
        }
    }
}

/// The first that these conditions lead to, in the order of the map.
fn target<'v>(value: &'v Value, conditions: &[&str], level: usize) -> Option<&'v str> {
    let inner = |value| target(value, conditions, level + 1);
    match value {
        Value::String(target) => Some(target),
        Value::Array(choices) if level < MOST_LEVELS => choices.iter().find_map(inner),
        Value::Object(choices) if level < MOST_LEVELS => choices
            .iter()
            .filter(|(key, _)| conditions.contains(&key.as_str()))
            .map(|(_, value)| value)
            .find_map(inner),
        _ => None,
    }
}

pub fn code_file(files: &SourceFiles<'_>, target: &str) -> Option<String> {
    let is_code = |path: &String| {
        Language::of_extension(&resolved(path).extension()) == Some(Language::JavaScript)
    };
    let source = target.strip_suffix(".js").map(|stem| format!("{stem}.ts"));
    let spellings = CODE_ENDINGS
        .iter()
        .map(|ending| format!("{target}{ending}"))
        .chain(source);
    spellings
        .map(|path| resolved(&path).to_string())
        .find(|path| is_code(path) && files.has(path))
}

pub fn types_file(files: &SourceFiles<'_>, target: &str) -> Option<String> {
    let beside = [
        (".js", ".d.ts"),
        (".mjs", ".d.mts"),
        (".cjs", ".d.cts"),
        (".ts", ".d.ts"),
        ("", ".d.ts"),
        ("", "/index.d.ts"),
        (".d.ts", ".d.ts"),
        (".d.mts", ".d.mts"),
        (".d.cts", ".d.cts"),
    ];
    let spellings = beside
        .into_iter()
        .filter_map(|(own, declared)| Some(format!("{}{declared}", target.strip_suffix(own)?)));
    spellings
        .map(|path| resolved(&path).to_string())
        .find(|path| files.has(path))
}
