//! What an item's attributes say of it.

use ra_ap_syntax::{AstNode, SyntaxNode, ast};

use crate::code::syntax::Visible;

/// Each without its brackets and its white space.
pub struct Attributes(Vec<String>);

impl Attributes {
    pub fn of(item: &SyntaxNode) -> Self {
        let inside = |attribute: ast::Attr| {
            let written: String = attribute.to_string().split_whitespace().collect();
            written
                .trim_start_matches(['#', '!', '['])
                .trim_end_matches(']')
                .to_owned()
        };
        Attributes(
            item.children()
                .filter_map(ast::Attr::cast)
                .map(inside)
                .collect(),
        )
    }

    pub fn has(&self, name: &str) -> bool {
        self.0
            .iter()
            .any(|attribute| attribute.split(['(', '=']).next() == Some(name))
    }

    pub fn is_for_tests(&self) -> bool {
        self.0
            .iter()
            .any(|attribute| attribute == "cfg(test)" || attribute == "test")
    }

    /// Of an item that is `pub`.
    pub fn visible(&self) -> Visible {
        if self.0.iter().any(|attribute| attribute == "doc(hidden)") {
            Visible::Unlisted
        } else {
            Visible::Public
        }
    }

    pub fn path(&self) -> Option<String> {
        self.0.iter().find_map(|attribute| {
            Some(
                attribute
                    .strip_prefix("path=")?
                    .trim_matches('"')
                    .to_owned(),
            )
        })
    }

    /// The name of the macro that a function derives.
    pub fn derived(&self) -> Option<&str> {
        self.0.iter().find_map(|attribute| {
            attribute
                .strip_prefix("proc_macro_derive(")?
                .split([',', ')'])
                .next()
        })
    }
}
