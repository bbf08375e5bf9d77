//! WebAssembly has only the default mode. Any other processor is taken to be in it.

#[derive(Clone, Copy, Debug)]
pub struct Control(pub u32);

impl Control {
    pub fn read() -> Self {
        Self(0)
    }

    pub fn write(self) {}

    pub fn is_default(self) -> bool {
        true
    }

    pub fn is_default_but_for_flushing(self) -> bool {
        true
    }

    pub fn is_same_mode(self, _: Self) -> bool {
        true
    }

    pub fn to_default(self) -> Self {
        self
    }
}

pub fn fenced_float(number: f32) -> f32 {
    number
}
