//! A gem's `metadata.gz`. RubyGems writes this YAML in one fixed shape, so it is read by line.

use super::OTHER;
use crate::archive::{Contents, Package};
use crate::ecosystem::Root;
use crate::ecosystem::manifest::{Manifest, ManifestFile, ManifestRank, Section, resolved};

const METADATA_NAME: &[u8] = b"metadata.gz";
const DATA_NAME: &str = "data.tar.gz";

pub const METADATA: ManifestFile = ManifestFile {
    is_at: |path| path.bytes() == METADATA_NAME,
    standing: |wrapping| wrapping.required_if_named(".gem", ManifestRank::Built),
    may_have_hooks: true,
    parse,
};

pub fn root(contents: &Contents) -> Option<Root> {
    let has = |name: &[u8]| contents.paths().any(|path| path.bytes() == name);
    (has(DATA_NAME.as_bytes()) && has(METADATA_NAME)).then(|| Root::Member(DATA_NAME.into()))
}

fn parse(text: &str, _: &Package) -> Result<Manifest, String> {
    let fields = blocks(text.lines(), |line| {
        line.starts_with(|first: char| first.is_ascii_lowercase())
    });
    let field = |name: &str| {
        let is_it =
            |block: &&Vec<&str>| block[0].split_once(':').is_some_and(|(key, _)| key == name);
        fields.iter().rfind(is_it).map_or(&[][..], Vec::as_slice)
    };
    let version = value(field("version").get(1..).unwrap_or_default(), "version");
    let mut manifest = Manifest::named(OTHER, value(field("name"), "name"), version);
    for licence in items(field("licenses")) {
        manifest.add(Section::Licence, "", licence);
    }
    for extension in items(field("extensions")) {
        let key = format!("extension {extension}");
        manifest.add(Section::Hook, &key, extension);
        manifest.entry_files.insert(resolved(extension));
        manifest.add_run_file(Section::Hook, &key, resolved(extension));
    }
    for executable in items(field("executables")) {
        let path = format!(
            "{}/{executable}",
            value(field("bindir"), "bindir").unwrap_or("bin")
        );
        manifest.add(Section::EntryPoint, executable, &path);
        manifest.entry_files.insert(path.as_str().into());
    }
    if let Some(ruby) =
        Some(constraint(field("required_ruby_version"))).filter(|ruby| !ruby.is_empty())
    {
        manifest.add(Section::Runtime, "ruby", &ruby);
    }
    for dependency in blocks(field("dependencies").iter().copied(), |line| {
        line.starts_with("- ")
    }) {
        let is_runtime = value(&dependency, "type") != Some(":development");
        let requirement = dependency
            .split(|line| line.contains("version_requirements:"))
            .next()
            .unwrap_or_default();
        let section = if is_runtime {
            Section::Dependency
        } else {
            Section::DevDependency
        };
        manifest.add(
            section,
            value(&dependency, "name").unwrap_or_default(),
            &constraint(requirement),
        );
    }
    Ok(manifest)
}

/// Each block begins with a line that `starts` one.
fn blocks<'a>(
    lines: impl Iterator<Item = &'a str>,
    starts: impl Fn(&str) -> bool,
) -> Vec<Vec<&'a str>> {
    let mut blocks: Vec<Vec<&str>> = Vec::new();
    for line in lines {
        match blocks.last_mut() {
            _ if starts(line) => blocks.push(vec![line]),
            Some(block) => block.push(line),
            None => {}
        }
    }
    blocks
}

fn unquoted(scalar: &str) -> &str {
    scalar.trim().trim_matches(['"', '\''])
}

fn value<'a>(lines: &[&'a str], key: &str) -> Option<&'a str> {
    lines
        .iter()
        .find_map(|line| line.trim_start().strip_prefix(key)?.strip_prefix(':'))
        .map(unquoted)
}

/// The items of a list, written as a block or in brackets.
fn items<'a>(lines: &[&'a str]) -> impl Iterator<Item = &'a str> {
    let bracketed = lines
        .first()
        .and_then(|line| line.split_once('['))
        .map_or("", |(_, list)| list.trim_end_matches(']'));
    let listed = lines
        .iter()
        .filter_map(|line| line.trim_start().strip_prefix("- "));
    bracketed
        .split(',')
        .chain(listed)
        .map(unquoted)
        .filter(|item| !item.is_empty())
}

/// `>= 1.0 < 2`
fn constraint(lines: &[&str]) -> String {
    let part = |line: &&str| {
        let line = line.trim_start();
        line.strip_prefix("- - ")
            .or_else(|| line.strip_prefix("version:"))
            .map(|part| unquoted(part).to_owned())
    };
    lines.iter().filter_map(part).collect::<Vec<_>>().join(" ")
}
