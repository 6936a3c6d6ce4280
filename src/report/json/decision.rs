//! Why a package needs a decision, and the decision that was made.

use serde::Serialize;

use crate::review::{Approved, AttentionKind, AttentionReason, Manner};

#[derive(Serialize)]
pub struct AttentionJson<'a> {
    kind: AttentionKind,
    message: &'a str,
    path: Option<&'a str>,
    line: Option<u32>,
    same_at: &'a [String],
}

#[derive(Serialize)]
pub struct ApprovalJson<'a> {
    by: &'a str,
    date: String,
    reason: &'a str,
    new: Option<bool>,
    how: Option<Manner>,
    steps: usize,
}

impl<'a> AttentionJson<'a> {
    pub fn of(reason: &'a AttentionReason) -> Self {
        let place = reason.place.as_ref();
        AttentionJson {
            kind: reason.stake.kind(),
            message: &reason.message,
            path: place.map(|place| place.path.as_str()),
            line: place.and_then(|place| Some(place.line? + 1)),
            same_at: place.map_or(&[], |place| &place.copies),
        }
    }
}

impl<'a> ApprovalJson<'a> {
    pub fn of(approved: &'a Approved) -> Self {
        let approval = &approved.approval;
        ApprovalJson {
            by: &approval.by,
            date: approval.date.to_string(),
            reason: &approval.reason,
            new: approved.is_new,
            how: approved.how(),
            steps: approved.steps().count(),
        }
    }
}
