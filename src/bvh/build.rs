//! Makes nodes from the top down, given a way to split a run of leaves in two.

use core::ops::Range;

use super::node::{Child, Node};
use super::{MAX_DEPTH, MAX_LEAVES};
use crate::error::Result;
use crate::math::Dimension;
use crate::memory::Buffer;

/// From this level down, runs are cut into equal quarters, which ends even the longest within [`MAX_DEPTH`].
const EVEN_LEVEL: usize = MAX_DEPTH - MAX_LEAVES.ilog(4) as usize;

/// Leaves in a row.
pub trait Splitter {
    /// How many there are.
    fn count(&self) -> usize;

    /// The id of the leaf at a place in the row.
    fn id(&self, place: usize) -> u32;

    /// Reorders a run of more than four leaves into two groups, neither empty, and gives where the second starts.
    fn split(&mut self, run: Range<usize>) -> usize;
}

/// Appends the nodes of a tree over all the leaves, without their bounds. Gives its depth.
pub fn lay_out<D: Dimension>(nodes: &mut Buffer<Node<D>>, leaves: &mut impl Splitter) -> Result<usize> {
    let count = leaves.count();
    let mut depth = 1;
    if count > 0 {
        // More than nearly any tree needs, so that the buffer seldom grows while the same leaves move about.
        nodes.reserve(count / 2 + 1)?;
        branch(nodes, leaves, 0..count, 0, &mut depth)?;
    }
    Ok(depth)
}

#[inline(always)]
fn branch<D: Dimension>(
    nodes: &mut Buffer<Node<D>>,
    leaves: &mut impl Splitter,
    run: Range<usize>,
    level: usize,
    depth: &mut usize,
) -> Result<Child> {
    let index = nodes.len();
    *depth = (*depth).max(level + 1);
    if run.len() > 4 {
        fork(nodes, leaves, run, level, depth)?;
    } else {
        // Reading a leaf for the vacant lanes too saves a branch that cannot be predicted.
        nodes.push(Node::new(core::array::from_fn(|lane| {
            let leaf = Child::leaf(leaves.id((run.start + lane).min(run.end - 1)));
            core::hint::select_unpredictable(lane < run.len(), leaf, Child::EMPTY)
        })))?;
    }
    Ok(Child::node(index))
}

/// Appends a node for more than four leaves, and then its descendants.
fn fork<D: Dimension>(
    nodes: &mut Buffer<Node<D>>,
    leaves: &mut impl Splitter,
    run: Range<usize>,
    level: usize,
    depth: &mut usize,
) -> Result<()> {
    let index = nodes.len();
    nodes.push(Node::new([Child::EMPTY; 4]))?;
    let mut parts = [run, 0..0, 0..0, 0..0];
    for next in 1..4 {
        let longest = (1..next).fold(0, |best, k| if parts[k].len() > parts[best].len() { k } else { best });
        let Range { start, end } = parts[longest];
        let middle = match end - start {
            // Lanes to spare take leaves directly, where that saves a node.
            length @ ..=4 if length - 1 <= 4 - next && length > 1 => end - 1,
            ..=4 => break,
            _ if level >= EVEN_LEVEL => start.midpoint(end),
            _ => leaves.split(start..end),
        };
        (parts[longest], parts[next]) = (start..middle, middle..end);
    }
    for (lane, part) in parts.into_iter().enumerate() {
        nodes[index].children[lane] = match part.len() {
            0 => Child::EMPTY,
            1 => Child::leaf(leaves.id(part.start)),
            _ => branch(nodes, leaves, part, level + 1, depth)?,
        };
    }
    Ok(())
}
