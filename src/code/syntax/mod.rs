//! What a parser says of a file besides its uses, in the same terms for every language.

mod commas;
mod declared;
mod references;
mod signature;
mod term;
mod tokens;

pub use commas::{Punctuation, trailing_commas};
pub use declared::{Declared, DeclaredKind, Reference, Visible};
pub use references::{
    Arguments, Literal, Loader, Members, Mention, MentionId, References, ResultUse, Step,
};
pub use signature::{Checking, Key, Parameter, Passing, Signature, Type, one_line};
pub use term::{FieldStyle, Generic, GenericKind, Shape, Term};
pub use tokens::{Docstrings, LineFill, NormalTokens, TokenWriter, unquoted};

use super::program::{Program, Unparsed};
use crate::base::path::EntryPath;
use crate::base::text::Text;

type Read<T> = fn(&str, &EntryPath) -> Result<T, Unparsed>;

/// All that one language supplies. Only a worker calls these: see `Parser`.
pub struct Syntax {
    pub program: Read<Program>,
    pub tokens: fn(&Text, &EntryPath, Docstrings) -> Result<NormalTokens, Unparsed>,
    pub interface: Read<Declared>,
    pub outline: Read<Declared>,
    pub references: Read<References>,
}
