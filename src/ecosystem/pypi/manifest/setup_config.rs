//! `setup.cfg`: the requirements and commands that setuptools takes from it.

use super::fields::{add_build_requirement, add_unlisted_requirement};
use super::{build_hooks, ini};
use crate::archive::Package;
use crate::base::path::EntryPath;
use crate::ecosystem::manifest::{Manifest, Section, UnreadManifest, read_text, resolved};

pub fn add(manifest: &mut Manifest, package: &Package) {
    let home = EntryPath::from("setup.cfg");
    let values = ini::parse(&read(manifest, &home, package));
    let option = |key: &str| {
        values
            .get(&("options".to_owned(), key.to_owned()))
            .map_or("", String::as_str)
    };
    for line in requirements(option("setup-requires")) {
        add_build_requirement(manifest, &home, line);
    }
    let listed = option("install-requires");
    if let Some(files) = listed.strip_prefix("file:") {
        for path in files.split(',').map(|file| resolved(file.trim())) {
            let listing = read(manifest, &path, package);
            add_dependencies(manifest, &path, &listing);
        }
    } else {
        add_dependencies(manifest, &home, listed);
    }
    let folder = pairs(option("package-dir")).find(|(name, _)| name.is_empty());
    for (_, class) in pairs(option("cmdclass")) {
        build_hooks::add_command_class(manifest, class, folder.map(|(_, folder)| folder), package);
    }
}

/// Empty if it is not there, or cannot be read, which the manifest then says.
fn read(manifest: &mut Manifest, path: &EntryPath, package: &Package) -> String {
    match package.entry(path).map(|entry| read_text(entry)) {
        Some(Ok(text)) => text.as_str().to_owned(),
        Some(Err(reason)) => {
            manifest.unread.push(UnreadManifest {
                path: path.clone(),
                reason,
                may_hide_hook: true,
            });
            String::new()
        }
        None => String::new(),
    }
}

fn add_dependencies(manifest: &mut Manifest, home: &EntryPath, listing: &str) {
    for line in requirements(listing) {
        add_unlisted_requirement(manifest, home, line, Section::Dependency);
    }
}

/// A semicolon parts two requirements, unless a marker follows it. Every marker has quotes.
fn requirements(listing: &str) -> impl Iterator<Item = &str> {
    listing
        .lines()
        .filter(|line| !line.trim_start().starts_with('#'))
        .map(|line| line.split_once(" #").map_or(line, |(before, _)| before))
        .flat_map(|line| {
            let has_marker = line.contains(['"', '\'']);
            line.split(move |character| character == ';' && !has_marker)
        })
        .map(str::trim)
        .filter(|line| !line.is_empty())
}

fn pairs(listing: &str) -> impl Iterator<Item = (&str, &str)> {
    let pairs = listing
        .split(['\n', ','])
        .filter_map(|pair| pair.split_once('='));
    pairs.map(|(name, value)| (name.trim(), value.trim()))
}
