//! `Cargo.toml`

use toml::{Table, Value};

use super::{Ecosystem, Manifest, Reader, Section, read_text};
use crate::archive::Package;
use crate::base::path::EntryPath;

/// `cargo package` leaves the original beside the manifest, which tells a crate from a folder that merely has one.
pub const PUBLISHED: Reader = Reader {
    is_at: |path| path.bytes() == b"Cargo.toml.orig",
    parse: |_, package| {
        let entry = package
            .entry(&"Cargo.toml".into())
            .ok_or("Cargo.toml is missing")?;
        parse(read_text(entry)?.as_str(), package)
    },
};
pub const SOURCE: Reader = Reader {
    is_at: |path| path.bytes() == b"Cargo.toml",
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
    let field = |table: &str, key: &str| root.get(table)?.get(key);
    let about = |key| field("package", key).and_then(Value::as_str);
    let mut manifest = Manifest {
        ecosystem: Some(Ecosystem::Cargo),
        path: Some("Cargo.toml".into()),
        name: about("name").map(str::to_owned),
        version: about("version").map(str::to_owned),
        ..Manifest::default()
    };
    for (section, key, name) in [
        (Section::Licence, "", "license"),
        (Section::Runtime, "rust", "rust-version"),
    ] {
        about(name)
            .into_iter()
            .for_each(|value| manifest.add(section, key, value));
    }

    let targets = root
        .get("target")
        .and_then(Value::as_table)
        .into_iter()
        .flat_map(Table::values);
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

    let build_script = match field("package", "build") {
        Some(Value::Boolean(false)) => None,
        Some(Value::String(path)) => Some(path.as_str()),
        _ => package.entry(&"build.rs".into()).map(|_| "build.rs"),
    };
    build_script
        .into_iter()
        .for_each(|path| manifest.add(Section::Build, "build script", path));
    let library = field("lib", "path")
        .and_then(Value::as_str)
        .unwrap_or("src/lib.rs");
    let is_set = |key| field("lib", key).and_then(Value::as_bool) == Some(true);
    let crate_types = field("lib", "crate-type")
        .and_then(Value::as_array)
        .into_iter()
        .flatten();
    if is_set("proc-macro")
        || is_set("proc_macro")
        || crate_types
            .filter_map(Value::as_str)
            .any(|kind| kind == "proc-macro")
    {
        manifest.add(Section::Build, "procedural macro", "");
    }
    manifest.entry_files.extend(
        [library, "src/main.rs"]
            .into_iter()
            .chain(build_script)
            .map(EntryPath::from),
    );
    for binary in root
        .get("bin")
        .and_then(Value::as_array)
        .into_iter()
        .flatten()
    {
        let [name, path] =
            ["name", "path"].map(|key| binary.get(key).and_then(Value::as_str).unwrap_or_default());
        manifest.add(Section::EntryPoint, &format!("bin {name}"), path);
        manifest.entry_files.push(path.into());
    }
    Ok(manifest)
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
