//! Prints every package of a lockfile change, the worst first.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use tempfile::SpooledTempFile;

use super::{Detail, Format, Options, Report, Stop, json, markdown, plain};
use crate::analysis::findings::{self, Severity};
use crate::base::error::Error;
use crate::base::text::counted;
use crate::ecosystem::lockfile::Bump;
use crate::review::{self, Opener, ReviewedBump, Summary};
use crate::view::{Role, Strip, labels};

const BODIES_IN_MEMORY_BYTES: usize = 8 << 20;
pub const NO_BUMPS: &str = "No differences: the lockfiles pin the same packages";

/// The order is known only at the end, so each package's text waits here while its archives are closed.
pub struct LockReport<'a> {
    options: &'a Options,
    bodies: SpooledTempFile,
    /// The position of each among the bumps, and of its text in `bodies`.
    packages: Vec<(usize, Summary, Range<u64>)>,
}

impl<'a> LockReport<'a> {
    /// `file` is a path inside the packages.
    pub fn gather(
        opener: &Opener,
        bumps: &[Bump],
        file: Option<&str>,
        options: &'a Options,
    ) -> Result<Self, Error> {
        let report = Mutex::new(Ok(LockReport {
            options,
            bodies: SpooledTempFile::new(BODIES_IN_MEMORY_BYTES),
            packages: Vec::new(),
        }));
        let task = opener.progress.start(String::new());
        review::review_all(opener, bumps, |index, mut outcome| {
            let body = body(&mut outcome, file, options);
            let mut report = report.lock().unwrap_or_else(PoisonError::into_inner);
            if let Ok(gathered) = &mut *report {
                task.update(format!(
                    "{} of {}",
                    gathered.packages.len() + 1,
                    counted(bumps.len(), "package")
                ));
                if let Err(stop) =
                    body.and_then(|body| Ok(gathered.keep(index, outcome.summary, &body)?))
                {
                    *report = Err(Error::from(stop));
                }
            }
            report.is_ok()
        });
        let mut report = report
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner)?;
        report
            .packages
            .sort_by_cached_key(|(index, summary, _)| (review::worst_first(summary), *index));
        Ok(report)
    }

    fn keep(&mut self, index: usize, summary: Summary, body: &[u8]) -> io::Result<()> {
        let start = self.bodies.stream_position()?;
        self.packages
            .push((index, summary, start..start + body.len() as u64));
        self.bodies.write_all(body)
    }

    pub fn summaries(&self) -> impl Iterator<Item = &Summary> {
        self.packages.iter().map(|(_, summary, _)| summary)
    }

    pub fn write(&mut self, out: &mut dyn Write) -> Result<(), Stop> {
        let summaries: Vec<&Summary> = self.summaries().collect();
        match self.options.format {
            _ if self.options.detail == Detail::Names => {}
            Format::Json => return json::write_document(out, |out| self.write_bodies(",\n", out)),
            Format::Markdown => {
                out.write_all(markdown_table(&summaries, self.options).as_bytes())?
            }
            Format::Plain | Format::Patch => {
                plain::write_lines(&table(&summaries, self.options), &self.options.theme, out)?
            }
        }
        self.write_bodies("", out)
    }

    fn write_bodies(&mut self, separator: &str, out: &mut dyn Write) -> Result<(), Stop> {
        for (index, (.., bytes)) in self.packages.iter().enumerate() {
            out.write_all(if index > 0 { separator.as_bytes() } else { b"" })?;
            self.bodies.seek(SeekFrom::Start(bytes.start))?;
            io::copy(
                &mut Read::by_ref(&mut self.bodies).take(bytes.end - bytes.start),
                out,
            )?;
        }
        Ok(())
    }
}

fn body(
    ReviewedBump { summary, review }: &mut ReviewedBump,
    file: Option<&str>,
    options: &Options,
) -> Result<Vec<u8>, Stop> {
    let mut body = Vec::new();
    let Some(review) = review else {
        return Ok(if options.format == Format::Json {
            json::uncompared(summary).into_bytes()
        } else {
            body
        });
    };
    let report = Report::new(
        review,
        options,
        file.map(|path| review.comparison.locate(path))
            .transpose()?,
    );
    summary.totals = Some(report.totals());
    match (options.format, options.detail) {
        (_, Detail::Names) => plain::write_names(
            &report,
            &format!("{}/", labels::bump_name_and_versions(summary).0),
            &mut body,
        )?,
        (Format::Json, _) => json::write_package(&report, Some(summary), &mut body)?,
        (_, Detail::Stat) => summary.excluded_files = report.excluded(),
        (Format::Markdown, _) => write!(body, "\n{}", markdown::package(&report, "###"))?,
        _ => {
            plain::write_lines(
                &[Strip::default(), Strip::of(&"━".repeat(72), Role::Faint)],
                &options.theme,
                &mut body,
            )?;
            plain::write(&report, &mut body)?;
        }
    }
    Ok(body)
}

/// If not, its findings stand with the table.
fn has_own_part(summary: &Summary, options: &Options) -> bool {
    options.detail == Detail::Hunks && summary.totals.is_some()
}

fn is_problematic(summaries: &[&Summary]) -> bool {
    findings::worst(summaries.iter().flat_map(|summary| &summary.findings)) == Some(Severity::High)
}

fn table(summaries: &[&Summary], options: &Options) -> Vec<Strip> {
    if summaries.is_empty() {
        return vec![Strip::of(NO_BUMPS, Role::Text)];
    }
    let mut lines: Vec<Strip> = is_problematic(summaries)
        .then(|| Strip::of(findings::BANNER, Role::Banner))
        .into_iter()
        .collect();
    lines.push(Strip::of(
        &format!("Packages changed ({})", summaries.len()),
        Role::Heading,
    ));
    let rows = labels::aligned(
        summaries
            .iter()
            .map(|summary| labels::bump_cells(summary, '-'))
            .collect(),
    );
    for (row, summary) in rows.iter().zip(summaries) {
        lines.push(Strip::of("  ", Role::Text).then(row));
        let groups =
            findings::groups(&summary.findings).filter(|_| !has_own_part(summary, options));
        lines.extend(
            groups.map(|group| Strip::of("      ", Role::Text).then(&labels::finding(group))),
        );
    }
    lines
}

fn markdown_table(summaries: &[&Summary], options: &Options) -> String {
    if summaries.is_empty() {
        return format!("{NO_BUMPS}.\n");
    }
    let mut text = format!("## Packages changed ({})\n\n", summaries.len());
    if is_problematic(summaries) {
        text += &format!("> **{}**\n\n", findings::BANNER);
    }
    text += "| Package | Versions | Files | Lines | Findings | Remarks |\n| --- | --- | --: | --: | --- | --- |\n";
    for summary in summaries {
        let cell = |cell: Strip| {
            if cell.text().is_empty() {
                String::new()
            } else {
                markdown::code(cell.text()).replace('|', "\\|")
            }
        };
        text += &format!(
            "| {} |\n",
            labels::bump_cells(summary, '-').map(cell).join(" | ")
        );
    }
    for summary in summaries
        .iter()
        .filter(|summary| !has_own_part(summary, options) && !summary.findings.is_empty())
    {
        text += &format!(
            "\n### {}\n\n{}\n",
            markdown::code(&summary.title()),
            markdown::findings_part(&summary.findings).join("\n\n")
        );
    }
    text
}
