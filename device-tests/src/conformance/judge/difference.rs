//! One result beside the right one.

use crate::layout::Layout;
use crate::measure::ulp_error;
use crate::{MAX_ARITY, Operands};

/// One input and its results, as bit patterns.
#[derive(Clone, Copy, Default)]
pub struct Sample {
    pub position: u64,
    pub operands: Operands,
    pub expected: u32,
    pub actual: u32,
}

/// The same in numbers.
pub(super) struct Difference {
    pub operands: [f64; MAX_ARITY],
    pub unrounded: f64,
    pub expected: f64,
    pub actual: f64,
    pub ulps: f64,
    /// Whether `unrounded` lies between `expected` and `actual`, with no number between those.
    pub is_other_neighbour: bool,
}

impl Difference {
    /// The results come as bits and as numbers, the expected one first.
    #[inline(always)]
    pub fn new(
        output: Layout,
        operands: [f64; MAX_ARITY],
        unrounded: f64,
        bits: [u32; 2],
        [expected, actual]: [f64; 2],
    ) -> Self {
        let is_other_neighbour = (bits[0].abs_diff(bits[1]) == 1)
            & unrounded.is_finite()
            & ((actual - unrounded) * (expected - unrounded) < 0.0);
        let ulps = ulp_error(output, actual, unrounded);
        Self { operands, unrounded, expected, actual, ulps, is_other_neighbour }
    }

    #[inline(always)]
    pub fn truncates(&self) -> bool {
        self.is_other_neighbour & (self.actual.abs() < self.expected.abs())
    }
}
