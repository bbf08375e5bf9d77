//! The order in which joints are solved, and which of them go side by side in lanes.
//!
//! The movable bodies and the joints between them form a graph. A joint with an immovable body is no part of a loop. In
//! each component, a spanning tree is solved exactly, and the joints that are left over are iterated. A component that
//! has many of those is a net, and all its joints are iterated.
//!
//! The joints of a *level* share no movable body, so their order cannot affect a result. The iterated ones get their
//! levels by colouring, and a tree's by elimination from its leaves.

use super::super::SolverIndex;
use super::row::RowList;
use crate::dynamics::DisjointSets;
use crate::dynamics::joint::Signature;
use crate::error::Result;
use crate::memory::Buffer;
use crate::simd::width;

/// A net has more loops than this, and more than one for each `JOINTS_PER_LOOP` of its joints.
const MAX_LOOPS: u32 = 8;
const JOINTS_PER_LOOP: u32 = 4;
/// Lanes pay if a batch has this many joints on average.
const MIN_OCCUPANCY: usize = 3;
/// The levels of trees start here, after those that are iterated.
const TREE_LEVELS: u32 = 1 << 31;

/// A joint to solve.
#[derive(Clone, Copy, PartialEq)]
pub struct JointEdge {
    /// Its place in the list.
    pub joint: u32,
    /// Those of its bodies, of which at least one is dynamic.
    pub indices: [SolverIndex; 2],
    /// What constraints it has.
    pub signature: Signature,
}

impl JointEdge {
    /// The solver indices of its dynamic bodies.
    fn movable(&self) -> impl Iterator<Item = usize> {
        self.indices.into_iter().filter(|index| index.is_dynamic()).map(|index| index.read as usize)
    }
}

/// Joints of one level and one signature, one in each lane.
#[derive(Clone, Copy)]
pub struct Batch {
    pub list: RowList,
    pub joints: usize,
    pub first_row: usize,
    /// `None` if they are iterated.
    pub elimination: Option<Elimination>,
}

/// Where joints stand in the elimination of their trees. Each says, for both bodies, whether it is so in any lane.
#[derive(Clone, Copy, Default)]
pub struct Elimination {
    /// The body has joints that come earlier.
    pub follows: [bool; 2],
    /// It has joints that come later.
    pub precedes: [bool; 2],
}

/// A body, while the schedule is being made.
#[derive(Clone, Copy, Default)]
struct Node {
    /// How many joints it has.
    valence: u32,
    /// The solver index of the root of its component.
    component: u32,
    /// In a root, the joints of its component and how many of them close a loop.
    joints: u32,
    loops: u32,
    /// The number of its tree's joints that have no level yet, and the exclusive or of their places.
    degree: u32,
    remaining: u32,
    next_level: u32,
    colours: u64,
}

/// The schedule. It follows from the edges alone, and is kept for as long as they are the same.
#[derive(Default)]
pub struct Schedule {
    /// The iterated ones come first.
    pub batches: Buffer<Batch>,
    pub iterated: usize,
    /// Where each level's batches end.
    pub levels: Buffer<usize>,
    /// Those of each batch. The last fills its spare lanes.
    pub edges: Buffer<JointEdge>,
    pub width: usize,
    /// How many rows there are, and how many of those are iterated.
    pub rows: usize,
    pub iterated_rows: usize,
    /// The solver indices of the bodies, movable or not.
    pub links: Buffer<u32>,

    made_for: Buffer<JointEdge>,
    nodes: Buffer<Node>,
    components: DisjointSets,
    /// By place among the edges, whether it is in a tree and has yet to be queued.
    waiting: Buffer<bool>,
    eliminations: Buffer<Elimination>,
    queue: Buffer<u32>,
    /// Each edge's level and signature, and its place.
    keys: Buffer<(u64, u32)>,
}

impl Schedule {
    pub fn has_trees(&self) -> bool {
        self.iterated < self.batches.len()
    }

    /// Whether the body with a solver index is a link.
    pub fn holds(&self, index: usize) -> bool {
        self.nodes.get(index).is_some_and(|node| node.valence > 0)
    }

    /// Whether an edge is all that holds a body, and holds it to an immovable one.
    pub fn is_pendulum(&self, edge: &JointEdge) -> bool {
        edge.movable().map(|body| self.nodes[body].valence).sum::<u32>() == 1
    }

    /// The solver index that stands for the component of a link.
    pub fn component(&self, index: usize) -> usize {
        self.nodes[index].component as usize
    }

    /// That for an edge.
    pub fn component_of(&self, edge: &JointEdge) -> usize {
        edge.movable().next().map_or(0, |body| self.component(body))
    }

    /// Schedules these edges, among so many solver indices.
    pub fn update(&mut self, edges: &[JointEdge], bodies: usize) -> Result<()> {
        if *self.made_for == *edges && edges.is_empty() == self.nodes.is_empty() {
            return Ok(());
        }
        self.made_for.clear();
        self.batches.clear();
        self.links.clear();
        self.keys.clear();
        self.nodes.refill(if edges.is_empty() { 0 } else { bodies }, Node::default())?;
        self.find_trees(edges)?;
        self.colour_loops(edges)?;
        self.eliminate_trees(edges)?;
        self.make_batches(edges)?;
        self.made_for.extend(edges.iter().copied())
    }

    fn find_trees(&mut self, edges: &[JointEdge]) -> Result<()> {
        self.components.reset(self.nodes.len())?;
        self.waiting.refill(edges.len(), false)?;
        // A joint that locks nothing gains little from being in the tree, so the others have the first claim.
        for locks in [true, false] {
            for (place, edge) in constraining(edges).filter(|(_, edge)| (edge.signature.locked != 0) == locks) {
                for index in edge.indices.into_iter().filter(|index| index.place().is_some()) {
                    self.nodes[index.read as usize].valence += 1;
                    if self.nodes[index.read as usize].valence == 1 {
                        self.links.push(index.read)?;
                    }
                }
                self.waiting[place] = true;
                if edge.indices.iter().all(|index| index.is_dynamic()) {
                    let [root, other] =
                        self.components.join(edge.indices[0].read as usize, edge.indices[1].read as usize);
                    let Node { joints, loops, .. } =
                        if root == other { Node { loops: 1, ..Node::default() } } else { self.nodes[other] };
                    self.nodes[root].joints += joints + 1;
                    self.nodes[root].loops += loops;
                    self.waiting[place] = root != other;
                }
            }
        }
        for index in self.links.iter().map(|&index| index as usize) {
            self.nodes[index].component = self.components.root(index) as u32;
        }
        for (place, edge) in constraining(edges) {
            let component = self.nodes[self.component_of(edge)];
            self.waiting[place] &= component.loops <= MAX_LOOPS.max(component.joints / JOINTS_PER_LOOP);
        }
        Ok(())
    }

    fn colour_loops(&mut self, edges: &[JointEdge]) -> Result<()> {
        for (place, edge) in constraining(edges).filter(|&(place, _)| !self.waiting[place]) {
            let colour = edge.movable().fold(0, |used, body| used | self.nodes[body].colours).trailing_ones();
            edge.movable().for_each(|body| self.nodes[body].colours |= 1_u64.checked_shl(colour).unwrap_or(0));
            // A body that has used up the colours has a level for each of its other joints.
            self.keys.push(key(if colour < u64::BITS { colour } else { colour + place as u32 }, edge, place))?;
        }
        Ok(())
    }

    /// A joint can be eliminated once it is all that holds one of its bodies to the rest of the tree.
    fn eliminate_trees(&mut self, edges: &[JointEdge]) -> Result<()> {
        let Self { nodes, waiting, eliminations, queue, keys, .. } = self;
        eliminations.resize(edges.len(), Elimination::default())?;
        for (place, edge) in edges.iter().enumerate().filter(|&(place, _)| waiting[place]) {
            for body in edge.movable() {
                nodes[body].degree += 1;
                nodes[body].remaining ^= place as u32;
            }
        }
        queue.clear();
        for (place, edge) in edges.iter().enumerate() {
            let is_leaf = edge.movable().filter(|&body| nodes[body].degree > 1).count() < 2;
            if is_leaf && core::mem::take(&mut waiting[place]) {
                queue.push(place as u32)?;
            }
        }
        let mut done = 0;
        while let Some(&place) = queue.get(done) {
            let edge = &edges[place as usize];
            let level = edge.movable().map(|body| nodes[body].next_level).max().unwrap_or(0);
            keys.push(key(TREE_LEVELS + level, edge, place as usize))?;
            let [first, second] = edge.indices.map(|index| &nodes[index.write as usize]);
            let (follows, precedes) =
                ([first.next_level > 0, second.next_level > 0], [first.degree > 1, second.degree > 1]);
            eliminations[place as usize] = Elimination { follows, precedes };
            for body in edge.movable() {
                let node = &mut nodes[body];
                (node.degree, node.remaining, node.next_level) = (node.degree - 1, node.remaining ^ place, level + 1);
                if node.degree == 1 && core::mem::take(&mut waiting[node.remaining as usize]) {
                    queue.push(node.remaining)?;
                }
            }
            done += 1;
        }
        Ok(())
    }

    fn make_batches(&mut self, edges: &[JointEdge]) -> Result<()> {
        self.keys.sort_unstable();
        let runs = || self.keys.chunk_by(|a, b| a.0 == b.0);
        let batches: usize = runs().map(|run| run.len().div_ceil(width())).sum();
        let width = if self.keys.len() >= MIN_OCCUPANCY * batches { width() } else { 1 };
        (self.width, self.rows, self.iterated, self.iterated_rows) = (width, 0, 0, 0);
        self.edges.clear();
        self.levels.clear();
        let mut last_level = None;
        for lanes in runs().flat_map(|run| run.chunks(width)) {
            if last_level.replace(lanes[0].0 >> u32::BITS) == Some(lanes[0].0 >> u32::BITS) {
                self.levels.pop();
            }
            self.levels.push(self.batches.len() + 1)?;
            let edge = |lane: usize| edges[lanes[lane.min(lanes.len() - 1)].1 as usize];
            self.edges.extend((0..width).map(edge))?;
            let elimination = (lanes[0].0 >> u32::BITS >= TREE_LEVELS.into()).then(|| {
                let any = |test: &dyn Fn(&Elimination) -> bool| {
                    lanes.iter().any(|lane| test(&self.eliminations[lane.1 as usize]))
                };
                Elimination {
                    follows: [0, 1].map(|side| any(&|own| own.follows[side])),
                    precedes: [0, 1].map(|side| any(&|own| own.precedes[side])),
                }
            });
            self.batches.push(Batch {
                list: RowList::new(edge(0).signature),
                joints: lanes.len(),
                first_row: self.rows,
                elimination,
            })?;
            self.rows += edge(0).signature.rows();
            if elimination.is_none() {
                (self.iterated, self.iterated_rows) = (self.batches.len(), self.rows);
            }
        }
        Ok(())
    }
}

/// The edges that have any rows, and their places.
fn constraining(edges: &[JointEdge]) -> impl Iterator<Item = (usize, &JointEdge)> {
    edges.iter().enumerate().filter(|(_, edge)| edge.signature.rows() > 0)
}

fn key(level: u32, edge: &JointEdge, place: usize) -> (u64, u32) {
    (u64::from(level) << u32::BITS | u64::from(edge.signature.key()), place as u32)
}
