//! The package of a lockfile change that `--file` names.

use std::collections::BTreeSet;

use super::file_request::FileRequest;
use crate::base::error::{Error, Result};
use crate::base::text;
use crate::ecosystem::lockfile::Bump;
use crate::fetch::without_secrets;
use crate::index::split_package;

pub struct ChosenBump {
    /// Not empty. A release has a row for each version that it replaces, and for each platform.
    pub positions: Vec<usize>,
    /// The rest of the flag, if it goes on to a file.
    pub file: Option<FileRequest>,
}

impl ChosenBump {
    /// `typed` is a name, or `name@version`, and then perhaps a slash and a path.
    pub fn find(bumps: &[Bump], typed: &FileRequest) -> Result<Self> {
        let wanted = typed.path.as_str();
        // An option of the installer, or an included file, may have any slashes in its name.
        let is_whole = bumps.iter().any(|bump| bump.name == wanted);
        let (name, rest) = if is_whole {
            (wanted, "")
        } else {
            split_package(wanted)
        };
        let inside = rest.get(1..).filter(|inside| !inside.is_empty());

        let candidates =
            (0..bumps.len()).filter(|&at| inside.is_none() || bumps[at].is_reviewable());
        let is_named = |bump: &Bump| {
            bump.ecosystem.normal_name(&bump.name) == bump.ecosystem.normal_name(name)
                || versioned(bump) == name
        };
        let mut positions: Vec<usize> = candidates
            .clone()
            .filter(|&at| is_named(&bumps[at]))
            .collect();
        if positions.iter().any(|&at| bumps[at].is_reviewable()) {
            positions.retain(|&at| bumps[at].is_reviewable());
        }
        let found: BTreeSet<String> = positions.iter().map(|&at| versioned(&bumps[at])).collect();
        let (problem, names) = match found.len() {
            1 => {
                let file = inside.map(|path| FileRequest {
                    path: path.to_owned(),
                    line: typed.line,
                });
                return Ok(ChosenBump { positions, file });
            }
            0 => (
                format!("no bumped package is called {name}"),
                candidates.map(|at| versioned(&bumps[at])).collect(),
            ),
            count => (format!("{count} bumps are of {name}"), found),
        };
        let list: String = names
            .iter()
            .map(|it| format!("\n  {}", text::escape(it)))
            .collect();
        Err(Error::new(problem).with_hint(format!("With --lock, --file begins with one of:{list}")))
    }
}

/// An entry that is no package, or is removed, is told from its namesake by having no version.
fn versioned(bump: &Bump) -> String {
    let version = bump.locked.new.as_ref().map_or("", |new| &new.version);
    without_secrets(&format!("{}@{version}", bump.name))
}
