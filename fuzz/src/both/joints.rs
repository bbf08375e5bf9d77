//! An engine's list of joints.

use std::ffi::c_void;
use std::ptr;

use kolari::ffi::{KL_HINGE, KL_UNLIMITED, KlAxis};

use super::input::shown;
use super::output::{Output, assert_finite, status};
use super::*;

/// More than the widest batch of lanes, and enough for a net.
const MOST_JOINTS: usize = 40;

#[derive(Default)]
pub struct Joints {
    list: Vec<KlJoint>,
    /// The length of the last list that the scene took.
    accepted: usize,
}

/// The arguments of `klJointInit` that are not the scene's.
pub struct Request {
    kind: i32,
    bodies: [i32; 2],
    vectors: [Option<[f32; AXES]>; 3],
}

impl Request {
    pub fn new(input: &mut Input, [first, second]: [i32; 2]) -> Self {
        let kind = KL_HINGE + input.below(7) as i32;
        let vectors = [
            Some(input.vector()),
            input.one_in(3).then(|| input.vector()),
            input.one_in(2).then(|| input.numbers(1.0)),
        ];
        let (kind, bodies, vectors) =
            shown("joint", (input.integer(kind), [input.pick(&[first, first, -1]), second], vectors));
        Self { kind, bodies, vectors }
    }
}

impl Joints {
    pub fn add(&mut self, request: &Request, parts: (*mut KlScene, *mut c_void, i32)) -> i32 {
        let (mut out, vectors) = (
            Output::new(1),
            request.vectors.each_ref().map(|given| given.as_ref().map_or(ptr::null(), |vector| vector.as_ptr())),
        );
        let code = unsafe { joint_init(out.pointer(), request.kind, parts, request.bodies, vectors) };
        self.list.extend(out.unless_failed(code).filter(|_| self.list.len() < MOST_JOINTS));
        code
    }

    pub fn edit(&mut self, input: &mut Input) {
        let (index, count) = (input.below(self.list.len().max(1)), self.list.len());
        let Some(joint) = self.list.get_mut(index) else { return };
        match input.below(10) {
            0 => _ = self.list.remove(index),
            1 => self.list.rotate_left(index),
            2 => (joint.id, joint.flags) = (input.below(MOST_JOINTS) as u32, input.integer(1) as u32),
            3 => (joint.breakForce, joint.breakTorque) = (input.size(), input.size()),
            4 => {
                let copy = KlJoint { id: 0, ..*joint };
                self.list.resize(MOST_JOINTS.min(count + input.pick(&[1, 12])), copy);
            }
            _ => {
                let mut axes: Vec<_> =
                    joint.slide.iter_mut().chain(&mut joint.turn).chain([&mut joint.distance]).collect();
                let first = input.below(axes.len());
                axes.iter_mut().skip(first).take(1 + input.below(3)).for_each(|place| **place = axis(input));
            }
        }
    }

    /// Gives the scene the list. One that is refused is dropped, or else all that followed would be.
    pub fn commit(&mut self, scene: *mut KlScene) {
        let list = shown("joints", &self.list);
        match status(unsafe { klSceneSetJoints(scene, list.as_ptr(), list.len() as i32) }) {
            0 => self.accepted = list.len(),
            _ => self.list.clear(),
        }
    }

    pub fn check_states(&self, scene: *mut KlScene) {
        let mut out = Output::<KlJointState>::new(MOST_JOINTS / 2);
        let count = unsafe { klSceneJointStates(scene, out.pointer(), out.capacity()) };
        assert_eq!(count as usize, self.accepted);
        for state in out.written(count) {
            assert_finite(&[&state.slide[..], &state.turn, &[state.distance], &state.force, &state.torque].concat());
            assert!(matches!(state.broken, 0 | 1) && status(state.error) <= 0);
        }
    }
}

fn axis(input: &mut Input) -> KlAxis {
    let (middle, half) = (input.number(0.5), input.pick(&[0.0, 1.0, 1.0]) * input.magnitude(1.0));
    let [lower, upper] = input.pick(&[[middle - half, middle.abs() + half], [-KL_UNLIMITED, KL_UNLIMITED], [half; 2]]);
    let [hertz, damping, cap, force] = [(); 4].map(|()| input.pick(&[0.0, 5.0]) * input.magnitude(1.0));
    let (target, speed) = (input.number(1.0), input.number(1.0));
    KlAxis { lower, upper, target, hertz, dampingRatio: damping, maxSpringForce: cap, speed, maxMotorForce: force }
}
