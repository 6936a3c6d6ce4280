//! What a package says about itself: name, version, dependencies, scripts and entry points.

mod changes;
mod declared;
mod file;
mod licence;
mod section;
mod source;

pub use changes::{ManifestChange, changes, lasting_runner};
pub use declared::{Manifest, UnreadManifest, Values, names_a_place, resolved};
pub use file::{ManifestFile, ManifestRank, Wrapping, read_text};
pub use licence::is_same_licence;
pub use section::Section;
pub use source::ManifestSource;
