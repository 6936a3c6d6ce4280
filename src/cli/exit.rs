//! The exit status, and the gate that decides between passing and not.

use crate::analysis::findings::Severity;
use crate::review::Verdict;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Passed = 0,
    Gated = 1,
    /// An error, or an incomplete comparison.
    Failed = 2,
}

/// What makes the exit status 1.
#[derive(Clone, Copy)]
pub struct Gate {
    pub fail_on: Option<Severity>,
    pub on_difference: bool,
    pub requires_approval: bool,
}

/// What a gate goes by.
pub struct Outcome {
    pub verdict: Verdict,
    pub has_differences: bool,
    /// The title of each package that lacks an approval.
    pub unapproved: Vec<String>,
}

impl Gate {
    /// Whether an approval could open it.
    pub fn heeds_approvals(self) -> bool {
        self.fail_on.is_some() || self.requires_approval
    }

    pub fn judge(self, outcome: &Outcome) -> Exit {
        let is_too_severe = self
            .fail_on
            .is_some_and(|least| outcome.verdict.reaches(least));
        let is_unapproved = self.requires_approval && !outcome.unapproved.is_empty();
        if is_too_severe || is_unapproved || (self.on_difference && outcome.has_differences) {
            Exit::Gated
        } else {
            Exit::Passed
        }
    }
}
