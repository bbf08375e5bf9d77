//! Making, reading and destroying geometry.

use libc::c_int;

use super::entry::enter;
use super::pointer::Out;
use crate::error::Result;
use crate::math::{D2, D3, Dimension};
use crate::memory::{Boxed, Host, boxed};
use crate::shape::{Form, Geometry};

/// The data of a hull, mesh or compound. It never changes, so any number of shapes and threads may share it.
pub struct KlGeometry3D(());

/// The 2D twin of KlGeometry3D.
pub struct KlGeometry2D(());

/// Moves new geometry to the heap and hands it to the caller. A handle is the address of a `Geometry<D>`.
pub(super) fn hand_over<D: Dimension, Handle>(form: Form<D>, out: Out<*mut Handle>) -> Result<c_int> {
    out.write(Boxed::into_raw_with_allocator(boxed(Geometry::new(form))?).0.cast());
    Ok(0)
}

unsafe fn destroy<D: Dimension>(geometry: *mut Geometry<D>) {
    if !geometry.is_null() {
        enter(|| drop(unsafe { Boxed::from_raw_in(geometry, Host) }));
    }
}

/// Frees geometry. No shape that points to it may be passed to the library afterwards. Null is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klGeometryDestroy3D(geometry: *mut KlGeometry3D) {
    unsafe { destroy::<D3>(geometry.cast()) }
}

/// The 2D twin of klGeometryDestroy3D.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klGeometryDestroy2D(geometry: *mut KlGeometry2D) {
    unsafe { destroy::<D2>(geometry.cast()) }
}
