//! Printing: plain text, a patch, JSON, Markdown and HTML. Each lays out a `Report`, and decides nothing.

mod batches;
mod html;
mod json;
mod lock;
mod markdown;
mod options;
mod patch;
mod plain;
mod sections;
mod stop;
mod upgrade;

use std::io::Write;

pub use lock::{LockReport, NO_BUMPS};
pub use options::{Detail, Format, PrintOptions};
pub use stop::Stop;
pub use upgrade::Report;

/// In the format that the report's options ask for.
pub fn write(report: &Report<'_>, out: &mut dyn Write) -> Result<(), Stop> {
    if report.options.detail == Detail::Names {
        return Ok(plain::write_names(report, "", out)?);
    }
    match report.options.format {
        Format::Plain => plain::write(report, out),
        Format::Patch => patch::write(report, out),
        Format::Html => html::write_upgrade(report, out),
        Format::Json => json::write_upgrade(report, out),
        Format::Markdown => Ok(out.write_all(
            markdown::package(report, "##")
                .fitted(markdown::MOST_BYTES)
                .as_bytes(),
        )?),
    }
}
