//! What a user is told when something fails.

use std::fmt;

/// Names the input and the cause, and where there is one, the next step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub message: String,
    pub hint: Option<String>,
    /// Whether a download was refused for its hash, which no outage explains.
    pub is_failed_hash: bool,
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub fn new(message: impl Into<String>) -> Self {
        Error {
            message: message.into(),
            hint: None,
            is_failed_hash: false,
        }
    }

    /// An error of the form `input: cause`.
    pub fn about(input: impl fmt::Display, cause: impl fmt::Display) -> Self {
        Error::new(format!("{input}: {cause}"))
    }

    pub fn with_hint(self, hint: impl Into<String>) -> Self {
        Error {
            hint: Some(hint.into()),
            ..self
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.message)?;
        if let Some(hint) = &self.hint {
            write!(out, ". {hint}")?;
        }
        Ok(())
    }
}

impl std::error::Error for Error {}
