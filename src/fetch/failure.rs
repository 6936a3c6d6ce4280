//! Why a fetch failed, and what to do next.

use std::fmt::Display;
use std::io;

use super::address::without_secrets;
use crate::base::error::Error;
use crate::base::folders;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("not found")]
    NotFound,
    #[error("the server refused the credentials ({0})")]
    Refused(String),
    #[error(
        "the registry answered with a web page in place of its index, most likely a login page"
    )]
    LoginPage,
    #[error("the server cannot be reached ({0})")]
    Unreachable(String),
    #[error("the server kept failing ({0})")]
    Unavailable(String),
    #[error("the download was cut short ({0}), and was discarded")]
    CutShort(String),
    #[error("the download does not match its published hash, and was discarded")]
    HashMismatch,
    #[error("{0} is not installed, or not on the PATH")]
    MissingProgram(&'static str),
    #[error("it is not in the cache, or is damaged there")]
    Offline,
    #[error("the cache cannot be written: {0}")]
    Cache(#[from] io::Error),
    #[error("{0}")]
    TemporaryFolder(io::Error),
    #[error("{0}")]
    Other(String),
    #[error("{0}")]
    Explained(Error),
}

/// Names the folder, and drops the error's kind: a "not found" would pass for a missing program.
pub fn in_temporary_folder(error: io::Error) -> io::Error {
    let folder = std::env::temp_dir();
    io::Error::other(format!(
        "the temporary folder {} (TMPDIR) cannot be used: {}",
        folder.display(),
        folders::why_unusable(&error)
    ))
}

impl Failure {
    pub fn of_temporary_folder(error: io::Error) -> Self {
        Failure::TemporaryFolder(in_temporary_folder(error))
    }

    pub fn about(self, wanted: impl Display) -> Error {
        let wanted = wanted.to_string();
        let is_failed_hash = matches!(self, Failure::HashMismatch);
        let (cause, hint) = match self {
            Failure::Explained(error) => return error,
            Failure::NotFound if !wanted.contains("://") => (
                "the registry has no such package".to_owned(),
                "Check its spelling; for a private package, check your registry settings and sign-in".to_owned(),
            ),
            _ => (self.to_string(), self.hint()),
        };
        let error = Error {
            is_failed_hash,
            ..Error::about(wanted, without_secrets(&cause))
        };
        if hint.is_empty() {
            error
        } else {
            error.with_hint(hint)
        }
    }

    fn hint(&self) -> String {
        match self {
            Failure::NotFound => "Check the address",
            Failure::Refused(_) | Failure::LoginPage => {
                "Sign in again, or check the token in your package manager's settings"
            }
            Failure::Unreachable(_) => {
                "Check the network and proxy settings, or use --offline for cached versions"
            }
            Failure::Unavailable(_) => "Try again later",
            Failure::CutShort(_) => "Try again",
            Failure::TemporaryFolder(_) => "Point TMPDIR at a folder that you can write",
            Failure::HashMismatch => "Try again; if it happens again, do not install this version",
            Failure::MissingProgram(program) => {
                return format!("Install {program}, or compare archives by their paths");
            }
            Failure::Offline => "Run once without --offline",
            Failure::Cache(_) => {
                "Free some space, or point XDG_CACHE_HOME at a folder that you can write"
            }
            Failure::Other(_) | Failure::Explained(_) => "",
        }
        .to_owned()
    }
}
