//! A macro's input and a macro's body are only tokens. What looks like code in them is read as code:
//! paths, calls, methods, `let`, `use`, `mod` and `unsafe`.

use ra_ap_syntax::{
    AstNode, NodeOrToken, SyntaxElement, SyntaxKind, SyntaxNode, SyntaxToken, T, ast,
};

use super::{OWN_FIELD, RustLowering, is_name, spelling, start, string, token_of};
use crate::code::program::{Graph, NodeId, Sign};
use crate::code::rust::parse;
use crate::code::rust::specifier::{IN_MODULE, MANIFEST_FOLDER};

/// What is left to read between two separators.
type UnreadTokens<'a> = &'a [SyntaxElement];

impl RustLowering<'_> {
    pub(super) fn macro_call(&mut self, call: &ast::MacroCall) -> NodeId {
        match (token_of(call.path()), call.token_tree()) {
            (Some(name), Some(input)) => {
                let parent = call.syntax().parent().map(|parent| parent.kind());
                if matches!(
                    parent,
                    Some(SyntaxKind::SOURCE_FILE | SyntaxKind::ITEM_LIST)
                ) {
                    self.mention_modules(input.syntax());
                }
                self.expand(&name, input.syntax())
            }
            _ => NodeId::UNKNOWN,
        }
    }

    /// A macro that stands among items can declare a module of any name that it is given.
    fn mention_modules(&mut self, input: &SyntaxNode) {
        let names = parse::tokens(input).filter(|token| token.kind() == SyntaxKind::IDENT);
        for name in names {
            let at = start(&name);
            let path = [IN_MODULE, spelling(&name)].concat();
            self.graph.literal(&path, at..at);
        }
    }

    fn expand(&mut self, name: &SyntaxToken, input: &SyntaxNode) -> NodeId {
        let at = start(name);
        match spelling(name) {
            "stringify" => NodeId::UNKNOWN,
            "concat" => self.group(input, Graph::concat),
            "vec" => self.group(input, Graph::derived),
            "try" | "dbg" => self.group(input, Graph::either),
            "include" => {
                let path = self.group(input, Graph::either);
                self.graph.module(path, at);
                NodeId::UNKNOWN
            }
            other => {
                let callee = self.graph.name(&format!("{other}!"), at);
                let value = self.group(input, |graph, arguments| graph.call(callee, arguments, at));
                if other == "env" && names_manifest_folder(input) {
                    self.graph.literal(MANIFEST_FOLDER, at..at)
                } else {
                    value
                }
            }
        }
    }

    /// One value from those between the commas and semicolons in a pair of brackets.
    pub(super) fn group(
        &mut self,
        tree: &SyntaxNode,
        build: impl FnOnce(&mut Graph, &[NodeId]) -> NodeId,
    ) -> NodeId {
        let elements: Vec<SyntaxElement> = tree
            .children_with_tokens()
            .filter(|element| !element.kind().is_trivia())
            .collect();
        let inside = elements
            .get(1..elements.len().saturating_sub(1))
            .unwrap_or_default();
        let outer = self.variables.count();
        let first = self.operands.len();
        for phrase in inside.split(|element| matches!(element.kind(), T![,] | T![;])) {
            if !phrase.is_empty() {
                let value = self.phrase(phrase);
                self.operands.push(value);
            }
        }
        self.variables.truncate(outer);
        self.gather(first, build)
    }

    fn phrase(&mut self, mut rest: UnreadTokens<'_>) -> NodeId {
        let first = self.operands.len();
        let mut bound = None;
        while let [head, tail @ ..] = rest {
            rest = tail;
            let value = match head {
                NodeOrToken::Node(tree) => self.group(tree, Graph::derived),
                NodeOrToken::Token(token) if is_name(token) => self.named(token, &mut rest),
                NodeOrToken::Token(token) if token.kind().is_literal() => self.template(token),
                NodeOrToken::Token(token) => {
                    if token.kind() == T![let] {
                        take(&mut rest, T![mut]);
                        bound = take(&mut rest, SyntaxKind::IDENT);
                    }
                    self.keyword(token, &mut rest);
                    continue;
                }
            };
            let value = self.suffixes(value, &mut rest);
            self.operands.push(value);
        }
        let value = self.gather(first, |graph, parts| match parts {
            [only] => *only,
            _ => graph.either(parts),
        });
        if let Some(name) = bound {
            self.bind(name, value);
        }
        value
    }

    fn keyword(&mut self, keyword: &SyntaxToken, rest: &mut UnreadTokens<'_>) {
        match (keyword.kind(), rest.first().map(SyntaxElement::kind)) {
            (T![unsafe], Some(SyntaxKind::TOKEN_TREE)) if is_block(rest.first()) => {
                self.mark_unsafe(Some(keyword.clone()), "unsafe block");
            }
            (T![unsafe], Some(T![impl])) => self.mark_unsafe(Some(keyword.clone()), "unsafe impl"),
            (T![unsafe], Some(T![fn] | T![extern])) if names_a_function(rest) => {
                self.mark_unsafe(Some(keyword.clone()), "unsafe fn");
            }
            (T![extern], Some(SyntaxKind::STRING)) if is_block(rest.get(1)) => {
                self.graph
                    .mark(Sign::Native, "extern block", start(keyword));
            }
            (T![extern], Some(T![crate])) => {
                self.use_tree(std::mem::take(rest).iter().skip(1).cloned());
            }
            (T![use], Some(next)) if next != T![<] => {
                self.use_tree(std::mem::take(rest).iter().cloned());
            }
            (T![mod], _) if let [NodeOrToken::Token(name)] = rest => self.module_file(name),
            // A definition's name, or a macro's parameter, refers to nothing.
            (T![fn] | T![$], _) => {
                take(rest, SyntaxKind::IDENT);
            }
            _ => {}
        }
    }

    /// A path, a field of `self` or another macro's call.
    fn named(&mut self, first: &SyntaxToken, rest: &mut UnreadTokens<'_>) -> NodeId {
        let mut names = vec![first.clone()];
        while let [one, other, NodeOrToken::Token(name), tail @ ..] = *rest
            && [one.kind(), other.kind()] == [T![:]; 2]
            && is_name(name)
        {
            names.push(name.clone());
            *rest = tail;
        }
        match *rest {
            [bang, NodeOrToken::Node(input), tail @ ..] if bang.kind() == T![!] => {
                *rest = tail;
                self.expand(names.last().unwrap_or(first), input)
            }
            [dot, NodeOrToken::Token(field), tail @ ..]
                if first.text() == "self" && dot.kind() == T![.] =>
            {
                *rest = tail;
                self.own(OWN_FIELD, field)
            }
            [equals, NodeOrToken::Token(path), ..]
                if first.text() == "path" && equals.kind() == T![=] =>
            {
                if let Some(path) = string(path) {
                    self.import_in_module(&path, start(first));
                }
                NodeId::UNKNOWN
            }
            _ => self.path(&names),
        }
    }

    /// Calls, methods, `?` and `.await`.
    fn suffixes(&mut self, mut value: NodeId, rest: &mut UnreadTokens<'_>) -> NodeId {
        loop {
            *rest = match *rest {
                [NodeOrToken::Node(arguments), tail @ ..] if opens_with(arguments, T!['(']) => {
                    // The last byte of the name before it.
                    let at = u32::from(arguments.text_range().start()).saturating_sub(1);
                    value = self.group(arguments, |graph, arguments| {
                        graph.call(value, arguments, at)
                    });
                    tail
                }
                [dot, NodeOrToken::Token(name), tail @ ..]
                    if dot.kind() == T![.] && name.kind().is_any_identifier() =>
                {
                    if name.text() != "await" {
                        value = self.graph.member(value, spelling(name), start(name));
                    }
                    tail
                }
                [mark, tail @ ..] if mark.kind() == T![?] => tail,
                _ => return value,
            };
        }
    }

    /// A string, with the variables that it names as in `"{name}"`.
    fn template(&mut self, token: &SyntaxToken) -> NodeId {
        let first = self.operands.len();
        let literal = self.literal(token);
        self.operands.push(literal);
        for hole in token.text().split('{').skip(1) {
            let name = hole.split(['}', ':']).next().unwrap_or_default();
            self.operands.extend(self.variables.get(name));
        }
        self.gather(first, |graph, parts| {
            if parts.len() == 1 {
                literal
            } else {
                graph.concat(parts)
            }
        })
    }
}

fn names_manifest_folder(input: &SyntaxNode) -> bool {
    let variable = parse::tokens(input).find_map(|token| string(&token));
    variable.is_some_and(|variable| variable == "CARGO_MANIFEST_DIR")
}

/// The next token, if it is of this kind.
fn take<'a>(rest: &mut UnreadTokens<'a>, kind: SyntaxKind) -> Option<&'a SyntaxToken> {
    let (head, tail) = rest.split_first()?;
    let token = head.as_token().filter(|token| token.kind() == kind)?;
    *rest = tail;
    Some(token)
}

fn opens_with(tree: &SyntaxNode, bracket: SyntaxKind) -> bool {
    tree.first_token()
        .is_some_and(|token| token.kind() == bracket)
}

fn is_block(element: Option<&SyntaxElement>) -> bool {
    element
        .and_then(SyntaxElement::as_node)
        .is_some_and(|tree| opens_with(tree, T!['{']))
}

/// `fn name` or `extern "C" fn name`, but not the type `fn(…)`.
fn names_a_function(rest: UnreadTokens<'_>) -> bool {
    rest.windows(2)
        .take(3)
        .any(|pair| pair[0].kind() == T![fn] && pair[1].as_token().is_some())
}
