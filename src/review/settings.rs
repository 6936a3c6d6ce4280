//! The checks that a project commits to, in `bumpdiff.toml`.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use serde::Deserialize;

use super::project::AtRevision;
use crate::base::error::{Error, Result};
use crate::base::text;

const FILE_NAME: &str = "bumpdiff.toml";

/// Each key can only ask for more. None names a place, since a pull request could point that at its own.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct ProjectSettings {
    /// In days.
    pub min_age: u32,
    pub repository: bool,
    pub advisories: bool,
}

impl ProjectSettings {
    /// Those at the `base` revision count too, so that a change cannot loosen its own gate.
    pub fn read(folder: &Path, base: Option<&str>) -> Result<Self> {
        let path = folder.join(FILE_NAME);
        let now = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            read => read.map_err(|error| Error::about(path.display(), error))?,
        };
        let now: ProjectSettings = text::parse_toml(now, path.display())?;
        let Some(base) = base else { return Ok(now) };
        let earlier = format!("{} at {base}", path.display());
        let bytes = AtRevision::find(folder, base).and_then(|it| it.file(Path::new(FILE_NAME)));
        let bytes = bytes.map_err(|why| Error::about(&earlier, why))?;
        Ok(now.and(text::parse_toml(bytes.unwrap_or_default(), earlier)?))
    }

    /// The stricter of each.
    pub fn and(self, other: ProjectSettings) -> Self {
        ProjectSettings {
            min_age: self.min_age.max(other.min_age),
            repository: self.repository || other.repository,
            advisories: self.advisories || other.advisories,
        }
    }
}
