//! The sentences of an overview.

use std::collections::BTreeMap;

use crate::base::text::{counted, grouped};
use crate::compare::Status;
use crate::ecosystem::manifest::ManifestChange;
use crate::review::{Coverage, Savings};
use crate::view::role::Role;
use crate::view::strip::Strip;

/// `2 added · 5 changed`
pub fn statuses(counts: &BTreeMap<Status, usize>) -> Strip {
    let mut line = Strip::default();
    for (&status, &count) in counts {
        if line.width() > 0 {
            line.push(" · ", Role::Dim);
        }
        let label = status.label().to_lowercase();
        line.push(&format!("{} {label}", grouped(count)), status);
    }
    line
}

/// `~ name old → new`
pub fn manifest_change(change: &ManifestChange) -> Strip {
    let role = match change.sign() {
        '+' => Role::Added,
        '-' => Role::Removed,
        _ => Role::Changed,
    };
    Strip::of(&format!("{} ", change.sign()), role).and(&change.to_string(), Role::Text)
}

/// `90 of 100 lines (90%), leaving 10 to read`
pub fn savings(savings: &Savings) -> String {
    format!(
        "{} of {} ({}%), leaving {} to read",
        grouped(savings.folded),
        counted(savings.lines, "line"),
        savings.percent(),
        grouped(savings.remaining())
    )
}

/// `2 of 9 files reviewed`
pub fn coverage(coverage: &Coverage) -> String {
    format!(
        "{} of {} reviewed",
        grouped(coverage.reviewed),
        counted(coverage.total, "file")
    )
}
