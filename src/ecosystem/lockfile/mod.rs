//! Lockfiles in the same terms for every ecosystem, and what two of them disagree on.

mod bump;
mod change;
mod differences;
mod drift;
mod foreign;
mod format;
mod local_files;
mod locked;
mod pairing;
mod reading;
mod redirects;
pub mod tree;

pub use bump::{Bump, Succession};
pub use change::LockChange;
pub use differences::Difference;
pub use drift::HashDrift;
pub use format::{Fit, LockFormat, LockText, parse};
pub use local_files::ProjectFiles;
pub use locked::{Artifact, Claim, Locked, Seal, Supplier};
pub use reading::{LockEntry, Lockfile, NameBinding, Passage};
