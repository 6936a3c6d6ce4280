//! `pyproject.toml` and `setup.py`: what a source tree declares, and what runs to build it.

use toml::{Table, Value};

use super::fields::{
    add_build_requirement, add_entry_point, add_requirement, add_unlisted_requirement,
};
use super::{build_hooks, setup_config};
use crate::archive::Package;
use crate::base::path::EntryPath;
use crate::ecosystem::manifest::{Manifest, Section, UnreadManifest, read_text, resolved};
use crate::ecosystem::pypi::PYPI;

pub const PROJECT_FILE: &str = "pyproject.toml";
/// Backends, each with the file of the project that it runs.
const BACKEND_SCRIPTS: [(&str, &str); 2] =
    [("hatchling", "hatch_build.py"), ("pdm", "pdm_build.py")];
/// More than any real module's name has.
const MOST_MODULE_PARTS: usize = 16;

pub fn parse(text: &str, package: &Package) -> Result<Manifest, String> {
    let root = table(text)?;
    let about = |key| field(&root, "project", key)?.as_str();
    let mut manifest = Manifest::named(PYPI, about("name"), about("version"));
    for requirement in strings(&root, "project", "dependencies") {
        add_requirement(&mut manifest, requirement, Section::Dependency);
    }
    if let Some(licence) = about("license") {
        manifest.add(Section::Licence, "", licence);
    }
    if let Some(range) = about("requires-python") {
        manifest.add(Section::Runtime, "python", range);
    }
    for (name, target) in field(&root, "project", "scripts")
        .and_then(Value::as_table)
        .into_iter()
        .flatten()
    {
        add_entry_point(
            &mut manifest,
            "console_scripts",
            name,
            target.as_str().unwrap_or_default(),
        );
    }
    add_setup_script(&mut manifest, package);
    add_build_system(&mut manifest, &root, package);
    add_tool_files(&mut manifest, package);
    Ok(manifest)
}

/// pip builds an sdist from these files, whatever its `PKG-INFO` says.
pub fn add_to_sdist(manifest: &mut Manifest, package: &Package) {
    add_setup_script(manifest, package);
    if let Some(root) = read_table(manifest, PROJECT_FILE, package) {
        for requirement in strings(&root, "project", "dependencies") {
            add_unlisted_requirement(
                manifest,
                &PROJECT_FILE.into(),
                requirement,
                Section::Dependency,
            );
        }
        add_build_system(manifest, &root, package);
    }
    add_tool_files(manifest, package);
}

/// The files in which build tools keep their own settings.
fn add_tool_files(manifest: &mut Manifest, package: &Package) {
    if let Some(hatch) = read_table(manifest, "hatch.toml", package) {
        build_hooks::add_hatch(manifest, &hatch, package);
    }
    setup_config::add(manifest, package);
}

/// `None` if it is not there, or cannot be read, which the manifest then says.
fn read_table(manifest: &mut Manifest, path: &str, package: &Package) -> Option<Table> {
    let entry = package.entry(&path.into())?;
    match read_text(entry).and_then(|text| table(text.as_str())) {
        Ok(root) => Some(root),
        Err(reason) => {
            manifest.unread.push(UnreadManifest {
                path: entry.path.clone(),
                reason,
                may_hide_hook: true,
            });
            None
        }
    }
}

fn table(text: &str) -> Result<Table, String> {
    text.parse::<Table>()
        .map_err(|error| error.message().to_owned())
}

fn field<'a>(root: &'a Table, table: &str, key: &str) -> Option<&'a Value> {
    root.get(table)?.get(key)
}

fn strings<'a>(root: &'a Table, table: &str, key: &str) -> Vec<&'a str> {
    let list = field(root, table, key).and_then(Value::as_array);
    list.into_iter()
        .flatten()
        .filter_map(Value::as_str)
        .collect()
}

fn add_setup_script(manifest: &mut Manifest, package: &Package) {
    if package.root.is_some() {
        add_build_script(manifest, "build script", "setup.py", package);
    }
}

fn add_build_script(manifest: &mut Manifest, key: &str, path: &str, package: &Package) {
    if package.entry(&path.into()).is_some() {
        manifest.add(Section::Build, key, path);
        manifest.add_run_file(Section::Build, key, path.into());
    }
}

fn add_build_system(manifest: &mut Manifest, root: &Table, package: &Package) {
    let home = EntryPath::from(PROJECT_FILE);
    for line in strings(root, "build-system", "requires") {
        add_build_requirement(manifest, &home, line);
    }
    let backend = field(root, "build-system", "build-backend")
        .and_then(Value::as_str)
        .unwrap_or_default();
    if !backend.is_empty() {
        manifest.add_from(&home, Section::Runtime, "build backend", backend);
    }
    for (_, script) in BACKEND_SCRIPTS
        .iter()
        .filter(|(name, _)| backend.starts_with(name))
    {
        add_build_script(manifest, "build hook", script, package);
    }
    for folder in strings(root, "build-system", "backend-path") {
        add_own_backend(manifest, folder, backend, package);
    }
    if let Some(tools) = root.get("tool") {
        build_hooks::add_from_tools(manifest, tools, package);
    }
}

/// Python looks for the backend, and for all that it imports, in `folder` first.
fn add_own_backend(manifest: &mut Manifest, folder: &str, backend: &str, package: &Package) {
    const KEY: &str = "build backend of its own";
    let module = backend.split(':').next().unwrap_or_default().trim();
    let mut stem = folder.to_owned();
    let mut innermost = EntryPath::from(PROJECT_FILE);
    for part in module.split('.').take(MOST_MODULE_PARTS) {
        stem = format!("{stem}/{part}");
        let files = [".py", "/__init__.py"].map(|ending| resolved(&format!("{stem}{ending}")));
        for path in files
            .into_iter()
            .filter(|path| package.entry(path).is_some())
        {
            innermost = path.clone();
            manifest.add_run_file(Section::Build, KEY, path);
        }
    }
    manifest.add(Section::Build, KEY, &innermost.text());
}
