//! The caller's units.

/// How many of the caller's units make a metre, and a second. The library's constants are in those.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Units {
    /// It is positive.
    pub metre: f32,
    /// It is positive.
    pub second: f32,
}

impl Units {
    /// A speed in metres a second, in the caller's units.
    pub fn speed(self, speed: f32) -> f32 {
        speed * self.metre / self.second
    }
}
