//! The parts of a graph.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NodeId(pub(in crate::code::program) u32);

impl NodeId {
    /// A value of which nothing is known.
    pub const UNKNOWN: NodeId = NodeId(0);
}

/// An identifier, by its position in `Graph::words`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Word(pub u32);

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct VariableId(pub u32);

/// Where a run of `Graph::lists` starts. Its length stands first, which keeps a node at 16 bytes.
#[derive(Clone, Copy)]
pub struct NodeList(pub(super) u32);

/// Offsets are those of the text.
#[derive(Clone, Copy)]
pub enum Node {
    Unknown,
    /// Once the graph is finished, one that nothing declares.
    Name {
        word: Word,
        scope: u32,
        at: u32,
    },
    Declared {
        variable: VariableId,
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
    Path(NodeList),
    Either(NodeList),
    Derived(NodeList),
    Function {
        parameters: NodeList,
        result: NodeId,
    },
}

impl Node {
    /// The others only matter where something else refers to them.
    pub fn may_be_use(self) -> bool {
        !matches!(
            self,
            Node::Name { .. } | Node::Declared { .. } | Node::Temporary(_) | Node::Literal(_)
        )
    }
}

pub struct Literal {
    /// In `Graph::characters`.
    pub value: Range<u32>,
    pub written: Range<u32>,
}
