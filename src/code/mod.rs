//! One file → its `FileType`, and what its syntax says.

pub mod binary;
mod definitions;
mod file_type;
mod javascript;
mod kind;
mod language;
mod magic;
mod nesting;
mod parser;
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
    Body, Exposure, FileType, Naming, Specimen, is_minified_line, is_named_as_asset,
    is_named_as_declarations, may_be_native,
};
pub use javascript::components::EXTENSIONS as COMPONENT_EXTENSIONS;
pub use kind::Kind;
pub use language::Language;
pub use magic::{GZIP_SIGNATURE, Magic};
pub use nesting::Nesting;
pub use parser::{Parser, WORKER_FLAG, format_minified, serve_as_worker, use_workers};
pub use reading::Reading;
pub use regions::Regions;
pub use rust::specifier as rust_specifier;
pub use source_text::SourceText;
pub use usage::{Site, Usage, wording};
