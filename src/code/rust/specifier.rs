//! Rust has no specifiers, so these stand for the ways in which it finds a file.

/// Before a path that starts in the module's folder, and may lack its ending. Any other starts in the file's.
pub const IN_MODULE: &str = "self::";
/// Stands for the folder of the crate's manifest, which may be any that the file lies in.
pub const MANIFEST_FOLDER: &str = "manifest::";
/// The file that `crate` means.
pub const CRATE_ROOT: &str = "crate::";
