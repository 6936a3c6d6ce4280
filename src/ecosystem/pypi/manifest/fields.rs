//! Requirements and entry points, which every Python manifest writes alike.

use super::marker;
use crate::base::path::EntryPath;
use crate::ecosystem::loose_name;
use crate::ecosystem::manifest::{Manifest, Section, names_a_place};
use crate::ecosystem::pypi::requirement::Requirement;

/// pip installs these for a project that names no build system, so naming them adds nothing.
const IMPLIED_BUILD_TOOLS: [&str; 2] = ["setuptools", "wheel"];

struct DeclaredRequirement {
    section: Section,
    name: String,
    value: String,
    is_address: bool,
}

pub fn add_requirement(manifest: &mut Manifest, line: &str, section: Section) {
    let declared = declared(line, section);
    manifest.add(declared.section, &declared.name, &declared.value);
}

/// For a file that repeats what the core metadata should say: only what that leaves out is added.
pub fn add_unlisted_requirement(
    manifest: &mut Manifest,
    home: &EntryPath,
    line: &str,
    section: Section,
) {
    let DeclaredRequirement {
        section,
        name,
        value,
        is_address,
    } = declared(line, section);
    if is_address || manifest.get(section, &name).is_none() {
        manifest.add_from(home, section, &name, &value);
    }
}

pub fn add_build_requirement(manifest: &mut Manifest, home: &EntryPath, line: &str) {
    let requirement = Requirement::parse(line);
    if !IMPLIED_BUILD_TOOLS.contains(&requirement.name) || names_a_place(&requirement.constraint) {
        add_unlisted_requirement(manifest, home, line, Section::BuildDependency);
    }
}

fn declared(line: &str, section: Section) -> DeclaredRequirement {
    let Requirement {
        name,
        constraint,
        marker,
        ..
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
    let is_address = names_a_place(&constraint);
    // A semicolon with no space on either side is part of the address.
    let is_in_address = is_address
        && line
            .split_once(';')
            .is_some_and(|(before, after)| !before.ends_with(' ') && !after.starts_with(' '));
    let is_extra = !is_in_address && marker::needs_extra(marker);
    DeclaredRequirement {
        section: if is_extra {
            Section::OptionalDependency
        } else {
            section
        },
        name: loose_name(name),
        value,
        is_address,
    }
}

pub fn add_entry_point(manifest: &mut Manifest, group: &str, name: &str, target: &str) {
    manifest.add(
        Section::EntryPoint,
        &format!("{group} {name}"),
        &target.replace(' ', ""),
    );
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
