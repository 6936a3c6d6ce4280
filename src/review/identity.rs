//! What each side is, and the title that names both.

use std::fmt;

use serde::Serialize;

use crate::base::side::Pair;
use crate::ecosystem::loose_name;
use crate::ecosystem::registry::Publication;

/// What one side is. None of it is escaped yet.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Identity {
    pub name: String,
    pub version: Option<String>,
    /// The file that was compared.
    pub source: Option<String>,
    #[serde(rename = "yanked")]
    pub is_yanked: bool,
    /// `None` if no registry tells anything of it.
    pub publication: Option<Publication>,
}

impl Identity {
    /// `1.0`, or `1.0 (yanked)`.
    fn marked_version(&self) -> Option<String> {
        let version = self.version.as_ref()?;
        let mark = if self.is_yanked { " (yanked)" } else { "" };
        Some(format!("{version}{mark}"))
    }
}

/// `name 1.0`
impl fmt::Display for Identity {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.marked_version() {
            Some(version) => write!(out, "{} {version}", self.name),
            None => out.write_str(&self.name),
        }
    }
}

/// `name 1.0 → 1.1`
pub fn title(identities: &Pair<Option<Identity>>) -> String {
    match (&identities.old, &identities.new) {
        (None, None) => "nothing → nothing".to_owned(),
        (None, Some(new)) => {
            let version = new.marked_version().unwrap_or_else(|| "new".to_owned());
            format!("{} (nothing) → {version}", new.name)
        }
        (Some(old), None) => format!("{old} → (nothing)"),
        (Some(old), Some(new)) => match Pair::new(old, new).map(Identity::marked_version).both() {
            Some(versions) if loose_name(&old.name) == loose_name(&new.name) => {
                format!("{} {} → {}", new.name, versions.old, versions.new)
            }
            _ => format!("{old} → {new}"),
        },
    }
}
