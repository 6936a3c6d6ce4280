//! The local variables that are in scope.

use foldhash::HashMap;
use ra_ap_syntax::SmolStr;

use crate::code::program::NodeId;

#[derive(Default)]
pub struct LocalVariables {
    visible: HashMap<SmolStr, NodeId>,
    /// Each name in the order of binding, with the variable that it hid.
    bound: Vec<(SmolStr, Option<NodeId>)>,
}

impl LocalVariables {
    pub fn get(&self, name: &str) -> Option<NodeId> {
        self.visible.get(name).copied()
    }

    pub fn push(&mut self, name: &str, variable: NodeId) {
        let hidden = self.visible.insert(name.into(), variable);
        self.bound.push((name.into(), hidden));
    }

    pub fn count(&self) -> usize {
        self.bound.len()
    }

    pub fn truncate(&mut self, count: usize) {
        for (name, hidden) in self.bound.drain(count..).rev() {
            match hidden {
                Some(variable) => self.visible.insert(name, variable),
                None => self.visible.remove(&name),
            };
        }
    }
}
