//! What a release has that its source repository does not.

use super::manifest::in_manifest;
use super::{Evidence, Finding, Rule, Severity};
use crate::base::path::EntryPath;
use crate::base::side::Pair;
use crate::evidence::repository::{
    Address, Compared, Declaration, RepositoryOutcome, Stray, StrayKind,
};

/// `others` are the findings of the other rules.
pub fn find(evidence: Evidence<'_>, others: &[Finding]) -> Vec<Finding> {
    let mut findings = Vec::from_iter(moved(evidence));
    match evidence.gathered.repository.as_ref().map(|it| &it.outcome) {
        Some(RepositoryOutcome::Compared(compared)) => {
            let is_told = |stray: &Stray| {
                !compared.undeclared.is_empty()
                    && evidence.manifests.new.path.as_ref() == Some(&stray.path)
            };
            let code = compared
                .strays
                .iter()
                .filter(|it| it.kind == StrayKind::Code && !is_told(it));
            findings.extend(code.map(|stray| of_stray(evidence, compared, stray, others)));
            let added = compared.undeclared.iter();
            findings.extend(added.map(|it| of_declaration(evidence, compared, it)));
        }
        Some(RepositoryOutcome::NoCommit { old_has_one: true }) => {
            let message =
                "The repository has a commit or tag for the old release, and none for this one.";
            findings.push(Finding::new(
                Rule::NotInRepository,
                Severity::Medium,
                message,
            ));
        }
        Some(RepositoryOutcome::Failed(why)) => {
            let message = format!("It was not checked against its repository: {why}");
            findings.push(Finding::new(Rule::NotInspected, Severity::Low, message));
        }
        Some(RepositoryOutcome::NoCommit { .. } | RepositoryOutcome::NotAsked(_)) | None => {}
    }
    findings
}

/// It weighs more where the repository is taken as evidence, since anyone can make one that agrees with an archive.
fn moved(evidence: Evidence<'_>) -> Option<Finding> {
    let addresses = evidence.manifests.map(|it| Address::of(it, &[])).both();
    let Pair { old, new } = addresses.filter(Pair::differs)?;
    let severity = match evidence.gathered.repository {
        Some(_) => Severity::Medium,
        None => Severity::Low,
    };
    let message = format!("The repository changed from {old} to {new}.");
    Some(in_manifest(
        evidence,
        Finding::new(Rule::RepositoryChange, severity, message),
        &new.host,
    ))
}

fn of_stray(
    evidence: Evidence<'_>,
    compared: &Compared,
    stray: &Stray,
    others: &[Finding],
) -> Finding {
    // What has no lines of its own strays whole.
    let strays_at = |line: Option<u32>| {
        stray.lines.is_empty()
            || line.is_none_or(|line| stray.lines.iter().any(|it| it.contains(&line)))
    };
    let is_here = |path: &Option<EntryPath>| path.as_ref() == Some(&stray.path);
    let alarms = others
        .iter()
        .filter(|it| it.severity > Severity::Low && is_here(&it.path));
    let powers = evidence
        .capabilities
        .iter()
        .filter(|it| it.kind.is_powerful() && it.place.file == stray.id);
    let mut telling = alarms
        .map(|it| (it.line, it.rule.to_string()))
        .chain(powers.map(|it| (Some(it.place.line), it.name.clone())));
    let telling = telling.find(|(line, _)| strays_at(*line));
    let commit = compared.commit.title();
    let sentence = match stray.original {
        Some(_) => format!("This code differs from the repository's at {commit}"),
        None => format!("The repository does not have this file at {commit}"),
    };
    let has_lines = evidence.comparison[stray.id].has_lines();
    let first = has_lines.then(|| stray.lines.first().map_or(0, |it| it.start));
    let (severity, message, line) = match telling {
        Some((line, what)) => (
            Severity::High,
            format!("{sentence}, and has {what}."),
            line.filter(|_| has_lines),
        ),
        None => (Severity::Medium, format!("{sentence}."), None),
    };
    Finding::new(Rule::NotInRepository, severity, message).at(&stray.path, line.or(first))
}

fn of_declaration(evidence: Evidence<'_>, compared: &Compared, added: &Declaration) -> Finding {
    let message = format!(
        "The manifest has the {} {}, and the repository's at {} does not.",
        added.noun,
        added.key,
        compared.commit.title()
    );
    let finding = Finding::new(Rule::NotInRepository, Severity::High, message);
    in_manifest(evidence, finding, &added.key)
}
