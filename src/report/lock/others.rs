//! What differs between two lockfiles besides their bumps.

use crate::base::text::{self, grouped};
use crate::ecosystem::lockfile::Difference;
use crate::report::markdown::{self, CommentPart};
use crate::report::options::Detail;
use crate::report::plain::indented;
use crate::view::{Role, Strip, labels};

/// Where only a summary is asked for.
const MOST_IN_SUMMARY: usize = 5;
const MARKDOWN_CHARACTERS: usize = 300;

pub fn heading(others: &[Difference]) -> String {
    format!(
        "Other differences, with nothing to approve ({})",
        grouped(others.len())
    )
}

pub fn plain(others: &[Difference], detail: Detail) -> Vec<Strip> {
    if others.is_empty() {
        return Vec::new();
    }
    let most = match detail {
        Detail::Hunks => others.len(),
        Detail::Attention => {
            let line = format!("{}: --stat shows them", heading(others));
            return vec![Strip::default(), Strip::of(&line, Role::Dim)];
        }
        Detail::Stat | Detail::Names | Detail::Api => MOST_IN_SUMMARY,
    };
    let mut lines = vec![Strip::default(), Strip::of(&heading(others), Role::Heading)];
    lines.extend(
        others
            .iter()
            .take(most)
            .map(|other| indented(2, &labels::difference(other))),
    );
    if others.len() > most {
        let rest = format!(
            "and {} more, which are listed without --stat",
            grouped(others.len() - most)
        );
        lines.push(indented(2, &Strip::of(&rest, Role::Dim)));
    }
    lines
}

pub fn markdown(others: &[Difference]) -> CommentPart {
    let row = |other: &Difference| {
        format!(
            "- {}",
            markdown::code(&text::shortened(
                labels::difference(other).text(),
                MARKDOWN_CHARACTERS
            ))
        )
    };
    CommentPart::collapsed(
        &heading(others),
        "difference",
        others.iter().map(row).collect(),
    )
}
