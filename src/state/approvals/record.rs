//! One approval, and the stored format of all.

use std::collections::HashSet;
use std::fmt;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};
use toml::Spanned;
use toml::value::Date;

use crate::analysis::findings::{Finding, Severity};
use crate::base::side::{Pair, Side};
use crate::base::text::escape;

pub const FORMAT_VERSION: i64 = 2;
const HASH_DIGITS: usize = 64;

/// What an approval is for. Approvals are stored in this order.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ApprovalSubject {
    /// Such as `npm:express`.
    pub package: String,
    pub versions: Pair<Option<String>>,
    /// Of what was read.
    pub hashes: Pair<Option<String>>,
    /// What the lockfile says, where that may lead to other bytes than were read.
    pub entry: Option<String>,
    /// Of all that a lockfile's entry installs: its files, and the fields that its archive does not settle.
    /// `None` if no entry was looked at, as in format 1.
    pub entry_hash: Option<String>,
}

/// A version and the hash of its archive.
pub type ApprovedRelease = (Option<String>, Option<String>);

impl ApprovalSubject {
    pub fn release(&self, side: Side) -> ApprovedRelease {
        (self.versions[side].clone(), self.hashes[side].clone())
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Approval {
    pub subject: ApprovalSubject,
    pub by: String,
    pub date: Date,
    pub reason: String,
    /// `None` if the file does not say, as in format 1.
    pub how: Option<Manner>,
    /// For people: the notable ones among the fields that the subject's hash covers.
    pub fields: Vec<String>,
    pub findings: Vec<ListedFinding>,
    pub notes: Vec<String>,
}

/// How much of a package was in front of the person who approved it, the least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Manner {
    /// With others, and without being opened.
    Bulk,
    /// On its own, but without being opened.
    Named,
    /// After the queue had shown each of its places.
    Places,
    Opened,
}

impl fmt::Display for Manner {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(out)
    }
}

/// In words, so that a file can name a rule that this version does not have.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ListedFinding {
    #[serde(deserialize_with = "severity")]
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
            place: finding
                .place()
                .or(finding.advisory.clone())
                .map(|place| escape(&place).into_owned()),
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
            finding.is_accepted |= listed.contains(&ListedFinding::of(finding).identity());
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredApprovals {
    #[serde(rename = "version")]
    _version: std::num::NonZeroU8,
    #[serde(default)]
    approval: Vec<Spanned<StoredApproval>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct StoredApproval {
    package: String,
    old: Option<String>,
    new: Option<String>,
    #[serde(default, deserialize_with = "hash")]
    old_hash: Option<String>,
    #[serde(default, deserialize_with = "hash")]
    new_hash: Option<String>,
    entry: Option<String>,
    #[serde(default, deserialize_with = "hash")]
    entry_hash: Option<String>,
    #[serde(default)]
    fields: Vec<String>,
    #[serde(deserialize_with = "words")]
    by: String,
    date: Date,
    #[serde(deserialize_with = "words")]
    reason: String,
    how: Option<Manner>,
    #[serde(default)]
    findings: Vec<ListedFinding>,
    #[serde(default)]
    notes: Vec<String>,
}

impl StoredApprovals {
    /// Where the first one begins that names neither bytes nor an entry, and so could never count.
    pub fn first_untied(&self) -> Option<usize> {
        let is_untied = |stored: &StoredApproval| {
            stored.entry.is_none()
                && (stored.new_hash.is_none()
                    && (stored.new.is_some() || stored.old_hash.is_none()))
        };
        self.approval
            .iter()
            .find(|stored| is_untied(stored.get_ref()))
            .map(|stored| stored.span().start)
    }

    pub fn into_approvals(self) -> Vec<Approval> {
        let approval = |stored: StoredApproval| Approval {
            subject: ApprovalSubject {
                package: stored.package,
                versions: Pair::new(stored.old, stored.new),
                hashes: Pair::new(stored.old_hash, stored.new_hash),
                entry: stored.entry,
                entry_hash: stored.entry_hash,
            },
            fields: stored.fields,
            by: stored.by,
            date: stored.date,
            reason: stored.reason,
            how: stored.how,
            findings: stored.findings,
            notes: stored.notes,
        };
        self.approval
            .into_iter()
            .map(Spanned::into_inner)
            .map(approval)
            .collect()
    }
}

fn checked<'de, D: Deserializer<'de>>(
    value: D,
    is_valid: fn(&str) -> bool,
    expected: &str,
) -> Result<String, D::Error> {
    Some(String::deserialize(value)?)
        .filter(|text| is_valid(text))
        .ok_or_else(|| D::Error::custom(expected))
}

fn severity<'de, D: Deserializer<'de>>(value: D) -> Result<String, D::Error> {
    let is_known = |text: &str| {
        [Severity::Low, Severity::Medium, Severity::High]
            .iter()
            .any(|known| known.to_string() == text)
    };
    checked(value, is_known, "a severity is low, medium or high")
}

fn words<'de, D: Deserializer<'de>>(value: D) -> Result<String, D::Error> {
    checked(
        value,
        |text| !text.trim().is_empty(),
        "this may not be empty",
    )
}

fn hash<'de, D: Deserializer<'de>>(value: D) -> Result<Option<String>, D::Error> {
    let is_whole = |text: &str| {
        let digits = text.trim_start_matches("files-").strip_prefix("sha256:");
        digits.is_some_and(|digits| {
            digits.len() == HASH_DIGITS && digits.bytes().all(|digit| digit.is_ascii_hexdigit())
        })
    };
    checked(
        value,
        is_whole,
        "this is not a whole hash, which is sha256: and 64 digits",
    )
    .map(Some)
}
