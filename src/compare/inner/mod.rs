//! Opens the archives that changed inside a package, and compares their members as files named `outer.whl!/inner/path`.

mod siblings;

use std::sync::Arc;

use rayon::prelude::*;

use self::siblings::Siblings;
use super::budget::{Budget, Meter};
use super::fact::{Fact, Unpacked};
use super::pairing::{self, Counterparts};
use super::roots::RootChange;
use super::{Content, FileChange, Status};
use crate::archive::{Container, Entry, Fault, Oddity, Package};
use crate::base::limits;
use crate::base::path::EntryPath;
use crate::base::side::{Pair, Side};
use crate::base::text;
use crate::code::Magic;
use crate::ecosystem::{self, manifest::Manifest};

/// What the rules need of one, besides its members.
pub struct InnerArchive {
    pub path: EntryPath,

    /// Of the new version, with their whole paths.
    pub oddities: Vec<Oddity>,
}

/// Opens one archive at a time, in the order of their paths, so that the same ones always fit the limits.
pub struct Unpacker<'a> {
    budget: &'a Budget,
    held: Pair<Meter>,
    pub archives: Vec<InnerArchive>,
    pub members: Vec<FileChange>,
}

struct OpenArchive {
    package: Package,
    manifest: Manifest,
    /// What its members' paths begin with.
    folder: EntryPath,
}

impl<'a> Unpacker<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Unpacker {
            budget,
            held: Pair::from_fn(|_| Meter::new(limits::INNER_ARCHIVE_BYTES)),
            archives: Vec::new(),
            members: Vec::new(),
        }
    }

    /// `files` lie side by side, in `depth` archives besides the package.
    pub fn open_all(&mut self, files: &mut [FileChange], depth: usize) {
        let mut archives: Vec<usize> = (0..files.len())
            .filter(|&index| is_changed_archive(&files[index]))
            .collect();
        if archives.is_empty() {
            return;
        }
        // The deleted ones last, once it is known whether another took their place.
        archives
            .sort_by_key(|&index| (files[index].status == Status::Deleted, files[index].path()));
        let mut siblings = Siblings::among(files);
        let mut facts = Vec::new();
        for index in archives {
            if let Some(entries) = siblings.versions_of(&files[index]) {
                let opened = if depth < limits::ARCHIVE_DEPTH {
                    self.open(entries, depth)
                } else {
                    Err(format!("it lies inside {} others", limits::ARCHIVE_DEPTH))
                };
                facts.push((
                    index,
                    opened
                        .map_or_else(Fact::Unopened, |unpacked| Fact::Archive(Box::new(unpacked))),
                ));
            }
        }
        for (index, fact) in facts {
            files[index].content_facts.push(fact);
        }
    }

    /// An error completes "because …". An old version that cannot be opened excuses nothing.
    fn open(&mut self, entries: Pair<Option<&Entry>>, depth: usize) -> Result<Unpacked, String> {
        let Pair { old, new } = Pair::new(Side::Old, Side::New)
            .map_both(|side| entries[side].map(|entry| self.read(entry, side)));
        let new = new.transpose()?;
        let old = if new.is_some() {
            old.and_then(Result::ok)
        } else {
            old.transpose()?
        };
        let paths = Pair::new(entries.old.filter(|_| old.is_some()), entries.new)
            .map(|entry| entry.map(|entry| &entry.path));
        let sides = Pair::new(old, new).map(|side| side.unwrap_or_else(OpenArchive::nothing));

        let unrun = Manifest::default();
        let mut members: Vec<FileChange> = pairing::pair(sides.as_ref().map(|side| &side.package))
            .into_par_iter()
            .map(|found| {
                FileChange::new(
                    placed(found, &sides),
                    Pair::new(&unrun, &unrun),
                    self.budget,
                )
            })
            .collect();
        self.open_all(&mut members, depth + 1);
        let unpacked = Unpacked {
            members: members.len(),
            changed: members
                .iter()
                .filter(|file| file.status != Status::Unchanged)
                .count(),
            sibling: paths
                .both()
                .filter(Pair::differs)
                .map(|paths| paths.old.clone()),
            root_change: RootChange::between(
                sides.as_ref().map(|side| &side.package),
                sides.as_ref().map(|side| &side.manifest),
            )
            .map(|change| change.to_string()),
        };
        for member in &mut members {
            member.is_inner = true;
        }
        self.members.append(&mut members);
        self.archives
            .extend(paths.new.map(|path| InnerArchive::new(path, &sides.new)));
        Ok(unpacked)
    }

    fn read(&self, entry: &Entry, side: Side) -> Result<OpenArchive, String> {
        if self.held[side].is_exceeded() {
            return Err(format!(
                "the archives before it take more than {}",
                text::size(limits::INNER_ARCHIVE_BYTES)
            ));
        }
        let spare = self.budget.members[side].spare();
        let (package, manifest) =
            ecosystem::open_entry(entry, spare).map_err(|fault| match fault {
                Fault::NotAnArchive => "it is neither a zip nor a tar".to_owned(),
                Fault::TooLarge(_) => {
                    // Trying costs as much as it would have taken, so no later archive gets to try again.
                    self.budget.members[side].spend(spare as usize);
                    "it would pass the unpack limit, which --max-unpacked SIZE raises".to_owned()
                }
                fault => fault.to_string(),
            })?;
        let unpacked = spare - package.spare_bytes;
        self.budget.members[side].spend(unpacked as usize);
        self.held[side].spend(if package.container == Container::Tar {
            unpacked
        } else {
            entry.size
        } as usize);
        let inside = EntryPath::new(&[entry.path.bytes(), b"!"].concat());
        Ok(OpenArchive {
            folder: package
                .root
                .as_ref()
                .map_or_else(|| inside.clone(), |root| inside.join(root)),
            package,
            manifest,
        })
    }
}

impl OpenArchive {
    fn nothing() -> Self {
        OpenArchive {
            package: Package::nothing(),
            manifest: Manifest::default(),
            folder: EntryPath::default(),
        }
    }
}

impl InnerArchive {
    fn new(path: &EntryPath, new: &OpenArchive) -> Self {
        let placed = |oddity: &Oddity| Oddity {
            kind: oddity.kind.clone(),
            path: Some(
                oddity
                    .path
                    .as_ref()
                    .map_or_else(|| path.clone(), |inner| new.folder.join(inner)),
            ),
        };
        InnerArchive {
            path: path.clone(),
            oddities: new.package.oddities.iter().map(placed).collect(),
        }
    }
}

fn is_changed_archive(file: &FileChange) -> bool {
    matches!(file.content, Content::Opaque { .. })
        && file
            .types()
            .newest()
            .is_some_and(|newest| newest.magic == Some(Magic::Archive))
}

/// A member that is gone is listed under the new archive, with all the rest.
fn placed(found: Counterparts, sides: &Pair<OpenArchive>) -> Counterparts {
    let inside = |entry: &Entry, side: Side| Arc::new(entry.inside(&sides[side].folder));
    let newest = if sides.new.package.container == Container::Nothing {
        Side::Old
    } else {
        Side::New
    };
    match found {
        Counterparts::Added(entry) => Counterparts::Added(inside(&entry, Side::New)),
        Counterparts::Deleted(entry) => Counterparts::Deleted(inside(&entry, newest)),
        Counterparts::Both {
            entries,
            is_moved,
            is_identical,
        } => Counterparts::Both {
            entries: Pair::from_fn(|side| inside(&entries[side], side)),
            is_moved,
            is_identical,
        },
    }
}
