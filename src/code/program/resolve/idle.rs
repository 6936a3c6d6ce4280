//! The functions that have no part in any use.

use std::ops::Range;

use crate::code::program::graph::FunctionBody;
use crate::code::program::uses::Use;

/// `telling` nodes and `uses` are in order, and so is the result.
pub fn bodies(all: &[FunctionBody], telling: &[u32], uses: &[Use]) -> Vec<Range<u32>> {
    let is_idle = |FunctionBody { nodes, written }: &&FunctionBody| {
        let next_node = telling.get(telling.partition_point(|&node| node < nodes.start));
        let next_use =
            uses.get(uses.partition_point(|found| found.offset < written.start as usize));
        next_node.is_none_or(|&node| node >= nodes.end)
            && next_use.is_none_or(|found| found.offset >= written.end as usize)
    };
    let mut idle: Vec<Range<u32>> = all
        .iter()
        .filter(is_idle)
        .map(|body| body.written.clone())
        .collect();
    idle.sort_unstable_by_key(|body| body.start);
    idle
}
