//! Where each value in a file comes from. The order of statements is not kept: a variable stands for
//! everything that is ever assigned to it.

use std::ops::Range;

use foldhash::HashMap;

use super::uses::{Import, Sign, Use};

/// Written code nests a few dozen levels, and generated code a few hundred.
const MOST_DEPTH: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NodeId(pub(super) u32);

impl NodeId {
    /// A value of which nothing is known.
    pub const UNKNOWN: NodeId = NodeId(0);
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScopeKind {
    Function,
    Block,
    /// Like a function's, but the functions inside it do not see its names, as in a Python class.
    Private,
}

/// Where a declared name means that declaration.
#[derive(Clone, Copy)]
pub enum Visibility {
    /// In all of the current scope.
    Block,
    /// In all of the nearest function, or of the file.
    Function,
    /// In the current scope from this offset on, and in all functions inside it.
    From(u32),
}

/// An identifier, by its position in `Graph::words`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Word(u32);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct VariableId(pub u32);

/// A run of `Graph::lists`.
#[derive(Clone, Copy)]
pub(super) struct NodeList {
    start: u32,
    end: u32,
}

/// Offsets are those of the text.
#[derive(Clone, Copy)]
pub(super) enum Node {
    Unknown,
    Name {
        word: Word,
        scope: u32,
        at: u32,
    },
    Temporary(VariableId),
    /// By its position in `Graph::literals`.
    Literal(u32),
    Module {
        specifier: NodeId,
        at: u32,
    },
    Member {
        object: NodeId,
        word: Word,
        at: u32,
    },
    Index {
        object: NodeId,
        key: NodeId,
        at: u32,
    },
    Call {
        callee: NodeId,
        arguments: NodeList,
        at: u32,
    },
    Concat(NodeList),
    Either(NodeList),
    Derived(NodeList),
    Function {
        parameters: NodeList,
        result: NodeId,
    },
}

pub(super) struct Literal {
    /// In `Graph::characters`.
    pub value: Range<usize>,
    pub written: Range<usize>,
}

struct NameScope {
    kind: ScopeKind,
    parent: Option<u32>,
    /// The nearest that is no block, which may be this one.
    function: u32,
}

#[derive(Clone, Copy)]
struct Declaration {
    variable: VariableId,
    from: u32,
}

pub struct Graph {
    pub(super) nodes: Vec<Node>,
    pub(super) literals: Vec<Literal>,
    pub(super) characters: String,
    pub(super) assignments: Vec<(NodeId, NodeId)>,
    /// The modules whose names were all imported.
    pub(super) opened: Vec<NodeId>,
    pub(super) marks: Vec<Use>,
    pub(super) imports: Vec<Import>,
    pub(super) variable_count: u32,
    lists: Vec<NodeId>,
    words: Vec<Box<str>>,
    word_numbers: HashMap<Box<str>, Word>,
    scopes: Vec<NameScope>,
    scope: u32,
    declarations: HashMap<(u32, Word), Declaration>,
    depth: usize,
    is_too_deep: bool,
}

impl Default for Graph {
    fn default() -> Self {
        Graph {
            nodes: vec![Node::Unknown],
            literals: Vec::new(),
            characters: String::new(),
            assignments: Vec::new(),
            opened: Vec::new(),
            marks: Vec::new(),
            imports: Vec::new(),
            variable_count: 0,
            lists: Vec::new(),
            words: Vec::new(),
            word_numbers: HashMap::default(),
            scopes: vec![NameScope {
                kind: ScopeKind::Function,
                parent: None,
                function: 0,
            }],
            scope: 0,
            declarations: HashMap::default(),
            depth: 0,
            is_too_deep: false,
        }
    }
}

/// Values. `at` is the offset that a use is reported at.
impl Graph {
    /// A variable if a scope around it declares one, also later in the text. Else the global or module of that name.
    pub fn name(&mut self, name: &str, at: u32) -> NodeId {
        let word = self.word(name);
        self.add(Node::Name {
            word,
            scope: self.scope,
            at,
        })
    }

    /// A variable without a name, such as a parameter before it is destructured.
    pub fn temporary(&mut self) -> NodeId {
        let variable = self.new_variable();
        self.add(Node::Temporary(variable))
    }

    pub fn literal(&mut self, value: &str, written: Range<u32>) -> NodeId {
        let start = self.characters.len();
        self.characters.push_str(value);
        self.literals.push(Literal {
            value: start..self.characters.len(),
            written: written.start as usize..written.end as usize,
        });
        self.add(Node::Literal(self.literals.len() as u32 - 1))
    }

    /// The module that a string names. This also counts as an import.
    pub fn module(&mut self, specifier: NodeId, at: u32) -> NodeId {
        self.add(Node::Module { specifier, at })
    }

    pub fn member(&mut self, object: NodeId, name: &str, at: u32) -> NodeId {
        let word = self.word(name);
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
        let start = self.lists.len() as u32;
        self.lists.extend_from_slice(nodes);
        NodeList {
            start,
            end: self.lists.len() as u32,
        }
    }

    fn word(&mut self, name: &str) -> Word {
        if let Some(&word) = self.word_numbers.get(name) {
            return word;
        }
        let word = Word(self.words.len() as u32);
        self.words.push(name.into());
        self.word_numbers.insert(name.into(), word);
        word
    }
}

/// Statements.
impl Graph {
    pub fn open_scope(&mut self, kind: ScopeKind) {
        let own = self.scopes.len() as u32;
        let function = if kind == ScopeKind::Block {
            self.scopes[self.scope as usize].function
        } else {
            own
        };
        self.scopes.push(NameScope {
            kind,
            parent: Some(self.scope),
            function,
        });
        self.scope = own;
    }

    pub fn close_scope(&mut self) {
        self.scope = self.scopes[self.scope as usize].parent.unwrap_or(0);
    }

    /// A name that is declared again in one scope is the same variable.
    pub fn declare(&mut self, name: &str, visibility: Visibility) {
        let (scope, from) = match visibility {
            Visibility::Block => (self.scope, 0),
            Visibility::Function => (self.scopes[self.scope as usize].function, 0),
            Visibility::From(offset) => (self.scope, offset),
        };
        let key = (scope, self.word(name));
        if !self.declarations.contains_key(&key) {
            let variable = self.new_variable();
            self.declarations
                .insert(key, Declaration { variable, from });
        }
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
    pub fn import(&mut self, specifier: String) {
        self.imports.push(Import::Module(specifier));
    }

    /// A use that is syntax and no name, such as `unsafe`.
    pub fn mark(&mut self, sign: Sign, name: &str, at: u32) {
        self.marks.push(Use::new(sign, name, at as usize));
    }

    /// Every recursion of a lowering must pass through here. If this is false, it must go no deeper and not call `ascend`.
    #[must_use]
    pub fn descend(&mut self) -> bool {
        self.is_too_deep |= self.depth == MOST_DEPTH;
        self.depth += usize::from(!self.is_too_deep);
        !self.is_too_deep
    }

    pub fn ascend(&mut self) {
        self.depth = self.depth.saturating_sub(1);
    }

    fn new_variable(&mut self) -> VariableId {
        self.variable_count += 1;
        VariableId(self.variable_count - 1)
    }
}

/// Reading it back.
impl Graph {
    pub(super) fn is_too_deep(&self) -> bool {
        self.is_too_deep
    }

    pub(super) fn node(&self, id: NodeId) -> Node {
        self.nodes[id.0 as usize]
    }

    pub(super) fn items(&self, list: NodeList) -> &[NodeId] {
        &self.lists[list.start as usize..list.end as usize]
    }

    pub(super) fn spelling(&self, word: Word) -> &str {
        &self.words[word.0 as usize]
    }

    pub(super) fn declared(&self, word: Word, scope: u32, at: u32) -> Option<VariableId> {
        let own_function = self.scopes[scope as usize].function;
        let mut next = Some(scope);
        while let Some(number) = next {
            let around = &self.scopes[number as usize];
            if let Some(declaration) = self.declarations.get(&(number, word)) {
                let is_visible = if around.function == own_function {
                    at >= declaration.from
                } else {
                    around.kind != ScopeKind::Private
                };
                if is_visible {
                    return Some(declaration.variable);
                }
            }
            next = around.parent;
        }
        None
    }
}
