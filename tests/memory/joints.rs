//! Joints survive each refusal of memory, and ask for none once they are steady, however long they are edited.

use std::{array, ptr};

use kolari::ffi::*;

use crate::heap::Heap;
use crate::random::{Random, rounds};

const DT: f32 = 1.0 / 60.0;
const BEADS: usize = 12;

macro_rules! necklace {
    ($module:ident: $axes:literal, $scene:ty, $body:ty, $joint:ty, $state:ty, $shape:ident, $init:ident, $default:ident,
     $create:ident, $destroy:ident, $step:ident, $join:ident($($y:expr)?), $set:ident, $states:ident) => {
        mod $module {
            use super::*;

            /// A level row of beads that hangs from one end, with one joint twice over.
            struct Necklace(*mut $scene, [$body; BEADS], Vec<$joint>);

            impl Necklace {
                fn new() -> Self {
                    let (mut scene, mut settings) = (ptr::null_mut(), Default::default());
                    assert_eq!(unsafe { $default(&mut settings, size_of_val(&settings)) }, 0);
                    assert_eq!(unsafe { $create(&mut scene, &settings) }, 0);
                    let beads: [$body; BEADS] = array::from_fn(|index| {
                        let (shape, mut bead) = ($shape { kind: KL_SPHERE, size: [0.3; $axes], ..Default::default() }, <$body>::default());
                        assert_eq!(unsafe { $init(&mut bead, &shape, 1.0) }, 0);
                        (bead.position[0], bead.category, bead.ignore) = (index as f32 + 0.5, 1, 1);
                        bead
                    });
                    let joints = (0..BEADS as i32).chain([5]).zip(1..).map(|(bead, id)| {
                        let (mut joint, mut anchor) = (<$joint>::default(), [0.0; $axes]);
                        anchor[0] = bead as f32;
                        let (bodies, null) = (beads.as_ptr().cast(), ptr::null());
                        let code = unsafe { $join(&mut joint, KL_BALL_JOINT, scene, bodies, BEADS as i32, bead - 1, bead, anchor.as_ptr(), null, null $(, $y)?) };
                        (joint.id, joint.turn[0].maxMotorForce) = (id, 0.01);
                        assert_eq!(code, 0);
                        joint
                    });
                    Self(scene, beads, joints.collect())
                }

                fn set(&mut self) -> i32 {
                    unsafe { $set(self.0, self.2.as_ptr(), self.2.len() as i32) }
                }

                fn step(&mut self) -> i32 {
                    unsafe { $step(self.0, self.1.as_mut_ptr().cast(), BEADS as i32, DT) }
                }

                fn gaps(&self) -> impl ExactSizeIterator<Item = f32> + use<> {
                    let mut states = [<$state>::default(); BEADS + 1];
                    let count = unsafe { $states(self.0, states.as_mut_ptr(), states.len() as i32) };
                    states.into_iter().take(count as usize).map(|state| state.distance)
                }
            }

            impl Drop for Necklace {
                fn drop(&mut self) {
                    unsafe { $destroy(self.0) }
                }
            }

            #[test]
            fn each_refusal_leaves_the_list_and_the_bodies_as_they_were() {
                let heap = Heap::install();
                for refused in 0.. {
                    let (mut necklace, first) = (Necklace::new(), heap.accounts.requests.get());
                    heap.accounts.refuse.set(Some(first + refused));
                    let calls: [fn(&mut Necklace) -> i32; 3] = [Necklace::set, Necklace::step, Necklace::step];
                    for call in calls.into_iter().cycle().take(9) {
                        let before = (format!("{:?}", necklace.1), necklace.gaps().len());
                        let answer = call(&mut necklace);
                        if answer != 0 {
                            assert_eq!((answer, (format!("{:?}", necklace.1), necklace.gaps().len())), (KL_ERROR_MEMORY, before));
                            assert_eq!(call(&mut necklace), 0);
                        }
                        necklace.2.rotate_left(1);
                    }
                    heap.accounts.refuse.set(None);
                    assert!(necklace.1[0].position[1] > -0.04 && necklace.gaps().all(|gap| gap < 0.001));
                    if heap.accounts.requests.get() - first <= refused {
                        assert!(refused > 40);
                        break;
                    }
                }
            }

            /// `KOLARI_ROUNDS=200` makes it a million steps.
            #[test]
            fn list_that_is_edited_for_long_gains_no_memory_and_still_holds() {
                let (heap, mut necklace, mut random) = (Heap::install(), Necklace::new(), Random::new($axes));
                let spare = necklace.2[BEADS];
                let mut play = |steps: u64| {
                    for _ in 0..steps {
                        random.source.shuffle(&mut necklace.2);
                        necklace.2.retain(|joint| joint.id != spare.id);
                        necklace.2[0].turn[0].speed = random.between(-1.0, 1.0) as f32;
                        necklace.2.extend(random.source.bool().then_some(spare));
                        assert_eq!((necklace.set(), necklace.step()), (0, 0));
                        assert!(necklace.gaps().all(|gap| gap < 0.05));
                    }
                };
                play(100);
                assert_eq!(heap.requests_of(|| play(rounds(5000).end)), 0);
            }
        }
    };
}

necklace!(flat: 2, KlScene2D, KlBody2D, KlJoint2D, KlJointState2D, KlShape2D, klBodyInit2D, klDefaultSettings2D,
    klSceneCreate2D, klSceneDestroy2D, klStep2D, klJointInit2D(), klSceneSetJoints2D, klSceneJointStates2D);
necklace!(solid: 3, KlScene3D, KlBody3D, KlJoint3D, KlJointState3D, KlShape3D, klBodyInit3D, klDefaultSettings3D,
    klSceneCreate3D, klSceneDestroy3D, klStep3D, klJointInit3D(ptr::null()), klSceneSetJoints3D, klSceneJointStates3D);
