//! Where a package stands in a lockfile's text. This is only for pointing a person at it, so it goes by layout.

use std::path::{Path, PathBuf};

use super::project::read_bounded;
use crate::base::error::{Error, Result};
use crate::base::text::Text;
use crate::ecosystem::lockfile::Bump;

pub struct LockfileLines {
    path: PathBuf,
    text: String,
}

impl LockfileLines {
    /// A pipe cannot be read again, and a deleted file has no lines.
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = path.is_file().then(|| read_bounded(path)).transpose();
        let bytes = bytes.map_err(|cause| Error::about(path.display(), cause))?;
        Ok(LockfileLines {
            path: path.to_owned(),
            text: loosely(Text::decode(bytes.unwrap_or_default()).as_str()),
        })
    }

    /// In each of the lockfiles that has it, from 0. What is no longer there stands at the first line.
    pub fn places<'a>(all: &'a [Self], bump: &Bump) -> Vec<(&'a Path, u32)> {
        let has_it = |it: &&Self| {
            bump.lockfiles.is_empty() || bump.lockfiles.contains(&it.path.display().to_string())
        };
        let place = |it: &'a Self| (it.path.as_path(), it.line_of(bump).unwrap_or(0));
        all.iter().filter(has_it).map(place).collect()
    }

    /// An entry's heading is indented less than the lines of other entries that name it.
    fn line_of(&self, bump: &Bump) -> Option<u32> {
        let [name, version] =
            [&bump.name, &bump.locked.new.as_ref()?.version].map(|it| loosely(it));
        let lines = Vec::from_iter(self.text.lines());
        let has_version = |at: usize| {
            let inner = lines[at + 1..]
                .iter()
                .take_while(|it| indent(it) > indent(lines[at]));
            let mut entry = lines[at..].iter().take(2).chain(inner);
            entry.any(|line| has_word(line, &version))
        };
        let is_key = |at: usize| lines[at].starts_with(&format!("{name} = "));
        let naming = (0..lines.len()).filter(|&at| has_word(lines[at], &name));
        let best = naming.min_by_key(|&at| (!has_version(at), is_key(at), indent(lines[at])))?;
        u32::try_from(best).ok()
    }
}

/// Python's names differ in case and in these signs.
fn loosely(text: &str) -> String {
    text.to_lowercase().replace(['_', '.'], "-")
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// The name of a scoped package is another word than its last part.
fn has_word(line: &str, word: &str) -> bool {
    let is_letter = |it: char| it.is_alphanumeric() || it == '-';
    line.match_indices(word).any(|(at, _)| {
        let before = &line[..at];
        let scope = before
            .strip_suffix('/')
            .map(|it| it.trim_end_matches(is_letter));
        !before.ends_with(is_letter)
            && !scope.is_some_and(|it| it.ends_with('@'))
            && !line[at + word.len()..].starts_with(|it| is_letter(it) || it == '/')
    })
}
