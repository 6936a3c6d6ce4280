//! How the changes in what the project uses are worded.

use super::api::project_place;
use super::files::counts;
use crate::analysis::used::{Used, UsedDefinition};
use crate::base::text::{counted, grouped, shortened};
use crate::compare::Comparison;
use crate::view::role::Role;
use crate::view::strip::Strip;

pub const USED_HEADING: &str = "Changes in what you use";
const NAME_CHARACTERS: usize = 80;
const MOST_LEADS: usize = 2;

pub fn used_tally(used: &Used) -> String {
    let lines: usize = used.definitions.iter().map(|it| it.lines.sum()).sum();
    format!(
        "{} in {}",
        counted(lines, "line"),
        counted(used.definitions.len(), "definition")
    )
}

/// `Session.send  +3 −1  requests/sessions.py  called through app.py:4`
pub fn used_definition(comparison: &Comparison, definition: &UsedDefinition, minus: char) -> Strip {
    let name = match definition.name.as_str() {
        "" => "(top of the file)".to_owned(),
        name => shortened(name, NAME_CHARACTERS),
    };
    let mut leads =
        Vec::from_iter(definition.leads.iter().take(MOST_LEADS).map(project_place)).join(", ");
    if definition.leads.len() > MOST_LEADS {
        leads += &format!(" and {} more", grouped(definition.leads.len() - MOST_LEADS));
    }
    let how = if definition.calls_away == 0 {
        "used at"
    } else {
        "reached from"
    };
    Strip::of(&name, Role::Strong)
        .and("  ", Role::Text)
        .then(&counts(definition.lines, minus))
        .and(
            &format!("  {}  {how} ", comparison[definition.place.file].path()),
            Role::Dim,
        )
        .and(&leads, Role::Accent)
}
