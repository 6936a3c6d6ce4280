//! What is kept between runs: marks and notes in one JSON file for each package, and the team's approvals.

pub mod approvals;
mod key;
mod saved;
mod store;

pub use key::ChangeKey;
pub use saved::{NOTE_SEPARATOR, Note, SavedSite, Update};
pub use store::Store;
