//! Python's environment markers, as sets of environments that can be compared.

use std::collections::HashSet;
use std::fmt;
use std::sync::LazyLock;

use pep508_rs::{MarkerTree, MarkerTreeKind};
use regex::bytes::Regex;

use crate::base::{limits, text};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Marker {
    Understood(MarkerTree),
    /// Invalid or too complex. It equals only the same text, and may overlap with anything.
    Opaque(String),
}

impl Marker {
    pub const ALWAYS: Marker = Marker::Understood(MarkerTree::TRUE);
    pub const NEVER: Marker = Marker::Understood(MarkerTree::FALSE);

    /// An empty text always holds.
    pub fn parse(written: &str) -> Self {
        let written = written.trim();
        if written.is_empty() {
            return Marker::ALWAYS;
        }
        let parsed = is_safe_to_parse(written).then(|| {
            // The parser drops a test that it warns of, which would widen the marker.
            let mut has_warning = false;
            let tree = MarkerTree::parse_reporter(written, &mut |_, _| has_warning = true);
            tree.ok().filter(|_| !has_warning)
        });
        parsed
            .flatten()
            .and_then(Marker::bounded)
            .unwrap_or_else(|| Marker::Opaque(written.to_owned()))
    }

    fn bounded(tree: MarkerTree) -> Option<Self> {
        let mut waiting = vec![tree.clone()];
        for _ in 0..limits::MARKER_BRANCHES {
            match waiting.pop() {
                Some(branch) => waiting.extend(branches(&branch)),
                None => return Some(Marker::Understood(tree)),
            }
        }
        None
    }

    /// `None` if either is opaque, or the result is too complex.
    pub fn and(&self, other: &Marker) -> Option<Marker> {
        self.combine(other, MarkerTree::and)
    }

    /// `None` if either is opaque, or the result is too complex.
    pub fn or(&self, other: &Marker) -> Option<Marker> {
        self.combine(other, MarkerTree::or)
    }

    fn combine(&self, other: &Marker, with: fn(&mut MarkerTree, MarkerTree)) -> Option<Marker> {
        let (Marker::Understood(own), Marker::Understood(other)) = (self, other) else {
            return None;
        };
        let mut tree = own.clone();
        with(&mut tree, other.clone());
        Marker::bounded(tree)
    }

    /// Whether `other` is shown to hold wherever this does.
    pub fn implies(&self, other: &Marker) -> bool {
        match (self, other) {
            (Marker::Understood(own), Marker::Understood(other)) => {
                own.is_disjoint(&other.negate())
            }
            _ => self == other || *other == Marker::ALWAYS,
        }
    }

    pub fn may_overlap(&self, other: &Marker) -> bool {
        match (self, other) {
            (Marker::Understood(own), Marker::Understood(other)) => !own.is_disjoint(other),
            _ => true,
        }
    }
}

impl fmt::Display for Marker {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Marker::Opaque(written) => out.write_str(written),
            Marker::Understood(tree) if tree.is_false() => out.write_str("never"),
            Marker::Understood(tree) => {
                out.write_str(tree.try_to_string().as_deref().unwrap_or("always"))
            }
        }
    }
}

/// The parser recurses on brackets, takes exponential time in the number of different tests, and panics on some odd
/// ones. So it gets only those of the usual shapes.
fn is_safe_to_parse(written: &str) -> bool {
    static CONNECTIVE: LazyLock<Regex> = LazyLock::new(|| text::pattern(r"[()]|\band\b|\bor\b"));
    static USUAL_TEST: LazyLock<Regex> = LazyLock::new(|| {
        let of_version =
            r#"[a-z_]+_version *([<>]=?|[=!]=) *['"]\d{1,9}(\.\d{1,9}){0,2}(\.\*)?['"]"#;
        let of_name = r#"(os_name|sys_platform|platform_(system|machine|python_implementation)|implementation_name|extra) *[=!]= *['"][\w.-]*['"]"#;
        text::pattern(&format!("(?-u)^({of_version}|{of_name}|)$"))
    });
    let tests: HashSet<&[u8]> = CONNECTIVE
        .split(written.as_bytes())
        .map(<[u8]>::trim_ascii)
        .collect();
    written.matches('(').count() <= limits::MARKER_BRACKETS
        && tests.len() <= limits::MARKER_TESTS
        && tests.iter().all(|test| USUAL_TEST.is_match(test))
}

fn branches(tree: &MarkerTree) -> Vec<MarkerTree> {
    match tree.kind() {
        MarkerTreeKind::True | MarkerTreeKind::False => Vec::new(),
        MarkerTreeKind::Version(test) => test.edges().map(|(_, branch)| branch).collect(),
        MarkerTreeKind::String(test) => test.children().map(|(_, branch)| branch).collect(),
        MarkerTreeKind::In(test) => test.children().map(|(_, branch)| branch).collect(),
        MarkerTreeKind::Contains(test) => test.children().map(|(_, branch)| branch).collect(),
        MarkerTreeKind::Extra(test) => test.children().map(|(_, branch)| branch).collect(),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn markers_are_compared_by_where_they_hold() {
        let [below, respelled, wider, above] = [
            "python_version < '3.10'",
            "(python_full_version<\"3.10\")",
            "python_version < '3.11'",
            "python_version >= '3.10'",
        ]
        .map(Marker::parse);
        assert_eq!(below, respelled);
        assert!(below.implies(&wider) && !wider.implies(&below));
        assert!(wider.may_overlap(&above) && !below.may_overlap(&above));
        assert_eq!(below.or(&above), Some(Marker::ALWAYS));
    }

    #[test]
    fn what_is_not_understood_is_kept_as_text() {
        let many: Vec<String> = (0..50).map(|at| format!("extra == 'e{at}'")).collect();
        for written in [
            "python_version < 'x'".to_owned(),
            "'a' in extras".to_owned(),
            "python_version > '3.18446744073709551615'".to_owned(),
            "(".repeat(100_000),
            many.join(" or "),
        ] {
            let marker = Marker::parse(&written);
            assert_eq!(marker, Marker::Opaque(written));
            assert!(!Marker::ALWAYS.implies(&marker));
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 5000, failure_persistence: None, ..ProptestConfig::default() })]
        #[test]
        fn no_marker_makes_the_parser_panic(
            written in "((python_version|python_full_version|platform_version|os_name|extra|'3') (<|<=|==|===|!=|>|~=|in|not in) \
                (os_name|python_version|'(3|3\\.1|3\\.\\*|3\\.1\\.\\*|3\\.1\\.0|3\\.1\\.2a1|1!3|3\\.1\\+a|3\\.1 3\\.2\\.1|a|)')( and | or )){1,3}os_name == 'a'"
        ) {
            let marker = Marker::parse(&written);
            prop_assert!(marker.implies(&marker) && !marker.to_string().is_empty());
        }
    }
}
