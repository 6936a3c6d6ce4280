//! `cfg` conditions. Where a crate declares a name for several platforms, the one for Linux on x86-64 counts.

use crate::code::syntax::Term;

/// No written condition is nested deeper.
const MOST_LEVELS: usize = 16;
const PLATFORM: [(&str, &str); 9] = [
    ("target_os", "linux"),
    ("target_family", "unix"),
    ("target_arch", "x86_64"),
    ("target_env", "gnu"),
    ("target_abi", ""),
    ("target_vendor", "unknown"),
    ("target_endian", "little"),
    ("target_pointer_width", "64"),
    ("panic", "unwind"),
];
const NEVER_SET: [&str; 5] = ["test", "doc", "docsrs", "doctest", "miri"];
const OTHER_SYSTEMS: [&str; 6] = ["windows", "bsd", "apple", "macos", "solaris", "wasm"];

/// The items of `name(a, b(c, d))`, which has no white space.
pub fn list<'a>(text: &'a str, name: &str) -> Option<Vec<&'a str>> {
    let inside = text
        .strip_prefix(name)?
        .strip_prefix('(')?
        .strip_suffix(')')?;
    let mut depth = 0;
    let mut is_quoted = false;
    let items = inside.split(|letter| {
        match letter {
            '"' => is_quoted = !is_quoted,
            '(' if !is_quoted => depth += 1,
            ')' if !is_quoted => depth -= 1,
            _ => {}
        }
        letter == ',' && depth == 0 && !is_quoted
    });
    Some(items.filter(|it| !it.is_empty()).collect())
}

/// With every feature on. `None` if it depends on what a build script sets.
pub fn holds(condition: &str) -> Option<bool> {
    within(condition, MOST_LEVELS)
}

fn within(condition: &str, levels: usize) -> Option<bool> {
    let levels = levels.checked_sub(1)?;
    // One part with the deciding answer settles it.
    let decide = |parts: Vec<&str>, deciding: bool| {
        let answers = Vec::from_iter(parts.into_iter().map(|it| within(it, levels)));
        let is_decided = answers.contains(&Some(deciding));
        (is_decided || !answers.contains(&None)).then_some(is_decided == deciding)
    };
    if let Some(parts) = list(condition, "all") {
        return decide(parts, false);
    }
    if let Some(parts) = list(condition, "any") {
        return decide(parts, true);
    }
    if let Some(parts) = list(condition, "not") {
        return decide(parts, true).map(|it| !it);
    }
    match condition.split_once('=') {
        Some(("feature" | "target_has_atomic", _)) => Some(true),
        Some((key, value)) => {
            Some(PLATFORM.iter().find(|(it, _)| *it == key)?.1 == value.trim_matches('"'))
        }
        // A build script may define short names such as `linux_android`.
        None if condition.contains("linux") || condition == "unix" => Some(true),
        None => (NEVER_SET.contains(&condition)
            || OTHER_SYSTEMS.iter().any(|it| condition.contains(it)))
        .then_some(false),
    }
}

/// The features that it needs, and whether it is for another platform.
pub fn terms(condition: &str) -> Vec<Term> {
    let parts = list(condition, "all").unwrap_or(vec![condition]);
    // Of a choice that needs several things, the first feature stands for all.
    let name = |choice: &str| {
        let needs = list(choice, "all").unwrap_or(vec![choice]);
        let feature = needs
            .into_iter()
            .find_map(|it| it.strip_prefix("feature="))?;
        Some(feature.trim_matches('"').to_owned())
    };
    let choices = |part| {
        list(part, "any")
            .unwrap_or(vec![part])
            .into_iter()
            .map(name)
            .collect::<Option<_>>()
    };
    let features = parts.into_iter().filter_map(choices).map(Term::Feature);
    let elsewhere = (holds(condition) == Some(false)).then_some(Term::OtherPlatform);
    features.chain(elsewhere).collect()
}
