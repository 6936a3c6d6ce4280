//! What makes a package need attention.

use super::excerpt::Excerpter;
use super::reason::{AttentionReason, Sharing, Stake};
use super::{places, release};
use crate::analysis::api::{Api, ApiChange, Doubt, Impact, Outcome, ProjectUse};
use crate::analysis::capabilities::Capability;
use crate::analysis::entry::EntryCheck;
use crate::analysis::findings::{Finding, Rule, Severity, UnreadCode};
use crate::analysis::scope::Scope;
use crate::analysis::used::UsedDefinition;
use crate::base::text::counted;
use crate::compare::{FilePoint, Place};
use crate::diff::Whitespace;
use crate::review::Review;

/// In the order of their stakes.
pub fn of_review(review: &Review) -> Vec<AttentionReason> {
    let mut excerpter = Excerpter::new(&review.comparison);
    let is_in_lockfile = review.bump.is_some();
    let mut reasons = Vec::new();
    for finding in review.findings() {
        if needs_decision(finding, is_in_lockfile) {
            reasons.push(of_finding(review, finding, &mut excerpter));
        }
    }
    reasons.extend(of_compiled_code(review, &mut excerpter));
    reasons.extend(of_entry(&review.entry));
    let powerful = review.capabilities().iter();
    let powerful = powerful.filter(|found| found.kind.is_powerful());
    reasons.extend(powerful.map(|found| of_capability(found, &mut excerpter)));
    if let Some(api) = review.impact() {
        reasons.extend(of_impact(review, api, &mut excerpter));
    }
    reasons.extend(release::major(review));
    reasons.extend(release::young(review));
    places::joined(reasons)
}

/// For a package that was not compared, and so is never routine. `why` says what kept it from being read.
pub fn of_unread(findings: &[Finding], entry: &EntryCheck, why: &str) -> Vec<AttentionReason> {
    let decisive = findings.iter().filter(|it| needs_decision(it, true));
    let mut reasons: Vec<AttentionReason> = decisive.map(AttentionReason::of_finding).collect();
    reasons.retain(|reason| reason.stake != Stake::Unread);
    reasons.extend(of_entry(entry));
    let message = format!("It was not read: {why}");
    reasons.push(AttentionReason::new(Stake::Unread, "not read", message));
    places::joined(reasons)
}

pub fn of_removal(imports: Vec<ProjectUse>) -> AttentionReason {
    let message = "It leaves the lockfile, and your project still imports it.";
    AttentionReason {
        uses: imports,
        ..AttentionReason::new(Stake::MayBreak, "still imported", message)
    }
}

/// In a lockfile, a new dependency has a row of its own.
pub fn needs_decision(finding: &Finding, is_in_lockfile: bool) -> bool {
    match finding.severity {
        Severity::High => true,
        Severity::Medium => !(is_in_lockfile && finding.rule == Rule::NewDependency),
        Severity::Low => {
            finding.unread_code == Some(UnreadCode::Unparsed) || finding.advisory.is_some()
        }
    }
}

fn of_finding(
    review: &Review,
    finding: &Finding,
    excerpter: &mut Excerpter<'_>,
) -> AttentionReason {
    let place = review.point_of(finding).map(|point| match finding.line {
        Some(_) => excerpter.point(point),
        None => excerpter.file(point.place.file),
    });
    let path = place.as_ref().map(|place| place.path.clone());
    AttentionReason {
        subject: path.filter(|_| finding.gist.is_none()),
        place,
        ..AttentionReason::of_finding(finding)
    }
}

/// All its programs make one reason, since there is nothing to read at any of them.
fn of_compiled_code(review: &Review, excerpter: &mut Excerpter<'_>) -> Option<AttentionReason> {
    let all = review.findings().iter();
    let mut changed = all.filter(|it| it.unread_code == Some(UnreadCode::Compiled));
    let file = review.point_of(changed.next()?)?.place.file;
    let message = format!(
        "Compiled code changed in {}, and cannot be read.",
        counted(changed.count() + 1, "file")
    );
    Some(AttentionReason {
        place: Some(excerpter.file(file)),
        sharing: Sharing::Alike,
        ..AttentionReason::new(Stake::Unread, "compiled code changed", message)
    })
}

fn of_entry(entry: &EntryCheck) -> Option<AttentionReason> {
    let clauses = Vec::from_iter(entry.notable().map(ToString::to_string));
    let message = format!(
        "The lockfile's entry installs more than the archive tells: {}",
        clauses.join("; ")
    );
    (!clauses.is_empty()).then(|| AttentionReason::new(Stake::Finding, "entry changed", message))
}

fn of_capability(found: &Capability, excerpter: &mut Excerpter<'_>) -> AttentionReason {
    let kind = found.kind.label();
    let message = format!("New use ({kind}): {}", found.name);
    AttentionReason {
        subject: Some(found.name.clone()),
        place: Some(excerpter.point(found.point())),
        ..AttentionReason::new(Stake::Capability, kind, message)
    }
}

fn of_impact(review: &Review, api: &Api, excerpter: &mut Excerpter<'_>) -> Vec<AttentionReason> {
    let mut reasons = Vec::new();
    for change in &api.changes {
        reasons.extend(of_change(review, change, excerpter));
    }
    if api.impact == Some(Impact::Unknown) && reasons.is_empty() {
        reasons.extend(of_doubts(review, &api.doubts, excerpter));
    }
    reasons
}

fn of_change(
    review: &Review,
    change: &ApiChange,
    excerpter: &mut Excerpter<'_>,
) -> Option<AttentionReason> {
    let mut uses = change.uses.clone();
    uses.retain(|found| found.outcome != Outcome::Fits);
    let (stake, verb) = match uses.first()?.outcome {
        Outcome::Breaks => (Stake::Breaks, "breaks"),
        Outcome::CannotTell | Outcome::Fits => (Stake::MayBreak, "may break"),
    };
    let is_indirect = review.bump.as_ref().map(|it| it.standing.is_direct) == Some(Some(false));
    let (gist, sharing) = match &change.floor {
        Some(floor) if is_indirect => (format!("needs {floor}"), Sharing::Floor(floor.clone())),
        Some(floor) => (format!("needs {floor}"), Sharing::Own),
        None => (verb.to_owned(), Sharing::Own),
    };
    let place = change.place.filter(|_| sharing == Sharing::Own);
    let name = change.as_imported();
    Some(AttentionReason {
        subject: change.floor.is_none().then(|| name.clone()),
        place: place.map(|place| excerpter.point(start_of(place))),
        uses,
        sharing,
        ..AttentionReason::new(stake, gist, format!("{name}: {}", change.summary()))
    })
}

/// `None` if it is shown that no code changed of what the project reaches.
fn of_doubts(
    review: &Review,
    doubts: &[Doubt],
    excerpter: &mut Excerpter<'_>,
) -> Option<AttentionReason> {
    let because = doubts.first().map(|doubt| format!(": {}", doubt.message));
    let mut reason = AttentionReason::new(
        Stake::MayBreak,
        "could not tell",
        format!(
            "Could not tell whether it breaks your project{}.",
            because.unwrap_or_default()
        ),
    );
    let use_of = |doubt: &Doubt| {
        Some(ProjectUse {
            outcome: Outcome::CannotTell,
            why: doubt.message.clone(),
            is_certain: false,
            at: doubt.at.clone()?,
        })
    };
    reason.uses = doubts.iter().filter_map(use_of).collect();
    let Some(used) = review.used() else {
        return Some(reason.shared(Sharing::Alike));
    };
    let aside = review.set_aside(&Scope {
        is_code_only: true,
        ..Scope::default()
    });
    let aside = |it: &UsedDefinition| aside.of(it.place.file);
    let has_code = |it: &&UsedDefinition| {
        let changed = review.comparison[it.place.file]
            .counts(Whitespace::Exact)
            .sum();
        aside(it).is_none_or(|aside| aside.count() < changed)
    };
    let definitions = Vec::from_iter(used.definitions.iter().filter(has_code));
    let starts_with_code = |it: &&&UsedDefinition| {
        aside(it).is_none_or(|aside| aside.reason(it.place.side, it.place.line).is_none())
    };
    let nearest = definitions
        .iter()
        .find(starts_with_code)
        .or(definitions.first())?;
    reason.message += &format!(
        " It reaches {}, such as this.",
        counted(definitions.len(), "changed definition")
    );
    reason.place = Some(excerpter.point(start_of(nearest.place)));
    Some(reason)
}

fn start_of(place: Place) -> FilePoint {
    FilePoint { place, byte: 0 }
}
