//! The files that `mod`, `#[path]`, `include!` and `crate` lead to.

use crate::base::path::EntryPath;
use crate::code::rust_specifier::{CRATE_ROOT, IN_MODULE, MANIFEST_FOLDER};
use crate::index::files::Index;

const ROOT_NAMES: [&str; 3] = ["lib.rs", "main.rs", "build.rs"];

pub fn paths(index: Index<'_>, importer: &EntryPath, specifier: &str) -> Vec<EntryPath> {
    let folder = EntryPath::new(importer.folder());
    if specifier == CRATE_ROOT {
        let in_folder = |outer: EntryPath| ROOT_NAMES.map(|name| outer.join(&name.into()));
        let mut roots = folder.ancestors().flat_map(in_folder);
        return Vec::from_iter(roots.find(|root| index.find(root).is_some()));
    }
    if let Some(rest) = specifier.strip_prefix(MANIFEST_FOLDER) {
        return folder
            .ancestors()
            .filter_map(|it| it.followed(rest))
            .collect();
    }
    let Some(module) = specifier.strip_prefix(IN_MODULE) else {
        return Vec::from_iter(folder.followed(specifier));
    };
    // A file that `#[path]` names, or that is a crate's root, has its modules beside it whatever it is called.
    let is_folder_module = matches!(importer.file_name(), b"mod.rs" | b"lib.rs" | b"main.rs");
    let stem = importer
        .bytes()
        .strip_suffix(b".rs")
        .filter(|_| !is_folder_module);
    let mut folders = Vec::from_iter(stem.map(EntryPath::new));
    let is_root = index.manifest.runs(importer) || module.ends_with(".rs");
    folders.insert(if is_root { 0 } else { folders.len() }, folder);
    let spellings = [".rs", "/mod.rs", ""].map(|ending| format!("{module}{ending}"));
    let in_folder = |folder: &EntryPath| spellings.each_ref().map(|it| folder.followed(it));
    folders.iter().flat_map(in_folder).flatten().collect()
}
