//! Works on a few files at once and hands the results on in order, so memory holds only those.

use std::iter;

use rayon::prelude::*;

use super::upgrade::Report;
use crate::base::error::Result;
use crate::review::SelectedFile;

/// Batches start small, so that a pager has its first page at once, and double from there.
const FIRST_FILES: usize = 16;
const MOST_FILES: usize = 256;
/// A batch ends with the file that takes it past this.
const FULL_BYTES: u64 = 24 << 20;

/// A batch is prepared only when it is asked for.
pub fn prepared<'a, T: Send>(
    report: &'a Report<'_>,
    prepare: impl Fn(&'a SelectedFile) -> Result<T> + Sync,
) -> impl Iterator<Item = Result<Vec<T>>> {
    let mut rest = &report.selection.files[..];
    let mut most = FIRST_FILES;
    iter::from_fn(move || {
        if rest.is_empty() {
            return None;
        }
        let (batch, later) = rest.split_at(batch_length(report, rest, most));
        rest = later;
        most = (most * 2).min(MOST_FILES);
        Some(batch.par_iter().with_max_len(1).map(&prepare).collect())
    })
}

fn batch_length(report: &Report<'_>, files: &[SelectedFile], most: usize) -> usize {
    let mut length = 0;
    let mut bytes: u64 = 0;
    for file in files.iter().take(most) {
        length += 1;
        bytes = bytes.saturating_add(report.shown(file).weight());
        if bytes >= FULL_BYTES {
            break;
        }
    }
    length
}
