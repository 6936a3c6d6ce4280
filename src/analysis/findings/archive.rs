//! Archives that install something other than what they seem to hold.

use foldhash::HashMap;
use unicode_normalization::UnicodeNormalization;

use super::{Evidence, Finding, Rule, Severity};
use crate::archive::{Entry, Mode, Package};
use crate::base::limits;
use crate::base::path::EntryPath;
use crate::base::text;
use crate::compare::FileChange;
use crate::ecosystem;

pub fn find(evidence: Evidence<'_>) -> Vec<Finding> {
    let package = &evidence.comparison.packages.new;
    let mut findings = Vec::new();
    for oddity in &package.oddities {
        let finding = Finding::new(
            Rule::AmbiguousArchive,
            Severity::High,
            oddity.kind.to_string(),
        );
        findings.push(Finding {
            path: oddity.path.clone(),
            ..finding
        });
    }
    // No installer unpacks an inner archive into the package's folder.
    let changed = || {
        evidence
            .comparison
            .changed()
            .map(|(_, file)| file)
            .filter(|file| !file.is_inner())
    };
    let has_new_name = |file: &&FileChange| file.paths().differs();
    let new_names: Vec<&EntryPath> = changed()
        .filter(has_new_name)
        .filter_map(|file| file.paths().new)
        .collect();
    for path in new_names.iter().filter(|path| leaves_tree(path.bytes())) {
        let message = "This name leads out of the folder that the package is installed in.";
        findings.push(Finding::new(Rule::PathEscape, Severity::High, message).at(path, None));
    }
    let links = changed()
        .filter_map(|file| file.entries().new)
        .filter(|entry| entry.mode == Mode::Symlink);
    findings.extend(links.filter_map(|link| escaping_link(link, package)));
    findings.extend(collisions(&new_names, package));
    findings
}

fn parts(name: &[u8]) -> impl Iterator<Item = &[u8]> {
    name.split(|byte| matches!(byte, b'/' | b'\\'))
}

fn is_absolute(name: &[u8]) -> bool {
    matches!(name, [b'/' | b'\\', ..] | [b'a'..=b'z' | b'A'..=b'Z', b':', ..])
}

pub fn leaves_tree(name: &[u8]) -> bool {
    is_absolute(name) || parts(name).any(|part| part == b"..")
}

fn escaping_link(link: &Entry, package: &Package) -> Option<Finding> {
    let target = match link.read_start(limits::NAME_BYTES as u64) {
        Ok(target) => target,
        Err(error) => {
            let message = format!("Where this link leads is not known: {error}.");
            return Some(
                Finding::new(Rule::NotInspected, Severity::Medium, message).at(&link.path, None),
            );
        }
    };
    let mut reached: Vec<&[u8]> = parts(link.path.folder())
        .filter(|part| !part.is_empty())
        .collect();
    let leaves = is_absolute(&target)
        || parts(&target).any(|part| match part {
            b"" | b"." => false,
            // Going up from another link goes up from wherever that one leads.
            b".." => {
                let is_link = package
                    .entry(&EntryPath::new(&bstr::join("/", &reached)))
                    .is_some();
                is_link || reached.pop().is_none()
            }
            _ => {
                reached.push(part);
                false
            }
        });
    let message = format!(
        "This link leads out of the package, to {}.",
        text::shortened(&text::with_stray_bytes(&target), 100)
    );
    leaves.then(|| Finding::new(Rule::LinkEscape, Severity::High, message).at(&link.path, None))
}

/// What a name becomes when it is installed, or on a disk that ignores case and Unicode form.
fn installed_name(path: &EntryPath) -> Vec<u8> {
    let moved = ecosystem::ALL
        .iter()
        .find_map(|ecosystem| ecosystem.installed_path(path.bytes()));
    let name = moved.unwrap_or(path.bytes());
    if name.is_ascii() {
        name.iter()
            .map(|&byte| {
                if byte == b'\\' {
                    b'/'
                } else {
                    byte.to_ascii_lowercase()
                }
            })
            .collect()
    } else {
        text::with_stray_bytes(name)
            .replace('\\', "/")
            .to_lowercase()
            .nfc()
            .collect::<String>()
            .into_bytes()
    }
}

fn collisions(new_names: &[&EntryPath], package: &Package) -> Vec<Finding> {
    if new_names.is_empty() {
        return Vec::new();
    }
    let mut findings = Vec::new();
    let mut report = |path: &EntryPath, message: String| {
        findings.push(Finding::new(Rule::NameCollision, Severity::High, message).at(path, None));
    };
    let is_new = |path: &EntryPath| new_names.binary_search(&path).is_ok();
    let mut seen: HashMap<Vec<u8>, &Entry> = HashMap::default();
    seen.reserve(package.entries.len());
    for (index, entry) in package.entries.iter().enumerate() {
        // Two files that cannot be compared are taken to differ.
        if let Some(other) = seen.insert(installed_name(&entry.path), entry)
            && (is_new(&entry.path) || is_new(&other.path))
            && !entry.has_same_content(other).unwrap_or(false)
        {
            report(
                &entry.path,
                format!(
                    "This name and {} become one file on some systems or installers.",
                    other.path
                ),
            );
        }
        if let Some(next) = package
            .entries
            .get(index + 1)
            .filter(|next| next.path.is_inside(&entry.path))
            && (is_new(&entry.path) || is_new(&next.path))
        {
            report(
                &next.path,
                format!(
                    "This file lies inside {}, which is a file or a link, not a folder.",
                    entry.path
                ),
            );
        }
    }
    findings
}
