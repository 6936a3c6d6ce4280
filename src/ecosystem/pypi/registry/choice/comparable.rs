//! Picks files of the same kind on both sides, where no installer decides.

use std::cmp::Reverse;
use std::env::consts::{ARCH, OS};

use super::wheel::WheelName;
use crate::base::side::Pair;
use crate::ecosystem::registry::Offer;

#[derive(Clone, Copy)]
pub enum OfferKind<'a> {
    Pure,
    /// For this system and processor, with any Python.
    Native,
    Sdist,
    /// A wheel with this in its tags.
    Tagged(&'a str),
    Any,
}

impl OfferKind<'_> {
    pub fn includes(self, file: &Offer) -> bool {
        match (self, WheelName::of(file)) {
            (OfferKind::Any, _) | (OfferKind::Sdist, None) => true,
            (OfferKind::Pure, Some(wheel)) => wheel.platforms == "any",
            (OfferKind::Native, Some(wheel)) => wheel.platforms.split('.').any(is_this_machine),
            (OfferKind::Tagged(tag), Some(_)) => file
                .name
                .splitn(3, '-')
                .nth(2)
                .is_some_and(|tags| tags.contains(tag)),
            _ => false,
        }
    }
}

fn is_this_machine(platform: &str) -> bool {
    let systems: &[&str] = match OS {
        "macos" => &["macosx"],
        "windows" => &["win"],
        _ if cfg!(target_env = "musl") => &["musllinux", "linux"],
        _ => &["manylinux", "linux"],
    };
    let processors: &[&str] = match ARCH {
        "x86_64" => &["x86_64", "amd64", "universal2"],
        "aarch64" => &["aarch64", "arm64", "universal2"],
        "x86" => &["i686", "win32"],
        _ => &[ARCH],
    };
    systems.iter().any(|system| platform.starts_with(system))
        && processors
            .iter()
            .any(|processor| platform.ends_with(processor))
}

/// The first of `kinds` that both sides have, else the first that each has. A side with none gets no file.
pub fn choose<'a>(
    files: &Pair<Vec<&'a Offer>>,
    kinds: &[OfferKind<'_>],
) -> Pair<Option<&'a Offer>> {
    let has = |files: &[&Offer], kind: OfferKind<'_>| files.iter().any(|file| kind.includes(file));
    let shared = kinds.iter().find(|&&kind| {
        !matches!(kind, OfferKind::Any) && has(&files.old, kind) && has(&files.new, kind)
    });
    closest(files.as_ref().map(|files| {
        let kind = shared.or_else(|| kinds.iter().find(|&&kind| has(files, kind)));
        files
            .iter()
            .copied()
            .filter(|file| kind.is_some_and(|kind| kind.includes(file)))
            .collect()
    }))
}

/// The best two files that were built for the same Python, else each side's best.
fn closest(files: Pair<Vec<&Offer>>) -> Pair<Option<&Offer>> {
    let pairs = files
        .old
        .iter()
        .flat_map(|old| files.new.iter().map(move |new| Pair::new(*old, *new)));
    let is_same_python = |pair: &Pair<&Offer>| {
        !pair
            .map(|file| WheelName::of(file).map(|wheel| (wheel.python, wheel.abi)))
            .differs()
    };
    let is_same_platform = |pair: &Pair<&Offer>| {
        !pair
            .map(|file| WheelName::of(file).map(|wheel| wheel.platforms))
            .differs()
    };
    match pairs
        .filter(is_same_python)
        .max_by_key(|pair| (is_same_platform(pair), merit(pair.new), merit(pair.old)))
    {
        Some(pair) => pair.map(Some),
        None => files.map(|files| files.into_iter().max_by_key(|file| merit(file))),
    }
}

/// Greater is better: the usual interpreter in its newest version, the latest build, and the usual archive.
fn merit(file: &Offer) -> impl Ord {
    let wheel = WheelName::of(file);
    let is_usual = wheel.is_none_or(|wheel| {
        !wheel.python.starts_with(['g', 'i', 'j'])
            && !wheel.python.starts_with("pp")
            && !wheel.abi.ends_with('t')
    });
    let python =
        wheel.and_then(|wheel| wheel.python.rsplit(['y', 'p']).next()?.parse::<u32>().ok());
    let build = wheel.and_then(|wheel| wheel.build);
    (
        !file.is_yanked,
        is_usual,
        python,
        build,
        file.name.ends_with(".tar.gz"),
        Reverse(&file.name),
    )
}
