//! One reason for attention.

use std::fmt;

use serde::Serialize;

use super::excerpt::CodePlace;
use crate::analysis::api::{Floor, ProjectUse};
use crate::analysis::findings::{Finding, Rule, Severity};

/// The most urgent comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Stake {
    Malicious,
    Install,
    HighFinding,
    Vulnerability,
    Breaks,
    Capability,
    Unread,
    MayBreak,
    Finding,
    Major,
    Age,
}

/// As JSON has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum AttentionKind {
    Finding,
    Install,
    Capability,
    Impact,
    Major,
    Age,
    Unread,
    Vulnerability,
}

impl fmt::Display for AttentionKind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(out)
    }
}

/// It outlives the package's archives. Its texts may quote the package, and are not yet escaped.
#[derive(Clone, Debug)]
pub struct AttentionReason {
    pub stake: Stake,
    /// Set if it repeats a finding.
    pub rule: Option<Rule>,
    /// A few words, for a row.
    pub gist: String,
    /// What it is about, such as the function that is called.
    pub subject: Option<String>,
    /// One sentence.
    pub message: String,
    pub place: Option<CodePlace>,
    /// The project's lines that it concerns.
    pub uses: Vec<ProjectUse>,
    pub sharing: Sharing,
    /// How many places it stands for that are not listed.
    pub unlisted: usize,
}

/// Whether the packages that have only this reason make one entry of the queue.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Sharing {
    Own,
    /// With those that have the same gist.
    Alike,
    /// With those that need more of the same runtime.
    Floor(Floor),
}

impl Stake {
    pub fn kind(self) -> AttentionKind {
        match self {
            Stake::Install => AttentionKind::Install,
            Stake::HighFinding | Stake::Finding => AttentionKind::Finding,
            Stake::Breaks | Stake::MayBreak => AttentionKind::Impact,
            Stake::Capability => AttentionKind::Capability,
            Stake::Unread => AttentionKind::Unread,
            Stake::Malicious | Stake::Vulnerability => AttentionKind::Vulnerability,
            Stake::Major => AttentionKind::Major,
            Stake::Age => AttentionKind::Age,
        }
    }

    fn of(finding: &Finding) -> Self {
        match (finding.rule, finding.severity) {
            (Rule::InstallHook | Rule::ChangedHook | Rule::BuildScript, _) => Stake::Install,
            (Rule::KnownMalicious, _) => Stake::Malicious,
            (Rule::Vulnerability, _) => Stake::Vulnerability,
            (_, Severity::High) => Stake::HighFinding,
            (Rule::NotInspected, _) => Stake::Unread,
            (Rule::TooNew, _) => Stake::Age,
            _ => Stake::Finding,
        }
    }
}

impl AttentionReason {
    pub(super) fn new(stake: Stake, gist: impl Into<String>, message: impl Into<String>) -> Self {
        AttentionReason {
            stake,
            rule: None,
            gist: gist.into(),
            subject: None,
            message: message.into(),
            place: None,
            uses: Vec::new(),
            sharing: Sharing::Own,
            unlisted: 0,
        }
    }

    pub(super) fn of_finding(finding: &Finding) -> Self {
        let gist = finding.gist.clone();
        let gist = gist.unwrap_or_else(|| finding.rule.to_string());
        AttentionReason {
            rule: Some(finding.rule),
            ..AttentionReason::new(Stake::of(finding), gist, &finding.message)
        }
    }

    pub(super) fn shared(self, sharing: Sharing) -> Self {
        AttentionReason { sharing, ..self }
    }
}
