//! Splits a line into its requirement and its options, as pip's option parser does.

#[derive(Clone, Copy, PartialEq, Eq)]
enum Takes {
    Value,
    Nothing,
}

const LONG: [(&str, Takes); 21] = [
    ("--requirement", Takes::Value),
    ("--constraint", Takes::Value),
    ("--editable", Takes::Value),
    ("--index-url", Takes::Value),
    ("--pypi-url", Takes::Value),
    ("--extra-index-url", Takes::Value),
    ("--find-links", Takes::Value),
    ("--no-binary", Takes::Value),
    ("--only-binary", Takes::Value),
    ("--trusted-host", Takes::Value),
    ("--use-feature", Takes::Value),
    ("--all-releases", Takes::Value),
    ("--only-final", Takes::Value),
    ("--hash", Takes::Value),
    ("--config-settings", Takes::Value),
    ("--global-option", Takes::Value),
    ("--install-option", Takes::Value),
    ("--no-index", Takes::Nothing),
    ("--prefer-binary", Takes::Nothing),
    ("--require-hashes", Takes::Nothing),
    ("--pre", Takes::Nothing),
];
const SHORT: [(&str, &str); 6] = [
    ("-r", "--requirement"),
    ("-c", "--constraint"),
    ("-e", "--editable"),
    ("-i", "--index-url"),
    ("-f", "--find-links"),
    ("-C", "--config-settings"),
];

pub struct PipOption {
    /// In its long form, if it is known.
    pub name: String,
    pub value: String,
}

/// The options begin at the first word with a dash. `None` if a quote is left open.
pub fn split(line: &str) -> Option<(&str, Vec<PipOption>)> {
    let start = if line.starts_with('-') {
        Some(0)
    } else {
        line.find(" -").or_else(|| line.find("\t-"))
    };
    let (requirement, options) = line.split_at(start.unwrap_or(line.len()));
    let mut words = shlex::split(options)?.into_iter();
    let mut options = Vec::new();
    while let Some(word) = words.next() {
        let (name, takes, attached) = recognise(&word);
        let value = match (takes, attached) {
            (_, Some(value)) => value.to_owned(),
            (Takes::Value, None) => words.next().unwrap_or_default(),
            (Takes::Nothing, None) => String::new(),
        };
        options.push(PipOption {
            name: name.to_owned(),
            value,
        });
    }
    Some((requirement.trim(), options))
}

/// `-rFILE`, `--requirement=FILE`, or any start of a long name that fits only one.
fn recognise(word: &str) -> (&str, Takes, Option<&str>) {
    if let Some((long, rest)) = SHORT
        .iter()
        .find_map(|(short, long)| Some((long, word.strip_prefix(short)?)))
    {
        return (
            long,
            Takes::Value,
            Some(rest).filter(|rest| !rest.is_empty()),
        );
    }
    let (typed, attached) = word
        .split_once('=')
        .map_or((word, None), |(typed, value)| (typed, Some(value)));
    let candidates: Vec<_> = LONG
        .iter()
        .filter(|(name, _)| name.starts_with(typed))
        .collect();
    let exact = candidates.iter().find(|(name, _)| *name == typed);
    match exact.or(candidates.first().filter(|_| candidates.len() == 1)) {
        Some(("--pypi-url", takes)) => ("--index-url", *takes, attached),
        Some((name, takes)) => (name, *takes, attached),
        None => (typed, Takes::Nothing, attached),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn options_may_be_joined_shortened_and_many() {
        let (requirement, options) = split("-ra.txt --extra=b --pre --no-b 'c d' --no x").unwrap();
        let options: Vec<String> = options
            .iter()
            .map(|option| format!("{}={}", option.name, option.value))
            .collect();
        assert_eq!(requirement, "");
        assert_eq!(
            options,
            [
                "--requirement=a.txt",
                "--extra-index-url=b",
                "--pre=",
                "--no-binary=c d",
                "--no=",
                "x="
            ]
        );
    }
}
