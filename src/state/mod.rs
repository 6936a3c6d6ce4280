//! Review marks and notes, kept between runs in one JSON file for each package.

mod key;
mod saved;
mod store;

pub use key::ChangeKey;
pub use saved::{NOTE_SEPARATOR, Note, Update};
pub use store::Store;
