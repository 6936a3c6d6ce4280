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

/// What `subpath` leads to, with each `*` filled in.
pub fn matching(map: &Value, subpath: &str, holds: &dyn Fn(&str) -> bool) -> Vec<String> {
    let mut found = Vec::new();
    for (key, value) in subpaths(map) {
        let star = match key.split_once('*') {
            Some((start, end)) => subpath
                .strip_prefix(start)
                .and_then(|it| it.strip_suffix(end)),
            None => (key == subpath).then_some(""),
        };
        if let Some(star) = star {
            found.extend(targets(value, holds).iter().map(|it| it.replace('*', star)));
        }
    }
    found
}
