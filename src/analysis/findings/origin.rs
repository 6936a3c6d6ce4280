//! An archive that contradicts what was asked for, or what its registry says of it; and a change in who publishes.

use super::manifest::in_manifest;
use super::{Evidence, Finding, Rule, Severity};
use crate::base::side::{Pair, Side};

pub fn find(evidence: Evidence<'_>) -> Vec<Finding> {
    let mut findings = of_publishing(evidence);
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

fn of_publishing(evidence: Evidence<'_>) -> Vec<Finding> {
    let Some(Pair { old, new }) = evidence
        .origins
        .map(|origin| origin.publication.as_ref())
        .both()
    else {
        return Vec::new();
    };
    let mut findings = Vec::new();
    let lost = if old.has_provenance && !new.has_provenance {
        Some(
            "The old version has provenance, which ties it to a public build, and the new one has none.",
        )
    } else if old.is_trusted && !new.is_trusted {
        Some("The old version came through trusted publishing, and the new one did not.")
    } else {
        None
    };
    findings
        .extend(lost.map(|message| Finding::new(Rule::ProvenanceLost, Severity::Medium, message)));
    if let Some(names) = Pair::new(old.publisher.as_ref(), new.publisher.as_ref())
        .both()
        .filter(Pair::differs)
    {
        let message = format!("The publisher changed from {} to {}.", names.old, names.new);
        findings.push(Finding::new(Rule::NewPublisher, Severity::Low, message));
    }
    findings
}
