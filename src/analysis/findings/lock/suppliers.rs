//! Entries that do not come from a registry, and so cannot be read here.

use crate::analysis::findings::{Finding, Rule, Severity};
use crate::base::side::Pair;
use crate::base::text;
use crate::ecosystem::lockfile::{Bump, Locked, Supplier};
use crate::fetch::without_secrets;

const MOST_CHARACTERS: usize = 200;

pub fn find(bump: &Bump) -> Option<Finding> {
    let sides = bump.sides();
    let newest = sides.newest()?;
    let changed =
        |severity, message: String| Some(Finding::new(Rule::SourceChanged, severity, message));
    let Pair { old, new } = sides.map(|locked| locked.map_or("none".to_owned(), whereabouts));
    match (sides.old.map(|old| old.supplier), newest.supplier) {
        (_, Supplier::Patch) => changed(
            Severity::Medium,
            format!("The project's patch of this package changed from {old} to {new}."),
        ),
        (_, Supplier::Setting) => changed(
            Severity::Medium,
            format!("This option of the installer changed from {old} to {new}."),
        ),
        _ if sides.new.is_none() => None,
        // The package that bundles it is read.
        (_, Supplier::Registry | Supplier::Bundled) => None,
        (_, Supplier::Include) => unread(
            newest,
            if sides.differs() {
                Severity::Medium
            } else {
                Severity::Low
            },
        ),
        (_, Supplier::Unpinned) => unread(newest, Severity::Medium),
        (Some(Supplier::Registry), _) => changed(
            Severity::High,
            format!("This package came from the registry, and now comes from {new}."),
        ),
        (_, Supplier::Workspace) => None,
        (None, _) => {
            let message = format!("This new package comes from {new}, so no rule could check it.");
            Some(Finding::new(Rule::NotInspected, Severity::Medium, message))
        }
        (Some(_), _) if old == new => changed(
            Severity::Medium,
            format!("This package changed at {new}, where no rule can check it."),
        ),
        (Some(_), _) => changed(
            Severity::Medium,
            format!(
                "This package now comes from {new}, where no rule can check it. It came from {old}."
            ),
        ),
    }
}

fn unread(locked: &Locked, severity: Severity) -> Option<Finding> {
    let message = format!(
        "No rule could check this, because {}.",
        without_secrets(locked.why_not_reviewed()?)
    );
    Some(Finding::new(Rule::NotInspected, severity, message))
}

fn whereabouts(locked: &Locked) -> String {
    let first_address = locked
        .artifacts
        .iter()
        .find_map(|artifact| artifact.address.as_deref());
    match locked.place.as_deref().or(first_address) {
        Some("") if locked.supplier == Supplier::Setting => "set".to_owned(),
        Some(place) => text::shortened(&without_secrets(place), MOST_CHARACTERS),
        None => "a local path".to_owned(),
    }
}
