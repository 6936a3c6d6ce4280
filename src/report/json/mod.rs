//! JSON for programs. Keys are only ever added to this; `docs/output.md` describes them.

mod file;
mod package;
mod writer;

use std::io::Write;

use serde::Serialize;

pub use writer::Rendered;

use self::package::PackageJson;
use self::writer::Streamed;
use super::stop::Stop;
use super::upgrade::Report;
use crate::base::error::Result;
use crate::review::Summary;

const SCHEMA: u32 = 1;

#[derive(Serialize)]
struct DocumentJson<Packages> {
    schema: u32,
    packages: Packages,
}

pub fn write_upgrade(report: &Report<'_>, out: &mut dyn Write) -> Result<(), Stop> {
    write_document([PackageJson::of_upgrade(report)], out)
}

/// One package of a lockfile change, for `write_bumps`. It has a report if it was compared.
pub fn render_bump(summary: &Summary, report: Option<&Report<'_>>) -> Result<Rendered, Stop> {
    Rendered::of(&PackageJson::of_bump(summary, report))
}

pub fn write_bumps(
    packages: impl Iterator<Item = Result<Rendered>>,
    out: &mut dyn Write,
) -> Result<(), Stop> {
    let batches = packages.map(|package| Ok(vec![package?]));
    write_document(Streamed::new(batches), out)
}

fn write_document(packages: impl Serialize, out: &mut dyn Write) -> Result<(), Stop> {
    writer::write(
        &DocumentJson {
            schema: SCHEMA,
            packages,
        },
        &mut *out,
    )?;
    Ok(writeln!(out)?)
}
