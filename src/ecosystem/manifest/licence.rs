//! Whether two spellings name one licence.

use std::collections::BTreeSet;

use spdx::identifiers::LICENSES;

const FILLERS: [&str; 8] = [
    "the", "license", "licence", "licensed", "software", "version", "v", "only",
];
/// These make another licence of a name that holds all the words of the plain one.
const QUALIFIERS: [&str; 4] = ["lesser", "library", "affero", "later"];

type Words = BTreeSet<String>;

enum Licence {
    /// On the SPDX list, with the words of its identifier and its full name.
    Listed(&'static str, Words),
    Other(Words),
}

/// A choice may be in another order, or written with the slash that cargo once took for `OR`. A vague name such as
/// "BSD License" is the same as each listed licence that it could mean.
pub fn is_same_licence(one: &str, other: &str) -> bool {
    let has_and = |text: &str| text.to_lowercase().contains(" and ");
    if has_and(one) || has_and(other) {
        return in_order(one) == in_order(other);
    }
    let [one, other] = [one, other].map(choices);
    let covers =
        |all: &[Licence], own: &[Licence]| own.iter().all(|own| all.iter().any(|it| it.fits(own)));
    covers(&one, &other) && covers(&other, &one)
}

fn choices(text: &str) -> Vec<Licence> {
    let text = text.to_lowercase().replace(" or later", " later");
    let text = text.replace(", version", " version").replace(" or ", "/");
    text.split(['/', ',']).map(Licence::named).collect()
}

impl Licence {
    fn named(text: &str) -> Self {
        let name = text.trim_matches([' ', '(', ')', '.']);
        let listed = LICENSES.iter().find(|it| {
            it.name.eq_ignore_ascii_case(name) || it.full_name.eq_ignore_ascii_case(name)
        });
        match listed {
            Some(it) => {
                let words = in_order(&format!("{} {}", it.name, it.full_name));
                Licence::Listed(it.name.trim_end_matches("-only"), Words::from_iter(words))
            }
            None => Licence::Other(Words::from_iter(in_order(name))),
        }
    }

    fn fits(&self, other: &Licence) -> bool {
        match (self, other) {
            (Licence::Listed(one, _), Licence::Listed(other, _)) => one == other,
            (Licence::Other(one), Licence::Other(other)) => one == other,
            (Licence::Listed(_, exact), Licence::Other(vague))
            | (Licence::Other(vague), Licence::Listed(_, exact)) => {
                let agrees = |word: &&str| exact.contains(*word) == vague.contains(*word);
                !vague.is_empty() && vague.is_subset(exact) && QUALIFIERS.iter().all(agrees)
            }
        }
    }
}

/// Runs of letters and of digits, without years and the words that every name has.
fn in_order(text: &str) -> Vec<String> {
    let letters = Vec::from_iter(text.to_lowercase().replace("gplv", "gpl ").chars());
    let runs = letters.chunk_by(|one, other| {
        (one.is_alphabetic() && other.is_alphabetic()) || (one.is_numeric() && other.is_numeric())
    });
    let is_year = |word: &str| word.len() == 4 && word.parse::<u16>().is_ok();
    runs.filter(|run| run[0].is_alphanumeric())
        .map(String::from_iter)
        .filter(|word| !is_year(word) && !FILLERS.contains(&word.as_str()))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_spelling_is_the_same_licence() {
        for (one, other) in [
            ("BSD-3-Clause", "BSD License"),
            ("MIT", "MIT License"),
            ("Apache 2.0", "Apache-2.0"),
            ("Apache License, Version 2.0", "Apache-2.0"),
            (
                "Apache Software License, BSD License",
                "BSD-2-Clause OR Apache-2.0",
            ),
            ("MIT/Apache-2.0", "(Apache-2.0 OR MIT)"),
            ("GNU General Public License v3 (GPLv3)", "GPL-3.0-only"),
            ("Mozilla Public License 2.0 (MPL 2.0)", "MPL-2.0"),
            ("Copyright 2020 Ada", "Copyright 2021 Ada"),
        ] {
            assert!(is_same_licence(one, other), "{one} | {other}");
        }
    }

    #[test]
    fn a_near_name_is_another_licence() {
        for (one, other) in [
            ("BSD-3-Clause", "BSD-2-Clause"),
            ("MIT License", "MIT-0"),
            ("GNU General Public License v3", "LGPL-3.0-only"),
            ("GPL-2.0-only", "GPL-2.0-or-later"),
            ("MIT OR Apache-2.0", "MIT AND Apache-2.0"),
            ("MIT OR Apache-2.0", "Apache-2.0"),
            ("License", "MIT"),
        ] {
            assert!(!is_same_licence(one, other), "{one} | {other}");
        }
    }
}
