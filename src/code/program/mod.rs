//! What a file's code uses and imports, in the same terms for every language. A language lowers its syntax
//! to a `Graph` of values, and `resolve` follows that graph against the language's table of names.

mod abridged;
mod graph;
mod links;
mod names;
mod resolve;
mod stack;
#[cfg(test)]
mod testing;
mod uses;
mod weights;

pub use abridged::Abridged;
pub use graph::{Graph, NodeId, ScopeKind, Visibility};
pub use names::{Names, Sought};
pub use stack::{WORKER_STACK_BYTES, is_parsing, run as on_own_stack};
pub use uses::{Import, Program, Sign, Unparsed, Use};
pub use weights::Weights;

use std::sync::LazyLock;

use crate::base::path::EntryPath;

/// All that one language has to supply.
pub struct Frontend {
    pub names: LazyLock<Names>,
    /// The most stack that parsing this text, and dropping its tree, can take. An error if that is too much.
    pub stack_bytes: fn(&str) -> Result<usize, Unparsed>,
    pub lower: fn(&str, &EntryPath, &mut Graph) -> Result<(), Unparsed>,
    /// The paths at which an import may be found. Each that the package has counts.
    pub locate: fn(&EntryPath, &Import) -> Vec<EntryPath>,
}

impl Frontend {
    pub fn parse(&self, text: &str, path: &EntryPath) -> Result<Program, Unparsed> {
        stack::run((self.stack_bytes)(text)?, || {
            let mut graph = Graph::for_text(text);
            (self.lower)(text, path, &mut graph)?;
            graph.finish()?;
            Ok(resolve::program(&graph, &self.names))
        })
    }
}
