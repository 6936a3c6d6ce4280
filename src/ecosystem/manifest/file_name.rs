//! Name and version from an archive's file name.

const ENDINGS: [&str; 18] = [
    ".gz", ".bz2", ".xz", ".zst", ".tar", ".tgz", ".tbz2", ".txz", ".tzst", ".zip", ".whl", ".egg",
    ".jar", ".war", ".aar", ".nupkg", ".crate", ".gem",
];

pub fn name_and_version(file_name: &str) -> (&str, Option<&str>) {
    let stem = ENDINGS.iter().fold(file_name, |stem, ending| {
        stem.strip_suffix(ending).unwrap_or(stem)
    });
    let starts_version = |&(dash, _): &(usize, &str)| {
        stem[dash + 1..]
            .trim_start_matches('v')
            .starts_with(|first: char| first.is_ascii_digit())
    };
    // In `lib-3d-1.0` the version is the part with a dot.
    let has_dot = |&(dash, _): &(usize, &str)| {
        stem[dash + 1..]
            .split('-')
            .next()
            .is_some_and(|part| part.contains('.'))
    };
    let dashes = || stem.match_indices('-').filter(starts_version);
    let Some((dash, _)) = dashes().find(has_dot).or_else(|| dashes().next()) else {
        return (stem, None);
    };
    let version = &stem[dash + 1..];
    let has_tags = file_name.ends_with(".whl") || file_name.ends_with(".egg");
    (
        &stem[..dash],
        if has_tags {
            version.split('-').next()
        } else {
            Some(version)
        },
    )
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
