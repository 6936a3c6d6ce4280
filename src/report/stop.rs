//! The two ways in which printing fails.

use std::io;

use crate::base::error::Error;

/// Why printing stopped. They are kept apart because a closed pipe is no error.
#[derive(Debug)]
pub enum Stop {
    Write(io::Error),
    Read(Error),
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Stop::Write(error)
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Stop::Read(error)
    }
}

impl From<Stop> for Error {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Write(error) => Error::about("the output cannot be written", error),
            Stop::Read(error) => error,
        }
    }
}
