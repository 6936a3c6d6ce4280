//! Lockfiles in the same terms for every ecosystem, and what two of them disagree on.

mod bump;
mod by_name;
mod change;
mod differences;
mod drift;
mod foreign;
mod format;
mod local_files;
mod locked;
mod needs;
mod pairing;
mod reading;
mod redirects;
pub mod tree;

pub use bump::{Bump, Succession};
pub use by_name::ByName;
pub use change::LockChange;
pub use differences::Difference;
pub use drift::HashDrift;
pub use foreign::refusal;
pub use format::{Fit, LockFormat, LockText, is_lockfile_name, parse};
pub use local_files::ProjectFiles;
pub use locked::{Artifact, Claim, Locked, Seal, Supplier};
pub use needs::{Needs, Purpose, Standing};
pub use reading::{LockEntry, Lockfile, NameBinding, Passage};
