//! How the changes to a public interface are worded.

use crate::analysis::api::{
    Api, ApiChange, ChangeKind, Doubt, Impact, ImpactSummary, Outcome, ProjectLine, ProjectUse,
};
use crate::base::sequence::shared_start;
use crate::base::text::{counted, grouped, shortened};
use crate::view::role::Role;
use crate::view::strip::Strip;

const NAME_CHARACTERS: usize = 160;
const TEXT_CHARACTERS: usize = 300;
const LEAD_CHARACTERS: usize = 40;
/// Where there is no way to unfold more.
pub const MOST_DOUBTS: usize = 5;

/// `41 breaking, 3 other changes, 12 new names`. It never says that there is nothing to fear.
pub fn api_tally(api: &Api) -> String {
    let breaking = api.breaking().count();
    let added = api
        .changes
        .iter()
        .filter(|change| change.kind == ChangeKind::Added)
        .count();
    let others = api.changes.len() - breaking - added;
    let parts = [
        (breaking, "breaking change"),
        (others, "other change"),
        (added, "new name"),
    ];
    let present: Vec<String> = parts
        .into_iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, noun)| counted(count, noun))
        .collect();
    if present.is_empty() {
        "No public name or signature was seen to change. Their behaviour may still differ."
            .to_owned()
    } else {
        present.join(", ")
    }
}

/// For a table.
pub fn impact(summary: &ImpactSummary) -> Strip {
    match summary.impact {
        Impact::Breaks if let (Some(floor), 1) = (&summary.unmet_floor, summary.broken_places) => {
            Strip::of(
                &format!("needs {}", shortened(&floor.to_string(), LEAD_CHARACTERS)),
                Role::Medium,
            )
        }
        Impact::Breaks => Strip::of(
            &format!("breaks {}", counted(summary.broken_places, "place")),
            Role::High,
        ),
        Impact::Unknown => Strip::of("could not tell", Role::Medium),
        Impact::NoneFound => Strip::of("no break found", Role::Text),
        Impact::NotImported => Strip::of("not imported", Role::Dim),
    }
}

/// The answer for the project. There is none without one.
pub fn api_impact(api: &Api) -> Option<Strip> {
    let [broken, doubted] = [Outcome::Breaks, Outcome::CannotTell].map(|it| api.count(it));
    let mut answer = match api.impact? {
        Impact::Breaks => Strip::of(
            &format!("Breaks your project in {}", counted(broken, "place")),
            Role::High,
        ),
        Impact::Unknown => Strip::of(
            "Could not tell whether it breaks your project",
            Role::Medium,
        ),
        Impact::NoneFound => Strip::of(
            "No break found: each name that your code uses is in the new version, and fits. Its behaviour may still differ.",
            Role::Text,
        ),
        Impact::NotImported => Strip::of("Your code does not import this package", Role::Dim),
    };
    if doubted > 0 {
        let places = if broken > 0 { "more place" } else { "place" };
        answer.push(
            &format!("; {} to check", counted(doubted, places)),
            Role::Text,
        );
    }
    Some(answer)
}

/// What could not be seen of the project's uses.
pub fn api_doubts(api: &Api, most: usize) -> Vec<Strip> {
    let mut lines = Vec::new();
    let distinct = Vec::from_iter(
        api.doubts
            .chunk_by(|one, other| one.message == other.message),
    );
    lines.extend(distinct.iter().take(most).map(|same| doubt(&same[0])));
    if distinct.len() > most {
        let more = grouped(distinct.len() - most);
        lines.push(Strip::of(
            &format!("and {more} more that could not be told"),
            Role::Dim,
        ));
    }
    lines
}

fn doubt(doubt: &Doubt) -> Strip {
    let line = Strip::of("could not tell: ", Role::Dim)
        .and(&shortened(&doubt.message, TEXT_CHARACTERS), Role::Text);
    match &doubt.at {
        Some(at) => line.and(&format!("  {}", project_place(at)), Role::Accent),
        None => line,
    }
}

pub fn api_change(change: &ApiChange) -> Strip {
    let (word, role) = match change.kind {
        ChangeKind::Removed => ("removed", Role::Removed),
        ChangeKind::Changed if change.is_breaking => ("changed", Role::Medium),
        ChangeKind::Changed => ("changed", Role::Dim),
        ChangeKind::Added => ("added  ", Role::Added),
    };
    Strip::of(&format!("{word}  "), role)
        .and(
            &shortened(&change.as_imported(), NAME_CHARACTERS),
            Role::Strong,
        )
        .and(
            format!("  {}", shortened(&change.detail, TEXT_CHARACTERS)).trim_end(),
            Role::Text,
        )
        .and(
            if change.kind == ChangeKind::Changed && change.is_breaking {
                "  [breaking]"
            } else {
                ""
            },
            Role::Medium,
        )
}

/// The old and the new one, where there are any.
pub fn api_signatures(change: &ApiChange) -> Vec<Strip> {
    let signed = [
        (&change.signatures.old, "was ", Role::Removed),
        (&change.signatures.new, "now ", Role::Added),
    ];
    // A long one is shown from shortly before the first difference.
    let both = change.signatures.as_ref().map(Option::as_ref).both();
    let long = both.filter(|both| both.into_iter().any(|text| text.len() > TEXT_CHARACTERS));
    let skipped = long.map_or(0, |both| {
        shared_start(both.old.chars(), both.new.chars()).saturating_sub(LEAD_CHARACTERS)
    });
    let row = |(signature, word, role): (&Option<String>, &str, Role)| {
        let rest: String = signature.as_ref()?.chars().skip(skipped).collect();
        let ellipsis = if skipped > 0 { "…" } else { "" };
        Some(
            Strip::of(word, Role::Dim)
                .and(ellipsis, role)
                .and(&shortened(&rest, TEXT_CHARACTERS), role),
        )
    };
    signed.into_iter().filter_map(row).collect()
}

/// The first of those that break or may, and the number of the rest.
pub fn api_uses(change: &ApiChange, most: usize) -> Vec<Strip> {
    let mut lines: Vec<Strip> = change.notable_uses().take(most).map(project_use).collect();
    let notable = change.notable_uses().count();
    if notable > most {
        lines.push(Strip::of(
            &format!("and {} more", grouped(notable - most)),
            Role::Dim,
        ));
    }
    let fitting = change.uses.len() - notable;
    if fitting > 0 {
        let verb = if fitting == 1 { "fits" } else { "fit" };
        lines.push(Strip::of(
            &format!("{} still {verb}", counted(fitting, "use")),
            Role::Dim,
        ));
    }
    lines
}

/// `breaks app/main.py:4  the line  (why)`
pub(super) fn project_use(found: &ProjectUse) -> Strip {
    let (word, role) = match found.outcome {
        Outcome::Breaks => ("breaks ", Role::High),
        Outcome::CannotTell => ("could not tell ", Role::Medium),
        Outcome::Fits => ("used at ", Role::Dim),
    };
    let line = Strip::of(word, role)
        .and(&project_place(&found.at), Role::Accent)
        .and(&format!("  {}", found.at.text), Role::Text);
    match found.why.as_str() {
        "" => line,
        why => line.and(
            &format!("  ({})", shortened(why, TEXT_CHARACTERS)),
            Role::Dim,
        ),
    }
}

pub fn project_place(at: &ProjectLine) -> String {
    format!("{}:{}", at.path, at.line + 1)
}
