//! What differs between two lockfiles besides their bumps.

use crate::base::text::{self, grouped};
use crate::ecosystem::lockfile::Difference;
use crate::report::markdown;
use crate::report::options::Detail;
use crate::report::plain::indented;
use crate::view::{Role, Strip, labels};

/// Where only a summary is asked for.
const MOST_IN_SUMMARY: usize = 5;
/// A comment on a pull request has a limited size.
const MOST_IN_MARKDOWN: usize = 100;
const MARKDOWN_CHARACTERS: usize = 300;

pub fn heading(others: &[Difference]) -> String {
    format!("Other differences, not checked ({})", grouped(others.len()))
}

pub fn plain(others: &[Difference], detail: Detail) -> Vec<Strip> {
    if others.is_empty() {
        return Vec::new();
    }
    let most = if detail == Detail::Hunks {
        others.len()
    } else {
        MOST_IN_SUMMARY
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

pub fn markdown(others: &[Difference]) -> String {
    if others.is_empty() {
        return String::new();
    }
    let row = |other: &Difference| {
        format!(
            "- {}",
            markdown::code(&text::shortened(
                labels::difference(other).text(),
                MARKDOWN_CHARACTERS
            ))
        )
    };
    let mut rows: Vec<String> = others.iter().take(MOST_IN_MARKDOWN).map(row).collect();
    if others.len() > MOST_IN_MARKDOWN {
        rows.push(format!(
            "- and {} more, which plain output lists",
            grouped(others.len() - MOST_IN_MARKDOWN)
        ));
    }
    format!(
        "\n<details><summary>{}</summary>\n\n{}\n\n</details>\n",
        heading(others),
        rows.join("\n")
    )
}
