//! What is new in a release and deserves a look. No finding means only that no rule matched.

pub mod age;
mod archive;
mod code;
mod files;
mod hooks;
mod inner;
pub mod lock;
mod manifest;
mod origin;
mod record;
mod repository;
mod rule;
mod unread;
pub mod vulnerabilities;

use std::cmp::Reverse;

use rayon::prelude::*;

pub use rule::{Rule, Severity};

use super::capabilities::Capability;
use crate::archive::Container;
use crate::base::path::EntryPath;
use crate::base::side::Pair;
use crate::compare::{Comparison, Survey};
use crate::ecosystem::manifest::Manifest;
use crate::ecosystem::registry::Origin;
use crate::evidence::Gathered;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub rule: Rule,
    pub severity: Severity,
    pub path: Option<EntryPath>,
    /// In the new file, from 0.
    pub line: Option<u32>,
    /// In that line.
    pub byte: usize,
    /// One sentence. It may quote the package, and is not yet escaped.
    pub message: String,
    /// The id of the advisory that it tells of.
    pub advisory: Option<String>,
    /// A few words for a row, where the rule's name says too little.
    pub gist: Option<String>,
    /// Set if it says that something which can run was not read.
    pub unread_code: Option<UnreadCode>,
    /// Whether it only says that a compiled program is there. Those differ from platform to platform.
    pub is_about_program: bool,
    /// By an approval. It is then still shown, and trips no gate.
    pub is_accepted: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnreadCode {
    Compiled,
    Unparsed,
}

impl Finding {
    pub fn new(rule: Rule, severity: Severity, message: impl Into<String>) -> Self {
        Finding {
            rule,
            severity,
            path: None,
            line: None,
            byte: 0,
            message: message.into(),
            advisory: None,
            gist: None,
            unread_code: None,
            is_about_program: false,
            is_accepted: false,
        }
    }

    pub fn at(self, path: &EntryPath, line: Option<u32>) -> Self {
        Finding {
            path: Some(path.clone()),
            line,
            ..self
        }
    }

    pub fn in_short(self, gist: impl Into<String>) -> Self {
        Finding {
            gist: Some(gist.into()),
            ..self
        }
    }

    /// Whether it says no more than that a harmless kind of file was not read, or only scanned.
    pub fn is_only_about_reading(&self) -> bool {
        (self.rule, self.severity) == (Rule::NotInspected, Severity::Low)
    }

    pub fn at_byte(self, byte: usize) -> Self {
        Finding { byte, ..self }
    }

    /// `path:line`
    pub fn place(&self) -> Option<String> {
        let path = self.path.as_ref()?;
        Some(match self.line {
            Some(line) => format!("{path}:{}", line + 1),
            None => path.to_string(),
        })
    }
}

/// All that the rules look at.
#[derive(Clone, Copy)]
pub struct Evidence<'a> {
    pub comparison: &'a Comparison,
    pub survey: &'a Survey,
    pub manifests: Pair<&'a Manifest>,
    pub origins: Pair<&'a Origin>,
    pub capabilities: &'a [Capability],
    pub gathered: &'a Gathered,
}

impl Evidence<'_> {
    fn is_first_release(&self) -> bool {
        self.comparison.packages.old.container == Container::Nothing
    }

    /// Compared with nothing, everything is new, and many packages have native code, or use the network beside a secret.
    fn severity_of_new(&self) -> Severity {
        if self.is_first_release() {
            Severity::Medium
        } else {
            Severity::High
        }
    }
}

/// `known` are findings made elsewhere. The worst come first.
pub fn find(evidence: Evidence<'_>, known: Vec<Finding>) -> Vec<Finding> {
    let rules: [fn(Evidence<'_>) -> Vec<Finding>; 8] = [
        code::find,
        record::find,
        archive::find,
        files::find,
        hooks::find,
        inner::find,
        manifest::find,
        origin::find,
    ];
    let mut findings: Vec<Finding> = rules
        .par_iter()
        .flat_map_iter(|find| find(evidence))
        .chain(known)
        .collect();
    findings.extend(vulnerabilities::find(evidence.gathered));
    findings.extend(repository::find(evidence, &findings));
    // Last, so that it also has what the rules themselves failed to read.
    findings.extend(unread::find(evidence));
    findings.sort_by_cached_key(|found| {
        (
            Reverse(found.severity),
            found.rule,
            found.path.clone(),
            found.line,
        )
    });
    findings.dedup_by(|later, earlier| {
        Finding {
            byte: earlier.byte,
            ..later.clone()
        } == *earlier
    });
    findings
}

/// The rows of a display: a few hits of a rule stand alone, and many share one row.
pub fn groups(findings: &[Finding]) -> impl Iterator<Item = &[Finding]> {
    const MOST_ALONE: usize = 3;
    let runs = findings.chunk_by(|one, other| {
        (one.rule, one.severity, one.is_accepted) == (other.rule, other.severity, other.is_accepted)
    });
    runs.flat_map(|run| {
        let is_few = run.len() <= MOST_ALONE;
        run.chunks(if is_few { 1 } else { run.len() })
    })
}
