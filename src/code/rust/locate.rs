//! The files that `mod` and `include!` bring in.

use crate::base::path::EntryPath;
use crate::code::program::Import;

/// Before a path that starts in the module's folder. Any other starts in the file's.
pub const IN_MODULE: &str = "self::";
/// Stands for the folder of the crate's manifest, which may be any that the file lies in.
pub const MANIFEST_FOLDER: &str = "crate::";

pub fn paths(importer: &EntryPath, import: &Import) -> Vec<EntryPath> {
    let (Import::Module(specifier) | Import::Starting(specifier)) = import;
    if let Some(rest) = specifier.strip_prefix(MANIFEST_FOLDER) {
        let path = importer.bytes();
        let ends = [0].into_iter().chain(memchr::memchr_iter(b'/', path));
        return ends
            .filter_map(|end| resolved(&path[..end], rest.trim_start_matches('/')))
            .collect();
    }
    let mut folders = vec![importer.folder()];
    let in_module = specifier.strip_prefix(IN_MODULE);
    // Whether `a.rs` is a crate's root, or owns the folder `a`, cannot be told from its name.
    if in_module.is_some() && !matches!(importer.file_name(), b"mod.rs" | b"lib.rs" | b"main.rs") {
        folders.extend(importer.bytes().strip_suffix(b".rs"));
    }
    let relative = in_module.unwrap_or(specifier);
    folders
        .into_iter()
        .filter_map(|folder| resolved(folder, relative))
        .collect()
}

/// `None` if it leaves the package.
fn resolved(folder: &[u8], relative: &str) -> Option<EntryPath> {
    if relative.is_empty() || relative.starts_with('/') {
        return None;
    }
    let mut steps: Vec<&[u8]> = Vec::new();
    for step in folder
        .split(|byte| *byte == b'/')
        .chain(relative.split(['/', '\\']).map(str::as_bytes))
    {
        match step {
            b"" | b"." => {}
            b".." => {
                steps.pop()?;
            }
            _ => steps.push(step),
        }
    }
    Some(EntryPath::new(&bstr::join("/", steps)))
}
