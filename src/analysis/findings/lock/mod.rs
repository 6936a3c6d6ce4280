//! Whether what is shown of a lockfile's entry is what would be installed.

mod addresses;
mod files;
mod hashes;
mod suppliers;

pub use files::{Accepted, find as of_files};
pub use hashes::is_mismatched;

use super::{Finding, Rule, Severity};
use crate::base::checksum::Checksum;
use crate::base::error::{Error, Result};
use crate::base::side::{Pair, Side};
use crate::ecosystem::lockfile::Bump;
use crate::ecosystem::registry::Offer;

/// What fetching has shown. All of it is empty if nothing was fetched.
#[derive(Default)]
pub struct Proof {
    /// Of each side's archive, in every kind that either side's entry uses.
    pub digests: Pair<Vec<Checksum>>,
    /// Where a release has several files: the new one that was read, and all that the registry has.
    pub file_name: String,
    pub offers: Vec<Offer>,
}

/// The worst come first. `own_addresses` gives the configured registries, and is called only if they matter.
pub fn find(
    bump: &Bump,
    proof: &Proof,
    own_addresses: impl Fn() -> Result<Vec<String>>,
) -> Vec<Finding> {
    let mut findings = Vec::from_iter(suppliers::find(bump));
    findings.extend(hashes::mismatches(bump, proof));
    if !hashes::is_mismatched(bump.published().new, &proof.digests.new) {
        findings.extend(addresses::unverified(bump, proof, &own_addresses));
    }
    findings.extend(hashes::changed(bump, proof));
    findings.extend(addresses::changed(bump, &own_addresses));
    findings.sort_by_key(|finding| (std::cmp::Reverse(finding.severity), finding.rule));
    findings
}

/// For a side that could not be fetched or opened. Its row says why.
pub fn failure(side: Side, error: &Error) -> Finding {
    let message = match (side, error.is_failed_hash) {
        (Side::New, true) => {
            "The download does not have its published hash. No approval accepts this."
        }
        (Side::Old, true) => {
            "The download of the old version does not have its published hash, so all of the new one is shown."
        }
        (Side::New, false) => "This package could not be fetched or opened, so no rule checked it.",
        (Side::Old, false) => {
            "The old version could not be fetched or opened, so all of the new one is shown."
        }
    };
    if error.is_failed_hash {
        Finding::new(Rule::HashMismatch, Severity::High, message)
    } else {
        Finding::new(Rule::NotInspected, Severity::Medium, message)
    }
}
