//! The handles of geometry. Each is the address of a [`crate::shape::Geometry`].

/// The data of a hull, mesh or compound. It never changes, so any number of shapes and threads may share it.
pub struct KlGeometry3D(());

/// The 2D twin of KlGeometry3D.
pub struct KlGeometry2D(());
