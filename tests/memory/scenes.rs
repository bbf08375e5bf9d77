//! A scene survives each refusal of memory, and a steady step asks for none.

use std::ffi::c_void;
use std::{array, ptr};

use kolari::ffi::*;

use crate::heap::Heap;

const DT: f32 = 1.0 / 60.0;

/// A scene with a plane, and columns of three boxes and a ball that stand on it.
pub trait Columns: Sized {
    /// `None` when there is no memory.
    fn new(count: usize, flags: u32) -> Option<Self>;
    /// Has three workers share each step, one after another.
    fn share(&mut self);
    fn step(&mut self) -> i32;
    fn integrate(&mut self) -> i32;
    /// Finds contacts into a buffer that exists already.
    fn find_contacts(&mut self) -> i32;
    fn resolve(&mut self, contact_count: i32) -> i32;
    fn cast_ray(&self) -> i32;
    /// Reverses the array, and puts a new body at its end.
    fn rearrange(&mut self);
    fn remove_first(&mut self);
    fn copy_bodies(&mut self, source: &Self);
    fn save(&mut self, room: &mut [u8]) -> i32;
    fn load(&mut self, snapshot: &[u8]) -> i32;
    fn reset(&mut self);
    /// The bodies and the contacts, to compare.
    fn describe(&self) -> String;
    fn lowest(&self) -> f32;
}

unsafe extern "C" fn one_by_one(work: KlWork, context: *mut c_void, count: i32, _: *mut c_void) {
    (0..count).for_each(|worker| unsafe { work.unwrap()(context, worker) });
}

macro_rules! columns {
    ($name:ident: $scene:ty, $body:ty, $contact:ty, $shape:ident, $init:ident, $default:ident, $create:ident,
     $configure:ident, $destroy:ident, $step:ident, $integrate:ident, $find:ident, $resolve:ident, $ray:ident,
     $save:ident, $load:ident, $reset:ident) => {
        pub struct $name(*mut $scene, Vec<$body>, Vec<$contact>);

        impl Columns for $name {
            fn new(count: usize, flags: u32) -> Option<Self> {
                let (mut scene, mut settings) = (ptr::null_mut(), Default::default());
                assert_eq!(unsafe { $default(&mut settings, size_of_val(&settings)) }, 0);
                settings.flags = flags;
                if unsafe { $create(&mut scene, &settings) } == KL_ERROR_MEMORY {
                    return None;
                }
                let body = |index: usize| {
                    let kind = if index == count { KL_PLANE } else { [KL_BOX, KL_BOX, KL_BOX, KL_SPHERE][index % 4] };
                    let shape = $shape { kind, size: array::from_fn(|_| 0.5), ..Default::default() };
                    let mut body = <$body>::default();
                    assert_eq!(unsafe { $init(&mut body, &shape, f32::from(index < count)) }, 0);
                    if index < count {
                        body.position[0] = (index / 4) as f32 * 1.01;
                        body.position[1] = (index % 4) as f32 + 0.5;
                    }
                    body.id = index as u32 + 1;
                    body
                };
                Some(Self(scene, (0..=count).map(body).collect(), vec![Default::default(); 4 * count]))
            }

            fn share(&mut self) {
                let mut settings = Default::default();
                assert_eq!(unsafe { $default(&mut settings, size_of_val(&settings)) }, 0);
                (settings.workers, settings.runWorkers, settings.flags) = (3, Some(one_by_one as _), KL_NO_SLEEP);
                assert_eq!(unsafe { $configure(self.0, &settings) }, 0);
            }

            fn step(&mut self) -> i32 {
                unsafe { $step(self.0, self.1.as_mut_ptr().cast(), self.1.len() as i32, DT) }
            }

            fn integrate(&mut self) -> i32 {
                unsafe { $integrate(self.0, self.1.as_mut_ptr().cast(), self.1.len() as i32, DT) }
            }

            fn find_contacts(&mut self) -> i32 {
                let Self(scene, bodies, out) = self;
                unsafe {
                    $find(*scene, bodies.as_ptr().cast(), bodies.len() as i32, 0.1, out.as_mut_ptr(), out.len() as i32)
                }
            }

            fn resolve(&mut self, count: i32) -> i32 {
                let Self(scene, bodies, contacts) = self;
                unsafe {
                    $resolve(*scene, bodies.as_mut_ptr().cast(), bodies.len() as i32, contacts.as_mut_ptr(), count, DT)
                }
            }

            fn cast_ray(&self) -> i32 {
                let (from, down, mut hit) = ([0.0, 9.0, 0.0], [0.0, -1.0, 0.0], Default::default());
                let (bodies, count) = (self.1.as_ptr().cast(), self.1.len() as i32);
                unsafe { $ray(self.0, bodies, count, from.as_ptr(), down.as_ptr(), 20.0, ptr::null(), &mut hit) }
            }

            fn rearrange(&mut self) {
                let mut newcomer = self.1[0];
                (newcomer.id, newcomer.position[0]) = (u32::MAX, -3.0);
                self.1.reverse();
                self.1.push(newcomer);
            }

            fn remove_first(&mut self) {
                self.1.remove(0);
            }

            fn copy_bodies(&mut self, source: &Self) {
                self.1.clone_from(&source.1);
            }

            fn save(&mut self, room: &mut [u8]) -> i32 {
                let (bodies, count) = (self.1.as_ptr().cast(), self.1.len() as i32);
                unsafe { $save(self.0, bodies, count, room.as_mut_ptr().cast(), room.len() as i32) }
            }

            fn load(&mut self, snapshot: &[u8]) -> i32 {
                let (bodies, count) = (self.1.as_ptr().cast(), self.1.len() as i32);
                unsafe { $load(self.0, bodies, count, snapshot.as_ptr().cast(), snapshot.len() as i32) }
            }

            fn reset(&mut self) {
                unsafe { $reset(self.0) }
            }

            fn describe(&self) -> String {
                format!("{:?} {:?}", self.1, self.2)
            }

            fn lowest(&self) -> f32 {
                let heights = self.1.iter().filter(|body| body.inverseMass > 0.0).map(|body| body.position[1]);
                heights.min_by(f32::total_cmp).unwrap()
            }
        }

        impl Drop for $name {
            fn drop(&mut self) {
                unsafe { $destroy(self.0) }
            }
        }
    };
}

columns!(Flat: KlScene2D, KlBody2D, KlContact2D, KlShape2D, klBodyInit2D, klDefaultSettings2D, klSceneCreate2D,
    klSceneConfigure2D, klSceneDestroy2D, klStep2D, klIntegrate2D, klFindContacts2D, klResolveContacts2D,
    klSceneRayCast2D,
    klSceneSave2D, klSceneLoad2D, klSceneReset2D);
columns!(Solid: KlScene3D, KlBody3D, KlContact3D, KlShape3D, klBodyInit3D, klDefaultSettings3D, klSceneCreate3D,
    klSceneConfigure3D, klSceneDestroy3D, klStep3D, klIntegrate3D, klFindContacts3D, klResolveContacts3D,
    klSceneRayCast3D,
    klSceneSave3D, klSceneLoad3D, klSceneReset3D);

/// Makes a call. If it is refused memory, it must have changed nothing, and must work when it is made again.
fn insist<C: Columns>(columns: &mut C, refusals: &mut usize, call: impl Fn(&mut C) -> i32) -> i32 {
    let (before, mut answer) = (columns.describe(), call(columns));
    if answer == KL_ERROR_MEMORY {
        *refusals += 1;
        assert!(columns.describe() == before);
        assert!(columns.cast_ray() >= 0);
        answer = call(columns);
    }
    assert!(answer >= 0);
    answer
}

fn refuse_each_request<C: Columns>() {
    let heap = Heap::install();
    for refused in 0.. {
        let first = heap.accounts.requests.get();
        heap.accounts.refuse.set(Some(first + refused));
        let Some(mut columns) = C::new(8, 0) else { continue };
        let (columns, refusals) = (&mut columns, &mut 0);
        // Long enough to fall asleep.
        (0..45).for_each(|_| assert_eq!(insist(columns, refusals, C::step), 0));
        columns.rearrange();
        (0..2).for_each(|_| assert_eq!(insist(columns, refusals, C::step), 0));
        for _ in 0..2 {
            let found = insist(columns, refusals, C::find_contacts);
            assert_eq!(insist(columns, refusals, |columns| columns.resolve(found)), 0);
            assert_eq!(insist(columns, refusals, C::integrate), 0);
        }
        assert!((columns.lowest() - 0.5).abs() < 0.01 && *refusals <= 1);
        if heap.accounts.requests.get() - first <= refused {
            assert!(refused > 30);
            break;
        }
    }
}

#[test]
fn each_refusal_leaves_the_bodies_as_they_were_and_the_next_call_works() {
    refuse_each_request::<Flat>();
    refuse_each_request::<Solid>();
}

fn refuse_each_request_of_workers<C: Columns>() {
    let heap = Heap::install();
    for refused in 0.. {
        let mut columns = C::new(400, 0).unwrap();
        let (first, before) = (heap.accounts.requests.get(), columns.describe());
        columns.share();
        heap.accounts.refuse.set(Some(first + refused));
        let answer = columns.step();
        if heap.accounts.requests.get() - first <= refused {
            assert!(refused > 100 && answer == 0);
            heap.accounts.refuse.set(None);
            (0..60).for_each(|_| assert_eq!(columns.step(), 0));
            assert_eq!(heap.requests_of(|| (0..40).for_each(|_| assert_eq!(columns.step(), 0))), 0);
            break;
        }
        assert!(answer == KL_ERROR_MEMORY && columns.describe() == before);
        assert_eq!(columns.step(), 0);
    }
}

#[test]
fn refusal_in_any_workers_part_is_the_steps_error_and_a_steady_step_asks_for_nothing() {
    refuse_each_request_of_workers::<Flat>();
    refuse_each_request_of_workers::<Solid>();
}

fn run_steadily<C: Columns>() {
    const COUNT: usize = 400;
    let heap = Heap::install();
    for flags in [KL_NO_SLEEP, 0] {
        let mut columns = C::new(COUNT, flags).unwrap();
        (0..60).for_each(|_| assert_eq!(columns.step(), 0));
        let steps = || (0..60).for_each(|_| assert_eq!((columns.step(), columns.cast_ray()), (0, 1)));
        assert_eq!(heap.requests_of(steps), 0);
        assert!(heap.accounts.bytes_in_use.get() < 4096 * COUNT);

        let mut stages = || {
            let found = columns.find_contacts();
            assert_eq!((columns.resolve(found), columns.integrate()), (0, 0));
        };
        (0..5).for_each(|_| stages());
        assert_eq!(heap.requests_of(|| (0..20).for_each(|_| stages())), 0);
    }
}

#[test]
fn steady_steps_stages_and_queries_ask_for_nothing() {
    run_steadily::<Flat>();
    run_steadily::<Solid>();
}
