//! A wheel's `METADATA`, an sdist's `PKG-INFO`, and `pyproject.toml`.

use toml::{Table, Value};

use super::PYPI;
use super::requirement::Requirement;
use crate::ecosystem::manifest::{Manifest, ManifestFile, Section, Standing, read_text};

use crate::archive::Package;
use crate::base::path::EntryPath;
use crate::base::text;

pub const METADATA: ManifestFile = ManifestFile {
    is_at: |path| path.bytes() == b"PKG-INFO" || path.bytes().ends_with(b".dist-info/METADATA"),
    standing: |_| Standing::Built,
    parse: parse_metadata,
};
pub const PROJECT: ManifestFile = ManifestFile {
    is_at: |path| path.bytes() == b"pyproject.toml",
    standing: |_| Standing::Incidental,
    parse: parse_project,
};

fn add_requirement(manifest: &mut Manifest, line: &str, section: Section) {
    let Requirement {
        name,
        constraint,
        marker,
    } = Requirement::parse(line);
    // Build tools differ in quotes and in the order of clauses, which is no change.
    let mut clauses: Vec<&str> = constraint.split(',').collect();
    clauses.sort_unstable_by(|one, other| other.cmp(one));
    let mut value = if constraint.is_empty() {
        "*".to_owned()
    } else {
        clauses.join(",")
    };
    if !marker.is_empty() {
        value = format!("{value}; {}", marker.replace('\'', "\""));
    }
    let is_extra = marker.replace(' ', "").contains("extra==");
    manifest.add(
        if is_extra {
            Section::OptionalDependency
        } else {
            section
        },
        &PYPI.normal_name(name),
        &value,
    );
}

fn python_manifest(package: &Package) -> Manifest {
    let mut manifest = Manifest {
        ecosystem: PYPI,
        ..Manifest::default()
    };
    if package.root.is_some() && package.entry(&"setup.py".into()).is_some() {
        manifest.add(Section::Build, "build script", "setup.py");
        manifest.entry_files.insert("setup.py".into());
    }
    manifest
}

fn parse_metadata(text: &str, package: &Package) -> Result<Manifest, String> {
    let lines = text
        .lines()
        .take_while(|line| !line.is_empty())
        .filter(|line| !line.starts_with([' ', '\t']));
    let headers: Vec<(&str, &str)> = lines.filter_map(|line| line.split_once(':')).collect();
    let mut manifest = python_manifest(package);
    manifest.name = values(&headers, "name").next().map(str::to_owned);
    manifest.version = values(&headers, "version").next().map(str::to_owned);
    for requirement in values(&headers, "requires-dist") {
        add_requirement(&mut manifest, requirement, Section::Dependency);
    }
    for range in values(&headers, "requires-python") {
        manifest.add(Section::Runtime, "python", &range.replace(' ', ""));
    }
    if let Some(licence) = licence(&headers) {
        manifest.add(Section::Licence, "", &text::shortened(&licence, 80));
    }
    let is_entry_points =
        |path: &EntryPath| path.bytes().ends_with(b"-info/entry_points.txt") && path.depth() == 2;
    if let Some(entry) = package
        .entries
        .iter()
        .find(|entry| is_entry_points(&entry.path))
    {
        add_entry_points(&mut manifest, read_text(entry)?.as_str());
    }
    Ok(manifest)
}

fn values<'a>(headers: &[(&str, &'a str)], wanted: &str) -> impl Iterator<Item = &'a str> {
    headers
        .iter()
        .filter(move |(key, _)| key.eq_ignore_ascii_case(wanted))
        .map(|(_, value)| value.trim())
}

/// From the most exact of the three ways to declare it.
fn licence(headers: &[(&str, &str)]) -> Option<String> {
    let expressions = values(headers, "license-expression");
    let texts = values(headers, "license").filter(|text| !matches!(*text, "" | "UNKNOWN"));
    let classifiers =
        values(headers, "classifier").filter(|classifier| classifier.starts_with("License ::"));
    let classified = classifiers.filter_map(|classifier| classifier.rsplit(":: ").next());
    let ways: [Vec<&str>; 3] = [expressions.collect(), texts.collect(), classified.collect()];
    ways.iter()
        .find(|names| !names.is_empty())
        .map(|names| names.join(", "))
}

fn add_entry_points(manifest: &mut Manifest, listing: &str) {
    let mut group = "";
    for line in listing.lines().map(str::trim) {
        if let Some(name) = line.strip_prefix('[') {
            group = name.trim_end_matches(']');
        } else if let Some((name, target)) = line.split_once('=') {
            add_entry_point(manifest, group, name.trim(), target.trim());
        }
    }
}

fn add_entry_point(manifest: &mut Manifest, group: &str, name: &str, target: &str) {
    manifest.add(Section::EntryPoint, &format!("{group} {name}"), target);
    let module = target
        .split([':', ' '])
        .next()
        .unwrap_or_default()
        .replace('.', "/");
    for root in ["", "src/"] {
        let files = [".py", "/__init__.py"]
            .map(|ending| EntryPath::from(&*format!("{root}{module}{ending}")));
        manifest.entry_files.extend(files);
    }
}

fn parse_project(text: &str, package: &Package) -> Result<Manifest, String> {
    let root = text
        .parse::<Table>()
        .map_err(|error| error.message().to_owned())?;
    let field = |key: &str| root.get("project")?.get(key);
    let about = |key| field(key).and_then(Value::as_str);
    let mut manifest = python_manifest(package);
    manifest.name = about("name").map(str::to_owned);
    manifest.version = about("version").map(str::to_owned);
    for requirement in field("dependencies")
        .and_then(Value::as_array)
        .into_iter()
        .flatten()
        .filter_map(Value::as_str)
    {
        add_requirement(&mut manifest, requirement, Section::Dependency);
    }
    if let Some(licence) = about("license") {
        manifest.add(Section::Licence, "", licence);
    }
    if let Some(range) = about("requires-python") {
        manifest.add(Section::Runtime, "python", range);
    }
    for (name, target) in field("scripts")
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
    Ok(manifest)
}
