//! Whether what is shown of a lockfile's entry is what would be installed.

mod addresses;
mod hashes;
mod suppliers;

use super::{Finding, Rule, Severity};
use crate::base::checksum::Checksum;
use crate::base::error::Result;
use crate::base::side::Pair;
use crate::ecosystem::lockfile::Bump;
use crate::ecosystem::registry::Offer;

/// What fetching has shown. All of it is empty if nothing was fetched.
#[derive(Default)]
pub struct Proof {
    /// Of each side's archive, in every kind that either side's entry uses.
    pub digests: Pair<Vec<Checksum>>,
    /// All the files that the registry has of the new release, where it has several.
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

/// For a package that could not be fetched or opened. Its row says why.
pub fn failure() -> Finding {
    Finding::new(
        Rule::NotInspected,
        Severity::Medium,
        "This package could not be fetched or opened, so no rule checked it.",
    )
}
