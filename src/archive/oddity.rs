//! Things about an archive that make installers disagree on what it holds.

use crate::base::path::EntryPath;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Oddity {
    pub kind: OddityKind,
    pub path: Option<EntryPath>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum OddityKind {
    #[error(
        "The archive holds this name more than once, with different content, and only one gets installed."
    )]
    DuplicateName,
    #[error(
        "The archive gives this entry a second name, {0}, and installers differ on which they use."
    )]
    SecondName(EntryPath),
    #[error(
        "This entry stands after a marker that ends the archive for some installers but not for others."
    )]
    AfterEndMarker,
    #[error("This entry follows a broken header, where some installers stop and others go on.")]
    AfterJunk,
    #[error("This entry has an extended header that installers read differently.")]
    DoubtfulHeader,
    #[error(
        "This folder or link declares a body, which some installers skip and others read as more entries."
    )]
    UnexpectedBody,
    #[error("The tarball goes on in a second gzip stream, which some installers never read.")]
    SecondGzipMember,
    #[error("This entry lies outside the package's root folder, yet npm installs it inside.")]
    SecondRoot,
    #[error(
        "This entry is a device, a pipe or of another special type that installers treat differently."
    )]
    SpecialFile,
    #[error(
        "This entry's own header contradicts the zip directory, and installers differ on which they believe."
    )]
    HeaderMismatch,
    #[error("This entry shares its bytes with another one.")]
    Overlap,
    #[error("The zip directory does not list this entry, so only some installers see it.")]
    Unlisted,
    #[error("The zip goes on after its end, with bytes that are in no entry.")]
    TrailingBytes,
}
