//! Themes, and rows of styled text. Printing and the interface draw the same rows.
//!
//! A `Document` is one file. A `RowPlan` chooses its `Row`s, a `Painter` makes `Strip`s of them,
//! and a `Theme` gives each span's `Role` a style.

mod annotations;
mod document;
mod excerpt;
pub mod highlight;
pub mod labels;
mod long_lines;
mod paint;
mod role;
mod row;
mod row_plan;
mod strip;
mod style;
mod theme;
pub mod tree;

pub use annotations::{Annotation, Annotations};
pub use document::{Document, Pairing};
pub use excerpt::ExcerptPainter;
pub use long_lines::split_long_lines;
pub use paint::{NO_NEWLINE, Overflow, Painter, lines_to_colour};
pub use role::{Role, Roles};
pub use row::{CodeRow, Gap, Row};
pub use row_plan::{Layout, Medium, RowPlan, around};
pub use strip::Strip;
pub use style::ColorDepth;
pub use theme::{Background, Theme, ThemeName};
