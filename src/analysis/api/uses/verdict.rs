//! What is concluded of one step in the project's code.

use crate::analysis::api::change::Outcome;
use crate::analysis::api::differences::Named;
use crate::base::side::Pair;
use crate::index::namespaces::ItemId;

#[derive(Clone)]
pub struct Verdict {
    pub outcome: Outcome,
    pub subject: Subject,
    pub why: String,
    pub is_certain: bool,
    /// Set if it is not at the step itself, as for a method of a class.
    pub offset: Option<usize>,
}

/// The change that it is about. Items are the old version's.
#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    /// It may not have changed at all.
    Kept(Pair<Named>),
    Removed(ItemId),
    Undeclared(ItemId),
    /// What `require` led to, and leads to.
    Required(ItemId, Option<ItemId>),
    /// Something that could not be seen.
    Unseen,
}

impl Verdict {
    pub fn new(outcome: Outcome, subject: Subject, why: impl Into<String>) -> Self {
        Verdict {
            outcome,
            subject,
            why: why.into(),
            is_certain: true,
            offset: None,
        }
    }

    pub fn unseen(why: String) -> Self {
        Verdict::new(Outcome::CannotTell, Subject::Unseen, why)
    }

    /// A break becomes a doubt, for this reason.
    pub fn doubted(mut self, why: &str) -> Self {
        if self.outcome == Outcome::Breaks {
            self.outcome = Outcome::CannotTell;
            self.why = [&self.why, why]
                .iter()
                .filter(|it| !it.is_empty())
                .copied()
                .collect::<Vec<_>>()
                .join(", but ");
        }
        self
    }
}
