//! Finds the bodies that a query has to try.

use core::convert::Infallible;
use core::ops::{ControlFlow, Range};

use libc::{c_int, c_void};

use super::array::Array;
use super::handle::{Handle, contained};
use super::records::Records;
use super::{KL_SENSOR, KlIgnore};
use crate::cast::{Hit, Ray};
use crate::error::{Error, Result, require};
use crate::ffi::boundary::Placed;
use crate::ffi::pointer::Out;
use crate::math::Bounds;
use crate::tree::Tree;

/// The tree of the last call, over the engine's bodies as they are now.
pub(super) struct Search<'a, D: Records> {
    tree: &'a Tree<D>,
    array: Array<'a, D>,
    ignore: KlIgnore,
}

impl<'a, D: Records> Search<'a, D> {
    pub unsafe fn new(
        scene: *const Handle<D>,
        bodies: *const c_void,
        count: c_int,
        ignore: *const KlIgnore,
    ) -> Result<Self> {
        let (handle, array) = unsafe { (Handle::borrow(scene)?, Handle::array(scene, bodies, count)?) };
        let ignore = unsafe { ignore.as_ref() }.copied().unwrap_or_default();
        require(ignore.flags & !KL_SENSOR == 0 && ignore.reserved == [0; 4], Error::Reserved)?;
        Ok(Self { tree: handle.memory.scene.tree(), array, ignore })
    }

    /// Visits the bodies that may touch `bounds`, with their indices.
    pub fn near(&self, bounds: &Bounds<D>, visit: &mut dyn FnMut(u32, &Placed<D>)) {
        let mut offer = |index| self.candidate(index).map_or((), |body| visit(index, &body));
        let ControlFlow::Continue(()) = self.tree.overlapping::<Infallible>(bounds, |leaf| {
            offer(leaf);
            ControlFlow::Continue(())
        });
        self.newcomers().for_each(offer);
    }

    /// Writes the earliest of the hits that `cast` finds, as seen from `origin`, on what `bounds` meets on its way.
    /// Of two at the same time, the lower index wins, so the shape of the tree does not show.
    pub fn first_hit(
        &self,
        bounds: &Bounds<D>,
        Ray { origin, direction, limit }: Ray<D>,
        out: Out<D::Hit>,
        cast: &dyn Fn(&Placed<D>) -> Option<Hit<D>>,
    ) -> Result<c_int> {
        contained(|| {
            let mut first: Option<(Hit<D>, u32)> = None;
            let mut offer = |index, limit| {
                let Some(hit) = self.candidate(index).and_then(|body| cast(&body)) else { return limit };
                if first.is_none_or(|(first, body)| (hit.t, index) < (first.t, body)) {
                    first = Some((hit, index));
                }
                hit.t
            };
            self.tree.along(bounds, direction, limit, &mut offer);
            self.newcomers().for_each(|index| _ = offer(index, limit));
            let Some((hit, body)) = first else { return Ok(0) };
            out.write(D::hit(&Hit { point: origin + hit.point, ..hit }, body.cast_signed()));
            Ok(1)
        })
    }

    /// The bodies that have been added to the end of the array since the tree was made.
    fn newcomers(&self) -> Range<u32> {
        self.tree.ids() as u32..self.array.len() as u32
    }

    /// A body's shape, unless it is gone or ignored, or has no valid shape and pose.
    #[inline(never)]
    fn candidate(&self, index: u32) -> Option<Placed<'a, D>> {
        let (index, ignore) = (index as usize, &self.ignore);
        let is_there = index < self.array.len() && self.array.address(index) != ignore.body;
        let body = is_there.then(|| self.array.read(index))?;
        let body = D::body_fields(&body);
        let is_wanted = body.category & ignore.category | body.flags & ignore.flags == 0;
        is_wanted.then(|| unsafe { Placed::new(body.shape, body.position, body.orientation) }.ok())?
    }
}
