//! The broad phase: finds the pairs of bodies whose fat AABBs have come to overlap.
//!
//! Static bodies and sleeping ones each have a tree that is edited a leaf at a time. The awake bodies' tree is refitted
//! or rebuilt as a whole, which costs far less for each leaf. A body is searched for again only when it leaves its fat
//! AABB. The contact graph holds the pairs whose AABBs overlapped at the last search, so a pair is new if they overlap
//! now and did not then.

use super::bodies::Role;
use super::filter::{Filter, PairSearch, for_each_overlap, key};
use crate::bvh::{Bvh, DynamicBvh};
use crate::error::Result;
use crate::math::{Aabb, Dimension};
use crate::memory::Buffer;
use crate::parallel::{Part, PerPart, Team};

/// A search for one body costs about as much as this many bodies' share of a search for all.
const QUERY_COST: usize = 4;
/// A worker pays for itself from this many bodies that have moved.
const SEARCH_GRAIN: usize = 32;

/// What the awake bodies' tree needs before it can be searched.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    #[default]
    Nothing,
    Refit,
    Rebuild,
}

/// A body in the broad phase.
#[derive(Clone, Copy)]
struct Leaf<D: Dimension> {
    fat_aabb: Aabb<D>,
    /// That at the last search, or empty if all its pairs are to be found again.
    searched: Aabb<D>,
    filter: Filter,
    role: Role,
    /// Whether it is in the list of those that have moved.
    moved: bool,
}

/// The tree of the awake and kinematic bodies. A leaf's id is its place in `slots`.
#[derive(Default)]
struct AwakeTree<D: Dimension> {
    tree: Bvh<D>,
    slots: Buffer<u32>,
    aabbs: Buffer<Aabb<D>>,
    filters: Buffer<Filter>,
    need: Need,
    /// How many AABBs have changed since it was built.
    changes: usize,
}

/// One of the trees, and the slot of each leaf if that is not its id.
pub struct TreeView<'a, D: Dimension>(pub &'a Bvh<D>, Option<&'a [u32]>);

impl<D: Dimension> TreeView<'_, D> {
    #[inline(always)]
    pub fn slot(&self, leaf: u32) -> u32 {
        self.1.map_or(leaf, |slots| slots[leaf as usize])
    }

    /// Visits the slot of each body whose fat AABB overlaps `aabb`.
    #[inline(always)]
    pub fn query(&self, aabb: &Aabb<D>, mut visit: impl FnMut(u32) -> Result<()>) -> Result<()> {
        for_each_overlap(self.0, aabb, |_| true, |leaf| visit(self.slot(leaf)))
    }
}

/// The trees.
#[derive(Default)]
pub struct BroadPhase<D: Dimension> {
    leaves: Buffer<Leaf<D>>,
    static_tree: DynamicBvh<D>,
    sleeping_tree: DynamicBvh<D>,
    awake: AwakeTree<D>,
    /// The bodies whose AABB has changed since the last search. It has capacity for them all.
    moved: Buffer<u32>,
    /// The keys of the pairs that joints keep from colliding, sorted.
    pub excluded: Buffer<u64>,
}

impl<D: Dimension> BroadPhase<D> {
    pub fn static_bodies(&self) -> TreeView<'_, D> {
        TreeView(self.static_tree.tree(), None)
    }

    pub fn sleeping_bodies(&self) -> TreeView<'_, D> {
        TreeView(self.sleeping_tree.tree(), None)
    }

    pub fn awake_bodies(&self) -> TreeView<'_, D> {
        TreeView(&self.awake.tree, Some(&self.awake.slots))
    }

    pub fn trees(&self) -> [TreeView<'_, D>; 3] {
        [self.static_bodies(), self.sleeping_bodies(), self.awake_bodies()]
    }

    /// Sets memory aside for so many slots.
    pub fn reserve(&mut self, slots: usize) -> Result<()> {
        self.leaves.reserve_total(slots)
    }

    /// Makes room for so many slots.
    pub fn grow(&mut self, slots: usize) -> Result<()> {
        let (empty, filter) = (Aabb::empty(), Filter::default());
        self.moved.reserve(slots - self.moved.len())?;
        self.leaves.resize(slots, Leaf { fat_aabb: empty, searched: empty, filter, role: Role::Absent, moved: false })
    }

    /// The bodies whose fat AABB has changed since the last search.
    pub fn moved(&self) -> &[u32] {
        &self.moved
    }

    pub fn filter(&self, slot: u32) -> Filter {
        self.leaves[slot as usize].filter
    }

    /// Whether a joint keeps two bodies from colliding.
    #[inline(always)]
    pub fn excludes(&self, slots: [u32; 2]) -> bool {
        !self.excluded.is_empty() && self.excluded.binary_search(&key(slots)).is_ok()
    }

    /// Whether the filters and the joints let two bodies pair.
    #[inline(always)]
    pub fn admits(&self, [a, b]: [u32; 2]) -> bool {
        self.filter(a).admits(&self.filter(b)) && !self.excludes([a, b])
    }

    /// Puts a body in the tree for its role.
    pub fn set(&mut self, slot: u32, role: Role, filter: Filter, fat_aabb: Aabb<D>) -> Result<()> {
        let leaf = &mut self.leaves[slot as usize];
        let old = core::mem::replace(&mut leaf.role, role);
        (leaf.filter, leaf.fat_aabb) = (filter, fat_aabb);
        for (tree, holds) in [(&mut self.static_tree, Role::Static), (&mut self.sleeping_tree, Role::Asleep)] {
            if role == holds || old == holds {
                tree.set(slot, if role == holds { fat_aabb } else { Aabb::empty() })?;
            }
        }
        if old.moves() || role.moves() {
            self.awake.need = Need::Rebuild;
        }
        Ok(())
    }

    /// Changes only a body's role.
    pub fn set_role(&mut self, slot: u32, role: Role) -> Result<()> {
        let Leaf { filter, fat_aabb, .. } = self.leaves[slot as usize];
        self.set(slot, role, filter, fat_aabb)
    }

    /// Gives an awake body a new fat AABB. An empty one takes it out.
    #[inline]
    pub fn enlarge(&mut self, slot: u32, fat_aabb: Aabb<D>) {
        let old = core::mem::replace(&mut self.leaves[slot as usize].fat_aabb, fat_aabb);
        if old != fat_aabb {
            let comes_or_goes = old == Aabb::empty() || fat_aabb == Aabb::empty();
            self.awake.need = self.awake.need.max(if comes_or_goes { Need::Rebuild } else { Need::Refit });
            self.awake.changes += 1;
            self.mark_moved(slot);
        }
    }

    /// Has the next search find all of a body's pairs, and not only the new ones.
    pub fn forget_pairs(&mut self, slot: u32) {
        self.leaves[slot as usize].searched = Aabb::empty();
        self.mark_moved(slot);
    }

    #[inline]
    fn mark_moved(&mut self, slot: u32) {
        if !core::mem::replace(&mut self.leaves[slot as usize].moved, true) {
            self.moved.push(slot).expect("there is capacity for every body");
        }
    }

    /// Makes the trees agree with the AABBs, given the awake list.
    pub fn update_trees(&mut self, awake: &[u32]) -> Result<()> {
        self.static_tree.commit()?;
        self.sleeping_tree.commit()?;
        let AwakeTree { tree, slots, aabbs, filters, need, changes } = &mut self.awake;
        if *need == Need::Rebuild {
            slots.clear();
            slots.extend(awake.iter().copied())?;
            filters.clear();
            filters.extend(awake.iter().map(|&slot| self.leaves[slot as usize].filter))?;
            aabbs.resize(awake.len(), Aabb::empty())?;
        }
        if *need != Need::Nothing {
            aabbs.iter_mut().zip(slots.iter()).for_each(|(aabb, &slot)| *aabb = self.leaves[slot as usize].fat_aabb);
            // By the time that every body could have moved once, a new tree pays for itself.
            if *need == Need::Rebuild || *changes > slots.len() {
                tree.rebuild(aabbs)?;
                *changes = 0;
            } else {
                tree.refit(aabbs)?;
            }
        }
        *need = Need::Nothing;
        Ok(())
    }

    /// Finds the pairs that are new since the last search. The trees must be up to date.
    pub fn find_new_pairs<'a>(
        &mut self,
        searches: &'a mut PerPart<PairSearch>,
        team: Team,
    ) -> Result<&'a mut Buffer<[u32; 2]>> {
        let AwakeTree { tree, slots, aabbs, filters, .. } = &self.awake;
        let moved_awake = self.moved.iter().filter(|&&slot| self.leaves[slot as usize].role.moves()).count();
        let (all_at_once, parts) = (QUERY_COST * moved_awake > slots.len(), team.parts(self.moved.len(), SEARCH_GRAIN));
        let select =
            |places: [u32; 2]| Some(places.map(|place| slots[place as usize])).filter(|&pair| self.is_new(pair));
        team.run_with(parts, searches, &|part, search| {
            search.start(self.leaves.len());
            if all_at_once {
                search.find_all(part, tree, filters, select)?;
            }
            self.find_pairs_of_moved(part, all_at_once, search)
        })?;
        let gave_up = all_at_once && searches.iter_mut().any(|search| search.gave_up);
        let (all, mut rest) = searches.split_first();
        if gave_up {
            all.start(self.leaves.len());
            all.find_all_filtered(tree, aabbs, filters, &select)?;
            self.find_pairs_of_moved(Part::WHOLE, all_at_once, all)?;
        } else {
            rest.try_for_each(|search| all.pairs.extend_from_slice(&search.pairs))?;
        }
        if !self.excluded.is_empty() {
            all.pairs.retain(|&mut pair| !self.excludes(pair));
        }
        self.end_search();
        Ok(&mut all.pairs)
    }

    /// Searches for a part of the bodies that have moved, but not among the awake ones if those are found `all_at_once`.
    #[inline(never)]
    fn find_pairs_of_moved(&self, part: Part, all_at_once: bool, search: &mut PairSearch) -> Result<()> {
        let trees = self.trees();
        for &slot in part.of(&self.moved) {
            let Leaf { role, filter, .. } = &self.leaves[slot as usize];
            let wanted = match role {
                Role::Absent => [false; 3],
                Role::Asleep => [false, false, true],
                Role::Static => [filter.meets_immovables(), true, true],
                Role::Kinematic => [filter.meets_immovables(), true, !all_at_once],
                Role::Awake => [true, true, !all_at_once],
            };
            for (tree, _) in trees.iter().zip(wanted).filter(|(tree, wanted)| *wanted && !tree.0.is_empty()) {
                self.find_pairs_of(slot, tree, search)?;
            }
        }
        Ok(())
    }

    /// The awake bodies that have an AABB, in an order in which neighbours are close. The trees must be up to date.
    pub fn awake_in_order(&self) -> impl Iterator<Item = u32> {
        self.awake.tree.leaves().map(|leaf| self.awake.slots[leaf as usize])
    }

    /// Takes every pair whose AABBs overlap now to be known.
    pub fn end_search(&mut self) {
        while let Some(slot) = self.moved.pop() {
            let leaf = &mut self.leaves[slot as usize];
            (leaf.searched, leaf.moved) = (leaf.fat_aabb, false);
        }
    }

    #[inline(always)]
    fn find_pairs_of(&self, slot: u32, tree: &TreeView<D>, search: &mut PairSearch) -> Result<()> {
        let leaf = &self.leaves[slot as usize];
        tree.query(&leaf.fat_aabb, |other_slot| {
            let other = &self.leaves[other_slot as usize];
            // Of two that have moved, the later in the order of roles always searches the other's tree.
            let left_to_other = other.moved && (other.role as u8, other_slot) >= (leaf.role as u8, slot);
            match leaf.filter.admits(&other.filter) {
                false => search.refuse(),
                true if !left_to_other && self.is_new([slot, other_slot]) => search.accept([slot, other_slot]),
                true => Ok(()),
            }
        })
    }

    #[inline(always)]
    fn is_new(&self, [a, b]: [u32; 2]) -> bool {
        !self.leaves[a as usize].searched.overlaps(&self.leaves[b as usize].searched)
    }

    /// Forgets every body, and keeps the memory.
    pub fn clear(&mut self) {
        self.leaves.clear();
        self.static_tree.clear();
        self.sleeping_tree.clear();
        self.awake.tree.clear();
        self.awake.need = Need::Rebuild;
        self.moved.clear();
        self.excluded.clear();
    }
}
