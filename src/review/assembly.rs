//! Makes a review of two sides: of packages, or of files that are only shown like one.

use std::fs::File;
use std::sync::Arc;

use super::vetting::Vetting;
use super::{Identity, Review};
use crate::analysis::entry::EntryCheck;
use crate::archive::{Container, Entry, Mode, Package};
use crate::base::error::{Error, Result};
use crate::base::side::{Pair, Side};
use crate::base::text;
use crate::compare::Comparison;
use crate::ecosystem::lockfile::Difference;
use crate::ecosystem::manifest::Manifest;
use crate::ecosystem::registry::Origin;
use crate::evidence::repository::{Compared, Documents, RepositoryCheck};

/// The one file in the review of a lockfile's other differences.
pub const OTHERS_FILE: &str = "other differences";

pub struct OpenSide {
    pub package: Package,
    pub manifest: Manifest,
    pub identity: Option<Identity>,
    /// Unless it is a folder or a pipe.
    pub archive: Option<File>,
}

pub fn review(sides: Pair<OpenSide>, origins: Pair<Origin>) -> Review {
    let Pair { old, new } = sides;
    Review {
        comparison: Comparison::new(
            Pair::new(old.package, new.package),
            Pair::new(old.manifest, new.manifest),
        ),
        identities: Pair::new(old.identity, new.identity),
        origins,
        vetting: Vetting::default(),
        entry: EntryCheck::default(),
        old_failure: None,
        min_age: 0,
        outside: None,
        supply: None,
        facades: None,
        gathered: Default::default(),
        repository_notes: Default::default(),
        inspection: Default::default(),
        attention: Default::default(),
        repeats: Default::default(),
        set_aside: Default::default(),
        api: Default::default(),
        demands: Default::default(),
        used: Default::default(),
        bump: None,
        is_package: true,
        ledger: Arc::default(),
        archives: Pair::new(old.archive, new.archive),
        checked_hashes: Pair::default(),
        hashes: Default::default(),
    }
}

fn of_files(files: Pair<(String, Vec<Arc<Entry>>)>) -> Review {
    let open = |(name, mut entries): (String, Vec<Arc<Entry>>)| {
        entries.sort_by(|one, other| one.path.cmp(&other.path));
        entries.dedup_by(|one, other| one.path == other.path);
        OpenSide {
            package: Package {
                container: Container::File,
                entries,
                ..Package::nothing()
            },
            manifest: Manifest::default(),
            identity: Some(Identity {
                source: Some(name.clone()),
                name,
                version: None,
                is_yanked: false,
                publication: None,
            }),
            archive: None,
        }
    };
    Review {
        is_package: false,
        ..review(files.map(open), Pair::default())
    }
}

fn inline(documents: Documents) -> Vec<Arc<Entry>> {
    let entry = |(path, content): (_, Vec<u8>)| Arc::new(Entry::inline(path, Mode::File, &content));
    documents.into_iter().map(entry).collect()
}

/// As one file on each side, with a line for each difference.
pub fn of_others(others: &[Difference]) -> Review {
    of_files(Pair::from_fn(|side: Side| {
        let line = |other: &Difference| {
            let value = other.values[side].as_ref()?;
            Some(format!("{}: {value}\n", text::escape(&other.key)))
        };
        let lines: String = others.iter().filter_map(line).collect();
        (
            format!("{side} lockfile"),
            inline(vec![(OTHERS_FILE.into(), lines.into_bytes())]),
        )
    }))
}

/// From the commit's files to the `published` ones.
pub fn of_strays(check: &RepositoryCheck, published: &[Arc<Entry>]) -> Result<Review> {
    let compared = compared(check)?;
    let strays = compared.strays.iter();
    let strays = strays.filter(|stray| published.iter().any(|it| it.path == stray.path));
    let originals = compared.originals(strays).map_err(unread)?;
    let commit = format!("the repository at {}", compared.commit.title());
    Ok(of_files(Pair::new(
        (commit, inline(originals)),
        ("the published files".to_owned(), published.to_vec()),
    )))
}

pub fn of_release_notes(check: &RepositoryCheck) -> Result<Review> {
    let compared = compared(check)?;
    let Pair { old, new } = compared.release_notes().map_err(unread)?.map(inline);
    let commit = compared.commit.title().to_owned();
    Ok(of_files(Pair::new(
        ("the repository's notes".to_owned(), old),
        (commit, new),
    )))
}

fn compared(check: &RepositoryCheck) -> Result<&Compared> {
    check
        .compared()
        .ok_or_else(|| Error::new("the release's commit is not known"))
}

fn unread(why: String) -> Error {
    Error::about("the repository", why)
}
