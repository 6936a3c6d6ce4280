//! Themes, and rows of styled text. Printing and the interface draw the same rows.
//!
//! A `Document` is one file. An `Outline` chooses its `Row`s, a `Painter` makes `Strip`s of them,
//! and a `Theme` gives each span's `Role` a style.

mod document;
pub mod highlight;
pub mod labels;
mod long_lines;
mod outline;
mod paint;
mod role;
mod row;
mod strip;
mod style;
mod theme;

pub use document::{Document, Pairing};
pub use long_lines::split_long_lines;
pub use outline::{Layout, Medium, Outline};
pub use paint::{Overflow, Painter, lines_to_colour};
pub use role::{Role, Roles};
pub use row::{CodeRow, Gap, Row, TextPoint};
pub use strip::Strip;
pub use style::ColorDepth;
pub use theme::{Background, Theme, ThemeName};
