//! Macros are not expanded, but the items that are written in their arguments are read.

use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode, T, ast};

use super::attributes::{self, Attributes};
use super::{ItemReader, condition, under};
use crate::code::rust::parse::{self, tokens};
use crate::code::rust::uses::words;
use crate::code::syntax::{Declared, DeclaredKind, Term, Visible};

/// Each level parses its text again.
const MOST_MACRO_LEVELS: usize = 8;

impl ItemReader {
    /// A macro may put the items that it is given behind a feature, which may stand at their start.
    pub(super) fn macro_call(self, call: &ast::MacroCall) -> Vec<Declared> {
        let Some(arguments) = call.token_tree() else {
            return Vec::new();
        };
        let mut terms = Vec::from_iter(
            call.path()
                .and_then(|it| words(&it).pop())
                .map(Term::InMacro),
        );
        let mut start = tokens(arguments.syntax())
            .skip(1)
            .filter(|it| !it.kind().is_trivia());
        if start.nth(1).is_some_and(|it| it.kind() == T![!])
            && let Some(first) = arguments.syntax().first_child()
        {
            terms.extend(condition::terms(&attributes::inside(&first.to_string())));
        }
        if tokens(arguments.syntax())
            .filter(|it| !it.kind().is_trivia())
            .count()
            == 2
        {
            let name = call
                .path()
                .and_then(|it| words(&it).pop())
                .unwrap_or_default();
            return vec![Declared::new(
                &format!("{name}!"),
                DeclaredKind::Expansion,
                self.bytes(call.syntax()),
            )];
        }
        let mut declared = self.in_macro(arguments.syntax());
        // The outer macro may export it.
        for inner in declared.iter_mut().filter(|it| it.name.ends_with('!')) {
            inner.visible = inner.visible.max(Visible::Unlisted);
        }
        under(&terms, declared)
    }

    pub(super) fn macro_rules(
        self,
        rules: &ast::MacroRules,
        attributes: &Attributes,
    ) -> Vec<Declared> {
        let mut declared = mentioned(rules.syntax());
        declared.extend(self.named(rules.syntax()).map(|own| Declared {
            name: format!("{}!", own.name),
            kind: DeclaredKind::Function,
            members: self.fixed_items(rules),
            terms: [own.terms.clone(), gates(rules)].concat(),
            visible: if attributes.has("macro_export") {
                attributes.visible()
            } else {
                Visible::Inside
            },
            ..own
        }));
        declared
    }

    /// What a macro makes if its only rule takes nothing.
    fn fixed_items(self, rules: &ast::MacroRules) -> Vec<Declared> {
        let parts = Vec::from_iter(
            rules
                .token_tree()
                .into_iter()
                .flat_map(|it| it.syntax().children()),
        );
        match &parts[..] {
            [pattern, body] if pattern.text() == "()" => self.in_macro(body),
            _ => Vec::new(),
        }
    }

    /// The items in a macro's arguments, or in their braces. Any other word there may name something that it makes.
    fn in_macro(self, arguments: &SyntaxNode) -> Vec<Declared> {
        let text = arguments.to_string();
        let inside = text.get(1..text.len().saturating_sub(1));
        let Some(inside) = inside.filter(|_| self.macro_levels < MOST_MACRO_LEVELS) else {
            return mentioned(arguments);
        };
        let macro_levels = self.macro_levels + 1;
        let mut words = tokens(arguments)
            .skip(1)
            .filter(|it| !it.kind().is_trivia());
        if words.next().is_some_and(|it| it.kind() == T![if]) {
            return ItemReader {
                macro_levels,
                ..self
            }
            .branches(arguments);
        }
        let inner = ItemReader {
            shift: self.bytes(arguments).start + 1,
            macro_levels,
            ..self
        };
        if let Some(tree) = parse::items(inside) {
            return inner.items(&tree);
        }
        // The macro has a syntax of its own, and may make more than what could be made out.
        let mut declared = parse::loose_tree(inside)
            .map(|it| inner.items(&it))
            .unwrap_or_default();
        // One that seems private may have lost its `pub` to that syntax.
        declared.retain(|it| it.visible != Visible::Inside);
        for item in &mut declared {
            item.is_open = true;
        }
        declared.extend(mentioned(arguments));
        declared
    }

    /// `if #[cfg(a)] { … } else { … }`, as `cfg_if!` takes it.
    fn branches(self, arguments: &SyntaxNode) -> Vec<Declared> {
        let mut declared = Vec::new();
        let mut test = None;
        let mut is_decided = false;
        for part in arguments.children() {
            if part.first_token().is_some_and(|it| it.kind() == T!['[']) {
                test = condition::list(&attributes::inside(&part.to_string()), "cfg")
                    .map(|it| it.concat());
                continue;
            }
            let test = test.take().unwrap_or_else(|| "all()".to_owned());
            let mut terms = condition::terms(&test);
            terms.extend(is_decided.then_some(Term::OtherPlatform));
            // A feature may be off, so the branches after it are this platform's too.
            is_decided |= condition::holds(&test) == Some(true) && !test.contains("feature");
            declared.extend(under(&terms, self.in_macro(&part)));
        }
        declared
    }
}

/// The features behind which a macro of one rule puts the items that it is given.
fn gates(rules: &ast::MacroRules) -> Vec<Term> {
    let parts = Vec::from_iter(
        rules
            .token_tree()
            .into_iter()
            .flat_map(|it| it.syntax().children()),
    );
    let [pattern, body] = &parts[..] else {
        return Vec::new();
    };
    let takes_items = tokens(pattern).any(|it| it.text() == "item");
    let written = body
        .descendants()
        .filter(|_| takes_items)
        .map(|it| attributes::inside(&it.to_string()));
    let conditions =
        Vec::from_iter(written.filter_map(|it| Some(condition::list(&it, "cfg")?.concat())));
    let [only] = &conditions[..] else {
        return Vec::new();
    };
    let gate = |term| {
        if let Term::Feature(name) = term {
            Some(Term::Gate(name))
        } else {
            None
        }
    };
    condition::terms(only)
        .into_iter()
        .filter_map(gate)
        .collect()
}

/// For `include!("a.rs")`. A path that is put together names no file that can be found.
pub fn included_file(call: &ast::MacroCall) -> Option<String> {
    let arguments = call
        .token_tree()
        .filter(|_| {
            call.path()
                .is_some_and(|path| words(&path).last().is_some_and(|name| name == "include"))
        })?
        .to_string();
    Some(
        arguments
            .get(1..arguments.len() - 1)?
            .trim()
            .trim_matches('"')
            .to_owned(),
    )
}

/// The words of a macro that may be the names of what it makes.
fn mentioned(node: &SyntaxNode) -> Vec<Declared> {
    let names = tokens(node).filter(|token| token.kind() == SyntaxKind::IDENT);
    names.map(|name| Declared::hint(name.text())).collect()
}
