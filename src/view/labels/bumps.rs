//! A package's row in a lockfile's table.

use super::files::{counts, findings_tally};
use crate::base::text::{self, counted};
use crate::ecosystem::lockfile::{Difference, Succession};
use crate::ecosystem::loose_name;
use crate::review::{BumpStatus, Summary};
use crate::view::role::Role;
use crate::view::strip::Strip;

/// What a lockfile's table says of a package besides its numbers.
fn bump_remark(summary: &Summary) -> String {
    let reason = summary.reason.as_deref().unwrap_or_default();
    let succession = match summary.succession {
        Succession::Replaced => None,
        Succession::Beside => Some("added beside the old version, which stays"),
        Succession::Switched => Some("both versions stay, but a use moved"),
    };
    let before = |remark: Option<&str>| {
        remark
            .map(|remark| format!("{remark}, "))
            .unwrap_or_default()
    };
    let remark = match summary.status {
        BumpStatus::Removed => return "removed".to_owned(),
        BumpStatus::NotReviewed => return format!("{}not reviewed: {reason}", before(succession)),
        BumpStatus::Failed => return format!("{}failed: {reason}", before(succession)),
        BumpStatus::Added => Some("new"),
        BumpStatus::Changed => (summary.is_downgrade && summary.succession != Succession::Beside)
            .then_some("downgrade"),
    };
    let left_out = format!("{} left out", counted(summary.excluded_files, "file"));
    let remarks = [
        succession,
        remark,
        (!summary.has_hash).then_some("no hash to check"),
        (!summary.is_complete).then_some("incomplete"),
        (summary.excluded_files > 0).then_some(&*left_out),
    ];
    remarks.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// A package's name, and `1.0 → 1.1`. What has no version, such as an option, gets a word instead.
pub fn bump_name_and_versions(summary: &Summary) -> (&str, String) {
    let identities = summary.identities.as_ref().map(Option::as_ref);
    let versions = identities.map(|identity| match identity {
        Some(identity) => text::shortened(identity.version.as_deref().unwrap_or("unversioned"), 24),
        None => "none".to_owned(),
    });
    let has_version = identities
        .into_iter()
        .flatten()
        .any(|identity| identity.version.is_some());
    let change = match (identities.old, identities.new) {
        (Some(old), Some(new)) if loose_name(&old.name) != loose_name(&new.name) => format!(
            "{} {} → {}",
            text::shortened(&old.name, 24),
            versions.old,
            versions.new
        ),
        _ if has_version => format!("{} → {}", versions.old, versions.new),
        (None, _) => "added".to_owned(),
        (_, None) => "gone".to_owned(),
        _ => "changed".to_owned(),
    };
    (
        identities.newest().map_or("", |identity| &identity.name),
        change,
    )
}

/// Name, versions, files, lines, findings, what touches the project, and remarks.
pub fn bump_cells(summary: &Summary, minus: char) -> [Strip; 7] {
    let (name, versions) = bump_name_and_versions(summary);
    let mut files = Strip::default();
    let mut lines = Strip::default();
    if let Some(totals) = summary.totals {
        files = Strip::of(&counted(totals.files, "file"), Role::Text);
        lines = counts(totals.lines, minus);
    }
    let mut tally = Strip::default();
    if summary.totals.is_some() || !summary.findings.is_empty() {
        tally = findings_tally(summary.verdict());
    }
    let remark_role = match summary.status {
        BumpStatus::Failed => Role::High,
        _ => Role::Dim,
    };
    [
        Strip::of(&text::shortened(name, 60), Role::Strong),
        Strip::of(&versions, Role::Text),
        files,
        lines,
        tally,
        touching(summary),
        Strip::of(&bump_remark(summary), remark_role),
    ]
}

fn touching(summary: &Summary) -> Strip {
    match summary.touching {
        None | Some([_, 0]) => Strip::default(),
        Some([used, all]) => Strip::of(
            &format!("uses {used} of {all} breaking"),
            if used == 0 { Role::Dim } else { Role::High },
        ),
    }
}

/// `key: old → new`, or with a sign if one side has nothing there.
pub fn difference(difference: &Difference) -> Strip {
    let key = Strip::of(&format!("{}: ", difference.key), Role::Text);
    match (&difference.values.old, &difference.values.new) {
        (Some(old), Some(new)) => key
            .and(old, Role::Removed)
            .and(" → ", Role::Dim)
            .and(new, Role::Added),
        (Some(old), None) => key.and(&format!("- {old}"), Role::Removed),
        (None, new) => key.and(
            &format!("+ {}", new.as_deref().unwrap_or_default()),
            Role::Added,
        ),
    }
}
