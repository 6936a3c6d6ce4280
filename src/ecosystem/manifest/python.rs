//! A wheel's `METADATA`, an sdist's `PKG-INFO`, and `pyproject.toml`.

use toml::{Table, Value};

use super::{Ecosystem, Manifest, Reader, Section, read_text};
use crate::archive::Package;
use crate::base::path::EntryPath;
use crate::base::text;

pub const METADATA: Reader = Reader {
    is_at: |path| path.bytes() == b"PKG-INFO" || path.bytes().ends_with(b".dist-info/METADATA"),
    parse: parse_metadata,
};
pub const PROJECT: Reader = Reader {
    is_at: |path| path.bytes() == b"pyproject.toml",
    parse: parse_project,
};

/// `name[extras] constraint ; marker`
pub struct Requirement<'a> {
    pub name: &'a str,
    /// Versions, or `@ URL`. No spaces or brackets.
    pub constraint: String,
    pub marker: &'a str,
}

impl<'a> Requirement<'a> {
    pub fn parse(line: &'a str) -> Self {
        let (wanted, marker) = line.split_once(';').unwrap_or((line, ""));
        let wanted = wanted.trim();
        let is_in_name =
            |character: char| character.is_ascii_alphanumeric() || "-_.".contains(character);
        let (name, rest) = wanted.split_at(
            wanted
                .find(|character| !is_in_name(character))
                .unwrap_or(wanted.len()),
        );
        let rest = rest.trim_start();
        let rest = rest
            .strip_prefix('[')
            .and_then(|extras| extras.split_once(']'))
            .map_or(rest, |(_, rest)| rest);
        Requirement {
            name,
            constraint: rest.replace([' ', '\t', '(', ')'], ""),
            marker: marker.trim(),
        }
    }
}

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
        &Ecosystem::Pypi.normal_name(name),
        &value,
    );
}

fn python_manifest(package: &Package) -> Manifest {
    let mut manifest = Manifest {
        ecosystem: Some(Ecosystem::Pypi),
        ..Manifest::default()
    };
    if package.root.is_some() && package.entry(&"setup.py".into()).is_some() {
        manifest.add(Section::Build, "build script", "setup.py");
        manifest.entry_files.push("setup.py".into());
    }
    manifest
}

fn parse_metadata(text: &str, package: &Package) -> Result<Manifest, String> {
    let mut manifest = python_manifest(package);
    let headers = text
        .lines()
        .take_while(|line| !line.is_empty())
        .filter(|line| !line.starts_with([' ', '\t']));
    let mut licences = [const { Vec::new() }; 3];
    for (key, value) in headers.filter_map(|line| line.split_once(':')) {
        let value = value.trim();
        match key.to_ascii_lowercase().as_str() {
            "name" => _ = manifest.name.get_or_insert_with(|| value.to_owned()),
            "version" => _ = manifest.version.get_or_insert_with(|| value.to_owned()),
            "requires-dist" => add_requirement(&mut manifest, value, Section::Dependency),
            "requires-python" => manifest.add(Section::Runtime, "python", &value.replace(' ', "")),
            "license-expression" => licences[0].push(value),
            "license" if value != "UNKNOWN" && !value.is_empty() => licences[1].push(value),
            "classifier" if value.starts_with("License ::") => {
                licences[2].extend(value.rsplit(":: ").next())
            }
            _ => {}
        }
    }
    if let Some(licences) = licences.iter().find(|licences| !licences.is_empty()) {
        manifest.add(
            Section::Licence,
            "",
            &text::shortened(&licences.join(", "), 80),
        );
    }
    let is_entry_points =
        |path: &EntryPath| path.bytes().ends_with(b"-info/entry_points.txt") && path.depth() == 2;
    if let Some(entry) = package
        .entries
        .iter()
        .find(|entry| is_entry_points(&entry.path))
    {
        let mut group = "";
        for line in read_text(entry)?.as_str().lines().map(str::trim) {
            match (line.strip_prefix('['), line.split_once('=')) {
                (Some(name), _) => group = name.trim_end_matches(']'),
                (None, Some((name, target))) => {
                    add_entry_point(&mut manifest, group, name.trim(), target.trim())
                }
                (None, None) => {}
            }
        }
    }
    Ok(manifest)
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
    (manifest.name, manifest.version) = (
        about("name").map(str::to_owned),
        about("version").map(str::to_owned),
    );
    for requirement in field("dependencies")
        .and_then(Value::as_array)
        .into_iter()
        .flatten()
        .filter_map(Value::as_str)
    {
        add_requirement(&mut manifest, requirement, Section::Dependency);
    }
    for (section, key, name) in [
        (Section::Licence, "", "license"),
        (Section::Runtime, "python", "requires-python"),
    ] {
        about(name)
            .into_iter()
            .for_each(|value| manifest.add(section, key, value));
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
