//! What the environment tells about the terminal.

use std::env;
use std::io::{self, IsTerminal};

use clap::ColorChoice;

use crate::tui;
use crate::view::{Background, ColorDepth};

/// Terminals that have only the 16 basic colours.
const BASIC_TERMS: [&str; 6] = ["linux", "ansi", "xterm", "xterm-color", "screen", "rxvt"];

/// Whether standard output is a terminal that obeys escape sequences.
pub fn can_draw() -> bool {
    io::stdout().is_terminal() && variable("TERM") != "dumb"
}

#[cfg(unix)]
pub fn is_fed_by_pipe() -> bool {
    use std::os::unix::fs::FileTypeExt;
    std::fs::metadata("/dev/stdin").is_ok_and(|input| input.file_type().is_fifo())
}

#[cfg(not(unix))]
pub fn is_fed_by_pipe() -> bool {
    false
}

pub fn color_depth(choice: ColorChoice) -> ColorDepth {
    let has_color = match choice {
        ColorChoice::Auto => can_draw() && variable("NO_COLOR").is_empty(),
        ColorChoice::Always => true,
        ColorChoice::Never => false,
    };
    let term = variable("TERM");
    let is_true = matches!(&*variable("COLORTERM"), "truecolor" | "24bit")
        || term.ends_with("-direct")
        || cfg!(windows);
    let is_basic =
        BASIC_TERMS.contains(&&*term) || term.starts_with("vt") || term.ends_with("-16color");
    if !has_color {
        ColorDepth::None
    } else if is_true {
        ColorDepth::True
    } else if is_basic {
        ColorDepth::Sixteen
    } else {
        ColorDepth::Palette
    }
}

/// `COLORFGBG` ends with the background's colour, where 7 and 15 are the whites.
pub fn background() -> Background {
    match variable("COLORFGBG").rsplit(';').next() {
        Some("7" | "15") => Background::Light,
        _ => Background::Dark,
    }
}

/// In front of a pager, standard error is still the terminal.
pub fn columns() -> Option<u16> {
    if let Ok(columns) = variable("COLUMNS").parse() {
        Some(columns)
    } else if io::stdout().is_terminal() || io::stderr().is_terminal() {
        tui::terminal_width()
    } else {
        None
    }
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_default()
}
