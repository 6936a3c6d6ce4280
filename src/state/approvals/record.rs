//! One approval, and the stored format of all.

use std::collections::HashSet;

use serde::Deserialize;
use toml::value::Date;

use crate::analysis::findings::Finding;
use crate::base::side::Pair;
use crate::base::text::escape;

pub const FORMAT_VERSION: i64 = 1;

/// What an approval is for. It counts only where all of this is the same. Approvals are stored in this order.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ApprovalSubject {
    /// Such as `npm:express`.
    pub package: String,
    pub versions: Pair<Option<String>>,
    /// Of what was read.
    pub hashes: Pair<Option<String>>,
    /// What the lockfile says, where that may lead to other bytes than were read.
    pub entry: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Approval {
    pub subject: ApprovalSubject,
    pub by: String,
    pub date: Date,
    pub reason: String,
    pub findings: Vec<ListedFinding>,
    pub notes: Vec<String>,
}

/// In words, so that a file can name a rule that this version does not have.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ListedFinding {
    pub severity: String,
    pub rule: String,
    pub place: Option<String>,
    /// For people. It may be worded otherwise by another version, or on another machine.
    #[serde(default)]
    pub message: String,
}

impl ListedFinding {
    pub fn of(finding: &Finding) -> Self {
        ListedFinding {
            severity: finding.severity.to_string(),
            rule: finding.rule.to_string(),
            place: finding.place().map(|place| escape(&place).into_owned()),
            message: escape(&finding.message).into_owned(),
        }
    }

    fn identity(&self) -> (&str, &str, Option<&str>) {
        (&self.severity, &self.rule, self.place.as_deref())
    }
}

impl Approval {
    /// Marks those that it lists.
    pub fn accept(&self, findings: &mut [Finding]) {
        let listed: HashSet<_> = self.findings.iter().map(ListedFinding::identity).collect();
        for finding in findings {
            finding.is_accepted = listed.contains(&ListedFinding::of(finding).identity());
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredApprovals {
    #[serde(rename = "version")]
    _version: std::num::NonZeroU8,
    #[serde(default)]
    approval: Vec<StoredApproval>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct StoredApproval {
    package: String,
    old: Option<String>,
    new: Option<String>,
    old_hash: Option<String>,
    new_hash: Option<String>,
    entry: Option<String>,
    by: String,
    date: Date,
    reason: String,
    #[serde(default)]
    findings: Vec<ListedFinding>,
    #[serde(default)]
    notes: Vec<String>,
}

impl StoredApprovals {
    pub fn into_approvals(self) -> Vec<Approval> {
        let approval = |stored: StoredApproval| Approval {
            subject: ApprovalSubject {
                package: stored.package,
                versions: Pair::new(stored.old, stored.new),
                hashes: Pair::new(stored.old_hash, stored.new_hash),
                entry: stored.entry,
            },
            by: stored.by,
            date: stored.date,
            reason: stored.reason,
            findings: stored.findings,
            notes: stored.notes,
        };
        self.approval.into_iter().map(approval).collect()
    }
}
