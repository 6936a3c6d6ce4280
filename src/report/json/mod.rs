//! JSON for programs. Keys are only ever added to this; `docs/output.md` describes them.

mod api;
mod decision;
mod evidence;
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
use crate::ecosystem::lockfile::Difference;
use crate::review::Summary;

const SCHEMA: u32 = 1;

#[derive(Serialize)]
struct DocumentJson<'a, Packages> {
    schema: u32,
    packages: Packages,
    /// Only of a lockfile change.
    #[serde(skip_serializing_if = "Option::is_none")]
    other_differences: Option<Vec<DifferenceJson<'a>>>,
}

#[derive(Serialize)]
struct DifferenceJson<'a> {
    key: &'a str,
    old: Option<&'a str>,
    new: Option<&'a str>,
}

impl<'a> DifferenceJson<'a> {
    fn of(difference: &'a Difference) -> Self {
        DifferenceJson {
            key: &difference.key,
            old: difference.values.old.as_deref(),
            new: difference.values.new.as_deref(),
        }
    }
}

pub fn write_upgrade(report: &Report<'_>, out: &mut dyn Write) -> Result<(), Stop> {
    write_document([PackageJson::of_upgrade(report)], None, out)
}

/// One package of a lockfile change, for `write_bumps`. It has a report if it was compared.
pub fn render_bump(summary: &Summary, report: Option<&Report<'_>>) -> Result<Rendered, Stop> {
    Rendered::of(&PackageJson::of_bump(summary, report))
}

pub fn write_bumps(
    packages: impl Iterator<Item = Result<Rendered>>,
    others: &[Difference],
    out: &mut dyn Write,
) -> Result<(), Stop> {
    let batches = packages.map(|package| Ok(vec![package?]));
    write_document(Streamed::new(batches), Some(others), out)
}

fn write_document(
    packages: impl Serialize,
    others: Option<&[Difference]>,
    out: &mut dyn Write,
) -> Result<(), Stop> {
    let document = DocumentJson {
        schema: SCHEMA,
        packages,
        other_differences: others.map(|others| others.iter().map(DifferenceJson::of).collect()),
    };
    write_value(&document, out)
}

pub fn write_value(value: &impl Serialize, out: &mut dyn Write) -> Result<(), Stop> {
    writer::write(value, &mut *out)?;
    Ok(writeln!(out)?)
}
