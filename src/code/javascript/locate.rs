//! Where in the package an import may be found.

use crate::base::path::EntryPath;
use crate::code::program::Import;

/// What Node, TypeScript and bundlers try after a path that has none.
const EXTENSIONS: [&str; 8] = ["js", "cjs", "mjs", "jsx", "ts", "tsx", "json", "node"];
/// TypeScript imports a file by the name that it will have once compiled.
const COMPILED_FROM: [(&str, &str); 5] = [
    (".js", ".ts"),
    (".js", ".tsx"),
    (".jsx", ".tsx"),
    (".mjs", ".mts"),
    (".cjs", ".cts"),
];

pub fn paths(importer: &EntryPath, import: &Import) -> Vec<EntryPath> {
    match import {
        Import::Starting(start) => beside(importer, start).into_iter().collect(),
        Import::Module(specifier) => {
            let spellings = spellings(specifier);
            spellings
                .iter()
                .filter_map(|spelling| beside(importer, spelling))
                .collect()
        }
    }
}

fn spellings(specifier: &str) -> Vec<String> {
    let mut spellings = vec![specifier.to_owned()];
    // To `import`, a specifier is an address, which may have escapes, a query and a fragment.
    let address = specifier.split(['?', '#']).next().unwrap_or(specifier);
    let address = percent_encoding::percent_decode_str(address).decode_utf8_lossy();
    if address != specifier {
        spellings.push(address.into_owned());
    }
    for (compiled, source) in COMPILED_FROM {
        spellings.extend(
            specifier
                .strip_suffix(compiled)
                .map(|stem| format!("{stem}{source}")),
        );
    }
    let is_folder = matches!(specifier.rsplit('/').next(), Some("" | "." | ".."));
    for extension in EXTENSIONS {
        if !is_folder {
            spellings.push(format!("{specifier}.{extension}"));
        }
        spellings.push(format!("{specifier}/index.{extension}"));
    }
    spellings
}

/// `None` for another package's name, and for a path that leaves this one.
fn beside(importer: &EntryPath, relative: &str) -> Option<EntryPath> {
    let steps = relative.split(['/', '\\']);
    if !matches!(steps.clone().next(), Some("." | "..")) {
        return None;
    }
    let mut components: Vec<&[u8]> = importer.components().collect();
    components.pop();
    for step in steps {
        match step {
            "" | "." => {}
            ".." => {
                components.pop()?;
            }
            name => components.push(name.as_bytes()),
        }
    }
    Some(EntryPath::new(&components.join(&b'/')))
}
