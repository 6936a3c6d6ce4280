//! One file → its `FileType`, and what its syntax says.

pub mod binary;
mod definitions;
mod disguises;
mod file_type;
mod javascript;
mod kind;
mod language;
mod magic;
mod mentions;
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
    Body, FileType, Naming, Reach, Specimen, is_minified_line, is_named_as_asset,
    is_named_as_declarations, may_be_native,
};
pub use kind::{Kind, aside_folder, has_test_name};
pub use language::Language;
pub use magic::{GZIP_SIGNATURE, Magic};
pub use mentions::Mentions;
pub use nesting::Nesting;
pub use parser::{Parser, WORKER_FLAG, format_minified, serve_as_worker, use_workers};
pub use reading::Reading;
pub use regions::Regions;
pub use source_text::SourceText;
pub use usage::{Site, Usage, wording};

pub fn locate(
    parser: Parser,
    importer: &crate::base::path::EntryPath,
    import: &program::Import,
) -> Vec<crate::base::path::EntryPath> {
    match parser {
        Parser::JavaScript => javascript::locate::paths(importer, import),
        Parser::Python => python::locate::paths(importer, import),
        Parser::Rust => rust::locate::paths(importer, import),
    }
}
