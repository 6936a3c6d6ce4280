//! What a parser says of a file besides its uses, in the same terms for every language.

mod commas;
mod declared;
mod essence;
mod references;

pub use commas::{Punctuation, trailing_commas};
pub use declared::{
    Declared, DeclaredKind, Parameter, Passing, Reference, Signature, Visible, one_line,
};
pub use essence::{Essence, EssenceWriter, LineFill, unquoted};
pub use references::{NameReader, References};

use super::program::Unparsed;
use crate::base::path::EntryPath;
use crate::base::text::Text;

type Read<T> = fn(&Text, &EntryPath) -> Result<T, Unparsed>;

/// Each parses the text anew, on a stack that is large enough.
pub struct Syntax {
    pub essence: Read<Essence>,
    /// The file as a module, with what it offers as its members.
    pub interface: Read<Declared>,
    /// Its functions and classes, at any depth.
    pub outline: Read<Declared>,
    pub references: Read<References>,
}
