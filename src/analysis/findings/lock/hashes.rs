//! Hashes that contradict the archive, or what the lockfile said before.

use super::Proof;
use crate::analysis::findings::{Finding, Rule, Severity};
use crate::base::checksum::Checksum;
use crate::base::side::Side;
use crate::ecosystem::lockfile::{Bump, HashDrift, Locked};

pub fn is_mismatched(locked: Option<&Locked>, digests: &[Checksum]) -> bool {
    locked
        .is_some_and(|locked| locked.is_hashed() && !digests.is_empty() && !locked.accepts(digests))
}

pub fn mismatches(bump: &Bump, proof: &Proof) -> Vec<Finding> {
    let mismatch = |side: Side| {
        let locked = bump.published()[side]
            .filter(|locked| is_mismatched(Some(locked), &proof.digests[side]))?;
        let message = format!(
            "The registry's archive of {} does not have the lockfile's hash, so what is shown is not what the lockfile installs.",
            locked.version
        );
        Some(Finding::new(Rule::HashMismatch, Severity::High, message))
    };
    let mut findings: Vec<Finding> = Side::BOTH.into_iter().filter_map(mismatch).collect();
    findings.dedup();
    findings
}

pub fn changed(bump: &Bump, proof: &Proof) -> Option<Finding> {
    let drift = bump.hash_drift()?;
    let locked = bump.sides().both()?;
    let archive = &proof.digests.new;
    let fits_old = locked.old.accepts(archive);
    let fits_both = fits_old && locked.new.accepts(archive);
    let medium_if = |is_shown_harmless| {
        if is_shown_harmless {
            Severity::Medium
        } else {
            Severity::High
        }
    };
    let (severity, message) = match drift {
        HashDrift::Replaced => (
            Severity::High,
            "The lockfile's hash changed, though the version did not.",
        ),
        HashDrift::OtherKind if fits_both && !has_rival_hashes(locked.new) => return None,
        HashDrift::OtherKind => (
            Severity::High,
            "The lockfile has another kind of hash for the same version, and no archive was shown to match both.",
        ),
        HashDrift::Added => (
            medium_if(fits_both && !has_rival_hashes(locked.new)),
            "The lockfile accepts one more file for the same version.",
        ),
        HashDrift::Dropped => (
            medium_if(fits_old),
            "The lockfile no longer has a hash for this version.",
        ),
        HashDrift::UnhashedFile => (
            medium_if(fits_old),
            "The lockfile now accepts a file with no hash for this version.",
        ),
        HashDrift::SealDropped => (
            Severity::Medium,
            "The lockfile no longer has a checksum for this version.",
        ),
    };
    Some(Finding::new(Rule::HashChanged, severity, message))
}

/// Whether one file may have either of two contents.
fn has_rival_hashes(locked: &Locked) -> bool {
    locked
        .artifacts
        .iter()
        .any(|artifact| artifact.hashes.len() > 1)
}
