//! What a lockfile says against itself, or against the archive that it pins.

use std::fs::File;
use std::io;
use std::path::Path;

use super::{Finding, Rule, Severity};
use crate::base::checksum::Checksum;
use crate::ecosystem::lockfile::{Bump, Drift, Locked};
use crate::fetch::without_secrets;

/// Needs no download.
pub fn of_bump(bump: &Bump) -> Vec<Finding> {
    let address = |locked: &Option<Locked>| match locked {
        Some(locked) if !locked.addresses.is_empty() => {
            without_secrets(&locked.addresses.join(" "))
        }
        _ => "the default registry".to_owned(),
    };
    let explain = |drift| match drift {
        Drift::HashReplaced => Finding::new(
            Rule::HashChanged,
            Severity::High,
            "The lockfile's hash changed, though the version did not.",
        ),
        Drift::HashAdded => Finding::new(
            Rule::HashChanged,
            Severity::Medium,
            "The lockfile accepts one more file for the same version.",
        ),
        Drift::HashDropped => Finding::new(
            Rule::HashChanged,
            Severity::Medium,
            "The lockfile no longer has a hash for this version.",
        ),
        Drift::Address => {
            let message = format!(
                "The lockfile's address changed from {} to {}.",
                address(&bump.locked.old),
                address(&bump.locked.new)
            );
            Finding::new(Rule::AddressChanged, Severity::Medium, message)
        }
    };
    bump.drifts().into_iter().map(explain).collect()
}

/// Installers go by the strongest kind of hash that is given.
pub fn of_archive(locked: &Locked, archive: &Path) -> io::Result<Option<Finding>> {
    let Some(algorithm) = locked.hashes.iter().map(|hash| hash.algorithm).max() else {
        return Ok(None);
    };
    let is_pinned = locked
        .hashes
        .contains(&Checksum::of(algorithm, File::open(archive)?)?);
    let message = format!(
        "The registry's archive of {} does not have the lockfile's hash, so what is shown is not what the lockfile installs.",
        locked.version
    );
    Ok((!is_pinned).then(|| Finding::new(Rule::HashMismatch, Severity::High, message)))
}
