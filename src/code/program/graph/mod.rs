//! Where each value in a file comes from. The order of statements is not kept: a variable stands for
//! everything that is ever assigned to it.

mod node;
mod scopes;
mod words;

use std::ops::Range;

use foldhash::HashMap;

pub use self::node::NodeId;
pub(super) use self::node::{Literal, Node, NodeList, VariableId, Word};
pub use self::scopes::{ScopeKind, Visibility};

use self::scopes::Scopes;
use self::words::Words;
use super::sign::{Sign, Use};
use super::uses::Import;

pub struct Graph {
    pub(super) nodes: Vec<Node>,
    pub(super) literals: Vec<Literal>,
    pub(super) characters: String,
    pub(super) assignments: Vec<(NodeId, NodeId)>,
    /// The modules whose names were all imported.
    pub(super) opened: Vec<NodeId>,
    /// Each name that other files can import, with its value.
    pub(super) exports: Vec<(Word, NodeId)>,
    pub(super) marks: Vec<Use>,
    pub(super) imports: Vec<Import>,
    pub(super) variable_count: u32,
    pub(super) words: Words,
    /// By node, for keyword arguments and the parameters that they can name.
    keywords: HashMap<u32, Word>,
    lists: Vec<NodeId>,
    scopes: Scopes,
}

impl Graph {
    pub(super) fn for_text(text: &str) -> Self {
        /// Few texts have more nodes, and a list that grows leaves its earlier copies behind.
        const BYTES_PER_NODE: usize = 6;
        let mut nodes = Vec::with_capacity(text.len() / BYTES_PER_NODE);
        nodes.push(Node::Unknown);
        Graph {
            nodes,
            literals: Vec::new(),
            characters: String::new(),
            assignments: Vec::new(),
            opened: Vec::new(),
            exports: Vec::new(),
            marks: Vec::new(),
            imports: Vec::new(),
            variable_count: 0,
            keywords: HashMap::default(),
            lists: Vec::new(),
            words: Words::default(),
            scopes: Scopes::default(),
        }
    }
}

/// Values. `at` is the offset that a use is reported at.
impl Graph {
    /// A variable if a scope around it declares one, also later in the text. Else the global or module of that name.
    pub fn name(&mut self, name: &str, at: u32) -> NodeId {
        let word = self.words.number(name);
        self.add(Node::Name {
            word,
            scope: self.scopes.current(),
            at,
        })
    }

    /// A variable without a name, such as a parameter before it is destructured.
    pub fn temporary(&mut self) -> NodeId {
        let variable = self.new_variable();
        self.add(Node::Temporary(variable))
    }

    pub fn literal(&mut self, value: &str, written: Range<u32>) -> NodeId {
        let start = self.characters.len() as u32;
        self.characters.push_str(value);
        self.literals.push(Literal {
            value: start..self.characters.len() as u32,
            written,
        });
        self.add(Node::Literal(self.literals.len() as u32 - 1))
    }

    /// The module that a string names. This also counts as an import.
    pub fn module(&mut self, specifier: NodeId, at: u32) -> NodeId {
        self.add(Node::Module { specifier, at })
    }

    pub fn member(&mut self, object: NodeId, name: &str, at: u32) -> NodeId {
        let word = self.words.number(name);
        self.add(Node::Member { object, word, at })
    }

    pub fn index(&mut self, object: NodeId, key: NodeId, at: u32) -> NodeId {
        self.add(Node::Index { object, key, at })
    }

    /// Also a constructor's or a macro's.
    pub fn call(&mut self, callee: NodeId, arguments: &[NodeId], at: u32) -> NodeId {
        let arguments = self.list(arguments);
        self.add(Node::Call {
            callee,
            arguments,
            at,
        })
    }

    /// Strings that are joined.
    pub fn concat(&mut self, parts: &[NodeId]) -> NodeId {
        self.combine(parts, Node::Concat)
    }

    /// A path with steps added, as by Python's `/`.
    pub fn path(&mut self, steps: &[NodeId]) -> NodeId {
        self.combine(steps, Node::Path)
    }

    /// Any one of several values, as of a conditional.
    pub fn either(&mut self, choices: &[NodeId]) -> NodeId {
        self.combine(choices, Node::Either)
    }

    /// A new value that holds, or is made from, all of these: a list, an object, a spread, an item of a loop.
    pub fn derived(&mut self, sources: &[NodeId]) -> NodeId {
        self.combine(sources, Node::Derived)
    }

    /// Each parameter is a name or a temporary. `result` is whatever it returns.
    pub fn function(&mut self, parameters: &[NodeId], result: NodeId) -> NodeId {
        let parameters = self.list(parameters);
        self.add(Node::Function { parameters, result })
    }

    /// Says that an argument is passed by this name, or that a parameter can be.
    pub fn set_keyword(&mut self, node: NodeId, name: &str) {
        if node != NodeId::UNKNOWN {
            self.keywords.insert(node.0, self.words.number(name));
        }
    }

    pub(super) fn keyword(&self, node: NodeId) -> Option<Word> {
        self.keywords.get(&node.0).copied()
    }

    fn combine(&mut self, parts: &[NodeId], node: fn(NodeList) -> Node) -> NodeId {
        if parts.iter().all(|part| *part == NodeId::UNKNOWN) {
            return NodeId::UNKNOWN;
        }
        let parts = self.list(parts);
        self.add(node(parts))
    }

    fn add(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        NodeId(self.nodes.len() as u32 - 1)
    }

    fn list(&mut self, nodes: &[NodeId]) -> NodeList {
        let list = NodeList(self.lists.len() as u32);
        self.lists.push(NodeId(nodes.len() as u32));
        self.lists.extend_from_slice(nodes);
        list
    }
}

/// Statements.
impl Graph {
    pub fn open_scope(&mut self, kind: ScopeKind) {
        self.scopes.open(kind);
    }

    pub fn close_scope(&mut self) {
        self.scopes.close();
    }

    /// A name that is declared again in one scope is the same variable.
    pub fn declare(&mut self, name: &str, visibility: Visibility) {
        let word = self.words.number(name);
        let variable = self.new_variable();
        self.scopes.declare(word, visibility, variable);
    }

    /// `target` is a name or a temporary. A name that nothing declares, such as `this.client`, is one variable
    /// in the whole file, and also keeps its global meaning.
    pub fn assign(&mut self, target: NodeId, value: NodeId) {
        if value != NodeId::UNKNOWN {
            self.assignments.push((target, value));
        }
    }

    /// As `from module import *` does.
    pub fn open_module(&mut self, module: NodeId) {
        self.opened.push(module);
    }

    /// A file that runs with this one but gives no value, as Rust's `mod` does.
    pub fn import(&mut self, specifier: String, at: u32) {
        let offset = at as usize;
        self.imports.push(Import { specifier, offset });
    }

    /// An empty name stands for the module as a whole.
    pub fn export(&mut self, name: &str, value: NodeId) {
        let name = self.words.number(name);
        self.exports.push((name, value));
    }

    /// A use that is syntax and no name, such as `unsafe`.
    pub fn mark(&mut self, sign: Sign, name: &str, at: u32) {
        self.marks.push(Use::new(sign, name, at as usize));
    }

    fn new_variable(&mut self) -> VariableId {
        self.variable_count += 1;
        VariableId(self.variable_count - 1)
    }
}

/// Reading it back.
impl Graph {
    /// Once the whole file is lowered.
    pub(super) fn finish(&mut self) {
        std::mem::take(&mut self.scopes).bind(&mut self.nodes, self.words.spellings().len());
    }

    pub(super) fn node(&self, id: NodeId) -> Node {
        self.nodes[id.0 as usize]
    }

    /// Without the choices of one around it.
    pub(super) fn unwrapped(&self, id: NodeId) -> NodeId {
        match self.node(id) {
            Node::Either(choices) if let [only] = self.items(choices) => self.unwrapped(*only),
            _ => id,
        }
    }

    pub(super) fn items(&self, list: NodeList) -> &[NodeId] {
        let start = list.0 as usize;
        &self.lists[start + 1..][..self.lists[start].0 as usize]
    }

    pub(super) fn spelling(&self, word: Word) -> &str {
        &self.words.spellings()[word.0 as usize]
    }
}
