//! A kind of file that can be a package's manifest.

use std::io::Read;

use bstr::ByteSlice;

use super::declared::{Manifest, UnreadManifest, resolved};
use crate::archive::{Entry, Mode, Package};
use crate::base::limits;
use crate::base::path::EntryPath;
use crate::base::text::Text;

/// Linux follows no more in one path.
const MOST_LINKS: usize = 40;

pub struct ManifestFile {
    pub is_at: fn(&EntryPath) -> bool,
    pub standing: fn(Wrapping<'_>) -> ManifestRank,
    /// Whether it can declare code that runs at install or build.
    pub may_have_hooks: bool,
    /// An error says what is wrong with the text.
    pub parse: fn(&str, &Package) -> Result<Manifest, String>,
}

/// A package, and the name that it came under.
#[derive(Clone, Copy)]
pub struct Wrapping<'a> {
    pub file_name: &'a str,
    pub package: &'a Package,
}

/// Of several manifests in one package, the first by this order counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ManifestRank {
    /// The kind of archive calls for it. Otherwise a planted manifest of another kind could hide the hooks.
    Required,
    /// The root folder has the name that goes with it.
    Expected,
    /// A packaging tool wrote it. An sdist or a gem may carry a `package.json` too.
    Built,
    Source,
    /// Projects of other ecosystems have such a file too.
    Incidental,
    /// No installer looks for it in this kind of archive.
    Stray,
}

impl Wrapping<'_> {
    pub fn required_if_named(self, ending: &str, otherwise: ManifestRank) -> ManifestRank {
        if self.file_name.to_ascii_lowercase().ends_with(ending) {
            ManifestRank::Required
        } else {
            otherwise
        }
    }
}

impl ManifestFile {
    pub fn read(&self, entry: &Entry, package: &Package) -> Manifest {
        let parsed = read_text(entry).and_then(|text| (self.parse)(text.as_str(), package));
        let mut manifest = parsed.unwrap_or_else(|reason| Manifest {
            unread: vec![UnreadManifest {
                path: entry.path.clone(),
                reason,
                may_hide_hook: self.may_have_hooks,
            }],
            ..Manifest::default()
        });
        manifest.path.get_or_insert_with(|| entry.path.clone());
        add_link_targets(&mut manifest, package);
        manifest
            .entry_files
            .retain(|path| package.entry(path).is_some());
        manifest
    }
}

/// What a file that runs links to runs too.
fn add_link_targets(manifest: &mut Manifest, package: &Package) {
    for path in manifest.entry_files.clone() {
        manifest.entry_files.extend(link_targets(&path, package));
    }
    for (path, runners) in manifest.run_files.clone() {
        for target in link_targets(&path, package) {
            manifest
                .run_files
                .entry(target)
                .or_default()
                .extend(runners.clone());
        }
    }
}

fn link_targets(path: &EntryPath, package: &Package) -> Vec<EntryPath> {
    let follow = |path: &EntryPath| through_first_link(path, package);
    std::iter::successors(follow(path), follow)
        .take(MOST_LINKS)
        .filter(|target| package.entry(target).is_some())
        .collect()
}

/// The link may be the file or one of its folders. One that cannot be read has a finding of its own.
fn through_first_link(path: &EntryPath, package: &Package) -> Option<EntryPath> {
    let path = path.bytes();
    let mut ends = path.find_iter("/").chain([path.len()]);
    let (link, rest) = ends.find_map(|end| {
        let entry = package.entry(&EntryPath::new(&path[..end]))?;
        (entry.mode == Mode::Symlink).then_some((entry, &path[end..]))
    })?;
    let target = link.read_start(limits::NAME_BYTES as u64).ok()?;
    let whole = [link.path.folder(), b"/", &target, rest].concat();
    Some(resolved(&whole.to_str_lossy()))
}

pub fn read_text(entry: &Entry) -> Result<Text, String> {
    if entry.size > limits::MANIFEST_BYTES || entry.mode == Mode::Symlink {
        return Err("it is a link, or too large".to_owned());
    }
    let mut bytes = entry.read().map_err(|error| error.to_string())?;
    if entry.path.extension() == "gz" {
        let packed = std::mem::take(&mut bytes);
        let mut unpacked =
            flate2::bufread::GzDecoder::new(&packed[..]).take(limits::MANIFEST_BYTES + 1);
        let size = unpacked
            .read_to_end(&mut bytes)
            .map_err(|error| error.to_string())?;
        if size as u64 > limits::MANIFEST_BYTES {
            return Err("it is too large".to_owned());
        }
    }
    Ok(Text::decode(bytes))
}
