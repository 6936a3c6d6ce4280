//! A summary to paste into a pull request. Package text stands only in code spans, the one place
//! where forges make no links, mentions or markup of it.

mod comment;
mod package;
mod spans;

pub use comment::{Comment, CommentPart, MOST_BYTES};
pub use package::package;
pub use spans::{banner, block, code, note};
