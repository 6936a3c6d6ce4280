//! All that one version of a package declares, as one graph in the same terms for every language, and what a name
//! means in it. Each answer is kept, so chains, rings and diamonds are walked once.

mod calling;
mod crates;
mod graph;
mod inheritance;
mod loading;
mod lookup;
mod paths;
mod standard;

pub use calling::Calling;
pub use graph::{Entry, Item, ItemId, Layer, Namespaces, Target};
pub use loading::{Dialect, Wanted};
pub use lookup::{NameLookup, NamedAs};
