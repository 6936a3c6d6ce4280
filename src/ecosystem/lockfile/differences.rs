//! Compares passages value by value, knowing nothing of what they mean.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde_json::Value;

use super::reading::Passage;
use super::tree::nested_key;
use crate::base::side::{Pair, Side};
use crate::fetch::without_secrets;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    pub key: String,
    /// As JSON, without the logins in addresses. Of a list, only the items that the other side lacks.
    pub values: Pair<Option<String>>,
}

pub fn between(passages: Pair<Vec<&Passage>>) -> Vec<Difference> {
    let mut by_key: BTreeMap<&str, Pair<Vec<&Value>>> = BTreeMap::new();
    for side in Side::BOTH {
        for passage in &passages[side] {
            by_key.entry(&passage.key).or_default()[side].push(&passage.value);
        }
    }
    let mut differences = Vec::new();
    for (key, mut values) in by_key {
        // Several entries may be read from one passage.
        values.old.dedup();
        values.new.dedup();
        for index in 0..values.old.len().max(values.new.len()) {
            compare(
                key,
                values.as_ref().map(|values| values.get(index).copied()),
                &mut differences,
            );
        }
    }
    differences
}

/// The parsers limit the depth of a tree, and so of this recursion.
fn compare(key: &str, values: Pair<Option<&Value>>, differences: &mut Vec<Difference>) {
    let shown = match (values.old, values.new) {
        (old, new) if old == new => return,
        (Some(Value::Object(old)), Some(Value::Object(new))) => {
            for inner in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
                compare(
                    &nested_key(key, inner),
                    Pair::new(old.get(inner), new.get(inner)),
                    differences,
                );
            }
            return;
        }
        (Some(Value::Array(old)), Some(Value::Array(new))) => changed_items(Pair::new(old, new)),
        _ => values.map(|value| value.map(Value::to_string)),
    };
    differences.push(Difference {
        key: without_secrets(key),
        values: shown.map(|value| value.as_deref().map(without_secrets)),
    });
}

/// All of them, if only their order or number changed.
fn changed_items(lists: Pair<&[Value]>) -> Pair<Option<String>> {
    let items = lists.map(|list| list.iter().map(Value::to_string).collect::<Vec<_>>());
    let sets = items
        .as_ref()
        .map(|items| items.iter().collect::<HashSet<_>>());
    let is_shared = |item: &String| sets.old.contains(item) && sets.new.contains(item);
    let has_other_items = sets.differs();
    items.as_ref().map(|items| {
        let shown: Vec<&str> = items
            .iter()
            .filter(|item| !has_other_items || !is_shared(item))
            .map(String::as_str)
            .collect();
        (!shown.is_empty()).then(|| shown.join(", "))
    })
}
