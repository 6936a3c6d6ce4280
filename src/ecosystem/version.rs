//! The schemes by which versions are ordered.

/// Ordered by its ecosystem's rules. One that breaks them sorts first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Version {
    Irregular(String),
    Python(pep440_rs::Version),
    Semantic(semver::Version),
}

impl Version {
    /// Build metadata and a leading `v` or `=` make no other version.
    pub fn semantic(text: &str) -> Self {
        match semver::Version::parse(text.trim_start_matches(['v', '='])) {
            Ok(version) => Version::Semantic(semver::Version {
                build: semver::BuildMetadata::EMPTY,
                ..version
            }),
            Err(_) => Version::Irregular(text.to_owned()),
        }
    }

    pub fn python(text: &str) -> Self {
        text.parse()
            .map_or_else(|_| Version::Irregular(text.to_owned()), Version::Python)
    }

    pub fn is_regular(&self) -> bool {
        !matches!(self, Version::Irregular(_))
    }

    /// Whether both have the same first number that is not zero, as npm's `^` and cargo ask. Years are no such numbers.
    pub fn is_compatible_with(&self, other: &Version) -> bool {
        const FIRST_YEAR: u64 = 1990;
        let series = |version: &Version| {
            let numbers = match version {
                Version::Irregular(_) => return None,
                Version::Python(version) => version.release().to_vec(),
                Version::Semantic(version) => vec![version.major, version.minor, version.patch],
            };
            let zeros = numbers.iter().take_while(|number| **number == 0).count();
            Some((zeros, numbers.get(zeros).map(|it| FIRST_YEAR.min(*it))))
        };
        self == other || series(self).is_some_and(|own| Some(own) == series(other))
    }

    pub fn is_stable(&self) -> bool {
        match self {
            Version::Irregular(_) => false,
            Version::Python(version) => version.is_stable(),
            Version::Semantic(version) => version.pre.is_empty(),
        }
    }
}

/// The lowest version that a range allows, in any ecosystem's spelling, as numbers without the last zeros.
pub fn lowest_version(range: &str) -> Vec<u64> {
    let bounds = |choice: &str| {
        let parts = choice
            .split(" - ")
            .next()
            .unwrap_or(choice)
            .replace("< ", "<")
            .replace("<= ", "<=")
            .replace("!= ", "!=");
        let lower = parts
            .split([',', ' '])
            .filter(|part| !part.starts_with(['<', '!']));
        let numbers = |part: &str| {
            let words = part
                .trim_start_matches(['>', '=', '^', '~', 'v'])
                .split('.');
            Vec::from_iter(words.map_while(|number| number.parse().ok()))
        };
        lower.map(numbers).max().unwrap_or_default()
    };
    let mut lowest = range.split("||").map(bounds).min().unwrap_or_default();
    while lowest.pop_if(|last| *last == 0).is_some() {}
    lowest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_major_release_changes_the_first_number_that_is_not_zero() {
        let fits = |old, new| Version::python(old).is_compatible_with(&Version::python(new));
        assert!(fits("1.2", "1.9.1") && fits("0.4.1", "0.4.9") && fits("2023.7.22", "2024.2.2"));
        assert!(!fits("1.9", "2.0") && !fits("0.4.1", "0.5.0") && !fits("0.9", "1.0"));
        assert!(!fits("2.0", "1.9") && !fits("one", "two"));
    }

    #[test]
    fn the_lowest_version_is_the_lowest_choice_of_the_highest_bounds() {
        assert_eq!(lowest_version(">=2.7, !=3.0.*, <4"), [2, 7]);
        assert_eq!(lowest_version("^18.18.0 || >= 20"), [18, 18]);
        assert_eq!(lowest_version("14 - 18"), [14]);
        assert_eq!(lowest_version("1.60.0"), lowest_version("1.60"));
        assert!(
            lowest_version("< 9").is_empty() && lowest_version(">=3.10") > lowest_version(">=3.8")
        );
    }
}
