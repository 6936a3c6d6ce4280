//! Where bumpdiff keeps its files.

use std::env;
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
        match self {
            Folder::Config => locate("XDG_CONFIG_HOME", "APPDATA", ".config"),
            Folder::Cache => locate("XDG_CACHE_HOME", "LOCALAPPDATA", ".cache"),
            Folder::State => locate("XDG_STATE_HOME", "LOCALAPPDATA", ".local/state"),
        }
    }

    pub fn own(self) -> Option<PathBuf> {
        let own = self.base()?.join("bumpdiff");
        // Windows has one place for both, and deleting the cache must not take the marks with it.
        Some(match self {
            Folder::Cache if cfg!(windows) => own.join("cache"),
            _ => own,
        })
    }
}

fn locate(variable: &str, windows_variable: &str, under_home: &str) -> Option<PathBuf> {
    let named_by = |variable| {
        env::var_os(variable)
            .map(PathBuf::from)
            .filter(|path| path.is_absolute())
    };
    named_by(variable)
        .or_else(|| named_by(windows_variable).filter(|_| cfg!(windows)))
        .or_else(|| Some(env::home_dir()?.join(under_home)))
}

/// The current one for a bare name.
pub fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// Leaves out the name of the file that could not be made there.
pub fn why_unusable(error: &std::io::Error) -> String {
    match error.kind() {
        std::io::ErrorKind::NotFound => "it does not exist".to_owned(),
        kind => kind.to_string(),
    }
}
