//! The approvals that count in this run, and the making of new ones.

use std::collections::{HashMap, HashSet, VecDeque};
use std::env;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use super::git;
use super::lock_input::file_name;
use super::project::AtRevision;
use crate::analysis::findings::{Finding, Rule, Severity};
use crate::base::calendar;
use crate::base::error::Result;
use crate::base::folders::folder_of;
use crate::base::side::Side;
use crate::state::approvals::{
    self, Approval, ApprovalSubject, ApprovedRelease, ListedFinding, Manner,
};

#[derive(Default)]
pub struct Ledger {
    /// Where new approvals go.
    pub path: PathBuf,
    pub is_read: bool,
    /// By package.
    approved: Mutex<HashMap<String, Vec<Approved>>>,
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
    /// Whether it was made by reading another file of the same release.
    pub is_of_other_file: bool,
    /// The approvals that lead from the old version to the one that this began with, the latest first.
    pub earlier_steps: Vec<Approval>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Staleness {
    /// The lockfile's entry, or the files that it accepts, changed since.
    Entry,
    /// It was made without the lockfile's entry, which holds more than the archive.
    ArchiveOnly,
    /// The archive changed since.
    Archive,
}

/// What asks for an approval.
#[derive(Clone, Debug)]
pub struct Applicant {
    pub subject: ApprovalSubject,
    /// Whether its entry's hash is of all the release's files, so that it does not matter which was read.
    pub has_file_set: bool,
    /// Whether an approval that did not look at the entry covers all that it installs.
    pub is_plain: bool,
}

/// What an approval would be made of.
#[derive(Clone)]
pub struct Proposal {
    pub subject: ApprovalSubject,
    pub fields: Vec<String>,
    pub findings: Vec<Finding>,
    pub notes: Vec<String>,
}

impl Applicant {
    fn is_covered_by(&self, approved: &ApprovalSubject) -> bool {
        let own = &self.subject;
        let has_same_bytes = own.hashes == approved.hashes;
        let has_same_entry = match (&own.entry_hash, &approved.entry_hash) {
            (None, _) => has_same_bytes,
            (Some(_), None) => has_same_bytes && self.is_plain,
            (Some(own), Some(approved)) => own == approved && (has_same_bytes || self.has_file_set),
        };
        has_same_entry && own.versions == approved.versions && own.entry == approved.entry
    }

    /// Approvals of A → B and B → C cover A → C, if each begins with the bytes that the one before it ended with.
    fn chain_to(&self, last: &Approved, all: &[Approved]) -> Option<Approved> {
        let start = |subject: &ApprovalSubject| subject.release(Side::Old);
        let mut last_step = self.clone();
        (last_step.subject.versions.old, last_step.subject.hashes.old) =
            start(&last.approval.subject);
        if !last_step.is_covered_by(&last.approval.subject) {
            return None;
        }
        // Each release is left once, so that a downgrade makes no cycle.
        let mut seen = HashSet::from([start(&last.approval.subject)]);
        let mut chains = VecDeque::from([last.clone()]);
        while let Some(chain) = chains.pop_front() {
            let first = start(&chain.steps().last()?.subject);
            if self.starts_at(&first) {
                return Some(Approved {
                    is_of_other_file: last.approval.subject.hashes.new != self.subject.hashes.new,
                    ..chain
                });
            }
            for step in all {
                let subject = &step.approval.subject;
                let leads_there = first.1.is_some() && subject.release(Side::New) == first;
                if leads_there && seen.insert(start(subject)) {
                    let mut longer = chain.clone();
                    longer.earlier_steps.push(step.approval.clone());
                    longer.is_new = longer.is_new.max(step.is_new);
                    chains.push_back(longer);
                }
            }
        }
        None
    }

    fn starts_at(&self, (version, hash): &ApprovedRelease) -> bool {
        let own = &self.subject;
        *version == own.versions.old && (*hash == own.hashes.old || self.has_file_set)
    }
}

impl Approved {
    pub fn steps(&self) -> impl Iterator<Item = &Approval> {
        [&self.approval].into_iter().chain(&self.earlier_steps)
    }

    /// Of several steps, the least thorough. `None` if one does not say.
    pub fn how(&self) -> Option<Manner> {
        self.steps().map(|step| step.how).min().flatten()
    }

    /// Marks the findings that it lists, and those that only say that a harmless file was not read. Each platform's
    /// wheel has binaries of other names. So in another file those count too, unless they are the package's first.
    pub fn accept(&self, findings: &mut [Finding]) {
        for finding in findings.iter_mut() {
            finding.is_accepted = finding.is_only_about_reading();
        }
        for step in self.steps() {
            step.accept(findings);
        }
        let lists = |rule: Rule| {
            self.approval
                .findings
                .iter()
                .any(|it| it.rule == rule.to_string())
        };
        for finding in findings.iter_mut().filter(|_| self.is_of_other_file) {
            finding.is_accepted |= finding.is_about_program
                && (finding.rule != Rule::NativeCode || lists(Rule::NativeCode));
        }
        findings.sort_by_key(|finding| finding.is_accepted);
    }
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

    /// New approvals go to `path`, and `others` are only read. `base` is the git revision that the change is measured from.
    pub fn read(path: PathBuf, others: &[PathBuf], base: Option<&str>) -> Result<Self> {
        let mut ledger = Ledger {
            is_read: true,
            ..Ledger::unread(path.clone())
        };
        // The last to be read has the say, so that is the file that is written.
        for file in others.iter().chain([&path]) {
            let earlier = base.and_then(|base| at_revision(file, base));
            ledger.has_base = earlier.is_some();
            for approval in approvals::load(file)? {
                let is_new = earlier
                    .as_ref()
                    .map(|it| it.get(&approval.subject) != Some(&approval));
                ledger.count(approval, is_new);
            }
        }
        Ok(ledger)
    }

    fn count(&self, approval: Approval, is_new: Option<bool>) {
        self.discount(&approval.subject);
        let mut approved = locked(&self.approved);
        let of_package = approved
            .entry(approval.subject.package.clone())
            .or_default();
        of_package.push(Approved {
            approval,
            is_new,
            is_of_other_file: false,
            earlier_steps: Vec::new(),
        });
    }

    fn discount(&self, subject: &ApprovalSubject) {
        if let Some(of_package) = locked(&self.approved).get_mut(&subject.package) {
            of_package.retain(|approved| approved.approval.subject != *subject);
        }
    }

    /// If not, there is no need to hash its archives.
    pub(super) fn mentions(&self, package: &str) -> bool {
        locked(&self.approved).contains_key(package)
    }

    /// Of several that count, the one that was made of the most alike.
    pub(super) fn find(&self, applicant: &Applicant) -> Option<Approved> {
        let own = &applicant.subject;
        let approved = locked(&self.approved);
        let all = approved.get(&own.package)?;
        let best = all
            .iter()
            .filter(|it| applicant.is_covered_by(&it.approval.subject))
            .max_by_key(|it| {
                (
                    it.approval.subject.hashes == own.hashes,
                    it.approval.subject == *own,
                )
            });
        let Some(best) = best else {
            return all.iter().find_map(|last| applicant.chain_to(last, all));
        };
        Some(Approved {
            is_of_other_file: best.approval.subject.hashes != own.hashes,
            ..best.clone()
        })
    }

    /// Why an approval of these versions does not count. `None` if one does, or there is none.
    pub(super) fn staleness(&self, applicant: &Applicant) -> Option<Staleness> {
        let own = &applicant.subject;
        let approved = locked(&self.approved);
        let subjects = approved
            .get(&own.package)?
            .iter()
            .map(|it| &it.approval.subject);
        let judge = |subject: &ApprovalSubject| match &subject.entry_hash {
            _ if applicant.is_covered_by(subject) => None,
            None if subject.hashes == own.hashes && !applicant.is_plain => {
                Some(Staleness::ArchiveOnly)
            }
            Some(_) if applicant.has_file_set => Some(Staleness::Entry),
            _ if subject.hashes == own.hashes => Some(Staleness::Entry),
            _ => Some(Staleness::Archive),
        };
        subjects
            .filter(|it| it.versions == own.versions)
            .map(judge)
            .min()?
    }

    /// It counts at once, and is written by `save`.
    pub fn approve(&self, proposal: Proposal, reason: &str, how: Manner) {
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
            how: Some(how),
            fields: proposal.fields,
            findings: proposal
                .findings
                .iter()
                .filter(|it| !it.is_only_about_reading())
                .map(ListedFinding::of)
                .collect(),
            notes: proposal.notes,
        };
        locked(&self.unsaved).push(approval.clone());
        self.count(approval, self.has_base.then_some(true));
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
                    self.discount(&approval.subject);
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
