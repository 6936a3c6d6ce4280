//! How a release's repository and its advisories are worded.

use crate::base::text::{counted, grouped};
use crate::evidence::Gathered;
use crate::evidence::advisories::{Rating, Vulnerabilities, Vulnerability, VulnerabilityState};
use crate::evidence::repository::{CommitSource, Compared, RepositoryCheck, StrayKind};
use crate::review::Summary;
use crate::view::role::Role;
use crate::view::strip::Strip;

const MOST_NAMED: usize = 4;
const STATES: [(VulnerabilityState, &str, Role); 3] = [
    (VulnerabilityState::Introduced, "brings in", Role::High),
    (VulnerabilityState::Open, "leaves open", Role::Medium),
    (VulnerabilityState::Fixed, "fixes", Role::Added),
];

/// A heading and its lines, for each check that was made.
pub fn evidence_parts(gathered: &Gathered) -> Vec<(&'static str, Vec<Strip>)> {
    let repository = gathered
        .repository
        .as_ref()
        .map(|it| ("Repository", repository_lines(it)));
    let vulnerabilities = gathered.vulnerabilities.as_ref().map(|known| match known {
        Ok(known) => vulnerability_lines(known),
        Err(error) => vec![Strip::of(
            &format!("Not checked: {}", error.message),
            Role::Medium,
        )],
    });
    let vulnerabilities = vulnerabilities.map(|lines| ("Known vulnerabilities", lines));
    repository.into_iter().chain(vulnerabilities).collect()
}

fn repository_lines(check: &RepositoryCheck) -> Vec<Strip> {
    let url = check.url.as_deref().unwrap_or_default();
    if let Some(compared) = check.compared() {
        return compared_lines(compared, url);
    }
    let why = check.why_not_checked().unwrap_or_default();
    vec![
        Strip::of(&format!("Not checked: {why}"), Role::Medium)
            .and(format!("  {url}").trim_end(), Role::Dim),
    ]
}

fn compared_lines(compared: &Compared, url: &str) -> Vec<Strip> {
    let commit = &compared.commit;
    let clue = match commit.found_by {
        CommitSource::Provenance => "its provenance",
        CommitSource::CargoVcsInfo => ".cargo_vcs_info.json",
        CommitSource::GitHead => "the registry's gitHead",
        CommitSource::Tag => "its tag",
    };
    let mut verdict = repository_verdict(compared).text().to_owned();
    verdict[..1].make_ascii_uppercase();
    let mut lines = vec![
        Strip::of(&verdict, verdict_role(compared)),
        Strip::of(
            &format!("{url}, commit {}, found by {clue}", commit.id),
            Role::Dim,
        ),
    ];
    if compared.strays.is_empty() {
        lines.push(Strip::of(
            "Metadata that the packer wrote is left out.",
            Role::Dim,
        ));
    }
    for (kind, words, role) in [
        (
            StrayKind::Code,
            "code that differs or is missing there",
            Role::Medium,
        ),
        (
            StrayKind::Other,
            "other files that differ or are missing there",
            Role::Text,
        ),
        (StrayKind::Built, "built, so not checked", Role::Dim),
    ] {
        let strays = compared.strays.iter().filter(|it| it.kind == kind);
        let mut names =
            Vec::from_iter(strays.take(MOST_NAMED).map(|it| it.path.to_string())).join(", ");
        let more = compared.count(kind).saturating_sub(MOST_NAMED);
        names.extend((more > 0).then(|| format!(" and {} more", grouped(more))));
        lines.extend((!names.is_empty()).then(|| Strip::of(&format!("{words}: {names}"), role)));
    }
    lines
}

fn verdict_role(compared: &Compared) -> Role {
    match compared.strays.first().map(|it| it.kind) {
        None => Role::Added,
        Some(StrayKind::Code) => Role::Medium,
        Some(StrayKind::Other | StrayKind::Built) => Role::Text,
    }
}

fn repository_verdict(compared: &Compared) -> Strip {
    let commit = compared.commit.title();
    let built = compared.count(StrayKind::Built);
    let words = match compared.strays.len() - built {
        0 if built == 0 => format!("same as its repository at {commit}"),
        0 => format!("{} not checked at {commit}", counted(built, "built file")),
        others => format!(
            "{} not in its repository at {commit}",
            counted(others, "file")
        ),
    };
    Strip::of(&words, verdict_role(compared))
}

fn vulnerability_lines(known: &Vulnerabilities) -> Vec<Strip> {
    let mut lines = Vec::from_iter(known.all.iter().map(vulnerability));
    let lead = if lines.is_empty() {
        "None is known for either version, by"
    } else {
        "By"
    };
    lines.push(Strip::of(&format!("{lead} {}", database(known)), Role::Dim));
    lines
}

fn database(known: &Vulnerabilities) -> String {
    let caveat = known.caveat.as_ref().map(|it| format!("; {it}"));
    format!(
        "a database whose newest advisory is of {}{}",
        known.date,
        caveat.unwrap_or_default()
    )
}

fn vulnerability(found: &Vulnerability) -> Strip {
    let (_, verb, role) = STATES[found.state as usize];
    let rating = if found.is_malicious() {
        "malicious"
    } else {
        Rating::label(found.rating)
    };
    Strip::of(&format!("{verb:<12}"), role)
        .and(&format!("{}  ", found.id), Role::Strong)
        .and(&format!("{rating}  "), Role::Dim)
        .and(&found.summary, Role::Text)
}

/// For a table: `same as its repository at v1.2 · fixes 2`
pub fn evidence_cell(gathered: &Gathered) -> Strip {
    let mut parts = Vec::new();
    parts.extend(
        gathered
            .repository
            .as_ref()
            .map(|check| match check.compared() {
                Some(compared) => repository_verdict(compared),
                None => Strip::of("repository not checked", Role::Dim),
            }),
    );
    match &gathered.vulnerabilities {
        Some(Ok(known)) => parts.extend(state_counts(known.all.iter())),
        Some(Err(_)) => parts.push(Strip::of("advisories not checked", Role::Dim)),
        None => {}
    }
    let joined = parts
        .into_iter()
        .reduce(|all, next| all.and(" · ", Role::Dim).then(&next));
    joined.unwrap_or_default()
}

fn state_counts<'a>(
    all: impl Iterator<Item = &'a Vulnerability> + Clone,
) -> impl Iterator<Item = Strip> {
    STATES.into_iter().filter_map(move |(state, verb, role)| {
        let count = all.clone().filter(|it| it.state == state).count();
        (count > 0).then(|| Strip::of(&format!("{verb} {}", counted(count, "vulnerability")), role))
    })
}

/// A sentence for each check that was made of some packages.
pub fn evidence_totals<'a>(summaries: impl Iterator<Item = &'a Summary> + Clone) -> Vec<String> {
    let checks = summaries
        .clone()
        .filter_map(|it| it.gathered.repository.as_ref());
    let worst =
        Vec::from_iter(checks.map(|it| Some(it.compared()?.strays.first().map(|it| it.kind))));
    let count = |(wanted, words): (Option<Option<StrayKind>>, &str)| {
        let count = worst.iter().filter(|it| **it == wanted).count();
        (count > 0).then(|| format!("{} {words}", grouped(count)))
    };
    let kinds = [
        (Some(None), "the same"),
        (
            Some(Some(StrayKind::Built)),
            "with built files that were not checked",
        ),
        (
            Some(Some(StrayKind::Other)),
            "with documents or data that are not there",
        ),
        (Some(Some(StrayKind::Code)), "with code that is not there"),
        (None, "not checked"),
    ];
    let counts = Vec::from_iter(kinds.into_iter().filter_map(count));
    let mut sentences = Vec::new();
    sentences.extend(
        (!counts.is_empty()).then(|| format!("Against their repositories: {}.", counts.join(", "))),
    );

    let known = summaries.filter_map(|it| it.gathered.vulnerabilities.as_ref()?.as_ref().ok());
    let counts = state_counts(known.clone().flat_map(|it| &it.all));
    let counts = Vec::from_iter(counts.map(|it| it.text().to_owned())).join(", ");
    let counts = if counts.is_empty() {
        "none is known"
    } else {
        &counts
    };
    let oldest = known.min_by_key(|it| &it.date);
    sentences.extend(oldest.map(|it| format!("Advisories: {counts}, by {}.", database(it))));
    sentences
}
