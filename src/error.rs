//! The ways in which a call can fail.

/// Why a call was refused. `ffi::status` gives each its C code and its words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)] // As a byte, it would split the float that shares its place in a `Result` into slow partial stores.
pub enum Error {
    /// A pointer that is needed is null.
    Null,
    /// A number is NaN, infinite or beyond [`crate::math::MAX_MAGNITUDE`].
    NotFinite,
    /// A number is outside its range: a negative size or mass, a zero quaternion, a time step of zero.
    Range,
    /// A shape's kind is unknown, absent from this dimension, or not that of its geometry.
    Kind,
    /// A reserved word or an unknown flag is set.
    Reserved,
    /// An index names nothing.
    Index,
    /// Geometry has no volume, or no area in 2D.
    Degenerate,
    /// The question has no answer for these kinds of shape.
    Unsupported,
    /// A body that has mass has a mesh for its shape.
    MovingMesh,
    /// A body layout or a `structSize` cannot be right.
    Layout,
    /// Two bodies have the same id.
    DuplicateId,
    /// There is more of something than the stated limit.
    Limit,
    /// The allocator gave no memory.
    Memory,
    /// The allocator cannot change while memory from it is in use.
    InUse,
    /// The library caught a fault of its own.
    #[cfg_attr(not(feature = "std"), allow(dead_code))] // Without `std`, a panic aborts.
    Internal,
    /// A snapshot is damaged, of a newer format, or for other bodies.
    Snapshot,
}

/// The result of anything that can be refused.
pub type Result<T, E = Error> = core::result::Result<T, E>;

/// `Ok` when `condition` holds, else `error`.
#[inline(always)]
pub fn require(condition: bool, error: Error) -> Result<()> {
    if condition {
        return Ok(());
    }
    cold_path();
    Err(error)
}

/// Turns a panic into an error. Without `std`, a panic aborts.
pub fn contained<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    #[cfg(feature = "std")]
    return std::panic::catch_unwind(core::panic::AssertUnwindSafe(work)).unwrap_or(Err(Error::Internal));
    #[cfg(not(feature = "std"))]
    return work();
}

/// Tells the compiler that the branch which calls it is seldom taken.
#[cold]
#[inline]
pub const fn cold_path() {}
