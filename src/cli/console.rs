//! Standard output and standard error.

use std::io::{self, BufWriter, Write};

use crate::base::error::{Error, Result};
use crate::base::text;
use crate::report::Stop;

/// What a pipe holds on Linux.
const BUFFER_BYTES: usize = 64 << 10;

/// A reader that has seen enough is no error.
pub fn print(write: impl FnOnce(&mut dyn Write) -> Result<(), Stop>) -> Result<()> {
    let mut out = BufWriter::with_capacity(BUFFER_BYTES, io::stdout().lock());
    match write(&mut out).and_then(|()| Ok(out.flush()?)) {
        Err(Stop::Write(error)) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.map_err(Error::from),
    }
}

pub fn tell(message: &str) {
    error_line(&format!("bumpdiff: {}", text::escape(message)));
}

pub fn complain(error: &Error) {
    tell(&error.message);
    for line in error.hint.iter().flat_map(|hint| hint.lines()) {
        error_line(&text::escape(line));
    }
}

fn error_line(line: &str) {
    // If this fails, there is nowhere left to say so.
    writeln!(io::stderr(), "{line}").ok();
}
