//! The files that a `binding.gyp` brings into the build: those it includes, and those its commands name.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::Regex;

use super::command;
use crate::archive::Package;
use crate::base::path::EntryPath;
use crate::base::text;
use crate::ecosystem::manifest::{Manifest, Section, UnreadManifest, read_text};

const KEY: &str = "native build";
/// A list of includes, or the name of another gyp file.
static INCLUSION: LazyLock<Regex> =
    LazyLock::new(|| text::pattern(r#"includes['"]\s*:\s*\[([^\]]*)|([^'"\n]*\.gypi?)['":]"#));
/// The rest of a line that expands a command, or the arguments of an action.
static COMMAND: LazyLock<Regex> =
    LazyLock::new(|| text::pattern(r#"<!@?\((.*)|['"]action['"]\s*:\s*\[([^\]]*)"#));

pub fn add_run_files(manifest: &mut Manifest, top: &EntryPath, package: &Package) {
    let mut gyp_files = BTreeSet::from([top.clone()]);
    let mut run_files = BTreeSet::new();
    let mut waiting = vec![top.clone()];
    while let Some(path) = waiting.pop() {
        let Some(entry) = package.entry(&path) else {
            continue;
        };
        match read_text(entry) {
            Ok(text) => {
                let named = |pattern| named_by(pattern, text.as_str(), &path, package);
                run_files.extend(named(&COMMAND));
                let included = named(&INCLUSION).into_iter();
                waiting.extend(included.filter(|other| gyp_files.insert(other.clone())));
            }
            Err(reason) => manifest.unread.push(UnreadManifest {
                path,
                reason,
                may_hide_hook: true,
            }),
        }
    }
    // Commands read a `package.json` for its version, and do not run it.
    let is_brought_in = |path: &&EntryPath| *path != top && path.file_name() != b"package.json";
    for path in run_files.union(&gyp_files).filter(is_brought_in) {
        manifest.add_from(top, Section::Runtime, KEY, "node-gyp");
        manifest.add_run_file(Section::Runtime, KEY, path.clone());
    }
}

fn named_by(
    pattern: &Regex,
    text: &str,
    home: &EntryPath,
    package: &Package,
) -> BTreeSet<EntryPath> {
    let folder = home.folder().to_str_lossy();
    let mut files = BTreeSet::new();
    for found in pattern.captures_iter(text.as_bytes()) {
        for part in found.iter().skip(1).flatten() {
            let names = part.as_bytes().to_str_lossy().replace(',', " ");
            files.extend(command::named_files(&names, &folder, package));
        }
    }
    files
}
