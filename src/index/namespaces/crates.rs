//! What only a crate's graph is asked: where an item comes from, and which features are on.

use super::graph::{ItemId, Namespaces};
use crate::code::Language;

impl Namespaces<'_> {
    /// The last word of what it stands for, if that is in Rust's standard library.
    pub fn standard_name(&self, id: ItemId) -> Option<&str> {
        let path = &self[id].route.as_ref()?.path;
        let import = self[id]
            .parent
            .and_then(|it| self[it].members.get(path.first()?));
        let imported = import.and_then(|&it| self[it].route.as_ref());
        let first = imported
            .filter(|_| import != Some(&id))
            .map_or(path, |it| &it.path)
            .first()?;
        let is_standard = ["std", "core", "alloc"].contains(&first.as_str());
        (is_standard && self.language == Language::Rust).then_some(path.last()?)
    }

    /// The name of the other crate that it is written in, if that was read.
    pub fn other_crate(&self, id: ItemId) -> Option<&str> {
        let root = self.ancestors(id).last()?;
        let is_other = self.extern_crates.values().any(|it| *it == root);
        is_other.then_some(&self[root].name)
    }

    /// The other crate that a type comes from. If that was not read, any import may be a type.
    pub fn origin(&self, id: ItemId) -> Option<&str> {
        let item = &self[id];
        let import = item.route.as_ref();
        match import.filter(|_| self.language == Language::Rust && item.value_types.is_empty()) {
            Some(route) => route.path.first().map(String::as_str),
            None => self.other_crate(id).filter(|_| item.kind.is_type()),
        }
    }

    pub fn is_given_to_macro(&self, name: &str) -> bool {
        self.macro_words.contains(name)
    }

    /// Those that are on when these are asked for.
    pub fn enabled_features<'f>(&'f self, mut waiting: Vec<&'f str>) -> Vec<&'f str> {
        let mut enabled = Vec::new();
        while let Some(feature) = waiting.pop() {
            if !enabled.contains(&feature) {
                enabled.push(feature);
                waiting.extend(
                    self.features
                        .get(feature)
                        .into_iter()
                        .flatten()
                        .map(String::as_str),
                );
            }
        }
        enabled
    }
}
