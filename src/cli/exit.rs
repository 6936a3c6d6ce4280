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
}

impl Gate {
    pub fn judge(self, verdict: Verdict, has_differences: bool) -> Exit {
        let is_too_severe = self.fail_on.is_some_and(|least| verdict.reaches(least));
        if is_too_severe || (self.on_difference && has_differences) {
            Exit::Gated
        } else {
            Exit::Passed
        }
    }
}
