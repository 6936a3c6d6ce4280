//! Copying under tmux, which by default drops what a program asks the terminal to copy.

use std::env;
use std::process::Command;
use std::time::Duration;

use crate::base::error::{Error, Result};
use crate::fetch::run_to_end;

const TIME_LIMIT: Duration = Duration::from_secs(5);

/// Says where the text went. A terminal does not tell whether it took it.
pub fn confirm(text: &str) -> Result<String> {
    if env::var_os("TMUX").is_none() {
        return Ok(format!("Sent to the terminal's clipboard: {text}"));
    }
    // tmux would take a last semicolon for the end of its command.
    let argument = text
        .strip_suffix(';')
        .map_or(text.to_owned(), |start| format!("{start}\\;"));
    let failure = |cause: &str| Error::about("tmux did not copy it", cause.trim());
    match run_to_end(
        Command::new("tmux").args(["set-buffer", "-w", "--", &argument]),
        TIME_LIMIT,
    ) {
        Ok(Some(finished)) if finished.succeeded => Ok(format!("Copied through tmux: {text}")),
        Ok(Some(finished)) => Err(failure(&finished.stderr)),
        Ok(None) => Err(failure("it did not answer")),
        Err(error) => Err(failure(&error.to_string())),
    }
}
