//! Lockfiles in the same terms for every ecosystem, and what two of them disagree on.

mod bump;
mod by_name;
mod change;
mod differences;
mod drift;
mod fields;
mod foreign;
mod format;
mod graph;
mod local_files;
mod locked;
mod marker;
mod needs;
mod pairing;
mod reading;
mod resolutions;
mod rows;
pub mod tree;
mod versions;

pub use bump::{Bump, Succession};
pub use by_name::ByName;
pub use change::LockChange;
pub use differences::Difference;
pub use drift::HashDrift;
pub use fields::{BUNDLED, Consequence, Field, FieldChange, FieldEffect, Fields};
pub use foreign::refusal;
pub use format::{Fit, LockFormat, LockText, is_lockfile_path, parse};
pub use local_files::ProjectFiles;
pub use locked::{Artifact, Claim, Locked, Seal, Supplier};
pub use marker::Marker;
pub use needs::{Needs, PackagePart, Purpose, Standing};
pub use reading::{Dependent, Edge, LockEntry, Lockfile, Passage, SiteUser, take_packages};
pub use resolutions::Resolutions;
