//! The value of each expression. A type is a value too, and stands for any of its instances.

use ra_ap_syntax::ast::{
    self, ArithOp, BinaryOp, Expr, HasArgList, HasGenericArgs, HasLoopBody, HasName,
};
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode, SyntaxToken, match_ast};

use super::{OWN_FIELD, OWN_FUNCTION, RustLowering, spelling, start, token_of};
use crate::code::program::{Graph, NodeId, Sign};

/// Types that are used like their first argument, at once or after an `unwrap`.
const HOLDERS: [&str; 10] = [
    "Arc", "Box", "Lazy", "LazyLock", "Mutex", "OnceCell", "OnceLock", "Option", "Rc", "Result",
];

impl RustLowering<'_> {
    pub(super) fn expression(&mut self, node: &SyntaxNode) -> NodeId {
        match node.kind() {
            SyntaxKind::AWAIT_EXPR
            | SyntaxKind::CAST_EXPR
            | SyntaxKind::MACRO_EXPR
            | SyntaxKind::PAREN_EXPR
            | SyntaxKind::PATH_EXPR
            | SyntaxKind::PREFIX_EXPR
            | SyntaxKind::REF_EXPR
            | SyntaxKind::TRY_EXPR
            | SyntaxKind::GENERIC_ARG_LIST
            | SyntaxKind::PAREN_TYPE
            | SyntaxKind::PATH_TYPE
            | SyntaxKind::REF_TYPE
            | SyntaxKind::RET_TYPE
            | SyntaxKind::TYPE_ANCHOR
            | SyntaxKind::TYPE_ARG => self.combine(node.children(), Graph::either),
            SyntaxKind::ARRAY_EXPR
            | SyntaxKind::INDEX_EXPR
            | SyntaxKind::TUPLE_EXPR
            | SyntaxKind::RECORD_EXPR_FIELD_LIST
            | SyntaxKind::RECORD_EXPR_FIELD => self.combine(node.children(), Graph::derived),
            SyntaxKind::LITERAL if let Some(token) = node.last_token() => self.literal(&token),
            SyntaxKind::STMT_LIST | SyntaxKind::IF_EXPR | SyntaxKind::WHILE_EXPR => {
                self.scoped(|lowering| lowering.combine(node.children(), Graph::either))
            }
            SyntaxKind::CLOSURE_EXPR => self.callable(node),
            SyntaxKind::TOKEN_TREE => self.group(node, Graph::derived),
            SyntaxKind::RETURN_EXPR => {
                let result = self.combine(node.children(), Graph::either);
                self.results.push(result);
                NodeId::UNKNOWN
            }
            _ => self.compound(node),
        }
    }

    fn compound(&mut self, node: &SyntaxNode) -> NodeId {
        match_ast! {
            match node {
                ast::Path(path) => self.written_path(&path),
                ast::CallExpr(call) => self.call(&call),
                ast::MethodCallExpr(call) => self.method_call(&call),
                ast::FieldExpr(access) => self.field_access(&access),
                ast::BinExpr(operation) => self.operation(operation),
                ast::BlockExpr(block) => self.block(&block),
                ast::LetStmt(binding) => self.let_statement(&binding),
                ast::LetExpr(condition) => self.let_condition(&condition),
                ast::ForExpr(each) => self.for_loop(&each),
                ast::MatchExpr(choice) => self.arms(&choice),
                ast::RecordExpr(record) => self.record(&record),
                ast::RecordField(field) => self.field(token_of(field.name()), node),
                ast::TokenTreeMeta(attribute) => self.attribute(&attribute),
                _ => self.walk(node),
            }
        }
    }

    fn written_path(&mut self, path: &ast::Path) -> NodeId {
        let mut names: Vec<SyntaxToken> = Vec::new();
        let mut inner = NodeId::UNKNOWN;
        let mut anchor = None;
        let parts: Vec<ast::Path> =
            std::iter::successors(Some(path.clone()), ast::Path::qualifier).collect();
        for segment in parts.iter().rev().filter_map(ast::Path::segment) {
            let held = self.combine(segment.syntax().children(), Graph::either);
            match token_of(segment.name_ref()) {
                Some(name) => {
                    inner = if HOLDERS.contains(&name.text()) {
                        held
                    } else {
                        NodeId::UNKNOWN
                    };
                    names.push(name);
                }
                None => anchor = Some(held),
            }
        }
        match anchor {
            // `<a::B>::c`
            Some(anchor) => names.iter().fold(anchor, |outer, name| {
                self.graph.member(outer, spelling(name), start(name))
            }),
            None if inner != NodeId::UNKNOWN => inner,
            None => self.path(&names),
        }
    }

    fn call(&mut self, call: &ast::CallExpr) -> NodeId {
        let callee = self.part(call.expr());
        let at = token_of(call.expr()).map_or(0, |last| start(&last));
        self.apply(callee, call.arg_list(), at)
    }

    fn apply(&mut self, callee: NodeId, arguments: Option<ast::ArgList>, at: u32) -> NodeId {
        let arguments = arguments
            .into_iter()
            .flat_map(|list| list.syntax().children());
        self.combine(arguments, |graph, arguments| {
            graph.call(callee, arguments, at)
        })
    }

    fn method_call(&mut self, call: &ast::MethodCallExpr) -> NodeId {
        let receiver = self.part(call.receiver());
        self.part(call.generic_arg_list());
        let Some(name) = token_of(call.name_ref()) else {
            return NodeId::UNKNOWN;
        };
        let method = if is_self(call.receiver()) {
            self.own(OWN_FUNCTION, &name)
        } else {
            self.graph.member(receiver, spelling(&name), start(&name))
        };
        // As in `response.read_to_string(&mut text)`.
        for argument in call.arg_list().iter().flat_map(ast::ArgList::args) {
            if let Some(buffer) = self.lent_variable(&argument) {
                let content = self.graph.derived(&[receiver]);
                self.graph.assign(buffer, content);
            }
        }
        self.apply(method, call.arg_list(), start(&name))
    }

    fn lent_variable(&self, argument: &Expr) -> Option<NodeId> {
        let Expr::RefExpr(loan) = argument else {
            return None;
        };
        let Expr::PathExpr(lent) = loan.mut_token().and(loan.expr())? else {
            return None;
        };
        self.variables.get(spelling(&token_of(Some(lent))?))
    }

    fn field_access(&mut self, access: &ast::FieldExpr) -> NodeId {
        match token_of(access.name_ref()) {
            Some(name) if is_self(access.expr()) => self.own(OWN_FIELD, &name),
            _ => self.combine(access.syntax().children(), Graph::derived),
        }
    }

    fn record(&mut self, record: &ast::RecordExpr) -> NodeId {
        let is_own = token_of(record.path()).is_some_and(|name| name.text() == "Self");
        let Some(list) = record.record_expr_field_list().filter(|_| is_own) else {
            return self.combine(record.syntax().children(), Graph::derived);
        };
        for field in list.fields() {
            self.field(token_of(field.field_name()), field.syntax());
        }
        self.part(list.spread())
    }

    /// A chain such as `a + b + c` nests towards its start, and is taken apart in a loop.
    fn operation(&mut self, operation: ast::BinExpr) -> NodeId {
        let operator = operation.op_kind();
        if let Some(BinaryOp::Assignment { .. }) = operator {
            let target = self.part(operation.lhs());
            let value = self.part(operation.rhs());
            self.graph.assign(target, value);
            return NodeId::UNKNOWN;
        }
        let mut operands = Vec::new();
        let mut head = Some(Expr::BinExpr(operation));
        while let Some(Expr::BinExpr(inner)) = &head
            && inner.op_kind() == operator
        {
            operands.extend(inner.rhs());
            head = inner.lhs();
        }
        operands.extend(head);
        let operands = operands
            .iter()
            .rev()
            .map(|operand| operand.syntax().clone());
        match operator {
            Some(BinaryOp::ArithOp(ArithOp::Add)) => self.combine(operands, Graph::concat),
            Some(BinaryOp::ArithOp(_)) => self.combine(operands, Graph::derived),
            _ => self.combine(operands, |_, _| NodeId::UNKNOWN),
        }
    }

    fn block(&mut self, block: &ast::BlockExpr) -> NodeId {
        self.mark_unsafe(block.unsafe_token(), "unsafe block");
        self.combine(block.syntax().children(), Graph::either)
    }

    fn let_statement(&mut self, binding: &ast::LetStmt) -> NodeId {
        let parts = binding
            .syntax()
            .children()
            .filter(|part| !ast::Pat::can_cast(part.kind()));
        let value = self.combine(parts, Graph::either);
        self.bind_pattern(binding.pat(), value);
        NodeId::UNKNOWN
    }

    fn let_condition(&mut self, condition: &ast::LetExpr) -> NodeId {
        let value = self.part(condition.expr());
        self.bind_pattern(condition.pat(), value);
        NodeId::UNKNOWN
    }

    fn for_loop(&mut self, each: &ast::ForExpr) -> NodeId {
        let all = self.part(each.iterable());
        let item = self.graph.derived(&[all]);
        self.scoped(|lowering| {
            lowering.bind_pattern(each.pat(), item);
            lowering.part(each.loop_body())
        })
    }

    fn arms(&mut self, choice: &ast::MatchExpr) -> NodeId {
        let subject = self.part(choice.expr());
        let first = self.operands.len();
        for arm in choice
            .match_arm_list()
            .iter()
            .flat_map(ast::MatchArmList::arms)
        {
            let value = self.scoped(|lowering| {
                lowering.bind_pattern(arm.pat(), subject);
                lowering.part(arm.guard());
                lowering.part(arm.expr())
            });
            self.operands.push(value);
        }
        self.gather(first, Graph::either)
    }

    fn attribute(&mut self, attribute: &ast::TokenTreeMeta) -> NodeId {
        if let Some(name) = token_of(attribute.path()).filter(|name| name.text() == "link") {
            self.graph.mark(Sign::Native, "#[link]", start(&name));
        }
        self.part(attribute.token_tree())
    }
}

fn is_self(expression: Option<Expr>) -> bool {
    matches!(expression, Some(Expr::PathExpr(path)) if path.syntax().text() == "self")
}
