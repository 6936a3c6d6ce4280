//! What a repository tells of the changes between two releases.

use super::clone::{Repository, TreeFile};
use crate::base::path::EntryPath;
use crate::base::side::{Pair, Side};
use crate::code::Kind;

/// The file of commit subjects.
pub const COMMITS_FILE: &str = "commits";
const GUIDE_WORDS: [&str; 5] = ["migrat", "upgrad", "breaking", "whatsnew", "release"];
/// Of those that changed. The nearest to the package come first.
const MOST_DOCUMENTS: usize = 50;

pub type Documents = Vec<(EntryPath, Vec<u8>)>;

/// The changelogs and guides that changed, as they were and are, and the commits between.
pub fn between(
    repository: &Repository,
    commits: Pair<Option<&str>>,
    folder: &EntryPath,
) -> Result<Pair<Documents>, String> {
    let trees = commits
        .map(|it| it.map_or(Ok(Vec::new()), |commit| repository.tree(commit)))
        .transpose()?;
    let is_kept = |file: &TreeFile| trees.old.iter().any(|old| old.blob == file.blob);
    let mut changed = Vec::from_iter(
        trees
            .new
            .iter()
            .filter(|it| is_notes(&it.path, folder) && !is_kept(it)),
    );
    changed.sort_by_key(|it| it.path.depth());
    changed.truncate(MOST_DOCUMENTS);
    let read = |side: Side| {
        let is_wanted = |file: &&TreeFile| changed.iter().any(|it| it.path == file.path);
        let files = Vec::from_iter(trees[side].iter().filter(is_wanted));
        let contents = repository.contents(commits[side].unwrap_or_default(), &files)?;
        Ok::<Documents, String>(
            files
                .iter()
                .map(|it| it.path.clone())
                .zip(contents)
                .collect(),
        )
    };
    let mut documents = Pair::from_fn(read).transpose()?;
    if let Some(Pair { old, new }) = commits.both() {
        // In a `src` layout, the project is the folder above.
        let project = if folder.depth() > 1 {
            folder.clone()
        } else {
            EntryPath::default()
        };
        let subjects = repository.subjects([old, new], &project)?;
        let text: String = subjects.iter().flat_map(|it| [it, "\n"]).collect();
        documents.new.push((COMMITS_FILE.into(), text.into_bytes()));
    }
    Ok(documents)
}

/// Those of a monorepo's other packages are left out.
fn is_notes(path: &EntryPath, folder: &EntryPath) -> bool {
    let is_near =
        folder.ancestors().any(|it| it.bytes() == path.folder()) || Kind::is_in_docs(path);
    let name = path.text().to_lowercase();
    let is_guide = GUIDE_WORDS.iter().any(|word| name.contains(word))
        && ["md", "rst", "txt", "adoc"].contains(&path.extension().as_str());
    is_near && (Kind::is_changelog(path) || is_guide)
}
