//! Node's rules, and those that TypeScript and bundlers add.

use serde_json::Value;

use super::exports;
use super::pattern::PathPattern;
use crate::base::path::EntryPath;
use crate::code::is_named_as_declarations;
use crate::code::program::HOLE;
use crate::index::files::Index;

/// What takes the place of a path's ending, in the order in which it is tried.
type Endings = &'static [(&'static str, &'static str)];

const CODE: Endings = &[
    ("", ""),
    ("", ".js"),
    ("", ".json"),
    ("", ".node"),
    ("", ".cjs"),
    ("", ".mjs"),
    ("", ".jsx"),
    ("", ".ts"),
    ("", ".tsx"),
    // TypeScript imports a file by the name that it will have once compiled.
    (".js", ".ts"),
    (".js", ".tsx"),
    (".jsx", ".tsx"),
    (".mjs", ".mts"),
    (".cjs", ".cts"),
];
const TYPES: Endings = &[
    (".js", ".d.ts"),
    (".mjs", ".d.mts"),
    (".cjs", ".d.cts"),
    (".ts", ".d.ts"),
    ("", ".d.ts"),
    (".d.ts", ".d.ts"),
    (".d.mts", ".d.mts"),
    (".d.cts", ".d.cts"),
];

struct Search<'a> {
    index: Index<'a>,
    /// Declarations import declarations.
    wants_types: bool,
}

pub fn paths(index: Index<'_>, importer: &EntryPath, specifier: &str) -> Vec<EntryPath> {
    let search = Search {
        index,
        wants_types: is_named_as_declarations(importer),
    };
    let mut paths = search.specifier(importer, specifier);
    // To `import`, a specifier is an address, which may have escapes, a query and a fragment.
    let address = specifier.split(['?', '#']).next().unwrap_or(specifier);
    let address = percent_encoding::percent_decode_str(address).decode_utf8_lossy();
    if address != specifier && !address.is_empty() {
        paths.extend(search.specifier(importer, &address));
    }
    paths
}

/// A written start that is not a path names another package, unless it is this one's name or a key of `imports`.
pub fn patterns(index: Index<'_>, importer: &EntryPath, specifier: &str) -> Vec<PathPattern> {
    let start = specifier.split(HOLE).next().unwrap_or_default();
    let own_name = index.manifest.name.as_deref().unwrap_or_default();
    let is_own =
        |name: &str| !name.is_empty() && (name.starts_with(start) || start.starts_with(name));
    if start.starts_with('.') {
        vec![PathPattern::from(importer.folder(), specifier)]
    } else if start.is_empty()
        || start.starts_with(['#', '/'])
        || start.starts_with("file:")
        || is_own(own_name)
    {
        vec![PathPattern::anywhere(&specifier[start.len()..])]
    } else {
        Vec::new()
    }
}

impl Search<'_> {
    fn specifier(&self, importer: &EntryPath, specifier: &str) -> Vec<EntryPath> {
        let folder = EntryPath::new(importer.folder());
        if matches!(specifier.split(['/', '\\']).next(), Some("." | "..")) {
            return self.file_or_folder(&folder, specifier);
        }
        let mut paths = Vec::new();
        for outer in folder.ancestors() {
            let json = self.package_json(&outer);
            for target in exports::matching(&json["imports"], specifier, &|it| self.holds(it)) {
                paths.extend(self.file_or_folder(&outer, &target));
            }
            let own = json["name"]
                .as_str()
                .and_then(|name| subpath(specifier, name));
            paths.extend(
                own.into_iter()
                    .flat_map(|rest| self.in_package(&outer, rest)),
            );
            let (name, rest) = split_package(specifier);
            if let Some(bundled) = outer.followed(&format!("node_modules/{name}"))
                && self.index.has_folder(&bundled)
            {
                paths.extend(self.in_package(&bundled, rest));
            }
        }
        paths
    }

    /// `rest` is empty, or starts with a slash.
    fn in_package(&self, top: &EntryPath, rest: &str) -> Vec<EntryPath> {
        let key = format!(".{rest}");
        let map = &self.package_json(top)["exports"];
        let mut targets = exports::matching(map, &key, &|it| self.holds(it));
        targets.push(key);
        let paths = targets
            .iter()
            .map(|target| self.file_or_folder(top, target));
        paths.flatten().collect()
    }

    fn file_or_folder(&self, from: &EntryPath, relative: &str) -> Vec<EntryPath> {
        let Some(path) = from.followed(relative) else {
            return Vec::new();
        };
        let is_folder = matches!(relative.rsplit('/').next(), Some("" | "." | ".."));
        let mut paths = if is_folder {
            Vec::new()
        } else {
            self.spellings(&path)
        };
        if !self.index.has_folder(&path) {
            return paths;
        }
        let fields: &[&str] = if self.wants_types {
            &["types", "typings", "main"]
        } else {
            &["main", "module", "browser"]
        };
        let json = self.package_json(&path);
        let mains = fields
            .iter()
            .filter_map(|&field| path.followed(json[field].as_str()?));
        for main in mains {
            paths.extend(self.spellings(&main));
            paths.extend(self.spellings(&main.join(&"index".into())));
        }
        paths.extend(self.spellings(&path.join(&"index".into())));
        paths
    }

    fn spellings(&self, path: &EntryPath) -> Vec<EntryPath> {
        let endings = if self.wants_types { TYPES } else { CODE };
        let spelled = |(own, other): &(&str, &str)| {
            let stem = path.bytes().strip_suffix(own.as_bytes())?;
            Some(EntryPath::new(&[stem, other.as_bytes()].concat()))
        };
        endings.iter().filter_map(spelled).collect()
    }

    fn holds(&self, condition: &str) -> bool {
        self.wants_types || condition != "types"
    }

    fn package_json(&self, folder: &EntryPath) -> &Value {
        self.index.package_json(folder).unwrap_or(&Value::Null)
    }
}

/// The package's name, and the path in it, which is empty or starts with a slash.
pub fn split_package(specifier: &str) -> (&str, &str) {
    let own_slashes = usize::from(specifier.starts_with('@'));
    let slash = specifier.match_indices('/').nth(own_slashes);
    specifier.split_at(slash.map_or(specifier.len(), |(at, _)| at))
}

fn subpath<'s>(specifier: &'s str, package: &str) -> Option<&'s str> {
    let rest = specifier.strip_prefix(package)?;
    (rest.is_empty() || rest.starts_with('/')).then_some(rest)
}

/// `@types/a__b` declares `@a/b`.
pub fn described_package(name: &str) -> Option<String> {
    let rest = name.strip_prefix("@types/")?;
    Some(
        rest.split_once("__")
            .map_or(rest.to_owned(), |(scope, own)| format!("@{scope}/{own}")),
    )
}
