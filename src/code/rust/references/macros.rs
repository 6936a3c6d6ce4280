//! The code in the arguments and the rules of macros.

use super::{PathUse, Reader};
use crate::code::rust::parse;
use crate::code::rust::uses::words;
use ra_ap_syntax::AstNode;
use ra_ap_syntax::ast::{self};

/// Each level parses its text again.
const MOST_MACRO_LEVELS: usize = 16;

impl Reader {
    pub(super) fn macro_call(&mut self, call: &ast::MacroCall) {
        let mut path = call.path().as_ref().map(words).unwrap_or_default();
        if let [name] = &mut path[..]
            && !self.items.contains_key(name)
        {
            name.push('!');
        }
        self.follow(&path, self.offset(call.syntax()), PathUse::Value);
        if let Some(arguments) = call.token_tree() {
            self.in_macro(&arguments);
        }
    }

    /// The bodies of a macro's rules.
    pub(super) fn in_rules(&mut self, rules: &ast::MacroRules) {
        let parts = rules
            .token_tree()
            .into_iter()
            .flat_map(|it| it.syntax().children());
        for body in parts.skip(1).step_by(2).filter_map(ast::TokenTree::cast) {
            self.in_macro(&body);
        }
    }

    /// Most macros take expressions or statements. What can be made out as one of those is read.
    pub(super) fn in_macro(&mut self, arguments: &ast::TokenTree) {
        let text = arguments.to_string();
        let (start, end) = if text.starts_with('{') {
            ("fn f(){", "}")
        } else {
            ("fn f(){f(", ")}")
        };
        let inside = text
            .get(1..text.len().saturating_sub(1))
            .unwrap_or_default();
        let tree = parse::loose_tree(&[start, inside, end].concat());
        let Some(tree) = tree.ok().filter(|_| self.macro_levels < MOST_MACRO_LEVELS) else {
            self.out.is_partial = true;
            return;
        };
        let shift = (self.offset(arguments.syntax()) + 1).wrapping_sub(start.len());
        let outer = std::mem::replace(&mut self.shift, shift);
        self.macro_levels += 1;
        for (position, part) in tree.children().enumerate() {
            let wrapper = ast::Fn::cast(part.clone()).filter(|_| position == 0);
            match wrapper.and_then(|it| it.body()) {
                Some(body) => self.walk(body.syntax()),
                None => self.visit(&part),
            }
        }
        self.macro_levels -= 1;
        self.shift = outer;
    }
}
