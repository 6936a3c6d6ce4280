//! One file → its `FileType`, and what its syntax says.

mod definitions;
mod file_type;
mod javascript;
mod kind;
mod language;
mod magic;
pub mod program;
mod python;
mod reading;
mod regions;
mod rust;
mod source_text;

pub use file_type::{Body, FileType, Naming, Reach, Specimen, is_minified_line, may_be_native};
pub use kind::Kind;
pub use language::Language;
pub use magic::{GZIP_SIGNATURE, Magic};
pub use reading::Reading;
pub use regions::Regions;
pub use source_text::SourceText;
