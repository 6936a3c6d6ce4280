//! What the program prints about itself.

use std::io::{self, Write};

use clap::{CommandFactory, ValueEnum};

use super::arguments::{Arguments, SHORT_HELP};
use super::values::{ThemeValue, name_of};
use crate::view::highlight;

/// `None` if the arguments ask for a comparison instead.
pub fn text(arguments: &Arguments) -> io::Result<Option<Vec<u8>>> {
    let mut text = Vec::new();
    if arguments.short_help {
        text = SHORT_HELP.into();
    } else if let Some(shell) = arguments.completions {
        clap_complete::generate(shell, &mut Arguments::command(), "bumpdiff", &mut text);
    } else if arguments.man {
        clap_mangen::Man::new(Arguments::command()).render(&mut text)?;
    } else if arguments.list_themes {
        for theme in ThemeValue::value_variants() {
            writeln!(text, "{}", name_of(theme))?;
        }
    } else if arguments.acknowledgements {
        text = highlight::acknowledgements().into_bytes();
    } else {
        return Ok(None);
    }
    Ok(Some(text))
}
