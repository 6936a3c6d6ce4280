//! The little that is known about programming languages without a grammar.

mod language;
mod regions;

pub use language::Language;
pub use regions::Regions;
