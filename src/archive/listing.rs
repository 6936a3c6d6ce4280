//! Entries as an archive lists them → a `Package`: root folder off, duplicates told apart.

use std::sync::Arc;

use bstr::ByteSlice;

use super::fault::Fault;
use super::{Container, Entry, Oddity, OddityKind, Package};
use crate::base::limits;
use crate::base::path::EntryPath;

#[derive(Default)]
pub struct Listing {
    pub entries: Vec<Entry>,
    pub oddities: Vec<Oddity>,
}

/// Counts what an archive declares against the limits, before any of it is read.
pub struct Allowance {
    entries: usize,
    unpacked: u64,
    pub limit: u64,
}

impl Allowance {
    pub fn new(limit: u64) -> Self {
        Allowance {
            entries: 0,
            unpacked: 0,
            limit,
        }
    }

    pub fn admit(&mut self, name: &[u8], size: u64) -> Result<(), Fault> {
        self.entries += 1;
        self.unpacked = self.unpacked.saturating_add(size);
        match () {
            () if name.len() > limits::NAME_BYTES => Err(Fault::NameTooLong),
            () if self.entries > limits::ENTRIES => Err(Fault::TooManyEntries),
            () if self.unpacked > self.limit => Err(Fault::TooLarge(self.limit)),
            () => Ok(()),
        }
    }
}

/// Archives whose paths are already the installed ones.
const ROOTLESS_EXTENSIONS: [&str; 6] = ["whl", "jar", "war", "aar", "nupkg", "egg"];

impl Listing {
    pub fn note(&mut self, kind: OddityKind, path: &EntryPath) {
        self.oddities.push(Oddity {
            kind,
            path: Some(path.clone()),
        });
    }

    pub fn into_package(mut self, container: Container, file_name: &EntryPath) -> Package {
        let root = match container {
            Container::Tar => self.npm_root(file_name).or_else(|| self.shared_root(1)),
            Container::Zip if self.is_rootless(file_name) => None,
            Container::Zip => self.shared_root(self.go_module_depth().unwrap_or(1)),
            _ => None,
        };
        if let Some(root) = &root {
            self.strip(root);
        }
        self.separate_duplicates();
        Package {
            container,
            entries: self.entries.into_iter().map(Arc::new).collect(),
            root,
            oddities: self.oddities,
        }
    }

    fn paths(&self) -> impl Iterator<Item = &EntryPath> {
        self.entries.iter().map(|entry| &entry.path)
    }

    /// npm drops the first component of every entry, whatever it is.
    fn npm_root(&self, file_name: &EntryPath) -> Option<EntryPath> {
        let manifests = || {
            self.paths()
                .filter(|path| path.depth() == 2 && path.file_name() == b"package.json")
        };
        let usual = manifests().find(|path| path.folder() == b"package");
        // A tarred-up project with files at its top and a `web/package.json` is no npm tarball.
        let could_be_npm =
            file_name.extension() == "tgz" && self.paths().all(|path| path.depth() > 1);
        let manifest = usual.or_else(|| manifests().next().filter(|_| could_be_npm))?;
        Some(EntryPath::new(manifest.folder()))
    }

    fn is_rootless(&self, file_name: &EntryPath) -> bool {
        let is_metadata = |folder: &[u8]| folder == b"META-INF" || folder.ends_with(b".dist-info");
        ROOTLESS_EXTENSIONS.contains(&file_name.extension().as_str())
            || self
                .paths()
                .filter_map(|path| path.components().next())
                .any(is_metadata)
    }

    /// A Go module's root is `host/owner/module@version`.
    fn go_module_depth(&self) -> Option<usize> {
        let depth = self
            .paths()
            .next()?
            .components()
            .position(|component| component.contains_str("@v"))?
            + 1;
        self.shared_root(depth).map(|_| depth)
    }

    fn shared_root(&self, depth: usize) -> Option<EntryPath> {
        let first = self.paths().next()?.bytes();
        let root = &first[..=memchr::memchr_iter(b'/', first).nth(depth - 1)?];
        let stays_inside = !matches!(root, b"/" | b"../");
        (stays_inside && self.paths().all(|path| path.bytes().starts_with(root)))
            .then(|| EntryPath::new(root))
    }

    fn strip(&mut self, root: &EntryPath) {
        let depth = root.depth();
        let stripped = |path: &EntryPath| {
            let leaves_tree = matches!(path.components().next(), Some(b"" | b".."));
            match memchr::memchr_iter(b'/', path.bytes()).nth(depth - 1) {
                Some(slash) if !leaves_tree => EntryPath::new(&path.bytes()[slash + 1..]),
                _ => path.clone(),
            }
        };
        for path in self
            .oddities
            .iter_mut()
            .filter_map(|oddity| oddity.path.as_mut())
        {
            *path = stripped(path);
        }
        for entry in &mut self.entries {
            let path = stripped(&entry.path);
            let dropped = &entry.path.bytes()[..entry.path.bytes().len() - path.bytes().len()];
            if dropped
                .strip_suffix(b"/")
                .is_some_and(|dropped| dropped != root.bytes())
            {
                self.oddities.push(Oddity {
                    kind: OddityKind::SecondRoot,
                    path: Some(path.clone()),
                });
            }
            entry.path = path;
        }
    }

    /// Installers keep the last entry of a name. The ones that it covers are listed beside it.
    fn separate_duplicates(&mut self) {
        loop {
            self.entries.sort_by(|one, other| one.path.cmp(&other.path));
            self.entries.dedup_by(|later, earlier| {
                later.path == earlier.path
                    && later.mode == earlier.mode
                    && later.has_same_content(earlier).unwrap_or(false)
            });
            let known = self.oddities.len();
            for group in self
                .entries
                .chunk_by_mut(|one, other| one.path == other.path)
                .filter(|group| group.len() > 1)
            {
                let path = group[0].path.clone();
                let count = group.len();
                for (index, covered) in group[..count - 1].iter_mut().enumerate() {
                    let label = format!(" (entry {} of {count})", index + 1);
                    covered.path = EntryPath::new(&[path.bytes(), label.as_bytes()].concat());
                }
                self.oddities.push(Oddity {
                    kind: OddityKind::DuplicateName,
                    path: Some(path),
                });
            }
            // A label can itself collide with a name in the archive.
            if self.oddities.len() == known {
                return;
            }
        }
    }
}
