//! Names of files inside a package. They are bytes: an archive can hold any.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;

use bstr::ByteSlice;

use crate::base::sequence::shared_start;
use crate::base::side::Pair;
use crate::base::text;

const WORD_BYTES: usize = size_of::<u64>();

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct EntryPath(Box<[u8]>);

/// Component by component, so that whatever lies in a folder follows its name directly.
impl Ord for EntryPath {
    fn cmp(&self, other: &Self) -> Ordering {
        let slash_first = |byte: &u8| (*byte != b'/', *byte);
        // Paths in one package share long starts, which are passed over a word at a time.
        let words = [self, other].map(|path| path.0.as_chunks::<WORD_BYTES>().0);
        let shared = WORD_BYTES * shared_start(words[0], words[1]);
        match self.0[shared..]
            .iter()
            .zip(&other.0[shared..])
            .find(|(own, other)| own != other)
        {
            Some((own, other)) => slash_first(own).cmp(&slash_first(other)),
            None => self.0.len().cmp(&other.0.len()),
        }
    }
}

impl PartialOrd for EntryPath {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl EntryPath {
    /// Drops `.` and empty components, as every installer does. `..` and a leading `/` stay visible.
    pub fn new(name: &[u8]) -> Self {
        let is_noise = |component: &[u8]| component.is_empty() || component == b".";
        if !name.split(|&byte| byte == b'/').any(is_noise) {
            return EntryPath(name.into());
        }
        let mut clean = bstr::join(
            "/",
            name.split(|&byte| byte == b'/')
                .filter(|part| !is_noise(part)),
        );
        if name.starts_with(b"/") {
            clean.insert(0, b'/');
        }
        EntryPath(clean.into())
    }

    pub fn join(&self, inner: &EntryPath) -> Self {
        match (self.bytes(), inner.bytes()) {
            (only, b"") | (b"", only) => EntryPath(only.into()),
            (outer, inner) => EntryPath::new(&[outer, b"/", inner].concat()),
        }
    }

    /// Where a relative path leads from this folder. `None` if that is outside the package.
    pub fn followed(&self, relative: &str) -> Option<Self> {
        let mut steps = Vec::new();
        for step in self
            .components()
            .chain(relative.split(['/', '\\']).map(str::as_bytes))
        {
            match step {
                b"" | b"." => {}
                b".." => steps.truncate(steps.len().checked_sub(1)?),
                _ => steps.push(step),
            }
        }
        Some(EntryPath(bstr::join("/", steps).into()))
    }

    /// Itself, and each folder around it up to the top, whose path is empty.
    pub fn ancestors(&self) -> impl Iterator<Item = EntryPath> + use<> {
        let parent =
            |path: &EntryPath| (!path.0.is_empty()).then(|| EntryPath(path.folder().into()));
        std::iter::successors(Some(self.clone()), parent)
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    /// The name as text, not yet escaped. Bytes that are not UTF-8 stay distinct.
    pub fn text(&self) -> Cow<'_, str> {
        text::with_stray_bytes(&self.0)
    }

    pub fn components(&self) -> impl DoubleEndedIterator<Item = &[u8]> {
        self.0.split(|&byte| byte == b'/')
    }

    pub fn depth(&self) -> usize {
        self.components().count()
    }

    pub fn file_name(&self) -> &[u8] {
        self.ending(1)
    }

    /// The last `count` components, or all if there are fewer.
    pub fn ending(&self, count: usize) -> &[u8] {
        let Some(skipped) = count.checked_sub(1) else {
            return &[];
        };
        memchr::memrchr_iter(b'/', &self.0)
            .nth(skipped)
            .map_or(&self.0, |slash| &self.0[slash + 1..])
    }

    /// The folder that holds this file, empty at the top.
    pub fn folder(&self) -> &[u8] {
        &self.0[..memchr::memrchr(b'/', &self.0).unwrap_or(0)]
    }

    /// The names of the folders around it, the outermost first.
    pub fn folders(&self) -> impl Iterator<Item = &[u8]> {
        self.folder().split(|&byte| byte == b'/')
    }

    /// In lower case, empty if there is none.
    pub fn extension(&self) -> String {
        let name = self.file_name();
        let extension = memchr::memrchr(b'.', name).map_or(&[][..], |dot| &name[dot + 1..]);
        extension.to_str_lossy().to_ascii_lowercase()
    }

    pub fn is_inside(&self, folder: &EntryPath) -> bool {
        self.0
            .strip_prefix(folder.bytes())
            .is_some_and(|rest| rest.starts_with(b"/"))
    }

    /// Whether `ending` is the whole path or its last components.
    pub fn ends_with(&self, ending: &EntryPath) -> bool {
        self.0
            .strip_suffix(ending.bytes())
            .is_some_and(|rest| rest.is_empty() || rest.ends_with(b"/"))
    }
}

impl From<&str> for EntryPath {
    fn from(name: &str) -> Self {
        EntryPath::new(name.as_bytes())
    }
}

impl fmt::Display for EntryPath {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.text())
    }
}

impl fmt::Debug for EntryPath {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.as_bstr().fmt(out)
    }
}

/// `same/{old → new}/same`, with the shared folders and ending written once.
pub fn rename_notation(paths: Pair<&EntryPath>) -> String {
    let texts = paths.map(EntryPath::text);
    let Pair { old, new } = texts
        .as_ref()
        .map(|path| path.split('/').collect::<Vec<_>>());
    let shortest = old.len().min(new.len());
    let before = shared_start(&old, &new).min(shortest - 1);
    let after = shared_start(old.iter().rev(), new.iter().rev()).min(shortest - before);
    let middle = |parts: &[&str]| parts[before..parts.len() - after].join("/");
    let change = format!("{{{} → {}}}", middle(&old), middle(&new));
    [
        &new[..before],
        &[change.as_str()],
        &new[new.len() - after..],
    ]
    .concat()
    .join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn noise_goes_and_escapes_stay() {
        for (raw, clean) in [
            ("./a//b/./c/", "a/b/c"),
            ("/etc/x", "/etc/x"),
            ("a/../b", "a/../b"),
            ("./", ""),
        ] {
            assert_eq!(EntryPath::from(raw).text(), clean);
        }
    }

    #[test]
    fn a_folder_sorts_directly_before_what_it_holds() {
        let sorted = [
            "a/long/name",
            "a/long/name/x",
            "a/long/name-b",
            "a/long/name.c",
            "b",
        ]
        .map(EntryPath::from);
        assert!(sorted.is_sorted_by(|one, next| one.cmp(next).is_lt() && next.cmp(one).is_gt()));
    }

    #[test]
    fn endings_are_whole_components() {
        let path = EntryPath::from("src/util/index.js");
        assert!(path.ends_with(&"util/index.js".into()));
        assert!(!path.ends_with(&"til/index.js".into()));
        assert_eq!(path.ending(9), path.bytes());
    }

    #[test]
    fn renames_write_shared_parts_once() {
        for (old, new, written) in [
            ("a-1/META", "a-2/META", "{a-1 → a-2}/META"),
            ("src/a.py", "src/b.py", "src/{a.py → b.py}"),
            ("src/a.py", "src/deep/a.py", "src/{ → deep}/a.py"),
            ("a", "b", "{a → b}"),
            ("a", "a/a", "{ → a}/a"),
        ] {
            assert_eq!(
                rename_notation(Pair::new(&old.into(), &new.into())),
                written
            );
        }
    }
}
