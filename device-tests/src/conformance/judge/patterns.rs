//! The inputs and results of one block.

use super::Sample;
use crate::batch::{BLOCK, Block};
use crate::layout::Layout;
use crate::{Element, MAX_ARITY};

/// The bit patterns of one block, all of one width.
pub(super) struct Patterns {
    /// The position of the first input.
    pub start: u64,
    pub operands: [[u32; BLOCK]; MAX_ARITY],
    /// The expected results and the actual ones.
    pub results: [[u32; BLOCK]; 2],
}

impl Patterns {
    pub fn load_operands(&mut self, input: Element, block: &Block) {
        for (patterns, array) in self.operands.iter_mut().zip(block.columns) {
            input.unpack(array, patterns);
        }
    }

    #[inline]
    pub fn sample(&self, index: u16) -> Sample {
        let (i, [a, b, c], [expected, actual]) =
            (usize::from(index), &self.operands, &self.results);
        let (position, operands) = (self.start + i as u64, [a[i], b[i], c[i]]);
        Sample { position, operands, expected: expected[i], actual: actual[i] }
    }

    /// Lists the results that differ, with no branch, as that would be taken at random.
    #[inline(always)]
    pub fn differing<'a>(
        &self,
        output: Layout,
        len: usize,
        list: &'a mut [u16; BLOCK],
    ) -> &'a [u16] {
        let mut differs = [false; BLOCK];
        for ((differs, &expected), &actual) in
            differs.iter_mut().zip(&self.results[0]).zip(&self.results[1])
        {
            *differs = !output.identical(expected, actual);
        }
        let mut count = 0;
        for (index, &differs) in differs[..len].iter().enumerate() {
            list[count] = index as u16;
            count += usize::from(differs);
        }
        &list[..count]
    }
}
