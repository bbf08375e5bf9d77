//! The engine's say in each contact.

use libc::c_void;

use crate::ffi::entry::call_back;
use crate::scene::{Contact, Rule};
use crate::sync::{Abi, KlContact2D, KlContact3D, KlContactRule2D, KlContactRule3D, checked_rule, export_with_ids};

/// Is called before klStep3D or klResolveContacts3D solves a contact in which either body has the flag KL_HOOK and one
/// is awake, on the caller's thread and in a fixed order. It may change the rule. The contact names the bodies, their
/// children and their triangles. It has no impulses yet, and may still have a gap. A fast body's may come several
/// times in a step, and a sensor's do not come.
///
/// It may read the bodies, which are as the call found them. It must not change them, or call this scene.
pub type KlContactHook3D =
    Option<unsafe extern "C" fn(contact: *const KlContact3D, rule: *mut KlContactRule3D, user: *mut c_void)>;

/// The 2D twin of KlContactHook3D.
pub type KlContactHook2D =
    Option<unsafe extern "C" fn(contact: *const KlContact2D, rule: *mut KlContactRule2D, user: *mut c_void)>;

/// A hook of either dimension, and its last argument.
#[derive(Clone, Copy)]
pub(super) struct Hook<D: Abi> {
    pub function: Option<unsafe extern "C" fn(*const D::Contact, *mut D::Rule, *mut c_void)>,
    pub user: *mut c_void,
}

impl<D: Abi> Hook<D> {
    /// Asks the engine. The function and its argument must be those of the scene's settings.
    pub unsafe fn call(&self, contact: &Contact<D>, ids: [u32; 2], rule: Rule<D>) -> Rule<D> {
        let Some(function) = self.function else { return rule };
        let (contact, mut answer) = (export_with_ids(contact, ids), D::rule(&rule));
        // SAFETY: The engine gave the two together, and both structs outlive the call.
        call_back(|| unsafe { function(&contact, &mut answer, self.user) });
        checked_rule(&answer, &rule)
    }
}
