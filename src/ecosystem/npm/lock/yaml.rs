//! Reads YAML into the same values as JSON.

use serde_json::Value;

pub fn documents(text: &str) -> Result<Vec<Value>, String> {
    // A large project's lockfile has more nodes than the parser allows by default. Aliases stay limited.
    let options = serde_saphyr::options! {
        budget: serde_saphyr::budget! { max_nodes: text.len(), max_events: 4 * text.len() + 16 },
        with_snippet: false,
    };
    serde_saphyr::from_str_multiple_with_options(text, options)
        .map_err(|error| format!("this is not valid YAML: {error}"))
}

pub fn entries(table: &Value) -> impl Iterator<Item = (&String, &Value)> {
    table.as_object().into_iter().flatten()
}
