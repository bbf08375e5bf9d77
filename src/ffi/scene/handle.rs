//! Making, changing and destroying a scene.

use libc::{c_int, c_void};

use super::hook::Hook;
use super::settings::Setup;
use super::workers::JobSystem;
use super::{KlSettings2D, KlSettings3D};
use crate::error::{Error, Result, contained, require};
use crate::ffi::entry::{answer, enter};
use crate::ffi::pointer::{Out, items, length};
use crate::math::{D2, D3};
use crate::memory::{Boxed, Buffer, Host, boxed};
use crate::parallel::{Team, Workers};
use crate::scene::{Contact, MAX_BODIES, Scene};
use crate::sync::{Abi, Array, BodyCache, JointCache, Layout, Snapshots};

/// What the library remembers of the engine's bodies between calls. It never holds the bodies themselves.
pub struct KlScene3D(());

/// The 2D twin of KlScene3D.
pub struct KlScene2D(());

/// What a `KlScene2D` or `KlScene3D` pointer leads to.
pub(super) struct Handle<D: Abi> {
    layout: Option<Layout>,
    pub memory: Memory<D>,
}

// A scene may move from one thread to another between calls, and queries on several threads may share it.
const _: () = {
    const fn is_shared_by_threads<T: Send + Sync>() {}
    is_shared_by_threads::<Scene<D2>>();
    is_shared_by_threads::<Scene<D3>>();
    is_shared_by_threads::<Layout>();
};

/// All that a call may change.
pub(super) struct Memory<D: Abi> {
    pub scene: Scene<D>,
    pub cache: BodyCache<D>,
    pub joints: JointCache<D>,
    pub hook: Hook<D>,
    pub workers: Workers,
    pub job_system: Option<JobSystem>,
    pub snapshots: Snapshots<D>,
    /// Results wait in these until nothing more can fail.
    pub pairs: Buffer<[u32; 2]>,
    pub contacts: Buffer<Contact<D>>,
}

impl<D: Abi> Memory<D> {
    pub fn reset(&mut self) {
        self.scene.reset();
        self.cache.forget();
    }

    /// Does `work`, which loads the engine's bodies. A failure on the way leaves the caches half changed, so it resets them.
    pub fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let result = contained(|| work(self));
        if result.as_ref().is_err_and(|&error| error != Error::DuplicateId) {
            self.reset();
        }
        result
    }
}

impl<D: Abi> Handle<D> {
    /// The scene must be null, or valid for `'a`.
    pub unsafe fn borrow<'a>(scene: *const Self) -> Result<&'a Self> {
        // SAFETY: The caller vouches for the scene.
        unsafe { scene.as_ref() }.ok_or(Error::Null)
    }

    /// The engine's array, as this scene sees it.
    pub unsafe fn array<'a>(scene: *const Self, bodies: *const c_void, count: c_int) -> Result<Array<'a, D>> {
        // SAFETY: The caller vouches for the scene, and for bodies that are as its layout says.
        unsafe { Array::new(bodies, length(count)?, Self::borrow(scene)?.layout.as_ref()) }
    }

    /// The same, and the scene to change. Nothing else may be using it.
    pub unsafe fn open<'a>(
        scene: *mut Self,
        bodies: *const c_void,
        count: c_int,
    ) -> Result<(&'a mut Memory<D>, Array<'a, D>)> {
        // SAFETY: The caller vouches for the scene.
        let Self { layout, memory } = unsafe { scene.as_mut() }.ok_or(Error::Null)?;
        // SAFETY: The caller vouches for bodies that are as its layout says.
        let array = unsafe { Array::new(bodies, length(count)?, layout.as_ref()) }?;
        require(array.len() <= MAX_BODIES, Error::Limit).map(|()| (memory, array))
    }

    /// Loads the engine's bodies, then does `work`, whose own arguments must have been checked.
    pub unsafe fn run<T>(
        scene: *mut Self,
        bodies: *const c_void,
        count: c_int,
        work: impl FnOnce(&mut Memory<D>, &Array<D>) -> Result<T>,
    ) -> Result<T> {
        // SAFETY: The caller vouches for the scene and the bodies.
        let (memory, array) = unsafe { Self::open(scene, bodies, count) }?;
        memory.attempt(|memory| {
            memory.cache.load(&array, &mut memory.scene, Team::ALONE)?;
            work(memory, &array)
        })
    }
}

#[cold]
unsafe fn create<D: Abi, T>(
    out: *mut *mut T,
    Setup { settings, layout, told_changes, hook, workers, job_system }: Setup<D>,
) -> Result<c_int> {
    // SAFETY: The caller vouches for room for one pointer.
    let out = unsafe { Out::new(out) }?;
    let mut handle = boxed(|| Handle {
        layout,
        memory: Memory {
            scene: Scene::new(settings),
            cache: BodyCache::default(),
            joints: JointCache::default(),
            hook,
            workers: Workers::default(),
            job_system,
            snapshots: Snapshots::default(),
            pairs: Buffer::new(),
            contacts: Buffer::new(),
        },
    })?;
    handle.memory.cache.set_told_changes(told_changes);
    handle.memory.workers.configure(workers, job_system.is_some());
    out.write(Boxed::into_raw_with_allocator(handle).0.cast());
    Ok(0)
}

unsafe fn configure<D: Abi>(
    scene: *mut Handle<D>,
    Setup { settings, layout, told_changes, hook, workers, job_system }: Setup<D>,
) -> Result<c_int> {
    // SAFETY: The caller vouches for the scene, and that nothing else is using it.
    let handle = unsafe { scene.as_mut() }.ok_or(Error::Null)?;
    if layout != handle.layout {
        handle.layout = layout;
        handle.memory.cache.invalidate();
    }
    handle.memory.cache.set_told_changes(told_changes);
    (handle.memory.hook, handle.memory.job_system) = (hook, job_system);
    handle.memory.workers.configure(workers, job_system.is_some());
    handle.memory.scene.configure(settings);
    Ok(0)
}

unsafe fn changed<D: Abi>(scene: *mut Handle<D>, indices: *const c_int, count: c_int) -> Result<c_int> {
    // SAFETY: The export's caller vouches for the pointers.
    let (handle, indices) = unsafe { (scene.as_mut().ok_or(Error::Null)?, items(indices, length(count)?)?) };
    require(indices.iter().all(|&index| index >= 0), Error::Index)?;
    indices.iter().for_each(|index| handle.memory.cache.name(index.cast_unsigned()));
    Ok(0)
}

unsafe fn reset<D: Abi>(scene: *mut Handle<D>) {
    // SAFETY: The caller vouches for the scene, and that nothing else is using it.
    if let Some(handle) = unsafe { scene.as_mut() } {
        enter(|| handle.memory.reset());
    }
}

unsafe fn destroy<D: Abi>(scene: *mut Handle<D>) {
    if !scene.is_null() {
        // SAFETY: `create` made it from such a box, and the caller gives it up.
        enter(|| drop(unsafe { Boxed::from_raw_in(scene, Host) }));
    }
}

/// Makes a scene and puts it in *out. Returns 0, or KL_ERROR_LAYOUT for a layout that lacks a needed member, has one
/// that ends past the stride, has two that overlap, has a rowStride shorter than a row, or has options that conflict.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klSceneCreate3D(out: *mut *mut KlScene3D, settings: *const KlSettings3D) -> c_int {
    answer(|| unsafe { create(out, Setup::<D3>::read(settings)?) })
}

/// The 2D twin of klSceneCreate3D.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klSceneCreate2D(out: *mut *mut KlScene2D, settings: *const KlSettings2D) -> c_int {
    answer(|| unsafe { create(out, Setup::<D2>::read(settings)?) })
}

/// Gives a scene new settings, the layout among them. Returns 0, or fails as klSceneCreate3D does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klSceneConfigure3D(scene: *mut KlScene3D, settings: *const KlSettings3D) -> c_int {
    answer(|| unsafe { configure(scene.cast(), Setup::<D3>::read(settings)?) })
}

/// The 2D twin of klSceneConfigure3D.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klSceneConfigure2D(scene: *mut KlScene2D, settings: *const KlSettings2D) -> c_int {
    answer(|| unsafe { configure(scene.cast(), Setup::<D2>::read(settings)?) })
}

/// Names the indices at which you have changed or replaced a body, or its geometry, since the last call. Only a scene
/// with KL_TOLD_CHANGES needs this, and only for bodies that were static, asleep or invalid. Appending bodies and
/// shortening the array need no word. A change that is not named is seen late or never.
///
/// Returns 0, or KL_ERROR_INDEX if an index is negative.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klSceneChanged3D(scene: *mut KlScene3D, indices: *const c_int, count: c_int) -> c_int {
    answer(|| unsafe { changed::<D3>(scene.cast(), indices, count) })
}

/// The 2D twin of klSceneChanged3D.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klSceneChanged2D(scene: *mut KlScene2D, indices: *const c_int, count: c_int) -> c_int {
    answer(|| unsafe { changed::<D2>(scene.cast(), indices, count) })
}

/// Forgets every body and contact, so that the scene gives the results of a new one. It keeps its settings, its
/// memory and its list of joints, which are whole again. Null is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klSceneReset3D(scene: *mut KlScene3D) {
    unsafe { reset::<D3>(scene.cast()) }
}

/// The 2D twin of klSceneReset3D.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klSceneReset2D(scene: *mut KlScene2D) {
    unsafe { reset::<D2>(scene.cast()) }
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

/// How many floats the batches work on at once: 4 with SSE2, NEON or wasm SIMD, 8 with AVX2, 16 with AVX-512, else 1.
/// The step and the stages use at most 8. The environment variable KOLARI_SIMD (sse2, avx2 or avx512), read once, caps
/// it. Results never depend on it.
#[unsafe(no_mangle)]
pub extern "C" fn klSimdWidth() -> c_int {
    enter(|| crate::simd::widest() as c_int)
}

#[cfg(test)]
mod tests {
    use core::ptr;

    use super::*;
    use crate::ffi::{KL_SPHERE, KlShape2D, klDefaultSettings2D, klStep2D};

    #[test]
    fn panic_becomes_an_error_and_resets_the_scene() {
        let (mut settings, mut scene) = (KlSettings2D::default(), ptr::null_mut());
        let mut body =
            crate::ffi::KlBody2D { shape: KlShape2D { kind: KL_SPHERE, ..Default::default() }, ..Default::default() };
        let bodies = (&raw mut body).cast();
        unsafe {
            assert_eq!(klDefaultSettings2D(&mut settings, size_of::<KlSettings2D>()), 0);
            assert_eq!(klSceneCreate2D(&mut scene, &settings), 0);
            let handle = scene.cast::<Handle<D2>>();
            assert_eq!(Handle::run::<()>(handle, bodies, 1, |_, _| panic!("on purpose")), Err(Error::Internal));
            assert_eq!((*handle).memory.scene.len(), 0);
            assert_eq!(klStep2D(scene, bodies, 1, 0.1), 0);
            assert_eq!((*handle).memory.scene.len(), 1);
            klSceneDestroy2D(scene);
        }
    }
}
