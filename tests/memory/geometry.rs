//! Geometry takes its memory from the host, and queries take none.

use std::{array, ptr};

use kolari::ffi::*;

use crate::heap::{Heap, allocate, release};

const POINTS: i32 = 200;
const INDICES: [i32; 12] = [0, 1, 2, 0, 2, 3, 0, 3, 1, 1, 3, 2];

/// Enough numbers for [`POINTS`] points of either dimension.
fn cloud() -> [f32; 3 * POINTS as usize] {
    let mut random = fastrand::Rng::with_seed(1);
    array::from_fn(|_| random.f32() * 2.0 - 1.0)
}

/// Refuses each request of a creation in turn, and returns the geometry of the first try that had none refused.
fn create<G>(heap: &Heap, make: impl Fn(*mut *mut G) -> i32) -> *mut G {
    let (accounts, mut geometry) = (&heap.accounts, ptr::null_mut());
    let bytes = accounts.bytes_in_use.get();
    for refused in 0.. {
        accounts.refuse.set(Some(accounts.requests.get() + refused));
        let mut status = 0;
        if heap.requests_of(|| status = make(&mut geometry)) <= refused {
            assert!(status == 0 && refused > 2 && accounts.bytes_in_use.get() > bytes);
            break;
        }
        assert_eq!((status, geometry, accounts.bytes_in_use.get()), (KL_ERROR_MEMORY, ptr::null_mut(), bytes));
    }
    accounts.refuse.set(None);
    geometry
}

#[test]
fn solid_geometry_survives_each_refusal_and_queries_ask_for_nothing() {
    let (heap, cloud) = (Heap::install(), cloud());
    let shape = |kind, geometry: *mut _| KlShape3D { kind, size: [0.7; 3], geometry, ..Default::default() };
    let hull = create(&heap, |out| unsafe { klHullCreate3D(out, cloud.as_ptr(), POINTS) });
    let mesh = create(&heap, |out| unsafe { klMeshCreate3D(out, cloud.as_ptr(), POINTS, INDICES.as_ptr(), 4) });
    let convex = [KL_SPHERE, KL_BOX, KL_CAPSULE, KL_CYLINDER, KL_CONE, KL_HULL].map(|kind| shape(kind, hull));
    let compound = create(&heap, |out| unsafe { klCompoundCreate3D(out, convex.as_ptr(), 6) });
    let all = [&convex[..], &[shape(KL_PLANE, hull), shape(KL_MESH, mesh), shape(KL_COMPOUND, compound)]].concat();

    let [zero, near, far, back] = [&[0.0; 4], &[0.2; 4], &[4.0; 4], &[-4.0f32; 4]].map(|numbers| numbers.as_ptr());
    let (mut hit, mut manifold, mut gap, mut mass) = Default::default();
    let (mut lower, mut upper) = ([0.0; 3], [0.0; 3]);
    let queries = || unsafe {
        for second in &all {
            assert!(klRayCast3D(second, zero, near, far, back, 2.0, &mut hit) >= 0);
            assert_eq!(klBounds3D(second, zero, near, lower.as_mut_ptr(), upper.as_mut_ptr()), 0);
            for first in &convex {
                assert_eq!(klMass3D(first, 1.0, &mut mass), 0);
                assert!(klCollide3D(first, near, near, second, zero, near, 1.0, &mut manifold, 1) > 0);
                assert!(klDistance3D(first, far, near, second, zero, near, &mut gap) >= 0);
                assert_eq!(klSweep3D(first, far, near, back, near, second, zero, near, zero, zero, 2.0, &mut hit), 1);
            }
        }
    };
    assert_eq!(heap.requests_of(queries), 0);
    [hull, mesh, compound].into_iter().for_each(|geometry| unsafe { klGeometryDestroy3D(geometry) });
}

#[test]
fn flat_geometry_survives_each_refusal_and_queries_ask_for_nothing() {
    let (heap, cloud) = (Heap::install(), cloud());
    let shape = |kind, geometry: *mut _| KlShape2D { kind, size: [0.7; 2], geometry, ..Default::default() };
    let hull = create(&heap, |out| unsafe { klHullCreate2D(out, cloud.as_ptr(), POINTS) });
    let mesh = create(&heap, |out| unsafe { klMeshCreate2D(out, cloud.as_ptr(), POINTS, INDICES.as_ptr(), 6) });
    let convex = [KL_SPHERE, KL_BOX, KL_CAPSULE, KL_HULL].map(|kind| shape(kind, hull));
    let compound = create(&heap, |out| unsafe { klCompoundCreate2D(out, convex.as_ptr(), 4) });
    let all = [&convex[..], &[shape(KL_PLANE, hull), shape(KL_MESH, mesh), shape(KL_COMPOUND, compound)]].concat();

    let [zero, near, far, back] = [&[0.0; 2], &[0.2; 2], &[4.0; 2], &[-4.0f32; 2]].map(|numbers| numbers.as_ptr());
    let (mut hit, mut manifold, mut gap) = Default::default();
    let queries = || unsafe {
        for second in &all {
            assert!(klRayCast2D(second, zero, 0.0, far, back, 2.0, &mut hit) >= 0);
            for first in &convex {
                assert!(klCollide2D(first, near, 1.0, second, zero, 0.0, 1.0, &mut manifold, 1) > 0);
                assert!(klDistance2D(first, far, 1.0, second, zero, 0.0, &mut gap) >= 0);
                assert_eq!(klSweep2D(first, far, 1.0, back, 1.0, second, zero, 0.0, zero, 0.0, 2.0, &mut hit), 1);
            }
        }
    };
    assert_eq!(heap.requests_of(queries), 0);
    [hull, mesh, compound].into_iter().for_each(|geometry| unsafe { klGeometryDestroy2D(geometry) });
}

#[test]
fn the_allocator_cannot_change_by_halves_or_while_geometry_exists() {
    let (_heap, mut hull) = (Heap::install(), ptr::null_mut());
    unsafe {
        assert_eq!(klSetAllocator(Some(allocate), None, ptr::null_mut()), KL_ERROR_NULL);
        assert_eq!(klSetAllocator(None, Some(release), ptr::null_mut()), KL_ERROR_NULL);
        assert_eq!(klHullCreate2D(&mut hull, cloud().as_ptr(), POINTS), 0);
        assert_eq!(klSetAllocator(None, None, ptr::null_mut()), KL_ERROR_IN_USE);
        klGeometryDestroy2D(hull);
    }
}

#[test]
fn a_cloud_that_is_refused_leaves_no_memory_behind() {
    let (heap, mut hull, line) = (Heap::install(), ptr::null_mut(), array::from_fn::<_, 30, _>(|i| (i / 3) as f32));
    assert!(
        heap.requests_of(|| assert_eq!(unsafe { klHullCreate3D(&mut hull, line.as_ptr(), 10) }, KL_ERROR_DEGENERATE))
            > 0
    );
    assert_eq!(heap.accounts.bytes_in_use.get(), 0);
}
