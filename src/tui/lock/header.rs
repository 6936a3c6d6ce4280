//! The lines above the queue and the table.

use super::packages::Packages;
use crate::base::text::counted;
use crate::review::{Summary, Verdict};
use crate::tui::context::Context;
use crate::view::{Role, Strip};

pub fn title(packages: &Packages, context: &Context) -> Strip {
    let count = counted(packages.summaries.len(), "package");
    let findings = packages.summaries.iter().flat_map(|it| &it.findings);
    let banner = Verdict::of(findings).banner();
    let end = banner.map(|banner| Strip::of(&format!(" {banner} "), Role::Banner));
    Strip::of(&format!(" {count} changed"), Role::Strong)
        .and(&format!("  {}", packages.description), Role::Text)
        .spread(&end.unwrap_or_default(), context.screen.width.into())
        .on(Role::Bar)
}

/// What is not read yet or never will be, then as many of `own` as fit whole.
pub fn totals(packages: &Packages, own: Vec<Strip>, width: usize) -> Strip {
    let all = 0..packages.summaries.len();
    let waiting = all.filter(|&package| packages.is_waiting(package)).count();
    let is_incomplete = packages.summaries.iter().any(Summary::is_unsettled_failure);
    let unread = counted(packages.warnings.len(), "other change");
    let parts = [
        (waiting > 0).then(|| Strip::of(&format!("{waiting} to go"), Role::Changed)),
        is_incomplete.then(|| Strip::of("incomplete", Role::High)),
        (!packages.warnings.is_empty())
            .then(|| Strip::of(&format!("{unread} not read"), Role::High)),
    ];
    let mut line = Strip::of(" ", Role::Text);
    for part in parts.into_iter().flatten().chain(own) {
        let gap = if line.width() > 1 { " · " } else { "" };
        if line.width() + gap.chars().count() + part.width() <= width {
            line = line.and(gap, Role::Dim).then(&part);
        }
    }
    line
}
