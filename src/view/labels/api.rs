//! How the changes to a public interface are worded.

use crate::analysis::api::{Api, ApiChange, ChangeKind, ProjectUse};
use crate::base::sequence::shared_start;
use crate::base::text::{counted, grouped, shortened};
use crate::view::role::Role;
use crate::view::strip::Strip;

const NAME_CHARACTERS: usize = 160;
const TEXT_CHARACTERS: usize = 300;
const LEAD_CHARACTERS: usize = 40;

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

/// `2 of 41 breaking changes touch your code`
pub fn api_touching(api: &Api) -> Option<Strip> {
    let [touching, breaking] = api.touching().filter(|[_, breaking]| *breaking > 0)?;
    Some(match (touching, api.project_files) {
        (_, Some(0)) => Strip::of("No file of your project imports this package", Role::Dim),
        (0, _) => Strip::of(
            &format!(
                "No use of the {} was found in your code",
                counted(breaking, "breaking change")
            ),
            Role::Text,
        ),
        _ => {
            let certain = api
                .breaking()
                .filter(|change| change.uses.iter().any(|found| found.is_certain))
                .count();
            let verb = match (certain, touching) {
                (0, _) => "may touch",
                (_, 1) => "touches",
                _ => "touch",
            };
            let doubt = if (1..touching).contains(&certain) {
                format!(" ({} only likely)", touching - certain)
            } else {
                String::new()
            };
            Strip::of(
                &format!(
                    "{} of {} {verb} your code{doubt}",
                    grouped(touching),
                    counted(breaking, "breaking change")
                ),
                Role::High,
            )
        }
    })
}

pub fn api_change(change: &ApiChange) -> Strip {
    let (word, role) = match change.kind {
        ChangeKind::Removed => ("removed", Role::Removed),
        ChangeKind::Changed if change.is_breaking => ("changed", Role::Medium),
        ChangeKind::Changed => ("changed", Role::Dim),
        ChangeKind::Added => ("added  ", Role::Added),
    };
    Strip::of(&format!("{word}  "), role)
        .and(&shortened(&change.name, NAME_CHARACTERS), Role::Strong)
        .and(
            &format!("  {}", shortened(&change.detail, TEXT_CHARACTERS)),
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

/// `app/main.py:4  the line`
pub fn project_use(found: &ProjectUse) -> Strip {
    let doubt = if found.is_certain { "" } else { " (likely)" };
    Strip::of(&format!("{}:{}", found.path, found.line + 1), Role::Accent)
        .and(doubt, Role::Dim)
        .and(&format!("  {}", found.text), Role::Text)
}
