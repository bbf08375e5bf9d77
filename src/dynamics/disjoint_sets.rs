//! Union-find.

use crate::error::Result;
use crate::memory::Buffer;

/// A partition of the numbers below some count. Each set is named by its least number, its root.
#[derive(Default)]
pub struct DisjointSets {
    parents: Buffer<u32>,
}

impl DisjointSets {
    /// Puts each number in a set of its own.
    pub fn reset(&mut self, count: usize) -> Result<()> {
        self.parents.clear();
        self.parents.extend(0..count as u32)
    }

    /// The root of a number's set. It halves the path as it goes.
    #[inline]
    pub fn root(&mut self, mut number: usize) -> usize {
        while self.parents[number] as usize != number {
            self.parents[number] = self.parents[self.parents[number] as usize];
            number = self.parents[number] as usize;
        }
        number
    }

    /// Joins two numbers' sets. Gives the roots that they had, of which the first remains.
    #[inline]
    pub fn join(&mut self, a: usize, b: usize) -> [usize; 2] {
        let (a, b) = (self.root(a), self.root(b));
        self.parents[a.max(b)] = a.min(b) as u32;
        [a.min(b), a.max(b)]
    }
}
