//! Walks a syntax tree into the graph. The parser's own visitor reaches every statement; `value` takes over
//! at each expression, and hands back to the visitor whatever gives no value.

mod bundles;
mod calls;
mod exports;
mod expressions;
mod functions;
mod imports;
mod members;
mod patterns;
mod statements;

use std::fmt::{self, Write};

use oxc_ast::ast::Program;
use oxc_ast_visit::VisitJs;

use crate::code::program::{Graph, NodeId, Visibility};

/// Wrappers and shims declare these only to supply what Node does.
const SUPPLIED_NAMES: [&str; 3] = ["require", "__dirname", "__filename"];

pub fn program(program: &Program<'_>, graph: &mut Graph) {
    let mut lowering = Lowering {
        graph,
        operands: Vec::new(),
        returned: Vec::new(),
        promises: Vec::new(),
        last_export: NodeId::UNKNOWN,
        last_object: (NodeId::UNKNOWN, Vec::new()),
        this_depth: 0,
        spelling: String::new(),
    };
    lowering.visit_statements(&program.body);
}

struct Lowering<'a, 'g> {
    graph: &'g mut Graph,
    /// A stack of the lists that are being gathered.
    operands: Vec<NodeId>,
    /// A stack of what the enclosing functions return.
    returned: Vec<NodeId>,
    /// For each enclosing `new Promise`, the name of its `resolve` and the variable that this fills.
    promises: Vec<(&'a str, NodeId)>,
    /// What was last assigned to a member named `exports`.
    last_export: NodeId,
    /// The object that was last written out, with its named members.
    last_object: (NodeId, Vec<(&'a str, NodeId)>),
    /// The enclosing functions and classes that have a `this` of their own.
    this_depth: usize,
    spelling: String,
}

impl Lowering<'_, '_> {
    /// Makes one node of the operands from `start` on, and takes them off the stack.
    fn gather(
        &mut self,
        start: usize,
        combine: impl FnOnce(&mut Graph, &[NodeId]) -> NodeId,
    ) -> NodeId {
        let node = combine(self.graph, &self.operands[start..]);
        self.operands.truncate(start);
        node
    }

    /// The variable that a declaration binds.
    fn declared(&mut self, name: &str, visibility: Visibility, at: u32) -> NodeId {
        if !SUPPLIED_NAMES.contains(&name) {
            self.graph.declare(name, visibility);
        }
        self.graph.name(name, at)
    }

    /// A variable whose name no identifier can have, such as `this.client`.
    fn invented(&mut self, name: fmt::Arguments<'_>, at: u32) -> NodeId {
        self.spelling.clear();
        match self.spelling.write_fmt(name) {
            Ok(()) => self.graph.name(&self.spelling, at),
            Err(fmt::Error) => NodeId::UNKNOWN,
        }
    }
}
