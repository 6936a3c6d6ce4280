//! The files that Python runs whenever it starts.

use crate::base::path::EntryPath;
use crate::ecosystem::SelfStarter;

pub fn self_starter(path: &EntryPath) -> Option<SelfStarter> {
    let innermost_first: Vec<&[u8]> = path.components().rev().skip(1).take(4).collect();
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
    line.split('\r')
        .any(|line| line.starts_with("import ") || line.starts_with("import\t"))
}
