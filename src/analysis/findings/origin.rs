//! An archive that contradicts what was asked for, or what its registry says of it.

use super::manifest::in_manifest;
use super::{Evidence, Finding, Rule, Severity};
use crate::base::side::Side;

pub fn find(evidence: Evidence<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for side in Side::BOTH {
        let Some(asked) = &evidence.origins[side].release else {
            continue;
        };
        let manifest = evidence.manifests[side];
        let ecosystem = asked.ecosystem;
        if evidence.origins[side].is_yanked {
            let severity = if side == Side::New {
                Severity::Medium
            } else {
                Severity::Low
            };
            findings.push(Finding::new(
                Rule::Yanked,
                severity,
                format!("Version {} was yanked from its registry.", asked.version),
            ));
        }
        let name = manifest.name.as_ref().unwrap_or(&asked.name);
        let version = manifest.version.as_ref().unwrap_or(&asked.version);
        let is_other_name = ecosystem.normal_name(name) != ecosystem.normal_name(&asked.name);
        if is_other_name || ecosystem.version(version) != ecosystem.version(&asked.version) {
            let message = format!(
                "{} {} was asked for, but the archive says it is {name} {version}.",
                asked.name, asked.version
            );
            let finding = Finding::new(Rule::IdentityMismatch, Severity::High, message);
            findings.push(in_manifest(
                evidence,
                finding,
                if is_other_name { name } else { version },
            ));
        }
    }
    let manifest = evidence.manifests.new;
    let origin = evidence.origins.new;
    if let Some(registry) = origin
        .release
        .as_ref()
        .and_then(|release| release.ecosystem.registry())
        && manifest.is_read()
    {
        for message in registry.contradictions(origin, manifest) {
            findings.push(in_manifest(
                evidence,
                Finding::new(Rule::RegistryMismatch, Severity::High, message),
                "",
            ));
        }
    }
    findings
}
