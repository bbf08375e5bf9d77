//! Saving a world, and loading what it saved or a forgery of that.

use kolari::ffi::{KL_ERROR_LAYOUT, KL_ERROR_SNAPSHOT};

use super::*;

/// A snapshot, and the bodies that it is of.
pub struct Saved(Vec<u8>, Vec<KlBody>, Lender);

impl World {
    /// Makes a call with the bodies as they are, since a load needs the very ones of its save.
    fn read_unspoilt(&mut self, call: impl FnOnce(*mut KlScene, *mut c_void, i32) -> i32) -> i32 {
        self.read(&mut Input::new(&[]), call)
    }

    /// There is none just after a change of layout.
    fn snapshot(&mut self) -> Option<Vec<u8>> {
        let size =
            self.read_unspoilt(|scene, bodies, count| unsafe { klSceneSave(scene, bodies, count, ptr::null_mut(), 0) });
        let mut out = Output::<u8>::new((size != KL_ERROR_LAYOUT).then(|| usize::try_from(size).unwrap())?);
        let written = self.read_unspoilt(|scene, bodies, count| unsafe {
            klSceneSave(scene, bodies, count, out.pointer().cast(), size)
        });
        assert_eq!(written, size);
        Some(out.all().to_vec())
    }

    fn load(&mut self, snapshot: &[u8]) -> i32 {
        let (bytes, size) = (snapshot.as_ptr().cast(), snapshot.len() as i32);
        shown(
            "loaded",
            self.read_unspoilt(|scene, bodies, count| unsafe { klSceneLoad(scene, bodies, count, bytes, size) }),
        )
    }

    pub(super) fn save(&mut self) {
        self.saved = self.snapshot().map(|snapshot| Saved(snapshot, self.bodies.clone(), self.lender.clone()));
    }

    /// Goes back to the last save, or else to one that it makes now. A scene's own snapshot must load, and save again.
    pub(super) fn roll_back(&mut self) {
        if self.saved.is_none() {
            self.save();
        }
        let Some(Saved(snapshot, bodies, lender)) = &self.saved else { return };
        let snapshot = shown("snapshot", snapshot.clone());
        (self.bodies, self.lender) = (bodies.clone(), lender.clone());
        assert_eq!(self.load(&snapshot), 0, "its own snapshot is refused");
        let again = self.snapshot().unwrap();
        let word = again.iter().zip(&snapshot).skip(16).take_while(|(a, b)| a == b).count() / 4 + 4;
        assert!(again == snapshot, "it is saved in other words, from {word}");
    }

    /// One that is refused must change nothing. After one that is not, the scene must still be sound.
    pub fn load_forgery(&mut self, input: &mut Input) {
        self.roll_back();
        let Some(Saved(snapshot, ..)) = &self.saved else { return self.step(input) };
        let (snapshot, forged) = (snapshot.clone(), forge(input, snapshot));
        match self.load(&forged) {
            0 => {
                self.check_lists(input);
                self.query(input);
                (0..input.below(3)).for_each(|_| self.act(input));
                self.step(input);
            }
            code => assert!(code == KL_ERROR_SNAPSHOT && self.snapshot() == Some(snapshot), "{code}"),
        }
    }
}
