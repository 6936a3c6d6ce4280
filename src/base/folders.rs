//! Where bumpdiff keeps its files.

use std::env;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy)]
pub enum Folder {
    Config,
    Cache,
    State,
}

impl Folder {
    /// The folder that all programs share. `None` for a user without a home.
    pub fn base(self) -> Option<PathBuf> {
        let (variable, under_home, on_windows) = match self {
            Folder::Config => ("XDG_CONFIG_HOME", ".config", "APPDATA"),
            Folder::Cache => ("XDG_CACHE_HOME", ".cache", "LOCALAPPDATA"),
            Folder::State => ("XDG_STATE_HOME", ".local/state", "LOCALAPPDATA"),
        };
        let set = |variable| {
            env::var_os(variable)
                .map(PathBuf::from)
                .filter(|path| path.is_absolute())
        };
        set(variable)
            .or_else(|| set(on_windows).filter(|_| cfg!(windows)))
            .or_else(|| Some(env::home_dir()?.join(under_home)))
    }

    pub fn own(self) -> Option<PathBuf> {
        Some(self.base()?.join("bumpdiff"))
    }
}

/// A reader sees the old file or the new one, never a part.
pub fn write_atomically(path: &Path, content: &[u8]) -> io::Result<()> {
    let folder = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
    std::fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(content)?;
    file.as_file().sync_data()?;
    file.persist(path)?;
    Ok(())
}
