//! Cuts a sequence of constraints into the jobs that solve it.

use core::ops::Range;

use crate::error::Result;
use crate::memory::Buffer;

/// Some constraints in a row, which are solved in so many parts. With more than one, no two share a movable body.
#[derive(Clone, Debug, PartialEq)]
pub struct Phase {
    pub range: Range<usize>,
    pub parts: usize,
}

/// Appends the next colour or level. Those in a row that are too small to share go to one worker, as one phase.
#[inline]
pub fn add_phase(phases: &mut Buffer<Phase>, range: Range<usize>, parts: usize) -> Result<()> {
    match phases.last_mut() {
        Some(last) if last.parts == 1 && parts == 1 => {
            last.range.end = range.end;
            Ok(())
        }
        _ => phases.push(Phase { range, parts }),
    }
}
