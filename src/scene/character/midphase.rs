//! The pieces near a character. Most moves walk the trees once, and keep what they find for all their queries.

use arrayvec::ArrayVec;

use super::bodies::Bodies;
use super::piece::Piece;
use crate::math::{Triple, TripleAabb};
use crate::scene::NO_BODY;

/// Up to this many pieces are kept on the stack. Among more, each query walks the trees.
const MAX_KEPT: usize = 36;

/// A query that leaves the region keeps the pieces within this share of the character's size, for the next.
const SPARE: f32 = 0.125;

pub type Kept<'a> = ArrayVec<Piece<'a>, MAX_KEPT>;

pub struct Midphase<'a, 'k> {
    pub bodies: &'a dyn Bodies<'a>,
    /// All the pieces that meet `region`.
    kept: &'k mut Kept<'a>,
    region: TripleAabb,
    has_overflowed: bool,
    /// The index of a body to pass over.
    pub ignored: u32,
}

impl<'a, 'k> Midphase<'a, 'k> {
    /// `kept` is borrowed because a move of it would take its size of stack again.
    #[inline(always)]
    pub fn new(bodies: &'a dyn Bodies<'a>, kept: &'k mut Kept<'a>) -> Self {
        Self { bodies, kept, region: TripleAabb::EMPTY, has_overflowed: false, ignored: NO_BODY }
    }

    /// Keeps the pieces within `margin` of the path of an AABB, unless the bounds of that would hold much that is far off.
    #[inline(never)]
    pub fn keep(&mut self, aabb: &TripleAabb, travel: Triple, margin: f32) {
        let Self { bodies, kept, has_overflowed, .. } = self;
        if *has_overflowed || travel.abs().max_component() + margin > 2.0 * aabb.half_extents().max_component() {
            return;
        }
        let region = aabb.swept(travel).expanded(margin);
        kept.clear();
        bodies.for_each_piece(&region, Triple::ZERO, &mut |piece| {
            *has_overflowed |= kept.is_full() && piece.aabb.overlaps(&region);
            if !*has_overflowed && piece.aabb.overlaps(&region) {
                kept.push(*piece);
            }
        });
        self.region = if self.has_overflowed { TripleAabb::EMPTY } else { region };
    }

    /// Visits the pieces that an AABB may meet as it moves by `travel`.
    #[inline(never)]
    pub fn for_each(&mut self, aabb: &TripleAabb, travel: Triple, visit: &mut dyn FnMut(&mut Piece<'a>)) {
        let (bounds, ignored) = (aabb.swept(travel), self.ignored);
        let mut offer = |piece: &mut Piece<'a>| {
            if piece.aabb.overlaps(&bounds) && piece.contact.body != ignored {
                visit(piece);
            }
        };
        if !self.region.contains(&bounds) {
            self.keep(aabb, travel, SPARE * aabb.half_extents().max_component());
            if !self.region.contains(&bounds) {
                return self.bodies.for_each_piece(aabb, travel, &mut offer);
            }
        }
        self.kept.iter_mut().for_each(offer);
    }
}
