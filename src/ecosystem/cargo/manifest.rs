//! `Cargo.toml`

use toml::{Table, Value};

use super::CARGO;
use crate::ecosystem::manifest::{
    Manifest, ManifestFile, ManifestRank, Section, read_text, resolved,
};

use crate::archive::Package;

/// `cargo package` leaves the original beside the manifest, which tells a crate from a folder that merely has one.
pub const PUBLISHED: ManifestFile = ManifestFile {
    is_at: |path| path.bytes() == b"Cargo.toml.orig",
    standing: |_| ManifestRank::Built,
    may_have_hooks: true,
    parse: |_, package| {
        let entry = package
            .entry(&"Cargo.toml".into())
            .ok_or("Cargo.toml is missing")?;
        parse(read_text(entry)?.as_str(), package)
    },
};
pub const SOURCE: ManifestFile = ManifestFile {
    is_at: |path| path.bytes() == b"Cargo.toml",
    standing: |wrapping| wrapping.required_if_named(".crate", ManifestRank::Source),
    may_have_hooks: true,
    parse,
};

const TABLES: [(&str, Section); 5] = [
    ("dependencies", Section::Dependency),
    ("build-dependencies", Section::BuildDependency),
    ("build_dependencies", Section::BuildDependency),
    ("dev-dependencies", Section::DevDependency),
    ("dev_dependencies", Section::DevDependency),
];

fn parse(text: &str, package: &Package) -> Result<Manifest, String> {
    let root = Value::Table(
        text.parse::<Table>()
            .map_err(|error| error.message().to_owned())?,
    );
    let about = |key| package_field(&root, key)?.as_str();
    let mut manifest = Manifest::named(CARGO, about("name"), about("version"));
    manifest.path = Some("Cargo.toml".into());
    if let Some(licence) = about("license") {
        manifest.add(Section::Licence, "", licence);
    }
    if let Some(version) = about("rust-version") {
        manifest.add(Section::Runtime, "rust", version);
    }
    let targets = root
        .get("target")
        .and_then(Value::as_table)
        .into_iter()
        .flatten()
        .filter(|(condition, _)| !is_never_true(condition))
        .map(|(_, target)| target);
    for holder in std::iter::once(&root).chain(targets) {
        for (table, section) in TABLES {
            for (name, dependency) in holder
                .get(table)
                .and_then(Value::as_table)
                .into_iter()
                .flatten()
            {
                add_dependency(&mut manifest, section, name, dependency);
            }
        }
    }
    for path in build_scripts(&root, package) {
        manifest.add(Section::Build, "build script", path);
        manifest.add_run_file(Section::Build, "build script", resolved(path));
    }
    if root.get("lib").is_some_and(is_macro_library) {
        manifest.add(Section::Build, "procedural macro", "");
    }
    add_entry_points(&mut manifest, &root);
    let addresses = ["repository", "homepage"].into_iter().filter_map(about);
    manifest.repositories = addresses.map(str::to_owned).collect();
    manifest.platforms = documented_targets(&root).unwrap_or_default();
    Ok(manifest)
}

/// A dependency under such a condition only pins a version, and is never built.
fn is_never_true(condition: &str) -> bool {
    matches!(&*condition.replace(' ', ""), "cfg(any())" | "cfg(false)")
}

/// A crate has no other place to say which systems it is for.
fn documented_targets(root: &Value) -> Option<Vec<String>> {
    let settings = package_field(root, "metadata")?.get("docs")?.get("rs")?;
    let listed = settings.get("targets").and_then(Value::as_array);
    let all = listed
        .into_iter()
        .flatten()
        .chain(settings.get("default-target"));
    Some(all.filter_map(Value::as_str).map(str::to_owned).collect())
}

/// Older editions may call the table `project`.
fn package_field<'a>(root: &'a Value, key: &str) -> Option<&'a Value> {
    root.get("package")
        .or_else(|| root.get("project"))?
        .get(key)
}

fn build_scripts<'a>(root: &'a Value, package: &Package) -> Vec<&'a str> {
    match package_field(root, "build") {
        Some(Value::Boolean(false)) => Vec::new(),
        Some(Value::String(path)) => vec![path],
        Some(Value::Array(paths)) => paths.iter().filter_map(Value::as_str).collect(),
        _ => Vec::from_iter(package.entry(&"build.rs".into()).map(|_| "build.rs")),
    }
}

/// Of the `[lib]` table.
pub fn is_macro_library(library: &Value) -> bool {
    let is_set = |key| library.get(key).and_then(Value::as_bool) == Some(true);
    let mut crate_types = ["crate-type", "crate_type"]
        .into_iter()
        .filter_map(|key| library.get(key)?.as_array())
        .flatten();
    is_set("proc-macro")
        || is_set("proc_macro")
        || crate_types.any(|kind| kind.as_str() == Some("proc-macro"))
}

fn add_entry_points(manifest: &mut Manifest, root: &Value) {
    let library = root
        .get("lib")
        .and_then(|library| library.get("path")?.as_str());
    if let Some(path) = library.filter(|&path| resolved(path) != resolved("src/lib.rs")) {
        manifest.add(Section::EntryPoint, "lib", path);
    }
    manifest
        .entry_files
        .extend([library.unwrap_or("src/lib.rs"), "src/main.rs"].map(resolved));
    for binary in root
        .get("bin")
        .and_then(Value::as_array)
        .into_iter()
        .flatten()
    {
        let field = |key| binary.get(key).and_then(Value::as_str).unwrap_or_default();
        manifest.add(
            Section::EntryPoint,
            &format!("bin {}", field("name")),
            field("path"),
        );
        manifest.entry_files.insert(resolved(field("path")));
    }
}

fn add_dependency(manifest: &mut Manifest, section: Section, name: &str, dependency: &Value) {
    let detail = |key| dependency.get(key).and_then(Value::as_str);
    let is_optional = section == Section::Dependency
        && dependency.get("optional").and_then(Value::as_bool) == Some(true);
    let source = detail("git")
        .or(detail("registry-index"))
        .or(detail("version"))
        .or(dependency.as_str())
        .or(detail("path"));
    let section = if is_optional {
        Section::OptionalDependency
    } else {
        section
    };
    manifest.add(
        section,
        detail("package").unwrap_or(name),
        source.unwrap_or("*"),
    );
}
