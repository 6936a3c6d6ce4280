//! Arguments → a request → its output and an exit status. Only this module names clap.

mod about;
mod arguments;
mod cache;
mod config;
mod console;
mod destination;
mod environment;
mod exit;
mod hints;
mod inputs;
mod printing;
mod request;
mod serve;
mod spinner;
mod values;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::Parser;

use self::arguments::Arguments;
use self::destination::Destination;
use self::exit::Exit;
use self::request::Request;
use crate::base::error::{Error, Result};
use crate::report::Stop;
use crate::{code, fetch};

/// Runs the command. The first argument is the program's name.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    let arguments: Vec<OsString> = arguments.into_iter().collect();
    if matches!(&arguments[..], [_, flag] if flag == code::WORKER_FLAG) {
        return serve_as_worker();
    }
    let exit = match Arguments::try_parse_from(arguments) {
        Ok(arguments) => obey(&arguments).unwrap_or_else(|error| {
            console::complain(&error);
            Exit::Failed
        }),
        Err(usage) if let Some(error) = hints::format_as_flag(&usage) => {
            console::complain(&error);
            Exit::Failed
        }
        Err(usage) => show_usage(&usage),
    };
    ExitCode::from(exit as u8)
}

fn serve_as_worker() -> ExitCode {
    match code::serve_as_worker() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn obey(arguments: &Arguments) -> Result<Exit> {
    if let Some(text) = about::text(arguments).map_err(Stop::Write)? {
        console::print(|out| Ok(out.write_all(&text)?))?;
        return Ok(Exit::Passed);
    }
    if arguments.cache {
        return cache::show().map(|()| Exit::Passed);
    }
    if arguments.clear_cache {
        return cache::clear().map(|()| Exit::Passed);
    }
    let request = Request::resolve(arguments)?;
    code::use_workers();
    if let Destination::Printer(_) = request.destination {
        fetch::end_children_on_signal().map_err(|error| Error::about("signals", error))?;
    }
    let exit = serve::serve(&request);
    fetch::end_children();
    cache::keep_within(request.cache_size);
    exit
}

/// To clap, `--help` and `--version` are errors too.
fn show_usage(usage: &clap::Error) -> Exit {
    usage.print().ok();
    if usage.use_stderr() {
        Exit::Failed
    } else {
        Exit::Passed
    }
}
