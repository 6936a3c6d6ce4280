//! One file → its `FileType`, and what its syntax says.

pub mod binary;
mod definitions;
mod disguises;
mod file_type;
mod frontends;
mod javascript;
mod kind;
mod language;
mod magic;
mod mentions;
mod nesting;
pub mod pretty;
pub mod program;
mod python;
mod reading;
mod regions;
mod rust;
mod source_text;
pub mod syntax;
mod usage;

pub use file_type::{
    Body, FileType, Naming, Reach, Specimen, is_minified_line, is_named_as_asset,
    is_named_as_declarations, may_be_native,
};
pub use javascript::minified::format as format_minified;
pub use kind::{Kind, aside_folder, has_test_name};
pub use language::Language;
pub use magic::{GZIP_SIGNATURE, Magic};
pub use mentions::Mentions;
pub use nesting::Nesting;
pub use reading::Reading;
pub use regions::Regions;
pub use source_text::SourceText;
pub use usage::{Site, Usage, wording};
