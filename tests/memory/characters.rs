//! A character's move and a piercing ray ask for no memory, and a hull from planes survives each refusal.

use std::{array, ptr};

use kolari::ffi::*;

use crate::heap::Heap;

macro_rules! tests {
    (
        $dimension:ident, $axes:literal: $Shape:ident, $Body:ident, $body:ident, $default:ident, $create:ident, $step:ident,
        $destroy:ident, $init:ident, $walk:ident, $pierce:ident, $brush:ident, $free:ident
    ) => {
        mod $dimension {
            use super::*;

            /// The tiles are so small that a character covers more than a move keeps on its stack.
            #[test]
            fn move_and_piercing_ray_ask_for_nothing() {
                let heap = Heap::install();
                let block = |half| $Shape { kind: KL_BOX, size: [half; $axes], ..Default::default() };
                let (mut tile, mut settings, mut character) = Default::default();
                let (mut scene, mut hits) = (ptr::null_mut(), [Default::default(); 4]);
                unsafe {
                    assert_eq!($body(&mut tile, &block(0.001), 0.0), 0);
                    let at = |k: i16| array::from_fn(|axis| [0.002 * f32::from(k), 0.0, 0.0][axis]);
                    let mut tiles: Vec<_> = (-500..1500).map(|k| $Body { position: at(k), ..tile }).collect();
                    let (bodies, count) = (tiles.as_mut_ptr().cast(), tiles.len() as i32);
                    assert_eq!($default(&mut settings, size_of_val(&settings)), 0);
                    assert_eq!($create(&mut scene, &settings), 0);
                    assert_eq!($step(scene, bodies, count, 0.01), 0);
                    let requests = heap.requests_of(|| {
                        assert_eq!($init(&mut character, size_of_val(&character), &block(0.5), 1.0), 0);
                        character.position[1] = 0.6;
                        for _ in 0..20 {
                            character.velocity[..2].copy_from_slice(&[1.0, -1.0]);
                            assert!($walk(scene, bodies, count, &mut character, 0.05, hits.as_mut_ptr(), 4) >= 0);
                        }
                        let (from, along, out) = (at(-600), at(500), hits.as_mut_ptr());
                        assert_eq!(
                            $pierce(scene, bodies, count, from.as_ptr(), along.as_ptr(), 9.0, ptr::null(), out, 4),
                            count
                        );
                    });
                    assert_eq!((requests, character.grounded), (0, 1));
                    assert!((character.position[0] - 1.0).abs() < 1e-4 && (character.position[1] - 0.511).abs() < 1e-3);
                    $destroy(scene);
                }
            }

            #[test]
            fn hull_from_planes_survives_each_refusal() {
                let heap = Heap::install();
                let side = |k: usize| if k < $axes { 1.0 } else { -1.0 };
                let number = |k, axis| if axis == $axes { 1.0 } else { side(k) * f32::from(axis == k % $axes) };
                let planes: [[f32; $axes + 1]; 2 * $axes] = array::from_fn(|k| array::from_fn(|axis| number(k, axis)));
                for refused in 0.. {
                    let mut hull = ptr::null_mut();
                    heap.accounts.refuse.set(Some(heap.accounts.requests.get() + refused));
                    let answer = unsafe { $brush(&mut hull, planes.as_ptr().cast(), 2 * $axes) };
                    unsafe { $free(hull) };
                    assert_eq!(heap.accounts.bytes_in_use.get(), 0);
                    if answer != KL_ERROR_MEMORY {
                        assert!(answer == 0 && refused > 2);
                        break;
                    }
                }
            }
        }
    };
}

tests! {
    d2, 2: KlShape2D, KlBody2D, klBodyInit2D, klDefaultSettings2D, klSceneCreate2D, klStep2D, klSceneDestroy2D,
    klCharacterInit2D, klMoveCharacter2D, klSceneRayCastAll2D, klHullFromPlanes2D, klGeometryDestroy2D
}

tests! {
    d3, 3: KlShape3D, KlBody3D, klBodyInit3D, klDefaultSettings3D, klSceneCreate3D, klStep3D, klSceneDestroy3D,
    klCharacterInit3D, klMoveCharacter3D, klSceneRayCastAll3D, klHullFromPlanes3D, klGeometryDestroy3D
}
