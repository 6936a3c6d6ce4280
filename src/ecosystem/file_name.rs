//! Name and version from an archive's file name.

use super::ALL;
use crate::archive;

const COMPRESSOR_ENDINGS: [&str; 4] = [".gz", ".bz2", ".xz", ".zst"];
/// In these, tags follow the version.
const TAGGED_ENDINGS: [&str; 2] = [".whl", ".egg"];

fn archive_endings() -> impl Iterator<Item = &'static str> {
    let own = ALL.iter().flat_map(|ecosystem| ecosystem.archive_endings());
    archive::ENDINGS.iter().chain(own).copied()
}

pub fn is_named_like_archive(file_name: &str) -> bool {
    let lower = file_name.to_ascii_lowercase();
    archive_endings().any(|ending| lower.ends_with(ending))
}

pub fn name_and_version(file_name: &str) -> (&str, Option<&str>) {
    let mut stem = file_name;
    for ending in COMPRESSOR_ENDINGS.into_iter().chain(archive_endings()) {
        stem = stem.strip_suffix(ending).unwrap_or(stem);
    }
    let Some((name, rest)) = split_before_version(stem) else {
        return (stem, None);
    };
    let has_tags = TAGGED_ENDINGS
        .iter()
        .any(|ending| file_name.ends_with(ending));
    (
        name,
        if has_tags {
            rest.split('-').next()
        } else {
            Some(rest)
        },
    )
}

fn split_before_version(stem: &str) -> Option<(&str, &str)> {
    let splits = stem
        .match_indices('-')
        .map(|(dash, _)| (&stem[..dash], &stem[dash + 1..]));
    let mut numbered = splits.filter(|(_, rest)| {
        rest.trim_start_matches('v')
            .starts_with(|first: char| first.is_ascii_digit())
    });
    // In `lib-3d-1.0` the version is the part with a dot.
    let dotted = numbered.clone().find(|(_, rest)| {
        rest.split('-')
            .next()
            .is_some_and(|part| part.contains('.'))
    });
    dotted.or_else(|| numbered.next())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn usual_names_split() {
        assert_eq!(
            name_and_version("a_b-1.0a1-py3-none-any.whl"),
            ("a_b", Some("1.0a1"))
        );
        assert_eq!(
            name_and_version("lib-3d-1.0.0-rc.1.tar.gz"),
            ("lib-3d", Some("1.0.0-rc.1"))
        );
        assert_eq!(name_and_version("old.zip"), ("old", None));
    }
}
