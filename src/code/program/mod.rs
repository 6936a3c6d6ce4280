//! What a file's code uses and imports, in the same terms for every language. A language lowers its syntax
//! to a `Graph` of values, and `resolve` follows that graph against the language's table of names.

mod flow;
mod graph;
mod links;
mod names;
mod resolve;
mod sign;
mod uses;

pub use flow::{ArgumentSlot, Flow, FlowEnd, FlowStart, Imported};
pub use graph::{Graph, NodeId, ScopeKind, Visibility};
pub use names::Names;
pub use sign::{Sign, Use};
pub use uses::{HOLE, Program, Unparsed};

impl Program {
    /// `lower` adds the values of `text` to the graph.
    pub fn of(
        text: &str,
        names: &Names,
        lower: impl FnOnce(&mut Graph) -> Result<(), Unparsed>,
    ) -> Result<Self, Unparsed> {
        let mut graph = Graph::for_text(text);
        lower(&mut graph)?;
        graph.finish();
        Ok(resolve::program(&graph, names))
    }

    /// Each use as `Sign name`, and `< name` for what feeds it.
    #[cfg(test)]
    pub fn described_uses(&self) -> String {
        let describe = |found: &Use| match &found.fed_by {
            Some(source) => format!("{:?} {} < {}", found.sign, found.name, source.name),
            None => format!("{:?} {}", found.sign, found.name),
        };
        Vec::from_iter(self.uses.iter().map(describe)).join(", ")
    }
}
