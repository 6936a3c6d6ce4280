//! The two rows above a file.

use super::paint::Enclosing;
use crate::compare::FileId;
use crate::tui::messages::LoadedFile;
use crate::tui::review::known::Known;
use crate::view::{Role, Strip, labels};

/// Its name, what happened to it, and its number among the others.
pub fn title(id: FileId, loaded: Option<&LoadedFile>, known: &Known, width: usize) -> Strip {
    let file = known.file(id);
    let selection = &known.selection;
    let lines = match loaded {
        Some(loaded) => loaded.lines,
        None => selection
            .file(id)
            .map(|file| file.lines)
            .unwrap_or_default(),
    };
    let mut about = Strip::of(&format!("  {}  ", file.status.label()), file.status);
    about.append(&labels::counts(lines, '−'));
    let counts_end = about.width();
    about.append(&labels::view(loaded.and_then(|loaded| loaded.view)));
    if file.is_entry_point() {
        about.push("  ▶ entry point", Role::Accent);
    }
    if known.is_reviewed(id) {
        about.push("  ✓ reviewed", Role::Added);
    }
    let number = match known.number_of(id) {
        Some(number) => format!("{number}/{}", selection.totals.files),
        None => String::new(),
    };
    let number = Strip::of(&format!(" {number} "), Role::Dim);
    let room_beside = |taken: usize| width.saturating_sub(1 + taken + number.width());
    // The name may push out the labels, but not the counts, which would read as other numbers.
    let least = room_beside(counts_end).min(width / 2);
    let room = room_beside(about.width()).max(least).max(width / 5);
    let name = Strip::of(&file.title(), Role::Strong).abridged(room);
    Strip::of(" ", Role::Text)
        .then(&name)
        .then(&about)
        .spread(&number, width)
}

/// With the function that the cursor is in.
pub fn rule(function: Option<Enclosing>, width: usize) -> Strip {
    let mut rule = Strip::of("─", Role::Faint);
    if let Some(function) = function {
        rule.push(&format!(" {} ", function.line + 1), Role::Dim);
        rule.push(&format!("{} ", function.text), Role::Function);
    }
    rule.and(&"─".repeat(width), Role::Faint).columns(0..width)
}
