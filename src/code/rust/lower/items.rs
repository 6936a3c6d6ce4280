//! Items, functions and patterns: what gives a name to a value.

use ra_ap_syntax::ast::{self, HasAttrs, HasName, Item};
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode, SyntaxToken, T};

use super::{OWN_FIELD, OWN_FUNCTION, RustLowering, start, token_of};
use crate::code::program::{Graph, NodeId, Sign};

impl RustLowering<'_> {
    /// Only a macro's call has a value.
    pub(super) fn item(&mut self, item: &Item) -> NodeId {
        if item.attrs().any(|attribute| is_for_tests(&attribute)) {
            return NodeId::UNKNOWN;
        }
        let node = item.syntax();
        match item {
            Item::MacroCall(call) => return self.macro_call(call),
            Item::Use(import) => self.use_tree(
                import
                    .use_tree()
                    .into_iter()
                    .map(|tree| tree.syntax().clone().into()),
            ),
            Item::ExternCrate(_) => self.use_tree(
                node.children_with_tokens()
                    .skip_while(|part| part.kind() != T![crate])
                    .skip(1),
            ),
            Item::Module(module) => self.module(module),
            Item::Fn(function) => self.function(function),
            Item::Const(constant) => self.named_value(constant.name(), node),
            Item::Static(global) => self.named_value(global.name(), node),
            Item::TypeAlias(alias) => self.named_value(alias.name(), node),
            Item::ExternBlock(block) => {
                if let Some(keyword) = block.abi().and_then(|abi| abi.extern_token()) {
                    self.graph
                        .mark(Sign::Native, "extern block", start(&keyword));
                }
                self.walk(node);
            }
            Item::Impl(block) => {
                self.mark_unsafe(block.unsafe_token(), "unsafe impl");
                self.walk(node);
            }
            _ => {
                self.walk(node);
            }
        }
        NodeId::UNKNOWN
    }

    pub(super) fn mark_unsafe(&mut self, keyword: Option<SyntaxToken>, name: &str) {
        if let Some(keyword) = keyword {
            self.graph.mark(Sign::Unsafe, name, start(&keyword));
        }
    }

    /// It is known by its type or by its value.
    fn named_value(&mut self, name: Option<ast::Name>, item: &SyntaxNode) {
        let value = self.combine(item.children(), Graph::either);
        if let Some(name) = token_of(name).filter(|_| !is_associated(item)) {
            self.define(&name, value);
        }
    }

    /// One that is declared with a type, or given a value in `Self { … }`.
    pub(super) fn field(&mut self, name: Option<SyntaxToken>, field: &SyntaxNode) -> NodeId {
        let value = self.combine(field.children(), Graph::either);
        if let Some(name) = name {
            let own = self.own(OWN_FIELD, &name);
            self.graph.assign(own, value);
        }
        value
    }

    fn function(&mut self, function: &ast::Fn) {
        self.mark_unsafe(function.unsafe_token(), "unsafe fn");
        let value = self.callable(function.syntax());
        let Some(name) = token_of(function.name()) else {
            return;
        };
        if is_associated(function.syntax()) {
            let own = self.own(OWN_FUNCTION, &name);
            self.graph.assign(own, value);
        } else {
            self.define(&name, value);
        }
    }

    /// A function or a closure. Its result is known by its type, its body or a `return`.
    pub(super) fn callable(&mut self, node: &SyntaxNode) -> NodeId {
        self.scoped(|lowering| {
            let first_parameter = lowering.operands.len();
            let first_result = lowering.results.len();
            for child in node.children() {
                if let Some(list) = ast::ParamList::cast(child.clone()) {
                    lowering.push_parameters(&list);
                } else {
                    let result = lowering.value(&child);
                    lowering.results.push(result);
                }
            }
            let result = lowering.graph.either(&lowering.results[first_result..]);
            lowering.results.truncate(first_result);
            lowering.gather(first_parameter, |graph, parameters| {
                graph.function(parameters, result)
            })
        })
    }

    fn push_parameters(&mut self, list: &ast::ParamList) {
        self.part(list.self_param());
        for parameter in list.params() {
            let variable = self.graph.temporary();
            let typed = self.part(parameter.ty());
            self.graph.assign(variable, typed);
            self.bind_pattern(parameter.pat(), variable);
            self.operands.push(variable);
        }
    }

    pub(super) fn bind_pattern(&mut self, pattern: Option<ast::Pat>, value: NodeId) {
        if let Some(pattern) = pattern {
            self.pattern(pattern.syntax(), value);
        }
    }

    /// `Some(a)` and `Ok(a)` hold the value itself, and any other shape a part of it.
    fn pattern(&mut self, pattern: &SyntaxNode, value: NodeId) {
        match pattern.kind() {
            SyntaxKind::NAME if let Some(name) = pattern.first_token() => self.bind(&name, value),
            SyntaxKind::PATH | SyntaxKind::MACRO_CALL | SyntaxKind::BLOCK_EXPR => {
                self.value(pattern);
            }
            kind => {
                let is_split = matches!(
                    kind,
                    SyntaxKind::TUPLE_PAT | SyntaxKind::SLICE_PAT | SyntaxKind::RECORD_PAT
                );
                let inner = if is_split {
                    self.graph.derived(&[value])
                } else {
                    value
                };
                for part in pattern.children() {
                    self.pattern(&part, inner);
                }
            }
        }
    }
}

/// Any other spelling may hold for a user too.
fn is_for_tests(attribute: &ast::Attr) -> bool {
    let text = attribute.syntax().to_string();
    text == "#[cfg(test)]" || text == "#[test]" || text.starts_with("#[cfg(all(test,")
}

fn is_associated(item: &SyntaxNode) -> bool {
    item.parent()
        .is_some_and(|list| list.kind() == SyntaxKind::ASSOC_ITEM_LIST)
}
