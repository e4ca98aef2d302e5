//! Conversion in a [`Mode`](super::Mode). A value is first moved onto a number of the target format, still
//! as an `f32` or `f64`. Rounding that to nearest then changes nothing.

use fearless_simd::prelude::*;

use super::conversion::{Adjustment, Converts, Doubles, Grid, convert_pair};
use super::mode::Noise;
use crate::Rounding;
use crate::arch::{Isa, Kernel, Packing, Singles, lanewise};

/// To nearest, with the largest number in place of infinity.
#[derive(Clone, Copy)]
pub(super) struct Saturating;

impl<I: Converts, O: Converts> Kernel<I, O, 1> for Saturating {
    #[inline(always)]
    fn apply<S: Isa>(self, isa: S, [block]: [I::Block<S>; 1], _: usize) -> O::Block<S> {
        I::block_to::<S, O>(isa, block, self)
    }

    #[inline(always)]
    fn apply_four<S: Isa>(
        self,
        isa: S,
        [[a], [b], [c], [d]]: [[I::Block<S>; 1]; 4],
        _: usize,
    ) -> [O::Block<S>; 4] {
        let [a, b] = convert_pair::<S, I, O>(isa, [a, b], self, true);
        let [c, d] = convert_pair::<S, I, O>(isa, [c, d], self, true);
        [a, b, c, d]
    }
}

impl<S: Isa> Adjustment<S> for Saturating {
    #[inline(always)]
    fn singles(self, isa: S, [a, b]: Singles<S>, target: Grid) -> Singles<S> {
        let max = S::f32s::splat(isa, target.max as f32);
        [limited(a, max), limited(b, max)]
    }

    #[inline(always)]
    fn doubles(self, isa: S, [a, b, c, d]: Doubles<S>, target: Grid) -> Doubles<S> {
        let max = S::f64s::splat(isa, target.max);
        [limited(a, max), limited(b, max), limited(c, max), limited(d, max)]
    }
}

/// In one of the four other directions of IEEE 754. The pairs are as in [`Snap`].
#[derive(Clone, Copy)]
pub(super) struct Directed {
    thresholds: [f32; 2],
    bounded: [bool; 2],
    saturate: bool,
}

impl Directed {
    #[inline]
    pub(super) fn new(rounding: Rounding, saturate: bool) -> Self {
        let thresholds = match rounding {
            Rounding::TiesToAway => [0.5, 0.5],
            Rounding::TowardPositive => [0.0, 1.0],
            Rounding::TowardNegative => [1.0, 0.0],
            _ => [1.0, 1.0],
        };
        Self { thresholds, bounded: thresholds.map(|share| saturate | (share == 1.0)), saturate }
    }
}

impl<I: Converts, O: Converts> Kernel<I, O, 1> for Directed {
    const UNROLL: bool = false;

    #[inline(always)]
    fn apply<S: Isa>(self, isa: S, [block]: [I::Block<S>; 1], _: usize) -> O::Block<S> {
        let Self { thresholds: [positive, negative], bounded, saturate } = self;
        let thresholds = [[positive.simd_into(isa), negative.simd_into(isa)]; 2];
        I::block_to::<S, O>(isa, block, Snap::<S, true> { thresholds, bounded, saturate })
    }
}

/// Every element with random bits of its own.
#[derive(Clone, Copy)]
pub(super) struct Stochastic {
    pub(super) noise: Noise,
    pub(super) saturate: bool,
}

impl<I: Converts, O: Converts> Kernel<I, O, 1> for Stochastic {
    const PACKING: Packing = Packing::InOrder;
    const UNROLL: bool = false;

    #[inline(always)]
    fn apply<S: Isa>(self, isa: S, [block]: [I::Block<S>; 1], index: usize) -> O::Block<S> {
        let (noise, saturate) = (self.noise.skip(index as u64), self.saturate);
        let [first, second] = lanewise::<S, f32, f32, 0>(
            isa,
            [],
            #[inline(always)]
            |[], lane| Noise::threshold(noise.bits(lane as u32)),
        );
        let snap = Snap::<S, false> {
            thresholds: [[first; 2], [second; 2]],
            bounded: [saturate; 2],
            saturate,
        };
        I::block_to::<S, O>(isa, block, snap)
    }
}

/// Moves each value to its neighbour on the grid. The pairs are for positive and negative values.
#[derive(Clone, Copy)]
struct Snap<S: Isa, const BY_SIGN: bool> {
    /// For each half of the block: an inexact value goes away from zero if it lies at least this
    /// share of the way there.
    thresholds: [[S::f32s; 2]; 2],
    /// Whether a finite value stays finite.
    bounded: [bool; 2],
    /// Whether an infinite one becomes finite too.
    saturate: bool,
}

impl<S: Isa, const BY_SIGN: bool> Adjustment<S> for Snap<S, BY_SIGN> {
    #[inline(always)]
    fn singles(self, isa: S, [a, b]: Singles<S>, target: Grid) -> Singles<S> {
        [
            self.snap(isa, a, self.thresholds[0], target),
            self.snap(isa, b, self.thresholds[1], target),
        ]
    }

    #[inline(always)]
    fn doubles(self, isa: S, mut block: Doubles<S>, target: Grid) -> Doubles<S> {
        for (pair, [positive, negative]) in block.chunks_exact_mut(2).zip(self.thresholds) {
            let (positive, negative) = (positive.widen(), negative.widen());
            pair[0] = self.snap(isa, pair[0], [positive.0, negative.0], target);
            pair[1] = self.snap(isa, pair[1], [positive.1, negative.1], target);
        }
        block
    }
}

impl<S: Isa, const BY_SIGN: bool> Snap<S, BY_SIGN> {
    #[inline(always)]
    fn snap<V: SimdFloat<S, Element: Wide>>(
        self,
        isa: S,
        x: V,
        thresholds: [V; 2],
        target: Grid,
    ) -> V {
        let own = V::Element::GRID;
        let (one, infinity) = (constant::<S, V>(isa, 1.0), constant::<S, V>(isa, f64::INFINITY));
        let least = constant::<S, V>(isa, own.min_normal * own.last_place());
        // Twice the largest number overflows as surely as any more, and keeps the steps finite.
        let [above, below] =
            self.bounded.map(|bounded| if bounded { target.max } else { 2.0 * target.max });
        let (mut threshold, mut limit) = (thresholds[0], constant::<S, V>(isa, above));
        if BY_SIGN {
            let negative = x.simd_lt(constant::<S, V>(isa, 0.0));
            // With the least number in place of 0, an exact value stays where it is.
            threshold = negative.select(thresholds[1].max(least), threshold.max(least));
            limit = negative.select(constant::<S, V>(isa, below), limit);
        }
        let magnitude = x.abs().min(limit);

        let rounded = if target.digits == own.digits {
            magnitude
        } else if target.min_normal == own.min_normal {
            // Subnormal or not, the same bits are cut off.
            let step = constant::<S, V>(isa, 1.0 + target.last_place()).to_bits() - one.to_bits();
            let cut = magnitude.to_bits() & (step - least.to_bits());
            let share = V::from_bits(cut << (target.digits - 1) | one.to_bits()) - one;
            let truncated = magnitude.to_bits() - cut;
            share.simd_ge(threshold).select(V::from_bits(truncated + step), V::from_bits(truncated))
        } else {
            let binade = V::from_bits(magnitude.to_bits() & infinity.to_bits());
            let step = binade.max(constant::<S, V>(isa, target.min_normal))
                * constant::<S, V>(isa, target.last_place());
            let per_step = V::from_bits(one.to_bits() + one.to_bits() - step.to_bits());
            // Some processors multiply subnormals at full speed only in the fused instruction.
            let steps = magnitude.mul_add(per_step, constant::<S, V>(isa, 0.0));
            let whole = steps.trunc();
            (steps - whole).simd_ge(threshold).select(whole + one, whole) * step
        };

        let last_to_change =
            constant::<S, V>(isa, if self.saturate { f64::INFINITY } else { own.max });
        with_magnitudes(x, x.abs().simd_le(last_to_change), rounded)
    }
}

#[inline(always)]
fn constant<S: Isa, V: SimdFloat<S, Element: Wide>>(isa: S, value: f64) -> V {
    V::splat(isa, V::Element::nearest(value))
}

/// `f32` or `f64`.
trait Wide {
    const GRID: Grid;

    fn nearest(value: f64) -> Self;
}

impl Wide for f32 {
    const GRID: Grid = Grid::F32;

    #[inline(always)]
    fn nearest(value: f64) -> Self {
        value as f32
    }
}

impl Wide for f64 {
    const GRID: Grid = Grid::F64;

    #[inline(always)]
    fn nearest(value: f64) -> Self {
        value
    }
}

/// `x`, but with the magnitudes of `other` where `mask` is set.
///
/// The sign comes last. LLVM 21 and 22 give wrong AVX-512 code for a choice between `x` and a
/// `copysign` from `x`, and `scripts/check-avx512` looks for the instruction that they get wrong.
#[inline(always)]
fn with_magnitudes<S: Isa, V: SimdFloat<S>>(x: V, mask: V::Mask, other: V) -> V {
    mask.select(other, x).copysign(x)
}

/// `x` with no magnitude above `limit`. Leaves the bits of a NaN alone.
#[inline(always)]
fn limited<S: Isa, V: SimdFloat<S>>(x: V, limit: V) -> V {
    with_magnitudes(x, x.abs().simd_gt(limit), limit)
}
