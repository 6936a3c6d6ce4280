//! One file → its `FileType`, and what its syntax says.

mod definitions;
mod file_type;
mod kind;
mod language;
mod magic;
mod regions;
mod source_text;

pub use file_type::{Body, FileType, Naming, Specimen, is_minified_line, may_be_native};
pub use kind::Kind;
pub use language::Language;
pub use magic::Magic;
pub use regions::Regions;
pub use source_text::SourceText;
