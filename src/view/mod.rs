//! Themes, and rows of styled text. Printing and the interface draw the same rows.

mod code;
mod document;
pub mod highlight;
pub mod labels;
mod long_lines;
mod paint;
mod role;
mod rows;
mod strip;
mod style;
mod theme;

pub use document::{Document, Pairing};
pub use long_lines::split_long_lines;
pub use paint::{Overflow, Painter, lines_to_colour};
pub use role::{Role, Roles};
pub use rows::{CodeRow, Gap, Layout, Medium, Outline, Row};
pub use strip::Strip;
pub use style::{Attribute, Color, ColorDepth, Style};
pub use theme::{Background, Theme, ThemeName};
