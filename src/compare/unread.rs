//! Why content was not read.

/// Why a file has no lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opacity {
    Binary,
    TooLarge,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unread {
    Opaque(Opacity),
    /// A script's lines were read, but there is binary data among them.
    Embedded,
    /// Completes "because …". The comparison is incomplete.
    Failed(String),
}
