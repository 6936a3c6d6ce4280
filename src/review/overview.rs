//! What a first look at an upgrade tells: what was declared, and where the changes are.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::Review;
use super::changelog::Changelog;
use super::open::Wanted;
use super::selection::{SelectedFile, Selection};
use super::totals::Totals;

use crate::analysis::advisories::Advisory;
use crate::base::path::EntryPath;
use crate::base::side::Side;
use crate::code::Kind;
use crate::compare::{Comparison, FileId, Place, Status};
use crate::diff::Whitespace;
use crate::ecosystem::lockfile::Bump;
use crate::ecosystem::loose_name;
use crate::ecosystem::manifest::ManifestChange;

/// Of more changed lines in a manifest, or more changes, the later ones lead to the file as a whole.
const MOST_MANIFEST_LINES: usize = 500;

/// The rest of the page is at hand: the selection has the verdict and the savings, and
/// `Remarks::coverage` tells how far the review has come.
pub struct Overview {
    /// How many files have each status that occurs, the unchanged ones too.
    pub statuses: BTreeMap<Status, usize>,
    /// The manifest that `declared` is from.
    pub manifest_file: Option<FileId>,
    /// What matters most comes first.
    pub declared: Vec<DeclaredChange>,
    pub kinds: BTreeMap<Kind, FileGroup>,
    /// The files of each kind that the reader has hidden.
    pub hidden_kinds: BTreeMap<Kind, Vec<FileId>>,
    /// The added ones first, then by path.
    pub folders: Vec<WholeFolder>,
    pub changelog: Option<Changelog>,
    pub advisories: Vec<Advisory>,
}

pub struct DeclaredChange {
    pub change: ManifestChange,
    pub place: Option<Place>,
    /// The dependency's own upgrade, where its versions are known.
    pub upgrade: Option<Wanted>,
}

#[derive(Default)]
pub struct FileGroup {
    pub files: Vec<FileId>,
    pub totals: Totals,
}

/// A topmost folder that only one side has.
pub struct WholeFolder {
    pub path: EntryPath,
    pub status: Status,
    pub group: FileGroup,
}

impl Overview {
    /// `bumps` are the rest of the lockfile change, if there is one. This reads the changelog.
    pub fn new(review: &Review, selection: &Selection, bumps: &[Bump]) -> Self {
        let comparison = &review.comparison;
        let declare = |(position, change): (usize, ManifestChange)| DeclaredChange {
            upgrade: locked_upgrade(review, &change, bumps)
                .or_else(|| review.pinned_upgrade(&change)),
            place: (position < MOST_MANIFEST_LINES)
                .then(|| place_of(comparison, &change))
                .flatten(),
            change,
        };
        Overview {
            statuses: statuses(comparison, selection),
            manifest_file: manifest_file(comparison),
            declared: review
                .manifest_changes()
                .into_iter()
                .enumerate()
                .map(declare)
                .collect(),
            kinds: kinds(selection),
            hidden_kinds: hidden_kinds(comparison, selection),
            folders: whole_folders(comparison, selection),
            changelog: review.changelog(),
            advisories: review.advisories(),
        }
    }

    /// Whether the kind is shown or hidden.
    pub fn files_of(&self, kind: Kind) -> &[FileId] {
        let shown = self.kinds.get(&kind).map(|group| &group.files);
        shown
            .or(self.hidden_kinds.get(&kind))
            .map_or(&[], Vec::as_slice)
    }
}

impl FileGroup {
    fn add(&mut self, file: &SelectedFile) {
        self.files.push(file.id);
        self.totals.files += 1;
        self.totals.lines += file.lines;
    }
}

fn statuses(comparison: &Comparison, selection: &Selection) -> BTreeMap<Status, usize> {
    let mut statuses = BTreeMap::new();
    for id in selection.ids() {
        *statuses.entry(comparison[id].status).or_default() += 1;
    }
    if comparison.unchanged_count() > 0 {
        statuses.insert(Status::Unchanged, comparison.unchanged_count());
    }
    statuses
}

fn manifest_file(comparison: &Comparison) -> Option<FileId> {
    let manifests = comparison.manifests.as_ref();
    comparison.find(manifests.map(|manifest| manifest.path.as_ref()).newest()?)
}

/// Manifests are read without their lines, so this takes the changed line that has most of the key and the value.
fn place_of(comparison: &Comparison, change: &ManifestChange) -> Option<Place> {
    let side = if change.values.new.is_some() {
        Side::New
    } else {
        Side::Old
    };
    let file = comparison.find(comparison.manifests[side].home_of(change.section, &change.key)?)?;
    let texts = comparison[file].read().ok()?;
    let words = |text: &str| {
        let words = text.split(|it: char| !it.is_alphanumeric() && !"-_.@/".contains(it));
        Vec::from_iter(
            words
                .map(|it| loose_name(it.trim_start_matches("./")))
                .filter(|it| !it.is_empty()),
        )
    };
    let keys = words(&change.key);
    let values = words(&change.values[side].as_ref()?.to_string());
    let likeness = |line: &u32| {
        let own = words(texts[side].line(*line));
        let has = |word: &&String| {
            own.iter()
                .any(|it| it == *word || it.ends_with(&format!("requires-{word}")))
        };
        (
            keys.iter().filter(has).count(),
            values.iter().filter(has).count(),
            Reverse(*line),
        )
    };
    let changed = comparison[file]
        .edits(Whitespace::Exact)
        .iter()
        .flat_map(|edit| edit[side].clone());
    let line = changed.take(MOST_MANIFEST_LINES).max_by_key(likeness)?;
    Some(Place { file, side, line })
}

/// The bump of that dependency. Of several, the one that this package needs.
fn locked_upgrade(review: &Review, change: &ManifestChange, bumps: &[Bump]) -> Option<Wanted> {
    if !change.section.is_dependency() {
        return None;
    }
    let is_named = |bump: &Bump| {
        bump.ecosystem.normal_name(&bump.name) == bump.ecosystem.normal_name(&change.key)
    };
    let mut named: Vec<&Bump> = bumps
        .iter()
        .filter(|bump| bump.is_reviewable() && is_named(bump))
        .collect();
    if let Some(user) = review.bump.as_ref().filter(|_| named.len() > 1) {
        named.retain(|bump| bump.standing.needed_by.contains(&user.name));
    }
    match named[..] {
        [bump] => Some(Wanted::Bump(Box::new(bump.clone()))),
        _ => None,
    }
}

fn kinds(selection: &Selection) -> BTreeMap<Kind, FileGroup> {
    let mut kinds: BTreeMap<Kind, FileGroup> = BTreeMap::new();
    for file in &selection.files {
        kinds.entry(file.kind).or_default().add(file);
    }
    kinds
}

fn hidden_kinds(comparison: &Comparison, selection: &Selection) -> BTreeMap<Kind, Vec<FileId>> {
    let filter = &selection.choices.filter;
    let mut kinds: BTreeMap<Kind, Vec<FileId>> = BTreeMap::new();
    for &id in selection.scope.hidden.iter() {
        let file = &comparison[id];
        if filter.admits_path_of(file) && filter.hidden_kinds.contains(&file.kind()) {
            kinds.entry(file.kind()).or_default().push(id);
        }
    }
    kinds
}

fn whole_folders(comparison: &Comparison, selection: &Selection) -> Vec<WholeFolder> {
    let mut folders: BTreeMap<(Status, EntryPath), FileGroup> = BTreeMap::new();
    for selected in &selection.files {
        let file = &comparison[selected.id];
        let other = match file.status {
            _ if file.is_inner() => continue,
            Status::Added => &comparison.packages.old,
            Status::Deleted => &comparison.packages.new,
            _ => continue,
        };
        if let Some(folder) = folders_around(file.path()).find(|folder| !other.has_folder(folder)) {
            folders
                .entry((file.status, folder))
                .or_default()
                .add(selected);
        }
    }
    folders
        .into_iter()
        .map(|((status, path), group)| WholeFolder {
            path,
            status,
            group,
        })
        .collect()
}

/// The outermost first.
fn folders_around(path: &EntryPath) -> impl Iterator<Item = EntryPath> {
    let bytes = path.bytes();
    memchr::memchr_iter(b'/', bytes).map(|slash| EntryPath::new(&bytes[..slash]))
}
