//! Errors gathered by input, in a fixed number of cells.

use crate::layout::Layout;

/// The power of two of the cells along the axis of a curve, or each axis of a heat map.
fn axis_bits(layout: Layout, arity: usize) -> u32 {
    layout.bits().min(if arity < 2 { 8 } else { 6 })
}

/// The errors of the inputs that fall in one cell. An empty range has its ends reversed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cell {
    /// The lowest and highest error of correctly rounded results, where those are measured.
    pub correct: [f32; 2],
    /// The same for the other results.
    pub wrong: [f32; 2],
    /// Whether an error was too large to measure, as of a number against NaN.
    pub unbounded: bool,
}

impl Cell {
    const NO_RANGE: [f32; 2] = [f32::INFINITY, f32::NEG_INFINITY];
    const EMPTY: Self = Self { correct: Self::NO_RANGE, wrong: Self::NO_RANGE, unbounded: false };
}

#[inline]
fn extend(range: &mut [f32; 2], [low, high]: [f32; 2]) {
    if (low < range[0]) | (high > range[1]) {
        *range = [range[0].min(low), range[1].max(high)];
    }
}

/// A curve over the one operand, or a heat map over the first two. Each axis has the bit patterns
/// in the order of their values, so every binade gets the same room.
#[derive(Clone, Debug, PartialEq)]
pub struct Plot {
    pub layout: Layout,
    /// 0 where the axis has the expected results, for want of inputs.
    pub arity: usize,
    /// Rows of the second operand, each running along the first.
    pub cells: Vec<Cell>,
}

impl Plot {
    pub fn new(layout: Layout, arity: usize) -> Self {
        let bits = axis_bits(layout, arity) * arity.clamp(1, 2) as u32;
        Self { layout, arity, cells: vec![Cell::EMPTY; 1 << bits] }
    }

    /// The cells along one axis.
    pub fn side(&self) -> usize {
        1 << axis_bits(self.layout, self.arity)
    }

    /// How many consecutive patterns of the first operand share a cell.
    pub(super) fn patterns_in_a_cell(layout: Layout, arity: usize) -> u32 {
        layout.sign_bit() >> (axis_bits(layout, arity) - 1)
    }

    /// Where a bit pattern lies along an axis, from 0 to `u32::MAX`.
    #[inline]
    pub fn rank(&self, bits: u32) -> u32 {
        let top = bits << self.layout.sign_bit().leading_zeros();
        top ^ ((top as i32 >> 31) as u32 | 1 << 31)
    }

    #[inline]
    fn index(&self, [a, b]: [u32; 2]) -> usize {
        let index = |bits| (self.rank(bits) >> (32 - axis_bits(self.layout, self.arity))) as usize;
        index(a) + if self.arity < 2 { 0 } else { index(b) * self.side() }
    }

    pub(super) fn cell(&self, place: [u32; 2]) -> &Cell {
        &self.cells[self.index(place)]
    }

    #[inline]
    pub(super) fn mark(&mut self, place: [u32; 2], ulps: f64, correct: bool) {
        let index = self.index(place);
        let (cell, ulps) = (&mut self.cells[index], ulps as f32);
        match (correct, ulps.is_finite()) {
            (true, _) => extend(&mut cell.correct, [ulps; 2]),
            (false, true) => extend(&mut cell.wrong, [ulps; 2]),
            (false, false) => cell.unbounded = true,
        }
    }

    pub(super) fn merge(mut self, other: Self) -> Self {
        for (cell, other) in self.cells.iter_mut().zip(other.cells) {
            extend(&mut cell.correct, other.correct);
            extend(&mut cell.wrong, other.wrong);
            cell.unbounded |= other.unbounded;
        }
        self
    }
}
