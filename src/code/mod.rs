//! One file → its `FileType`, and what its syntax says.

mod definitions;
mod file_type;
mod kind;
mod language;
mod magic;
mod reading;
mod regions;
mod source_text;

pub use file_type::{Body, FileType, Naming, Reach, Specimen, is_minified_line, may_be_native};
pub use kind::Kind;
pub use language::Language;
pub use magic::{GZIP_SIGNATURE, Magic};
pub use reading::Reading;
pub use regions::Regions;
pub use source_text::SourceText;
