//! Lockfiles in the same terms for every ecosystem, and what two of them disagree on.

mod bumps;
mod format;
mod locked;
pub mod tables;

pub use bumps::{Bump, Drift, bumps};
pub use format::{Fit, LockFormat, LockText, parse};
pub use locked::{Locked, Supplier};
