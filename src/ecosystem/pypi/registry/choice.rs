//! Picks one file of each release, of the same kind on both sides if it can.

use std::cmp::Reverse;

use crate::base::error::Error;
use crate::base::side::{Pair, Side};
use crate::ecosystem::registry::{FileChoice, Offer};

/// How wheel tags spell a system and its processors.
#[derive(Clone, Copy)]
pub struct Platform {
    systems: &'static [&'static str],
    processors: &'static [&'static str],
}

impl Platform {
    pub fn current() -> Self {
        let systems: &[&str] = match std::env::consts::OS {
            "macos" => &["macosx"],
            "windows" => &["win"],
            _ if cfg!(target_env = "musl") => &["musllinux", "linux"],
            _ => &["manylinux", "linux"],
        };
        let processors: &[&str] = match std::env::consts::ARCH {
            "x86_64" => &["x86_64", "amd64", "universal2"],
            "aarch64" => &["aarch64", "arm64", "universal2"],
            "x86" => &["i686", "win32"],
            _ => &[std::env::consts::ARCH],
        };
        Platform {
            systems,
            processors,
        }
    }

    fn runs(self, tags: &Tags<'_>) -> bool {
        tags.platforms.split('.').any(|platform| {
            self.systems
                .iter()
                .any(|system| platform.starts_with(system))
                && self
                    .processors
                    .iter()
                    .any(|processor| platform.ends_with(processor))
        })
    }
}

#[derive(PartialEq, Eq)]
struct Tags<'a> {
    python: &'a str,
    abi: &'a str,
    platforms: &'a str,
}

/// `None` for an sdist.
fn tags(file: &Offer) -> Option<Tags<'_>> {
    let mut parts = file.name.strip_suffix(".whl")?.rsplit('-');
    Some(Tags {
        platforms: parts.next()?,
        abi: parts.next()?,
        python: parts.next()?,
    })
}

/// Greater is better: the usual interpreter, in its newest version, and the usual archive.
fn merit(file: &Offer) -> impl Ord {
    let tags = tags(file);
    let is_usual = tags.as_ref().is_none_or(|tags| {
        !tags.python.starts_with(['g', 'i', 'j'])
            && !tags.python.starts_with("pp")
            && !tags.abi.ends_with('t')
    });
    let python = tags.and_then(|tags| tags.python.rsplit(['y', 'p']).next()?.parse::<u32>().ok());
    (
        is_usual,
        python,
        file.name.ends_with(".tar.gz"),
        Reverse(file.name.clone()),
    )
}

type Test<'a> = &'a dyn Fn(&Offer) -> bool;

/// An error says which side lacks the file that was asked for.
pub fn choose<'a>(
    offers: Pair<Option<&'a [Offer]>>,
    wanted: &FileChoice,
    platform: Platform,
) -> Result<Pair<Option<&'a Offer>>, (Side, Error)> {
    let is_pure = |file: &Offer| tags(file).is_some_and(|tags| tags.platforms == "any");
    let is_for_here = |file: &Offer| tags(file).is_some_and(|tags| platform.runs(&tags));
    let is_sdist = |file: &Offer| tags(file).is_none();
    let is_installable = |file: &Offer| is_pure(file) || is_for_here(file);
    let has_tag = |file: &Offer| {
        let tagged = file.name.splitn(3, '-').nth(2).filter(|_| !is_sdist(file));
        matches!(wanted, FileChoice::Platform(tag) if tagged.is_some_and(|tags| tags.contains(tag.as_str())))
    };
    let has_tag_or_is_pure = |file: &Offer| has_tag(file) || is_pure(file);
    let is_usable = |file: &Offer| is_installable(file) || is_sdist(file);
    let kinds: &[Test<'_>] = match wanted {
        FileChoice::Best => &[
            &is_pure,
            &is_for_here,
            &is_sdist,
            &is_installable,
            &is_usable,
            &|_| true,
        ],
        FileChoice::Sdist => &[&is_sdist],
        FileChoice::Platform(_) => &[&has_tag, &has_tag_or_is_pure],
    };
    let lacking = |kind: Test<'_>| {
        Side::BOTH
            .into_iter()
            .find(|&side| offers[side].is_some_and(|files| !files.iter().any(kind)))
    };
    if let Some(kind) = kinds.iter().find(|kind| lacking(**kind).is_none()) {
        return Ok(closest(offers.map(|files| {
            files
                .unwrap_or_default()
                .iter()
                .filter(|file| kind(file))
                .collect()
        })));
    }
    let side = kinds
        .last()
        .and_then(|kind| lacking(*kind))
        .unwrap_or(Side::New);
    let mut platforms: Vec<&str> = offers[side]
        .unwrap_or_default()
        .iter()
        .filter_map(tags)
        .map(|tags| tags.platforms)
        .collect();
    platforms.sort_unstable();
    platforms.dedup();
    let error = match wanted {
        FileChoice::Platform(tag) if platforms.is_empty() => {
            Error::new(format!("has no wheel for {tag}")).with_hint("Use --sdist")
        }
        FileChoice::Platform(tag) => Error::new(format!("has no wheel for {tag}"))
            .with_hint(format!("It has {}", platforms.join(", "))),
        _ => Error::new("has no sdist").with_hint("Leave out --sdist to compare wheels"),
    };
    Err((side, error))
}

/// The best two files that were built for the same Python, else each side's best.
fn closest(files: Pair<Vec<&Offer>>) -> Pair<Option<&Offer>> {
    let pairs = files
        .old
        .iter()
        .flat_map(|old| files.new.iter().map(move |new| Pair::new(*old, *new)));
    let is_same_python = |pair: &Pair<&Offer>| {
        !pair
            .map(|file| tags(file).map(|tags| (tags.python, tags.abi)))
            .differs()
    };
    let best = pairs
        .filter(is_same_python)
        .max_by_key(|pair| (!pair.map(tags).differs(), merit(pair.new), merit(pair.old)));
    best.map_or_else(
        || {
            files
                .as_ref()
                .map(|files| files.iter().copied().max_by_key(|file| merit(file)))
        },
        |pair| pair.map(Some),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    const LINUX: Platform = Platform {
        systems: &["manylinux"],
        processors: &["x86_64"],
    };

    fn chosen(old: &[&str], new: &[&str], wanted: FileChoice) -> Result<[String; 2], String> {
        let files = Pair::new(old, new).map(|endings| {
            endings
                .iter()
                .map(|ending| Offer {
                    name: format!("x-1{ending}"),
                    ..Offer::default()
                })
                .collect::<Vec<_>>()
        });
        let chosen = choose(files.as_ref().map(|files| Some(&files[..])), &wanted, LINUX)
            .map_err(|(_, error)| error.to_string())?;
        Ok([chosen.old, chosen.new].map(|file| file.unwrap().name[3..].to_owned()))
    }

    #[test]
    fn both_sides_get_the_same_kind() {
        let [pure, sdist, windows] = ["-py3-none-any.whl", ".tar.gz", "-cp311-cp311-win_amd64.whl"];
        let [older, newer] = [
            "-cp311-cp311-manylinux1_x86_64.whl",
            "-cp312-cp312-manylinux1_x86_64.whl",
        ];
        assert_eq!(
            chosen(&[sdist, pure], &[pure, older, sdist], FileChoice::Best).unwrap(),
            [pure, pure]
        );
        assert_eq!(
            chosen(
                &[windows, older, sdist],
                &[newer, older, windows],
                FileChoice::Best
            )
            .unwrap(),
            [older, older]
        );
        assert_eq!(
            chosen(&[sdist], &[pure, sdist], FileChoice::Best).unwrap(),
            [sdist, sdist]
        );
        assert_eq!(
            chosen(&[sdist], &[pure], FileChoice::Best).unwrap(),
            [sdist, pure]
        );
        assert_eq!(
            chosen(
                &[older, windows],
                &[windows],
                FileChoice::Platform("win_amd64".into())
            )
            .unwrap(),
            [windows, windows]
        );
        assert!(
            chosen(&[pure], &[sdist], FileChoice::Sdist)
                .unwrap_err()
                .contains("has no sdist")
        );
    }
}
