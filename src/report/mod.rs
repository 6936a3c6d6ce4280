//! Printing: plain text, a patch, JSON and Markdown.

mod json;
mod lock;
mod markdown;
mod patch;
mod plain;
mod sections;

use std::io::{self, Write};

use rayon::prelude::*;

pub use lock::{LockReport, NO_BUMPS};

use crate::analysis::repeats::Repeats;
use crate::base::error::Error;
use crate::compare::{FileChange, FileId, Filter};
use crate::diff::Whitespace;
use crate::review::{Review, Totals};
use crate::view::{Layout, Theme};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Plain,
    Patch,
    Json,
    Markdown,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Detail {
    #[default]
    Hunks,
    Stat,
    Names,
}

pub struct Options {
    pub format: Format,
    pub detail: Detail,
    pub filter: Filter,
    pub layout: Layout,
    pub width: usize,
    pub tab_width: usize,
    pub has_numbers: bool,
    pub context: u32,
    pub whitespace: Whitespace,
    pub is_folding: bool,
    pub theme: Theme,
    /// A patch is exact, unless a terminal would act on it.
    pub is_terminal: bool,
}

/// Why printing stopped.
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

/// One upgrade, and the part of it that was asked for.
pub struct Report<'a> {
    review: &'a Review,
    options: &'a Options,
    files: Vec<FileId>,
    repeats: Option<&'a Repeats>,
    /// The file that `--file` named.
    only: Option<FileId>,
}

impl<'a> Report<'a> {
    pub fn new(review: &'a Review, options: &'a Options, only: Option<FileId>) -> Self {
        let mut files = review.admitted(&options.filter);
        files.retain(|&file| only.is_none_or(|only| only == file));
        let repeats = options
            .is_folding
            .then(|| review.repeats(options.whitespace));
        Report {
            review,
            options,
            files,
            repeats,
            only,
        }
    }

    pub fn write(&self, out: &mut dyn Write) -> Result<(), Stop> {
        match self.options.format {
            _ if self.options.detail == Detail::Names => Ok(plain::write_names(self, "", out)?),
            Format::Plain => plain::write(self, out),
            Format::Patch => patch::write(self, out),
            Format::Json => json::write_document(out, |out| json::write_package(self, None, out)),
            Format::Markdown => Ok(out.write_all(markdown::package(self, "##").as_bytes())?),
        }
    }

    pub fn has_differences(&self) -> bool {
        !self.files.is_empty()
    }

    /// What a patch or a list of names has no place for.
    pub fn asides(&self) -> Vec<String> {
        if self.options.format != Format::Patch && self.options.detail != Detail::Names {
            return Vec::new();
        }
        let groups = crate::analysis::findings::groups(self.review.findings())
            .filter(|group| group[0].severity == crate::analysis::findings::Severity::High);
        let mut asides: Vec<String> = groups
            .map(|group| crate::view::labels::finding(group).text().to_owned())
            .collect();
        if !asides.is_empty() {
            asides.insert(0, crate::analysis::findings::BANNER.to_owned());
        }
        asides
            .into_iter()
            .chain(self.nothing_to_show())
            .chain(self.left_out())
            .collect()
    }

    fn file(&self, id: FileId) -> &'a FileChange {
        &self.review.comparison[id]
    }

    fn totals(&self) -> Totals {
        self.review.totals(&self.files, self.options.whitespace)
    }

    fn excluded(&self) -> usize {
        self.review.comparison.changed_count() - self.files.len()
    }

    fn folded(&self) -> usize {
        self.repeats.map_or(0, |repeats| {
            self.files.iter().map(|&file| repeats.folded_in(file)).sum()
        })
    }

    fn left_out(&self) -> Option<String> {
        let by = if self.only.is_some() {
            "--file"
        } else {
            "--include or --exclude"
        };
        (self.excluded() > 0).then(|| {
            format!(
                "{} left out by {by}",
                crate::base::text::counted(self.excluded(), "changed file")
            )
        })
    }

    fn nothing_to_show(&self) -> Option<String> {
        let comparison = &self.review.comparison;
        match self.only.map(|only| self.file(only)) {
            Some(file) if file.status == crate::compare::Status::Unchanged => {
                Some(format!("{} is unchanged", file.path()))
            }
            _ => (comparison.changed_count() == 0)
                .then(|| crate::view::labels::identical(comparison)),
        }
    }

    /// Works on a few files at once and hands the results on in order, so memory holds only those.
    fn in_batches<T: Send>(
        &self,
        prepare: impl Fn(FileId) -> Result<T, Error> + Sync,
        mut consume: impl FnMut(Vec<T>) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        const BATCH_BYTES: u64 = 24 << 20;
        let size = |id: FileId| {
            self.file(id)
                .entries()
                .into_iter()
                .flatten()
                .map(|entry| entry.size)
                .sum::<u64>()
        };
        // Small at first, so that a pager has its first page at once.
        let mut rest = &self.files[..];
        let mut most = 2;
        while !rest.is_empty() {
            let mut bytes = 0;
            let fits = |id: &&FileId| {
                let has_room = bytes < BATCH_BYTES;
                bytes += size(**id);
                has_room
            };
            let (batch, later) = rest.split_at(rest.iter().take(most).take_while(fits).count());
            consume(
                batch
                    .par_iter()
                    .with_max_len(1)
                    .map(|&id| prepare(id))
                    .collect::<Result<_, _>>()?,
            )?;
            (rest, most) = (later, (most * 2).min(256));
        }
        Ok(())
    }
}
