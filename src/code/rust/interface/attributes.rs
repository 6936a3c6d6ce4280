//! What an item's attributes say of it.

use ra_ap_syntax::{AstNode, SyntaxNode, ast};

use super::condition::{self, list};
use crate::code::syntax::{Term, Type, Visible};

/// Each without its brackets and its white space. A `cfg_attr` that holds stands for what it adds.
pub struct Attributes(Vec<String>);

impl Attributes {
    /// With those at the start of its body.
    pub fn of(item: &SyntaxNode) -> Self {
        let body = item.children().filter_map(ast::ItemList::cast);
        let all = item
            .children()
            .chain(body.flat_map(|it| it.syntax().children()));
        let mut waiting: Vec<String> = all
            .filter_map(ast::Attr::cast)
            .map(|it| inside(&it.to_string()))
            .collect();
        let mut found = Vec::new();
        while let Some(attribute) = waiting.pop() {
            match list(&attribute, "cfg_attr").as_deref() {
                Some([test, added @ ..]) if condition::holds(test) != Some(false) => {
                    waiting.extend(added.iter().map(|&it| it.to_owned()));
                }
                _ => match list(&attribute, "unsafe").as_deref() {
                    Some([inner]) => found.push((*inner).to_owned()),
                    _ => found.push(attribute),
                },
            }
        }
        Attributes(found)
    }

    pub fn has(&self, name: &str) -> bool {
        let mut names = self.0.iter().filter_map(|it| it.split(['(', '=']).next());
        names.any(|it| it == name)
    }

    /// The items of every `name(…)`.
    fn listed<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        self.0.iter().filter_map(|it| list(it, name)).flatten()
    }

    /// Of `name = "…"`.
    pub fn value(&self, name: &str) -> Option<&str> {
        let mut values = self
            .0
            .iter()
            .filter_map(|it| it.strip_prefix(name)?.strip_prefix('='));
        Some(values.next()?.trim_matches('"'))
    }

    /// Of an `extern` block, on which the language knows only a few.
    pub fn has_macro(&self) -> bool {
        let known = [
            "cfg",
            "cfg_attr",
            "link",
            "doc",
            "allow",
            "warn",
            "deny",
            "expect",
            "deprecated",
        ];
        let mut names = self.0.iter().filter_map(|it| it.split(['(', '=']).next());
        names.any(|it| !known.contains(&it))
    }

    pub fn is_for_tests(&self) -> bool {
        self.has("test") || self.listed("cfg").any(|it| it == "test")
    }

    /// Of an item that is `pub`. One that is hidden because it is deprecated still has its users.
    pub fn visible(&self) -> Visible {
        if self.listed("doc").any(|it| it == "hidden") && !self.has("deprecated") {
            Visible::Unlisted
        } else {
            Visible::Public
        }
    }

    /// The name of the macro that a function derives.
    pub fn derived(&self) -> Option<&str> {
        self.listed("proc_macro_derive").next()
    }

    pub fn conditions(&self) -> Vec<Term> {
        self.listed("cfg").flat_map(condition::terms).collect()
    }

    pub fn terms(&self) -> Vec<Term> {
        let mut terms = self.conditions();
        terms.extend(self.has("non_exhaustive").then_some(Term::NonExhaustive));
        terms.extend((self.visible() == Visible::Unlisted).then_some(Term::Hidden));
        let layouts = self.listed("repr").filter(|it| *it != "Rust");
        terms.extend(layouts.map(|it| Term::Repr(it.replace("packed(1)", "packed"))));
        let derived = self
            .listed("derive")
            .filter_map(|it| it.rsplit("::").next());
        terms.extend(derived.map(|it| Term::Implements(Type::named(it, Vec::new()))));
        let helpers = self
            .listed("proc_macro_derive")
            .filter_map(|it| list(it, "attributes"));
        terms.extend(helpers.flatten().map(|it| Term::Helper(it.to_owned())));
        let enabled = self
            .listed("target_feature")
            .filter_map(|it| it.split('"').nth(1));
        terms.extend(
            enabled
                .flat_map(|it| it.split(','))
                .map(|it| Term::TargetFeature(it.to_owned())),
        );
        terms
    }
}

/// `#[ a(b) ]` gives `a(b)`.
pub fn inside(written: &str) -> String {
    let tight: String = written.split_whitespace().collect();
    let start = tight.trim_start_matches(['#', '!', '[']);
    start.strip_suffix(']').unwrap_or(start).to_owned()
}
