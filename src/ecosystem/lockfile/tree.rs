//! JSON, YAML and TOML as one kind of tree. Errors say what is wrong, without naming the file.

use jsonc_parser::ParseOptions;
use serde_json::{Map, Value};

pub const KEY_SEPARATOR: &str = " › ";

/// With the trailing commas that bun writes.
pub(super) fn of_json(text: &str) -> Result<Value, String> {
    let options = ParseOptions {
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        ..ParseOptions::default()
    };
    jsonc_parser::parse_to_serde_value(text, &options)
        .map_err(|error| format!("this is not valid JSON: {error}"))
}

pub(super) fn of_toml(text: &str) -> Result<Value, String> {
    let root: Value = toml::from_str(text).map_err(|error| {
        let before = text.bytes().take(error.span().map_or(0, |span| span.start));
        let line = before.filter(|&byte| byte == b'\n').count() + 1;
        format!("line {line} is not valid TOML: {}", error.message())
    })?;
    let has = |key| root.get(key).is_some();
    if root["package"].is_object() || has("project") || (has("tool") && !has("lock-version")) {
        return Err(
            "this is a project's manifest, not its lockfile; --lock alone finds that".to_owned(),
        );
    }
    Ok(root)
}

/// One tree for each document.
pub fn of_yaml(text: &str) -> Result<Vec<Value>, String> {
    // A large project's lockfile has more nodes than the parser allows by default. Aliases stay limited.
    let options = serde_saphyr::options! {
        budget: serde_saphyr::budget! { max_nodes: text.len(), max_events: 4 * text.len() + 16 },
        with_snippet: false,
    };
    serde_saphyr::from_str_multiple_with_options(text, options)
        .map_err(|error| format!("this is not valid YAML: {error}"))
}

pub fn members(table: &Value) -> impl Iterator<Item = (&str, &Value)> {
    table
        .as_object()
        .into_iter()
        .flatten()
        .map(|(key, value)| (key.as_str(), value))
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// A string, or whatever else stands there as it was written. Empty if nothing does.
pub fn written(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// Those of `keys` that a table has, in one line.
pub fn joined(table: &Value, keys: &[&str]) -> String {
    let present: Vec<String> = keys
        .iter()
        .filter_map(|key| table.get(key))
        .map(written)
        .collect();
    present.join(" ")
}

/// Empties a table of the tree. Anything else under that key stays where it is.
pub fn take_members(root: &mut Value, key: &str) -> Map<String, Value> {
    root.get_mut(key)
        .and_then(Value::as_object_mut)
        .map(std::mem::take)
        .unwrap_or_default()
}

/// `packages › node_modules/a`
pub fn nested_key(outer: &str, inner: &str) -> String {
    let inner = if inner.is_empty() { "\"\"" } else { inner };
    format!("{outer}{KEY_SEPARATOR}{inner}")
}
