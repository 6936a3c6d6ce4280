//! The exit status, and the gate that decides between passing and not.

use crate::review::Requirements;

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
    pub requirements: Requirements,
    pub on_difference: bool,
}

/// What a gate goes by.
pub struct Outcome {
    pub has_differences: bool,
    /// A line for each way in which a package misses the requirements, what matters most first.
    pub objections: Vec<String>,
}

impl Gate {
    /// Whether an approval could open it.
    pub fn heeds_approvals(self) -> bool {
        self.requirements.fail_on.is_some() || self.requirements.approval.is_some()
    }

    pub fn judge(self, outcome: &Outcome) -> Exit {
        if !outcome.objections.is_empty() || (self.on_difference && outcome.has_differences) {
            Exit::Gated
        } else {
            Exit::Passed
        }
    }
}
