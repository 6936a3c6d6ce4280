//! The files that an import may run.

use crate::base::path::EntryPath;
use crate::code::program::Import;

/// Where projects keep their packages, if not at the top.
const SOURCE_FOLDERS: [&str; 2] = ["src", "lib"];

pub fn paths(importer: &EntryPath, import: &Import) -> Vec<EntryPath> {
    let (Import::Module(specifier) | Import::Starting(specifier)) = import;
    let dotted = specifier.trim_start_matches('.');
    let roots = match specifier.len() - dotted.len() {
        0 if dotted.is_empty() => Vec::new(),
        0 => search_path(importer, dotted),
        level => Vec::from_iter(ancestors(importer).into_iter().nth(level - 1)),
    };
    let mut paths = Vec::new();
    for root in &roots {
        match import {
            Import::Module(_) => paths.extend(files_on_the_way(root, dotted)),
            Import::Starting(_) => paths.push(joined(root, &dotted.replace('.', "/"))),
        }
    }
    paths.retain(|path| !path.bytes().is_empty());
    paths.sort();
    paths.dedup();
    paths
}

/// The folders in which an absolute import may start.
fn search_path(importer: &EntryPath, dotted: &str) -> Vec<EntryPath> {
    let mut roots = vec![EntryPath::default()];
    roots.extend(SOURCE_FOLDERS.map(|folder| EntryPath::new(folder.as_bytes())));
    // A script finds its neighbours.
    if importer.file_name() != b"__init__.py" {
        roots.push(EntryPath::new(importer.folder()));
    }
    // A package finds itself wherever it lies, as under a wheel's `purelib`.
    let package = dotted.split('.').next().unwrap_or_default();
    for folder in ancestors(importer) {
        if folder.file_name() == package.as_bytes() {
            roots.push(EntryPath::new(folder.folder()));
        }
    }
    roots
}

/// From the file's own folder up to the top.
fn ancestors(file: &EntryPath) -> Vec<EntryPath> {
    let parent =
        |path: &EntryPath| (path.bytes() != path.folder()).then(|| EntryPath::new(path.folder()));
    std::iter::successors(parent(file), parent).collect()
}

/// Importing `a.b` runs `a` first.
fn files_on_the_way(root: &EntryPath, dotted: &str) -> Vec<EntryPath> {
    /// No real module lies deeper, and the paths grow with the square of it.
    const MOST_STEPS: usize = 64;
    let mut files = Vec::new();
    let mut folder = root.clone();
    for step in dotted.split('.').take(MOST_STEPS) {
        if !step.is_empty() {
            files.push(joined(&folder, &format!("{step}.py")));
        }
        folder = joined(&folder, step);
        files.push(joined(&folder, "__init__.py"));
    }
    files
}

fn joined(folder: &EntryPath, rest: &str) -> EntryPath {
    EntryPath::new(&bstr::join("/", [b".", folder.bytes(), rest.as_bytes()]))
}
