//! Ties an approval to the bytes that were read, and to all else that a lockfile's entry installs.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Seek};

use super::Review;
use super::ledger::{Applicant, Approved, Proposal, Staleness};
use super::notes::WrittenNote;
use crate::analysis::entry::{Clause, EntryCheck};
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
            _ if let Some(known) = &self.checked_hashes[side] => Ok(Some(known.to_string())),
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

    /// An error if it can never be approved.
    pub(super) fn applicant(&self) -> Result<Applicant> {
        if self.vetting.has_failed_hash {
            return Err(Error::new("the archive does not have the lockfile's hash")
                .with_hint("What would be installed was not read, and cannot be approved"));
        }
        let version = |side: Side| match (&self.origins[side].release, &self.bump) {
            (Some(release), _) => Some(release.version.clone()),
            (None, Some(bump)) => Some(bump.published()[side]?.version.clone()),
            (None, None) => self.identities[side].as_ref()?.version.clone(),
        };
        let hashes = self.hashes()?;
        let file_set = self.vetting.file_set.as_ref();
        let read = BTreeSet::from_iter(hashes.new.clone());
        let bump = self.bump.as_deref();
        Ok(Applicant {
            subject: ApprovalSubject {
                package: self.package_name(),
                versions: Pair::from_fn(version),
                entry: bump.filter(|_| self.vetting.is_doubted).map(entry),
                entry_hash: bump.map(|_| entry_hash(file_set.unwrap_or(&read), &self.entry)),
                hashes,
            },
            has_file_set: file_set.is_some() && self.vetting.names_all_bytes,
            is_plain: self.entry.is_plain() && self.vetting.is_only_choice,
        })
    }

    /// What cannot be hashed is not approved.
    fn applicant_if_mentioned(&self) -> Option<Applicant> {
        let is_mentioned = self.ledger.mentions(&self.package_name());
        is_mentioned.then(|| self.applicant().ok())?
    }

    pub fn approval(&self) -> Option<Approved> {
        self.ledger.find(&self.applicant_if_mentioned()?)
    }

    pub fn stale_approval(&self) -> Option<Staleness> {
        self.ledger.staleness(&self.applicant_if_mentioned()?)
    }

    /// Waits for the findings.
    pub fn proposal(&self) -> Result<Proposal> {
        if let Some(error) = self.incompleteness() {
            return Err(error.with_hint("What was not read cannot be approved"));
        }
        Ok(Proposal::new(
            self.applicant()?.subject,
            &self.entry,
            self.findings(),
            &self.written_notes(&self.load_remarks()?),
        ))
    }
}

impl Proposal {
    pub(super) fn new(
        subject: ApprovalSubject,
        entry: &EntryCheck,
        findings: &[Finding],
        notes: &[WrittenNote],
    ) -> Self {
        let field =
            |clause: &Clause| text::shortened(&text::escape(&clause.to_string()), ENTRY_CHARACTERS);
        Proposal {
            subject,
            fields: entry.notable().map(field).collect(),
            findings: findings.to_vec(),
            notes: notes.iter().map(WrittenNote::in_approval).collect(),
        }
    }
}

impl Applicant {
    /// For a bump of which nothing was read.
    pub(super) fn of_entry(bump: &Bump, check: &EntryCheck) -> Self {
        let version = |locked: Option<&Locked>| {
            Some(without_secrets(&locked?.version)).filter(|version| !version.is_empty())
        };
        let files = bump
            .sides()
            .new
            .map(Locked::accepted_files)
            .unwrap_or_default();
        Applicant {
            subject: ApprovalSubject {
                package: package_name(bump.ecosystem, &without_secrets(&bump.name)),
                versions: bump.sides().map(version),
                hashes: Pair::default(),
                entry: Some(entry(bump)),
                entry_hash: Some(entry_hash(&files, check)),
            },
            has_file_set: false,
            is_plain: check.is_plain(),
        }
    }
}

/// Stored, so it must never be computed differently. What the old entry said has no part in it.
fn entry_hash(files: &BTreeSet<String>, check: &EntryCheck) -> String {
    let clauses: BTreeSet<(&String, &Option<String>)> = check
        .clauses()
        .map(|clause| (&clause.key, &clause.values.new))
        .collect();
    Checksum::of_text(&serde_json::json!([files, clauses]).to_string()).to_string()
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
