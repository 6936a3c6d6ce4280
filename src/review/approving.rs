//! Ties an approval to the bytes that were read.

use std::fs::File;
use std::io::{self, Seek};

use super::Review;
use super::ledger::{Approved, Proposal};
use super::notes::WrittenNote;
use crate::analysis::findings::Finding;
use crate::archive::{Container, Package};
use crate::base::checksum::{Algorithm, Checksum};
use crate::base::error::{Error, Result};
use crate::base::side::{Pair, Side};
use crate::base::text;
use crate::ecosystem::Ecosystem;
use crate::ecosystem::lockfile::{Bump, Locked};
use crate::fetch::without_secrets;
use crate::state::approvals::ApprovalSubject;

const ENTRY_CHARACTERS: usize = 400;

impl Review {
    /// Of each archive, or of the files of a folder or a pipe. Works them out on first use.
    pub(super) fn hashes(&self) -> Result<Pair<Option<String>>> {
        let hash = |side: Side| match (&self.archives[side], &self.comparison.packages[side]) {
            (_, package) if package.container == Container::Nothing => Ok(None),
            (Some(file), _) => hash_of_archive(file).map(Some),
            (None, package) => hash_of_files(package).map(Some),
        };
        let hash_both = || {
            Pair::from_fn(hash)
                .transpose()
                .map_err(|error| Error::about(self.sources(), error))
        };
        self.hashes.get_or_init(hash_both).clone()
    }

    /// What was asked of a registry comes before what the package says of itself.
    fn package_name(&self) -> String {
        let releases = self.origins.as_ref().map(|origin| origin.release.as_ref());
        let own = self.identities.as_ref().map(Option::as_ref).newest();
        match releases.new {
            Some(release) => package_name(release.ecosystem, &release.name),
            None => package_name(
                self.comparison.manifests.new.ecosystem,
                own.map_or("", |identity| &identity.name),
            ),
        }
    }

    pub(super) fn subject(&self) -> Result<ApprovalSubject> {
        let version = |side: Side| match &self.origins[side].release {
            Some(release) => Some(release.version.clone()),
            None => self.identities[side].as_ref()?.version.clone(),
        };
        // A finding about the lockfile is a doubt that what was read is what it installs.
        let doubtful = self.bump.as_deref().filter(|_| !self.known.is_empty());
        Ok(ApprovalSubject {
            package: self.package_name(),
            versions: Pair::from_fn(version),
            hashes: self.hashes()?,
            entry: doubtful.map(entry),
        })
    }

    /// What cannot be hashed is not approved.
    pub fn approval(&self) -> Option<Approved> {
        if !self.ledger.mentions(&self.package_name()) {
            return None;
        }
        self.ledger.find(&self.subject().ok()?)
    }

    pub fn is_approved_for_other_bytes(&self) -> bool {
        self.ledger.mentions(&self.package_name())
            && self
                .subject()
                .is_ok_and(|subject| self.ledger.has_other_bytes(&subject))
    }

    /// Waits for the findings.
    pub fn proposal(&self) -> Result<Proposal> {
        if let Some(error) = self.incompleteness() {
            return Err(error.with_hint("What was not read cannot be approved"));
        }
        Ok(Proposal::new(
            self.subject()?,
            self.findings(),
            &self.written_notes(&self.load_remarks()?),
        ))
    }
}

impl Proposal {
    pub(super) fn new(
        subject: ApprovalSubject,
        findings: &[Finding],
        notes: &[WrittenNote],
    ) -> Self {
        Proposal {
            subject,
            findings: findings.to_vec(),
            notes: notes.iter().map(WrittenNote::in_approval).collect(),
        }
    }
}

/// For a bump of which nothing was read.
pub(super) fn subject_of_entry(bump: &Bump) -> ApprovalSubject {
    let version = |locked: Option<&Locked>| {
        Some(without_secrets(&locked?.version)).filter(|version| !version.is_empty())
    };
    ApprovalSubject {
        package: package_name(bump.ecosystem, &without_secrets(&bump.name)),
        versions: bump.sides().map(version),
        hashes: Pair::default(),
        entry: Some(entry(bump)),
    }
}

fn package_name(ecosystem: Ecosystem, name: &str) -> String {
    let name = match ecosystem.registry() {
        Some(_) => format!("{ecosystem}:{}", ecosystem.normal_name(name)),
        None => name.to_owned(),
    };
    text::escape(&name).into_owned()
}

/// Where a login or its length keeps it from being written whole, a hash of the whole follows.
fn entry(bump: &Bump) -> String {
    let exact = match bump.sides() {
        Pair { new: Some(new), .. } => new.exact_text(),
        Pair { old, .. } => format!(
            "removed {}",
            old.map(Locked::exact_text).unwrap_or_default()
        ),
    };
    let shown = text::shortened(&text::escape(&without_secrets(&exact)), ENTRY_CHARACTERS);
    if shown == exact {
        shown
    } else {
        format!("{shown} (in full: {})", Checksum::of_text(&exact))
    }
}

fn hash_of_archive(mut file: &File) -> io::Result<String> {
    file.rewind()?;
    Ok(Checksum::of(Algorithm::Sha256, file)?.to_string())
}

fn hash_of_files(package: &Package) -> io::Result<String> {
    let mut listing = String::new();
    for entry in &package.entries {
        listing += &format!(
            "{} {} {} {}\n",
            entry.mode,
            entry.privileges,
            text::hex(&entry.digest()?),
            text::hex(entry.path.bytes())
        );
    }
    Ok(format!("files-{}", Checksum::of_text(&listing)))
}
