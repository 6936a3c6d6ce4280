//! Walks the syntax tree into a graph. Items are the graph's names; local variables, which neither hide
//! a module nor outlive the next `let`, are temporaries.

mod expressions;
mod imports;
mod items;
mod macros;
mod variables;

use ra_ap_syntax::{AstNode, AstToken, SyntaxKind, SyntaxNode, SyntaxToken, ast};

use self::variables::LocalVariables;
use crate::code::program::{Graph, NodeId, ScopeKind};

pub fn file(root: &SyntaxNode, graph: &mut Graph) {
    let mut lowering = RustLowering {
        graph,
        variables: LocalVariables::default(),
        operands: Vec::new(),
        results: Vec::new(),
        module_folder: String::new(),
        crate_root: None,
    };
    lowering.value(root);
}

struct RustLowering<'a> {
    graph: &'a mut Graph,
    variables: LocalVariables,
    /// The parts of all the values that are being built, innermost last.
    operands: Vec<NodeId>,
    /// What the open functions return, innermost last.
    results: Vec<NodeId>,
    /// The inline modules around this place, each with a slash.
    module_folder: String,
    crate_root: Option<NodeId>,
}

impl RustLowering<'_> {
    fn value(&mut self, node: &SyntaxNode) -> NodeId {
        match ast::Item::cast(node.clone()) {
            Some(item) => self.item(&item),
            None => self.expression(node),
        }
    }

    /// For what is no value itself, but may hold code.
    fn walk(&mut self, node: &SyntaxNode) -> NodeId {
        for child in node.children() {
            self.value(&child);
        }
        NodeId::UNKNOWN
    }

    fn part(&mut self, part: Option<impl AstNode>) -> NodeId {
        part.map_or(NodeId::UNKNOWN, |part| self.value(part.syntax()))
    }

    fn combine(
        &mut self,
        parts: impl IntoIterator<Item = SyntaxNode>,
        build: impl FnOnce(&mut Graph, &[NodeId]) -> NodeId,
    ) -> NodeId {
        let first = self.operands.len();
        for part in parts {
            let value = self.value(&part);
            self.operands.push(value);
        }
        self.gather(first, build)
    }

    /// Builds one value from the operands that were pushed since there were `first` of them.
    fn gather(
        &mut self,
        first: usize,
        build: impl FnOnce(&mut Graph, &[NodeId]) -> NodeId,
    ) -> NodeId {
        let value = build(self.graph, &self.operands[first..]);
        self.operands.truncate(first);
        value
    }

    fn scoped(&mut self, inside: impl FnOnce(&mut Self) -> NodeId) -> NodeId {
        let outer = self.variables.count();
        self.graph.open_scope(ScopeKind::Block);
        let value = inside(self);
        self.graph.close_scope();
        self.variables.truncate(outer);
        value
    }

    fn bind(&mut self, name: &SyntaxToken, value: NodeId) {
        let variable = self.graph.temporary();
        self.graph.assign(variable, value);
        self.variables.push(spelling(name), variable);
    }

    /// The one variable that stands for a field (`self.`) or a function (`Self::`) of this name in the whole file.
    fn own(&mut self, prefix: &str, name: &SyntaxToken) -> NodeId {
        self.graph
            .name(&[prefix, spelling(name)].concat(), start(name))
    }

    /// A path in an expression, a type or an import. Only a single name can be a variable.
    fn path(&mut self, segments: &[SyntaxToken]) -> NodeId {
        match segments {
            [only] if let Some(variable) = self.variables.get(spelling(only)) => variable,
            [own, function] if own.text() == "Self" => self.own(OWN_FUNCTION, function),
            _ => self.item_path(segments),
        }
    }

    fn item_path(&mut self, segments: &[SyntaxToken]) -> NodeId {
        let mut steps = segments
            .iter()
            .skip_while(|step| matches!(step.text(), "self" | "super"));
        let Some(root) = steps.next() else {
            return NodeId::UNKNOWN;
        };
        let root = self.path_root(root);
        steps.fold(root, |outer, step| {
            self.graph.member(outer, spelling(step), start(step))
        })
    }

    fn literal(&mut self, token: &SyntaxToken) -> NodeId {
        match string(token) {
            Some(value) => self
                .graph
                .literal(&value, start(token)..token.text_range().end().into()),
            None => NodeId::UNKNOWN,
        }
    }
}

const OWN_FIELD: &str = "self.";
const OWN_FUNCTION: &str = "Self::";

fn start(token: &SyntaxToken) -> u32 {
    token.text_range().start().into()
}

fn spelling(name: &SyntaxToken) -> &str {
    name.text().trim_start_matches("r#")
}

/// The token of a name, a reference to one, or a literal.
fn token_of(node: Option<impl AstNode>) -> Option<SyntaxToken> {
    node?.syntax().last_token()
}

fn string(token: &SyntaxToken) -> Option<String> {
    Some(
        ast::AnyString::cast(token.clone())?
            .value()
            .ok()?
            .into_owned(),
    )
}

/// Whether it can be a step of a path.
fn is_name(token: &SyntaxToken) -> bool {
    matches!(
        token.kind(),
        SyntaxKind::IDENT
            | SyntaxKind::SELF_KW
            | SyntaxKind::SELF_TYPE_KW
            | SyntaxKind::SUPER_KW
            | SyntaxKind::CRATE_KW
    )
}
