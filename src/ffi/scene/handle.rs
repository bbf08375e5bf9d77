//! Making, changing and destroying a scene.

use libc::{c_int, c_void};

use super::array::Array;
use super::layout::Layout;
use super::records::Records;
use super::settings::{Settings, Setup};
use super::{KlSettings2D, KlSettings3D};
use crate::error::{Error, Result};
use crate::ffi::entry::{answer, enter};
use crate::ffi::pointer::Out;
use crate::math::{D2, D3};
use crate::memory::{Boxed, Host, boxed};

/// What the library remembers of the engine's bodies between calls. It never holds the bodies themselves.
pub struct KlScene3D(());

/// The 2D twin of KlScene3D.
pub struct KlScene2D(());

/// What a `KlScene2D` or `KlScene3D` pointer leads to.
pub(super) struct Handle<D: Records> {
    pub layout: Option<Layout>,
    pub settings: Settings<D>,
}

impl<D: Records> Handle<D> {
    /// The engine's array, as this scene sees it. The scene must be null or valid for `'a`.
    pub unsafe fn array<'a>(scene: *const Self, bodies: *const c_void, count: c_int) -> Result<Array<'a, D>> {
        unsafe { Array::new(bodies, count, scene.as_ref().ok_or(Error::Null)?.layout.as_ref()) }
    }
}

unsafe fn create<D: Records, T>(out: *mut *mut T, Setup { settings, layout }: Setup<D>) -> Result<c_int> {
    let out = unsafe { Out::new(out) }?;
    out.write(Boxed::into_raw_with_allocator(boxed(Handle { layout, settings })?).0.cast());
    Ok(0)
}

unsafe fn destroy<D: Records>(scene: *mut Handle<D>) {
    if !scene.is_null() {
        enter(|| drop(unsafe { Boxed::from_raw_in(scene, Host) }));
    }
}

/// Makes a scene and puts it in *out. Returns 0, or KL_ERROR_LAYOUT for a layout that lacks a needed member, has one
/// that ends past the stride, or has two that overlap.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klSceneCreate3D(out: *mut *mut KlScene3D, settings: *const KlSettings3D) -> c_int {
    answer(|| unsafe { create(out, Setup::<D3>::read(settings)?) })
}

/// The 2D twin of klSceneCreate3D.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klSceneCreate2D(out: *mut *mut KlScene2D, settings: *const KlSettings2D) -> c_int {
    answer(|| unsafe { create(out, Setup::<D2>::read(settings)?) })
}

/// Frees a scene. Null is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klSceneDestroy3D(scene: *mut KlScene3D) {
    unsafe { destroy::<D3>(scene.cast()) }
}

/// The 2D twin of klSceneDestroy3D.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klSceneDestroy2D(scene: *mut KlScene2D) {
    unsafe { destroy::<D2>(scene.cast()) }
}
