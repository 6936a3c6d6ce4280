//! Splits a requirement into its parts, each as it is written.

/// `name[extras] constraint ; marker`
pub struct Requirement<'a> {
    pub name: &'a str,
    pub extras: Vec<String>,
    /// Versions, or `@ URL`. No spaces or brackets.
    pub constraint: String,
    pub marker: &'a str,
}

impl<'a> Requirement<'a> {
    pub fn parse(line: &'a str) -> Self {
        let (wanted, marker) = line.split_once(';').unwrap_or((line, ""));
        let wanted = wanted.trim();
        let is_in_name =
            |character: char| character.is_ascii_alphanumeric() || "-_.".contains(character);
        let (name, rest) = wanted.split_at(
            wanted
                .find(|character| !is_in_name(character))
                .unwrap_or(wanted.len()),
        );
        let rest = rest.trim_start();
        let rest = rest
            .strip_prefix('[')
            .and_then(|extras| extras.split_once(']'))
            .map_or(rest, |(_, rest)| rest);
        // A path has no name before its extras.
        let extras = wanted
            .split(['[', ']'])
            .nth(1)
            .unwrap_or_default()
            .split(',');
        Requirement {
            name,
            extras: extras
                .map(|it| it.trim().to_owned())
                .filter(|it| !it.is_empty())
                .collect(),
            constraint: rest.replace([' ', '\t', '(', ')'], ""),
            marker: marker.trim(),
        }
    }
}

/// The one version that a constraint allows, if it is that strict.
pub fn pinned(constraint: &str) -> Option<&str> {
    let version = constraint.strip_prefix("==")?.trim_start_matches('=');
    (!version.contains(['*', ','])).then_some(version)
}
