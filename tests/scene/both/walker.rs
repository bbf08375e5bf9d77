//! A character, and the engine that drives it.

use super::*;

pub const SKIN: f64 = 0.01;
pub const RADIUS: f64 = 0.4;
/// From its position to its feet.
pub const HALF_HEIGHT: f64 = 0.9;

pub struct Walker {
    pub character: KlCharacter,
    /// Those of the last move.
    pub hits: Vec<KlHit>,
}

/// One of each kind that stands upright, with its feet here.
pub fn walkers(feet: DVec3) -> impl Iterator<Item = Walker> {
    [KL_CAPSULE, KL_BOX, KL_CYLINDER].into_iter().take(AXES).map(move |kind| Walker::new(kind, feet))
}

impl Walker {
    pub fn new(kind: i32, feet: DVec3) -> Self {
        let half_height = if kind == KL_CAPSULE { HALF_HEIGHT - RADIUS } else { HALF_HEIGHT };
        Self::of(&shape(kind, DVec3::new(RADIUS, half_height, RADIUS)), feet + Y * (HALF_HEIGHT + SKIN))
    }

    pub fn of(shape: &KlShape, position: DVec3) -> Self {
        let mut character = KlCharacter::default();
        assert_eq!(unsafe { klCharacterInit(&mut character, size_of::<KlCharacter>(), shape, 1.0) }, 0);
        Self { character: KlCharacter { position: narrow(position), ..character }, hits: Vec::new() }
    }

    /// Where it would touch the ground but for its skin.
    pub fn feet(&self) -> DVec3 {
        wide(self.character.position) - Y * (HALF_HEIGHT + SKIN)
    }

    pub fn velocity(&self) -> DVec3 {
        wide(self.character.velocity)
    }

    pub fn is_grounded(&self) -> bool {
        self.character.grounded == 1
    }

    /// An immovable body of its shape, where it is.
    pub fn body(&self) -> KlBody {
        let KlCharacter { position, orientation, ref shape, .. } = self.character;
        KlBody { position, orientation, flags: KL_ENGINE_MOVES, ..body(shape, 0.0) }
    }

    /// Moves at a velocity, among bodies that are not stepped.
    pub fn move_among(&mut self, (scene, bodies, count): (*mut KlScene, *mut std::ffi::c_void, i32), velocity: DVec3) {
        self.character.velocity = narrow(velocity);
        self.hits.resize(KL_MAX_CHARACTER_HITS as usize, KlHit::default());
        let (hits, capacity) = (self.hits.as_mut_ptr(), KL_MAX_CHARACTER_HITS);
        let met = unsafe { klMoveCharacter(scene, bodies, count, &mut self.character, DT, hits, capacity) };
        self.hits.truncate(usize::try_from(met).unwrap());
    }

    /// A level wish, and a frame's gravity.
    pub fn steered(&self, wish: DVec3) -> DVec3 {
        wish.with_y(self.velocity().y - G * f64::from(DT))
    }

    /// Steps the world and walks, and looks after each frame.
    pub fn watch(&mut self, world: &mut World, seconds: f64, wish: DVec3, mut look: impl FnMut(&mut Self, &mut World)) {
        world.watch(seconds, |world| {
            self.move_among(world.parts(), self.steered(wish));
            look(self, world);
        });
    }

    pub fn walk(&mut self, world: &mut World, seconds: f64, wish: DVec3) {
        self.watch(world, seconds, wish, |_, _| {});
    }

    /// Walks, and must be on the ground in every frame.
    #[track_caller]
    pub fn walk_grounded(&mut self, world: &mut World, seconds: f64, wish: DVec3) {
        self.watch(world, seconds, wish, |walker, _| assert!(walker.is_grounded(), "{:?}", walker.character));
    }
}

/// Adds an immovable box that is 40 deep in 3D.
pub fn span(world: &mut World, [x0, x1]: [f64; 2], [y0, y1]: [f64; 2]) -> usize {
    world.wall(DVec3::new(x1 - x0, y1 - y0, 40.0) / 2.0, DVec3::new(x0 + x1, y0 + y1, 0.0) / 2.0)
}

/// Adds a mesh whose surface runs through these points (x, y), from left to right.
pub fn profile(world: &mut World, points: &[[f64; 2]]) -> crate::solid::Handle {
    add_mesh(world, &track(points.iter().rev().map(|&[x, y]| DVec3::new(x, y, 0.0))))
}
