//! What a binary file says of itself. A listing is not the code: it shows what a program links to, not what it does.

mod catalogue;
mod class;
mod listing;
mod native;
mod powers;
mod strings;
mod wasm;

pub use listing::{BinaryListing, Unlisted};

use super::Magic;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryFormat {
    Native,
    WebAssembly,
    JavaClass,
    Catalogue,
}

impl BinaryFormat {
    pub fn of(start: &[u8]) -> Option<Self> {
        match Magic::of(start) {
            Some(Magic::WebAssembly) => Some(BinaryFormat::WebAssembly),
            Some(Magic::Archive) => None,
            Some(_) => Some(BinaryFormat::Native),
            None if start.starts_with(class::SIGNATURE) => Some(BinaryFormat::JavaClass),
            None => catalogue::is_one(start).then_some(BinaryFormat::Catalogue),
        }
    }

    /// All that its tables hold.
    pub fn tables(self, bytes: &[u8]) -> Result<BinaryListing, Unlisted> {
        let mut listing = BinaryListing::default();
        match self {
            BinaryFormat::Native => native::list(bytes, &mut listing)?,
            BinaryFormat::WebAssembly => wasm::list(bytes, &mut listing)?,
            BinaryFormat::JavaClass => class::list(bytes, &mut listing)?,
            BinaryFormat::Catalogue => catalogue::list(bytes, &mut listing)?,
        }
        Ok(listing)
    }

    /// With a program's telling strings, which come last.
    pub fn list(self, bytes: &[u8]) -> Result<BinaryListing, Unlisted> {
        let mut listing = self.tables(bytes)?;
        if matches!(self, BinaryFormat::Native | BinaryFormat::WebAssembly) {
            strings::list(bytes, &mut listing)?;
        }
        Ok(listing)
    }
}
