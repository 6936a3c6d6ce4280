//! Picks one file of each release: the one that an installer would take, else a comparable one.

mod comparable;
pub mod local;
mod wheel;

use std::cmp::Reverse;

use self::comparable::OfferKind;
use self::wheel::WheelName;
use super::interpreter::Interpreter;
use crate::base::error::Error;
use crate::base::side::Pair;
use crate::ecosystem::registry::{FileChoice, Offer};

/// `python` counts only with `FileChoice::Best`. A side gets no file if it lacks the kind that is wanted.
pub fn choose<'a>(
    files: Pair<&'a [Offer]>,
    wanted: &FileChoice,
    python: Option<&Interpreter>,
    may_build: bool,
) -> Pair<Option<&'a Offer>> {
    let kinds: &[OfferKind<'_>] = match wanted {
        FileChoice::Best => &[
            OfferKind::Native,
            OfferKind::Pure,
            OfferKind::Sdist,
            OfferKind::Any,
        ],
        FileChoice::Sdist => &[OfferKind::Sdist],
        FileChoice::Platforms(tags) if may_build => &[
            OfferKind::Tagged(first(tags)),
            OfferKind::Pure,
            OfferKind::Sdist,
        ],
        FileChoice::Platforms(tags) => &[OfferKind::Tagged(first(tags)), OfferKind::Pure],
    };
    let candidates = files.map(|files| {
        let installed = python
            .filter(|_| *wanted == FileChoice::Best)
            .and_then(|python| installed(files, python));
        installed.map_or_else(|| files.iter().collect(), |file| vec![file])
    });
    comparable::choose(&candidates, kinds)
}

fn first(tags: &[String]) -> &str {
    tags.first().map_or("", String::as_str)
}

/// Of equal files the last listed wins, as in pip.
fn installed<'a>(files: &'a [Offer], python: &Interpreter) -> Option<&'a Offer> {
    let ranked = files
        .iter()
        .filter_map(|file| Some((rank(file, python)?, file)));
    let best = ranked.max_by_key(|&(rank, file)| {
        (
            !file.is_yanked,
            Reverse(rank),
            WheelName::of(file).map(|wheel| wheel.build),
        )
    });
    best.map(|(_, file)| file)
}

pub fn is_installable(file: &Offer, python: &Interpreter) -> bool {
    rank(file, python).is_some()
}

/// Lower is better, and an sdist comes last. `None` if this Python cannot install the file.
fn rank(file: &Offer, python: &Interpreter) -> Option<usize> {
    if file
        .requires_python
        .as_deref()
        .is_some_and(|range| !python.meets(range))
    {
        return None;
    }
    match WheelName::of(file) {
        Some(wheel) => wheel.tags().iter().filter_map(|tag| python.rank(tag)).min(),
        None => Some(usize::MAX),
    }
}

pub fn is_sdist(file: &Offer) -> bool {
    OfferKind::Sdist.includes(file)
}

/// Why `choose` found nothing among these files.
pub fn lack(release: &str, files: &[Offer], wanted: &FileChoice) -> Error {
    let FileChoice::Platforms(tags) = wanted else {
        return Error::new(format!("{release} has no sdist"))
            .with_hint("Leave out --sdist to compare wheels");
    };
    let mut platforms: Vec<&str> = files
        .iter()
        .filter_map(WheelName::of)
        .map(|wheel| wheel.platforms)
        .collect();
    platforms.sort_unstable();
    platforms.dedup();
    let error = Error::new(format!("{release} has no wheel for {}", first(tags)));
    if platforms.is_empty() {
        error.with_hint("Use --sdist")
    } else {
        error.with_hint(format!("It has {}", platforms.join(", ")))
    }
}
