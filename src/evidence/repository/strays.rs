//! Tells what a build is known to make from what has no reason to be there.

use std::ops::Range;

use foldhash::HashMap;

use super::clone::TreeFile;
use super::matching::{Likeness, MatchedFile, Matching};
use crate::base::path::EntryPath;
use crate::compare::FileId;

/// A file of the new release that its commit does not have.
#[derive(Clone, Debug)]
pub struct Stray {
    pub id: FileId,
    pub path: EntryPath,
    pub kind: StrayKind,
    /// The commit's other version of it.
    pub original: Option<TreeFile>,
    /// For code with an original: where it differs from that. A range is empty where lines were only taken out.
    pub lines: Vec<Range<u32>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum StrayKind {
    Code,
    /// Documents and data.
    Other,
    /// Its like was not in the repository before either, or it is a submodule's.
    Built,
}

/// For each folder and kind of code, how many files the repository has and lacks.
#[derive(Default)]
struct Habits(HashMap<(EntryPath, Option<String>), [usize; 2]>);

/// `old` is `None` where the old release has no commit, or is none. Then the new one's own layout must tell.
pub fn find(old: Option<&Matching>, new: &Matching) -> Vec<Stray> {
    let habits = Habits::of(old.unwrap_or(new));
    let before: HashMap<FileId, &Likeness> = old
        .into_iter()
        .flat_map(|it| &it.files)
        .map(|it| (it.id, &it.likeness))
        .collect();
    let stray = |file: &MatchedFile| {
        let (original, is_built) = match (&file.likeness, before.get(&file.id)) {
            (Likeness::Same, _) => return None,
            (Likeness::InSubmodule, _) => (None, true),
            (Likeness::Differs(own), was) => {
                (Some(own.clone()), matches!(was, Some(Likeness::Differs(_))))
            }
            (Likeness::Absent, Some(was)) => (None, !matches!(was, Likeness::Same)),
            (Likeness::Absent, None) => (None, habits.is_built(&file.path, file.is_code)),
        };
        let kind = match (is_built, file.is_code) {
            (true, _) => StrayKind::Built,
            (false, true) => StrayKind::Code,
            (false, false) => StrayKind::Other,
        };
        Some(Stray {
            id: file.id,
            path: file.path.clone(),
            kind,
            original,
            lines: Vec::new(),
        })
    };
    let mut strays = Vec::from_iter(new.files.iter().filter_map(stray));
    strays.sort_by(|one, other| (one.kind, &one.path).cmp(&(other.kind, &other.path)));
    strays
}

impl Habits {
    fn of(matching: &Matching) -> Self {
        let mut habits = Habits::default();
        for file in &matching.files {
            let is_absent = matches!(file.likeness, Likeness::Absent | Likeness::InSubmodule);
            for folder in folders(&file.path) {
                let own_kind = Some(kind(&file.path, file.is_code));
                for kind in [own_kind, None] {
                    habits.0.entry((folder.clone(), kind)).or_default()[usize::from(is_absent)] +=
                        1;
                }
            }
        }
        habits
    }

    /// Bundlers give their output new names. So a new file goes by most of its kind in the nearest folder that has any.
    fn is_built(&self, path: &EntryPath, is_code: bool) -> bool {
        let nearest =
            |kind: Option<String>| folders(path).find_map(|it| self.0.get(&(it, kind.clone())));
        let counts = nearest(Some(kind(path, is_code))).or_else(|| nearest(None));
        counts.is_some_and(|[present, absent]| absent > present)
    }
}

/// The nearest first, down to the top.
fn folders(path: &EntryPath) -> impl Iterator<Item = EntryPath> + use<> {
    EntryPath::new(path.folder()).ancestors()
}

fn kind(path: &EntryPath, is_code: bool) -> String {
    format!("{} {is_code}", path.extension())
}
