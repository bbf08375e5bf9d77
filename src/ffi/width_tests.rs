//! The batch and the step on sixteen lanes, against the CPU's own width. Only a unit test can choose the plain lanes.

use core::ptr;

use super::*;
use crate::simd::{MAX_LANES, on_plain_lanes};
use crate::sync::abi::Words;

/// Declares a function that drops a heap of shapes on a floor, and gives the bits of the bodies and of their manifolds.
macro_rules! heap {
    ($name:ident: $Body:ident $Shape:ident $Settings:ident $Manifold:ident $init:ident $defaults:ident $create:ident
     $step:ident $pairs:ident $destroy:ident) => {
        fn $name() -> Vec<u32> {
            let (mut random, mut bodies) = (fastrand::Rng::with_seed(1), vec![$Body::default(); 91]);
            for (k, body) in bodies.iter_mut().enumerate() {
                let mut shape = $Shape { kind: [KL_BOX, KL_SPHERE, KL_BOX, KL_CAPSULE][k % 4], ..Default::default() };
                shape.size = shape.size.map(|_| if k == 0 { 20.0 } else { 0.2 + 0.2 * random.f32() });
                // SAFETY: Both are valid.
                assert_eq!(unsafe { $init(body, &shape, if k == 0 { 0.0 } else { 1.0 }) }, 0);
                body.position = body.position.map(|_| 0.1 * random.f32());
                body.position[0] += (k % 13) as f32 * 0.7;
                body.position[1] += if k == 0 { -20.0 } else { 0.5 + (k / 13) as f32 * 0.8 };
            }
            // The count is no multiple of any width, so the last group is not full.
            let pairs: Vec<_> = (1..91).flat_map(|a| (0..a).map(move |b| [a, b])).collect();
            let mut manifolds = vec![$Manifold::default(); pairs.len()];
            let (mut settings, mut scene, array) = ($Settings::default(), ptr::null_mut(), bodies.as_mut_ptr().cast());
            // SAFETY: Each pointer is valid for the count that goes with it.
            unsafe {
                assert_eq!($defaults(&mut settings, size_of::<$Settings>()), 0);
                assert_eq!($create(&mut scene, &settings), 0);
                (0..60).for_each(|_| assert!($step(scene, array, 91, 1.0 / 60.0) >= 0));
                let touching =
                    $pairs(scene, array, 91, pairs.as_ptr().cast(), pairs.len() as i32, 0.02, manifolds.as_mut_ptr());
                assert!(touching > 4 * MAX_LANES as i32, "{touching}");
                $destroy(scene);
            }
            let contacts = manifolds.iter().flat_map(|manifold| format!("{manifold:?}").into_bytes()).map(u32::from);
            bodies.iter().flat_map(|body| body.words()).copied().chain(contacts).collect()
        }
    };
}
heap!(heap_2d: KlBody2D KlShape2D KlSettings2D KlManifold2D klBodyInit2D klDefaultSettings2D klSceneCreate2D
    klStep2D klCollidePairs2D klSceneDestroy2D);
heap!(heap_3d: KlBody3D KlShape3D KlSettings3D KlManifold3D klBodyInit3D klDefaultSettings3D klSceneCreate3D
    klStep3D klCollidePairs3D klSceneDestroy3D);

#[test]
fn steps_and_batches_have_the_same_bits_on_sixteen_lanes() {
    assert_eq!(on_plain_lanes(|| klSimdWidth()), 16);
    assert!(on_plain_lanes(heap_2d) == heap_2d());
    assert!(on_plain_lanes(heap_3d) == heap_3d());
}
