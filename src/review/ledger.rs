//! The approvals that count in this run, and the making of new ones.

use std::collections::HashMap;
use std::env;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use super::git;
use super::lock_input::file_name;
use super::project::AtRevision;
use crate::analysis::findings::{Finding, Severity};
use crate::base::calendar;
use crate::base::error::Result;
use crate::base::folders::folder_of;
use crate::state::approvals::{self, Approval, ApprovalSubject, ListedFinding};

#[derive(Default)]
pub struct Ledger {
    pub path: PathBuf,
    pub is_read: bool,
    approved: Mutex<HashMap<ApprovalSubject, Approved>>,
    unsaved: Mutex<Vec<Approval>>,
    /// Whether the file as it was at the base revision is known.
    has_base: bool,
    signer: OnceLock<String>,
}

#[derive(Clone, Debug)]
pub struct Approved {
    pub approval: Approval,
    /// Whether it came with the change under review. `None` if there is no base to tell by.
    pub is_new: Option<bool>,
}

/// What an approval would be made of.
#[derive(Clone)]
pub struct Proposal {
    pub subject: ApprovalSubject,
    pub findings: Vec<Finding>,
    pub notes: Vec<String>,
}

fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Ledger {
    /// One that can be added to, but in which nothing counts yet.
    pub fn unread(path: PathBuf) -> Self {
        Ledger {
            path,
            ..Ledger::default()
        }
    }

    /// `base` is the git revision that the change is measured from.
    pub fn read(path: PathBuf, base: Option<&str>) -> Result<Self> {
        let all = approvals::load(&path)?;
        let earlier = base.and_then(|base| at_revision(&path, base));
        let approved = |approval: Approval| {
            let is_new = earlier
                .as_ref()
                .map(|earlier| earlier.get(&approval.subject) != Some(&approval));
            (approval.subject.clone(), Approved { approval, is_new })
        };
        Ok(Ledger {
            approved: Mutex::new(all.into_iter().map(approved).collect()),
            is_read: true,
            has_base: earlier.is_some(),
            ..Ledger::unread(path)
        })
    }

    /// If not, there is no need to hash its archives.
    pub(super) fn mentions(&self, package: &str) -> bool {
        locked(&self.approved)
            .keys()
            .any(|subject| subject.package == package)
    }

    pub(super) fn find(&self, subject: &ApprovalSubject) -> Option<Approved> {
        locked(&self.approved).get(subject).cloned()
    }

    /// Whether these versions are approved, but not as they are now.
    pub(super) fn has_other_bytes(&self, subject: &ApprovalSubject) -> bool {
        let approved = locked(&self.approved);
        !approved.contains_key(subject)
            && approved.keys().any(|other| {
                (&other.package, &other.versions) == (&subject.package, &subject.versions)
            })
    }

    /// It counts at once, and is written by `save`.
    pub fn approve(&self, proposal: Proposal, reason: &str) {
        let today = calendar::today();
        let approval = Approval {
            subject: proposal.subject,
            by: self
                .signer
                .get_or_init(|| signer(folder_of(&self.path)))
                .clone(),
            date: toml::value::Date {
                year: today.year() as u16,
                month: today.month() as u8,
                day: today.day() as u8,
            },
            reason: reason.trim().to_owned(),
            findings: proposal.findings.iter().map(ListedFinding::of).collect(),
            notes: proposal.notes,
        };
        locked(&self.unsaved).push(approval.clone());
        let is_new = self.has_base.then_some(true);
        locked(&self.approved).insert(approval.subject.clone(), Approved { approval, is_new });
    }

    /// Whether any was made in this run.
    pub fn has_new_approvals(&self) -> bool {
        self.signer.get().is_some() && self.path.exists()
    }

    /// How many findings of this severity the approvals that are not saved yet accept.
    pub fn about_to_accept(&self, severity: Severity) -> usize {
        let severity = severity.to_string();
        let unsaved = locked(&self.unsaved);
        let findings = unsaved.iter().flat_map(|approval| &approval.findings);
        findings.filter(|found| found.severity == severity).count()
    }

    /// Returns how many were new. If they cannot be written, they no longer count.
    pub fn save(&self) -> Result<usize> {
        let unsaved = std::mem::take(&mut *locked(&self.unsaved));
        if unsaved.is_empty() {
            return Ok(0);
        }
        approvals::add(&self.path, &unsaved)
            .map(|()| unsaved.len())
            .inspect_err(|_| {
                for approval in &unsaved {
                    locked(&self.approved).remove(&approval.subject);
                }
            })
    }
}

/// `None` for a file that lies outside the repository. One that was missing or broken there vouches for nothing.
fn at_revision(path: &Path, revision: &str) -> Option<HashMap<ApprovalSubject, Approval>> {
    let bytes = AtRevision::find(folder_of(path), revision)
        .ok()?
        .file(Path::new(&file_name(path)))
        .ok()?;
    let earlier = approvals::parse(bytes.unwrap_or_default(), path).unwrap_or_default();
    Some(
        earlier
            .into_iter()
            .map(|approval| (approval.subject.clone(), approval))
            .collect(),
    )
}

/// The name that git commits under, else the user's account.
fn signer(folder: &Path) -> String {
    let names = [
        git::line(folder, &["config", "user.name"]).ok(),
        env::var("USER").ok(),
        env::var("LOGNAME").ok(),
        env::var("USERNAME").ok(),
    ];
    names
        .into_iter()
        .flatten()
        .find(|name| !name.is_empty())
        .unwrap_or_else(|| "unknown".to_owned())
}
