//! The core metadata in a wheel's `METADATA` or an sdist's `PKG-INFO`, and the files that lie beside it.

use bstr::ByteSlice;

use super::fields::{add_entry_point, add_requirement, add_unlisted_requirement};
use crate::archive::Package;
use crate::base::path::EntryPath;
use crate::base::text;
use crate::ecosystem::loose_name;
use crate::ecosystem::manifest::{Manifest, Section, UnreadManifest, read_text};
use crate::ecosystem::pypi::PYPI;

/// A heading is copied to every line beneath it.
const MOST_HEADING_CHARACTERS: usize = 200;

struct MetadataField<'a> {
    key: &'a str,
    /// With the lines that continue it.
    value: String,
}

pub fn parse(text: &str, package: &Package) -> Manifest {
    // Python's parser of mail headers also ends a line at a lone CR.
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let headers = headers(&text);
    let mut manifest = Manifest::named(
        PYPI,
        values(&headers, "name").next(),
        values(&headers, "version").next(),
    );
    for requirement in values(&headers, "requires-dist") {
        add_requirement(
            &mut manifest,
            &requirement.replace('\n', ""),
            Section::Dependency,
        );
    }
    for range in values(&headers, "requires-python") {
        manifest.add(Section::Runtime, "python", &range.replace(' ', ""));
    }
    if let Some(licence) = licence(&headers) {
        manifest.add(Section::Licence, "", &text::shortened(&licence, 80));
    }
    manifest.repositories = addresses(&headers);
    let is_entry_points =
        |path: &EntryPath| path.bytes().ends_with(b"-info/entry_points.txt") && path.depth() == 2;
    if let Some(entry) = package
        .entries
        .iter()
        .find(|entry| is_entry_points(&entry.path))
    {
        match read_text(entry) {
            Ok(listing) => add_entry_points(&mut manifest, listing.as_str()),
            Err(reason) => manifest.unread.push(unread(&entry.path, reason)),
        }
    }
    manifest
}

fn unread(path: &EntryPath, reason: String) -> UnreadManifest {
    UnreadManifest {
        path: path.clone(),
        reason,
        may_hide_hook: false,
    }
}

fn headers(text: &str) -> Vec<MetadataField<'_>> {
    let mut headers: Vec<MetadataField<'_>> = Vec::new();
    for line in text.lines().take_while(|line| !line.is_empty()) {
        if let Some(last) = headers.last_mut()
            && line.starts_with([' ', '\t'])
        {
            last.value.extend(["\n", line]);
        } else if let Some((key, value)) = line.split_once(':') {
            headers.push(MetadataField {
                key,
                value: value.to_owned(),
            });
        }
    }
    headers
}

fn values<'a>(headers: &'a [MetadataField<'_>], wanted: &str) -> impl Iterator<Item = &'a str> {
    headers
        .iter()
        .filter(move |field| field.key.eq_ignore_ascii_case(wanted))
        .map(|field| field.value.trim())
}

/// The labels are free text. A project's tracker or changelog is mostly at its repository too.
fn addresses(headers: &[MetadataField<'_>]) -> Vec<String> {
    const TELLING: [&str; 5] = ["source", "repo", "code", "git", "home"];
    let labelled = values(headers, "project-url").filter_map(|it| it.split_once(','));
    let home = values(headers, "home-page").map(|address| ("home", address));
    let mut all = Vec::from_iter(labelled.chain(home));
    all.sort_by_cached_key(|(label, _)| {
        let label = label.to_lowercase();
        let rank = TELLING.iter().position(|word| label.contains(word));
        rank.filter(|_| !label.contains("conduct"))
            .unwrap_or(TELLING.len())
    });
    all.iter()
        .map(|(_, address)| address.trim().to_owned())
        .collect()
}

/// From the most exact of the ways to declare it.
fn licence(headers: &[MetadataField<'_>]) -> Option<String> {
    let expressions = values(headers, "license-expression");
    let texts = values(headers, "license")
        .filter_map(|text| Some(text.lines().next()?.trim_end()))
        .filter(|text| !matches!(*text, "" | "UNKNOWN"));
    let classifiers =
        values(headers, "classifier").filter(|classifier| classifier.starts_with("License ::"));
    let classified = classifiers.filter_map(|classifier| classifier.rsplit(":: ").next());
    // A notice of copyright is the start of a licence's text, and names none.
    let (notices, names) = texts.partition(|text| text.to_lowercase().contains("copyright"));
    let ways: [Vec<&str>; 4] = [expressions.collect(), names, classified.collect(), notices];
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

/// Older sdists list their dependencies only in their own `.egg-info` folder.
pub fn add_requires_file(manifest: &mut Manifest, package: &Package) {
    let own = format!(
        "{}-egg-info",
        loose_name(manifest.name.as_deref().unwrap_or_default())
    );
    let is_own = |path: &EntryPath| {
        let folder = path.components().nth_back(1).unwrap_or_default();
        path.file_name() == b"requires.txt" && loose_name(&folder.to_str_lossy()) == own
    };
    for entry in package.entries.iter().filter(|entry| is_own(&entry.path)) {
        match read_text(entry) {
            Ok(listing) => {
                for line in with_markers(listing.as_str()) {
                    add_unlisted_requirement(manifest, &entry.path, &line, Section::Dependency);
                }
            }
            Err(reason) => manifest.unread.push(unread(&entry.path, reason)),
        }
    }
}

/// Each requirement with what its `[extra:marker]` heading says, as core metadata would have it.
fn with_markers(listing: &str) -> Vec<String> {
    let mut requirements = Vec::new();
    let mut ending = String::new();
    for line in listing
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
    {
        let Some(heading) = line.strip_prefix('[') else {
            requirements.push(format!("{line}{ending}"));
            continue;
        };
        let heading = text::shortened(heading.trim_end_matches(']'), MOST_HEADING_CHARACTERS);
        ending = match heading.split_once(':').unwrap_or((&heading, "")) {
            ("", "") => String::new(),
            ("", marker) => format!(" ; {marker}"),
            (extra, "") => format!(" ; extra == \"{extra}\""),
            (extra, marker) => format!(" ; ({marker}) and extra == \"{extra}\""),
        };
    }
    requirements
}
