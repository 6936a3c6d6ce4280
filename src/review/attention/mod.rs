//! Why a package needs a person. A package with no reason is routine.

mod excerpt;
mod places;
mod reason;
mod release;
mod rules;

pub use excerpt::{Excerpt, ExcerptLine};
pub use reason::{AttentionKind, AttentionReason, Sharing, Stake};
pub(super) use rules::{needs_decision, of_removal, of_review, of_unread};
