//! A path of which some parts are unknown.

use bstr::ByteSlice;

use crate::base::path::EntryPath;
use crate::code::program::HOLE;
use crate::index::files::{FileId, Index};

/// A hole stands for any text, slashes included, but does not lead up and out of its folder.
pub struct PathPattern {
    /// From the top of the package.
    text: Vec<u8>,
}

impl PathPattern {
    /// A glob's `*` is a hole too.
    pub fn from(folder: &[u8], relative: &str) -> Self {
        let hole = [HOLE as u8];
        let relative = relative.replace(['*', '?'], &HOLE.to_string());
        let added = relative.split(['/', '\\']).map(str::as_bytes);
        let mut steps: Vec<&[u8]> = Vec::new();
        for step in folder.split_str("/").chain(added) {
            match step {
                b"" | b"." => {}
                // From there it may be anywhere.
                b".." if steps.pop().is_none_or(|last| last.contains(&hole[0])) => {
                    steps = vec![&hole];
                }
                b".." => {}
                _ => steps.push(step),
            }
        }
        PathPattern {
            text: bstr::join("/", steps),
        }
    }

    pub fn anywhere(ending: &str) -> Self {
        PathPattern::from(b"", &format!("../{ending}"))
    }

    /// Those that it names, with any extension, and those in a folder that it names.
    pub fn files(&self, index: Index<'_>) -> Vec<FileId> {
        // A step that is wholly unknown may be no step at all.
        let text = self.text.replace(b"\0/", b"\0");
        let pieces: Vec<&[u8]> = text.split_str(&[HOLE as u8]).collect();
        let start = pieces[0];
        let folder = EntryPath::new(&start[..start.rfind_byte(b'/').unwrap_or(0)]);
        let inside = index.inside(&folder).iter().copied();
        inside
            .filter(|&file| fits(index.path(file).bytes(), &pieces))
            .collect()
    }
}

fn fits(path: &[u8], pieces: &[&[u8]]) -> bool {
    let is_boundary = |rest: &[u8]| matches!(rest.first(), None | Some(b'/' | b'.'));
    let Some(rest) = path.strip_prefix(pieces[0]) else {
        return false;
    };
    let Some((last, middle)) = pieces[1..].split_last() else {
        return pieces[0].is_empty() || is_boundary(rest);
    };
    let rest = middle.iter().try_fold(rest, |rest, piece| {
        Some(&rest[rest.find(piece)? + piece.len()..])
    });
    rest.is_some_and(|rest| {
        rest.find_iter(last)
            .any(|at| is_boundary(&rest[at + last.len()..]))
    })
}
