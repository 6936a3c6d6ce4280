//! A root folder that changed. It is taken off every path, so no file shows that.

use std::fmt;

use crate::archive::{Container, Package};
use crate::base::path::EntryPath;
use crate::base::side::Pair;
use crate::ecosystem::manifest::Manifest;

pub struct RootChange<'a>(Pair<Option<&'a EntryPath>>);

impl<'a> RootChange<'a> {
    /// `None` if the roots differ only in version, case or punctuation, or only because the kinds of input do.
    pub(super) fn between(packages: Pair<&'a Package>, manifests: Pair<&Manifest>) -> Option<Self> {
        let roots = packages.map(|package| package.root.as_ref());
        let containers = packages.map(|package| package.container);
        let are_alike =
            !containers.differs() && matches!(containers.new, Container::Zip | Container::Tar);
        let names =
            Pair::from_fn(|side| Some(words(roots[side]?, manifests[side].version.as_deref())));
        ((are_alike || roots.both().is_some()) && names.differs()).then_some(RootChange(roots))
    }
}

/// In lower case, and without those of a version.
fn words(root: &EntryPath, version: Option<&str>) -> Vec<String> {
    let mut name = root.text().into_owned();
    if let Some(rest) = version.and_then(|version| name.strip_suffix(version)) {
        name = format!("{rest}0");
    }
    let mut words = Vec::new();
    let mut is_in_version = false;
    for word in name
        .to_lowercase()
        .split(|character: char| !character.is_alphanumeric())
    {
        let number = word.strip_prefix('v').unwrap_or(word);
        let digits = number.bytes().take_while(u8::is_ascii_digit).count();
        is_in_version = digits > 0 && (digits == number.len() || is_in_version);
        if !is_in_version && !word.is_empty() {
            words.push(word.to_owned());
        }
    }
    words
}

/// Not yet escaped.
impl fmt::Display for RootChange<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Pair { old, new } = self
            .0
            .map(|root| root.map_or("none".to_owned(), |root| format!("{root}/")));
        write!(out, "The root folder changed from {old} to {new}")
    }
}
