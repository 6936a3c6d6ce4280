//! The `exports` and `imports` maps of a `package.json`.

use serde_json::Value;

/// Each key with its value. A map of conditions, or a lone path, is the value of `.`.
pub fn subpaths(map: &Value) -> Vec<(&str, &Value)> {
    match map {
        Value::Null => Vec::new(),
        Value::Object(map) if map.keys().any(|key| key.starts_with(['.', '#'])) => map
            .iter()
            .map(|(key, value)| (key.as_str(), value))
            .collect(),
        whole => vec![(".", whole)],
    }
}

/// The paths under the conditions that hold, in the order in which they are tried.
pub fn targets<'v>(value: &'v Value, holds: &dyn Fn(&str) -> bool) -> Vec<&'v str> {
    match value {
        Value::String(target) => vec![target],
        Value::Array(choices) => choices.iter().flat_map(|it| targets(it, holds)).collect(),
        Value::Object(choices) => choices
            .iter()
            .filter(|(condition, _)| holds(condition))
            .flat_map(|(_, it)| targets(it, holds))
            .collect(),
        _ => Vec::new(),
    }
}

/// All that `subpath` may lead to under any key, with each `*` filled in.
pub fn matching(map: &Value, subpath: &str, holds: &dyn Fn(&str) -> bool) -> Vec<String> {
    let mut found = Vec::new();
    for (key, value) in subpaths(map) {
        if let Some(star) = star(key, subpath) {
            found.extend(targets(value, holds).iter().map(|it| it.replace('*', star)));
        }
    }
    found
}

/// The one that Node takes.
pub fn taken(map: &Value, subpath: &str, holds: &dyn Fn(&str) -> bool) -> Option<String> {
    best(subpaths(map).into_iter(), subpath, holds)
}

/// An exact key comes first, then the pattern with the longest start. Its value may be `null`, which excludes the path.
pub fn best<'v>(
    keys: impl Iterator<Item = (&'v str, &'v Value)>,
    subpath: &str,
    holds: &dyn Fn(&str) -> bool,
) -> Option<String> {
    let fitting = keys.filter_map(|(key, value)| Some((key, value, star(key, subpath)?)));
    let (_, value, star) =
        fitting.max_by_key(|(key, ..)| (key.find('*').unwrap_or(usize::MAX), key.len()))?;
    Some(targets(value, holds).first()?.replace('*', star))
}

/// What the `*` of a key stands for in a path that fits it.
fn star<'s>(key: &str, subpath: &'s str) -> Option<&'s str> {
    match key.split_once('*') {
        Some((start, end)) => subpath.strip_prefix(start)?.strip_suffix(end),
        None => (key == subpath).then_some(""),
    }
}
