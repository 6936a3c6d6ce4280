//! How new capabilities are worded.

use super::files::place;
use crate::analysis::capabilities::Capability;
use crate::base::text;
use crate::compare::Comparison;
use crate::view::{Role, Strip};

/// A variable's name, or a module's, is the package's own text.
const NAME_CHARACTERS: usize = 60;
const MOST_NAMES: usize = 3;

/// `lib/a.js:3  child_process.exec`
pub fn capability(comparison: &Comparison, found: &Capability) -> Strip {
    let name = text::shortened(&found.name, NAME_CHARACTERS);
    Strip::of(&place(comparison, found.place), Role::Accent).and(&format!("  {name}"), Role::Text)
}

/// `fetch, https.get`
pub fn capability_names(all: &[Capability]) -> String {
    let mut names: Vec<String> = Vec::new();
    for found in all {
        let name = text::shortened(&found.name, NAME_CHARACTERS);
        if names.contains(&name) {
            continue;
        }
        if names.len() == MOST_NAMES {
            names.push("…".to_owned());
            break;
        }
        names.push(name);
    }
    names.join(", ")
}
