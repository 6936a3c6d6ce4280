//! Entries that do not come from a registry, and so cannot be read here.

use crate::analysis::findings::{Finding, Rule, Severity};
use crate::base::side::Pair;
use crate::base::text;
use crate::ecosystem::lockfile::{Bump, Locked, Supplier};
use crate::fetch::without_secrets;

const MOST_CHARACTERS: usize = 200;

pub fn find(bump: &Bump) -> Option<Finding> {
    match bump.sides().both() {
        Some(locked) if bump.is_other_package() => Some(other_package(locked)),
        locked => locked
            .and_then(of_local_files)
            .or_else(|| of_suppliers(bump)),
    }
}

fn other_package(locked: Pair<&Locked>) -> Finding {
    let Pair { old, new } = locked.map(|locked| without_secrets(&locked.name));
    let message = format!("A name that led to {old} now leads to another package, {new}.");
    Finding::new(Rule::SourceChanged, Severity::High, message)
}

fn of_suppliers(bump: &Bump) -> Option<Finding> {
    let sides = bump.sides();
    let newest = sides.newest()?;
    let changed =
        |severity, message: String| Some(Finding::new(Rule::SourceChanged, severity, message));
    let Pair { old, new } = sides.map(|locked| locked.map_or("none".to_owned(), whereabouts));
    match (sides.old.map(|old| old.supplier), newest.supplier) {
        (None, Supplier::Patch) => changed(
            Severity::Medium,
            format!("The project now patches this package with {new}."),
        ),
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
        (Some(Supplier::Registry | Supplier::Unpinned), _) => changed(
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

/// For entries that name the same local files, and hold no hash of them.
fn of_local_files(locked: Pair<&Locked>) -> Option<Finding> {
    let Pair { old, new } = locked;
    if old.place != new.place || old.version != new.version || old.artifacts != new.artifacts {
        return None;
    }
    let place = whereabouts(new);
    let (severity, cause) = match (old.unread_file(), new.unread_file()) {
        (None, None) => {
            let message = format!("The bytes of {place} changed, and no rule can check them.");
            return (old.local_files != new.local_files)
                .then(|| Finding::new(Rule::SourceChanged, Severity::Medium, message));
        }
        (Some(_), Some(cause))
            if old
                .local_files
                .iter()
                .flatten()
                .eq(new.local_files.iter().flatten()) =>
        {
            (Severity::Low, cause)
        }
        (_, Some(cause)) | (Some(cause), None) => (Severity::Medium, cause),
    };
    let message = format!(
        "{place} may have changed. It was not read on both sides: {}.",
        without_secrets(cause)
    );
    Some(Finding::new(Rule::NotInspected, severity, message))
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
