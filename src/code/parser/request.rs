//! What a worker is asked, and how that travels through a pipe.

use std::io::{self, BufWriter, Read, Write};
use std::panic;

use serde::{Deserialize, Serialize};

use crate::base::path::EntryPath;
use crate::base::text::Text;
use crate::code::javascript::{self, minified};
use crate::code::program::Unparsed;
use crate::code::syntax::Docstrings;
use crate::code::{python, rust};

/// What a pipe holds. Most messages fit, and so wake the other side once.
const BUFFER_BYTES: usize = 64 * 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Parser {
    JavaScript,
    Python,
    Rust,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Task {
    Program,
    Tokens(Docstrings),
    Interface,
    Outline,
    References,
    Bundle,
}

/// The file's text follows it.
#[derive(Serialize, Deserialize)]
pub struct Request {
    pub parser: Parser,
    pub task: Task,
    pub path: Vec<u8>,
}

impl Request {
    /// An encoded `Result` of what the task gives and `Unparsed`.
    pub fn answer(&self, text: String) -> postcard::Result<Vec<u8>> {
        // A parser may give up on strange input by panicking.
        panic::catch_unwind(|| self.parse(text))
            .unwrap_or_else(|_| encode::<()>(Err(Unparsed::Invalid)))
    }

    fn parse(&self, text: String) -> postcard::Result<Vec<u8>> {
        let path = &EntryPath::new(&self.path);
        let syntax = match self.parser {
            Parser::JavaScript => &javascript::SYNTAX,
            Parser::Python => &python::SYNTAX,
            Parser::Rust => &rust::SYNTAX,
        };
        match self.task {
            Task::Program => encode((syntax.program)(&text, path)),
            Task::Tokens(docstrings) => {
                encode((syntax.tokens)(&Text::of_decoded(text), path, docstrings))
            }
            Task::Interface => encode((syntax.interface)(&text, path)),
            Task::Outline => encode((syntax.outline)(&text, path)),
            Task::References => encode((syntax.references)(&text, path)),
            Task::Bundle => encode(minified::read(&text, path)),
        }
    }
}

fn encode<T: Serialize>(answer: Result<T, Unparsed>) -> postcard::Result<Vec<u8>> {
    postcard::to_stdvec(&answer)
}

/// Each message follows its length. It ends in a line break, or standard output would hold back its last line.
pub fn send(pipe: &mut impl Write, messages: &[&[u8]]) -> io::Result<()> {
    let mut buffered = BufWriter::with_capacity(BUFFER_BYTES, pipe);
    for message in messages {
        buffered.write_all(&message.len().to_le_bytes())?;
        buffered.write_all(message)?;
        buffered.write_all(b"\n")?;
    }
    buffered.flush()
}

pub fn receive(pipe: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut length = [0; size_of::<usize>()];
    pipe.read_exact(&mut length)?;
    let mut message = vec![0; usize::from_le_bytes(length) + 1];
    pipe.read_exact(&mut message)?;
    message.pop();
    Ok(message)
}
