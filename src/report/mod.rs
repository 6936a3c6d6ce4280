//! Printing: plain text, a patch, JSON, Markdown, HTML and SARIF. Each lays out a `Report`, and decides nothing.

mod attention;
mod batches;
mod html;
mod json;
mod lock;
mod markdown;
mod options;
mod patch;
mod plain;
mod sarif;
mod sections;
mod stop;
mod upgrade;

use std::io::Write;

pub use lock::{HOW_TO_APPROVE, LockReport, NO_BUMPS};
pub use options::{Detail, Format, PrintOptions};
pub use stop::Stop;
pub use upgrade::Report;

/// In the format that the report's options ask for.
pub fn write(report: &Report<'_>, out: &mut dyn Write) -> Result<(), Stop> {
    let options = report.options;
    let mut write_comment = |comment: markdown::Comment| {
        Ok(out.write_all(comment.fitted(markdown::MOST_BYTES).as_bytes())?)
    };
    match (options.format, options.detail) {
        (_, Detail::Names) => Ok(plain::write_names(report, "", out)?),
        (Format::Plain, Detail::Attention) => {
            let lines = attention::plain_upgrade(report);
            Ok(plain::write_lines(&lines, &options.theme, out)?)
        }
        (Format::Plain, _) => plain::write(report, out),
        (Format::Markdown, Detail::Attention) => write_comment(attention::markdown_upgrade(report)),
        (Format::Markdown, _) => write_comment(markdown::package(report, "##")),
        (Format::Patch, _) => patch::write(report, out),
        (Format::Html, _) => html::write_upgrade(report, out),
        (Format::Json, _) => json::write_upgrade(report, out),
        (Format::Sarif, _) => sarif::write_upgrade(report, out),
    }
}
