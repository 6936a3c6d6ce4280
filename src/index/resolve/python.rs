//! Python's rules, for a wheel and for the usual layouts of an sdist.

use super::pattern::PathPattern;
use crate::base::path::EntryPath;
use crate::code::program::HOLE;
use crate::index::files::Index;

/// Where projects keep their packages, if not at the top.
const SOURCE_FOLDERS: [&str; 2] = ["src", "lib"];
/// No real module lies deeper, and the paths grow with the square of it.
const MOST_STEPS: usize = 64;

/// Importing `a.b` runs `a` too.
pub fn paths(index: Index<'_>, importer: &EntryPath, specifier: &str) -> Vec<EntryPath> {
    let steps = specifier.trim_start_matches('.').split('.').count();
    let mut paths = Vec::new();
    for location in locations(index, importer, specifier) {
        let as_file = EntryPath::new(&[location.bytes(), b".py"].concat());
        // `from a import b` asks for `a.b` too, which is mostly a name and no module.
        if index.find(&as_file).is_some() || index.has_folder(&location) {
            let packages = location.ancestors().take(steps.min(MOST_STEPS));
            let mut on_the_way = packages.map(|package| package.join(&"__init__.py".into()));
            paths.extend(
                on_the_way
                    .next()
                    .into_iter()
                    .chain([as_file])
                    .chain(on_the_way),
            );
        }
    }
    paths
}

/// The paths that the module may have, without an ending.
pub fn locations(index: Index<'_>, importer: &EntryPath, specifier: &str) -> Vec<EntryPath> {
    let dotted = specifier.trim_start_matches('.');
    let roots = match specifier.len() - dotted.len() {
        0 if dotted.is_empty() => Vec::new(),
        0 => search_path(index, importer, dotted),
        level => Vec::from_iter(importer.ancestors().nth(level)),
    };
    let relative = EntryPath::from(&*dotted.replace('.', "/"));
    roots.iter().map(|root| root.join(&relative)).collect()
}

/// `import_module` takes a relative name from whichever package it is given.
pub fn patterns(index: Index<'_>, importer: &EntryPath, specifier: &str) -> Vec<PathPattern> {
    let relative = specifier.trim_start_matches('.').replace('.', "/");
    if specifier.starts_with(['.', HOLE]) {
        return vec![PathPattern::anywhere(&relative)];
    }
    let roots = search_path(index, importer, specifier);
    let patterns = roots
        .iter()
        .map(|root| PathPattern::from(root.bytes(), &relative));
    patterns.collect()
}

/// The folders in which an absolute import may start.
fn search_path(index: Index<'_>, importer: &EntryPath, dotted: &str) -> Vec<EntryPath> {
    let mut roots = vec![EntryPath::default()];
    roots.extend(SOURCE_FOLDERS.map(EntryPath::from));
    roots.extend(index.manifest.source_folder.clone());
    // A package finds itself wherever it lies, as under a wheel's `purelib`.
    let package = dotted.split('.').next().unwrap_or_default().as_bytes();
    let namesakes = importer
        .ancestors()
        .skip(1)
        .filter(|it| it.file_name() == package);
    roots.extend(namesakes.map(|folder| EntryPath::new(folder.folder())));
    // A script finds its neighbours.
    let folder = EntryPath::new(importer.folder());
    let is_in_package = index.find(&folder.join(&"__init__.py".into())).is_some();
    if !is_in_package || index.manifest.run_files.contains_key(importer) {
        roots.push(folder);
    }
    roots
}

/// The folder that an sdist's packages lie in, if that may be another than its top.
pub fn source_folder(index: Index<'_>) -> Option<EntryPath> {
    let is_plain_folder = || index.find(&"src/__init__.py".into()).is_none();
    let stated = index.manifest.source_folder.clone();
    stated.or_else(|| is_plain_folder().then(|| "src".into()))
}

/// The steps by which users import the module at a path or a location. `None` if one of them is no name.
pub fn module_name(index: Index<'_>, path: &str) -> Option<Vec<String>> {
    let installed = path
        .split_once(".data/purelib/")
        .or(path.split_once(".data/platlib/"))
        .map(|(_, rest)| rest);
    let in_sources =
        source_folder(index).and_then(|it| path.strip_prefix(&*it.text())?.strip_prefix('/'));
    let steps = installed.or(in_sources).unwrap_or(path).split('/');
    let mut words: Vec<String> = steps.map(str::to_owned).collect();
    let file_name = words.pop()?;
    let stem = file_name
        .split('.')
        .next()
        .filter(|stem| *stem != "__init__");
    words.extend(stem.map(str::to_owned));
    let is_name = |word: &String| {
        !word.starts_with(|first: char| first.is_ascii_digit())
            && word.chars().all(|it| it.is_alphanumeric() || it == '_')
    };
    (!words.is_empty() && words.iter().all(is_name)).then_some(words)
}
