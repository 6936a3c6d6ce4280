//! The files that Python runs whenever it starts.

use smallvec::SmallVec;

use crate::base::path::EntryPath;
use crate::ecosystem::SelfStarter;

pub fn self_starter(path: &EntryPath) -> Option<SelfStarter> {
    let innermost_first: SmallVec<[&[u8]; 4]> = path.components().rev().skip(1).take(4).collect();
    let is_in_data = path
        .components()
        .next()
        .is_some_and(|top| top.ends_with(b".data"));
    let is_active_line: Option<fn(&str) -> bool> = match (path.file_name(), &innermost_first[..]) {
        (
            b"sitecustomize.py" | b"usercustomize.py" | b"sitecustomize.pyc" | b"usercustomize.pyc",
            folders,
        )
        | (b"__init__.py", [b"sitecustomize" | b"usercustomize", folders @ ..])
            if is_at_top(folders) =>
        {
            None
        }
        (name, folders) if name.ends_with(b".pth") && (is_at_top(folders) || is_in_data) => {
            Some(imports)
        }
        (name, folders) if name.ends_with(b".start") && (is_at_top(folders) || is_in_data) => {
            Some(names_entry_point)
        }
        _ => return None,
    };
    Some(SelfStarter {
        effect: "runs whenever Python starts",
        is_active_line,
    })
}

/// Python looks at the top of site-packages only.
fn is_at_top(innermost_first: &[&[u8]]) -> bool {
    matches!(
        innermost_first,
        [] | [b"src"] | [b"purelib" | b"platlib", _] | [b"site-packages", ..]
    )
}

/// Any other line of a `.pth` file is only a path.
fn imports(line: &str) -> bool {
    python_lines(line).any(|line| line.starts_with("import ") || line.starts_with("import\t"))
}

/// Each line of a `.start` file names a function to call, unless it is blank or a comment.
fn names_entry_point(line: &str) -> bool {
    python_lines(line)
        .map(str::trim)
        .any(|line| !line.is_empty() && !line.starts_with('#'))
}

/// `splitlines` ends a line at each of these too. A BOM stays in a text that is not valid UTF-8.
fn python_lines(line: &str) -> impl Iterator<Item = &str> {
    line.trim_start_matches('\u{feff}').split([
        '\r', '\x0b', '\x0c', '\x1c', '\x1d', '\x1e', '\u{85}', '\u{2028}', '\u{2029}',
    ])
}
