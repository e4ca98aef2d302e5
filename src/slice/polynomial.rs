//! Polynomials for the functions that vectors compute faster than they can be looked up.
//!
//! Each is a minimax fit in `f32`, and rounds to the right result for all but a few inputs of
//! f16, which are listed. That is not argued: with fused instructions the arithmetic is the same
//! everywhere, and the tests try every input.

use core::f64::consts::{FRAC_1_PI, FRAC_PI_2, LOG2_E, PI};

use fearless_simd::prelude::*;

use super::element::{Half, format};
use super::singles::{gather, spread};
use crate::arch::{Isa, Kernel, Singles};
use crate::round::pow2_f32;

/// Adding this rounds to a whole number, which then stands in the low bits.
const ROUNDER: f32 = pow2_f32(23) * 1.5;

pub(super) trait Estimate: Copy + Send + Sync {
    /// The inputs of f16 whose estimate is on the wrong side of a tie, and the step from there to
    /// the right magnitude.
    const MISSES: &[(u16, i16)];
    /// Whether the sign of the input has no effect on the magnitude of the result.
    const SYMMETRIC: bool;

    fn of<S: Isa, T: Half, const N: usize>(x: [S::f32s; N]) -> [S::f32s; N];
}

/// One step for each of `N` vectors. A polynomial is one long chain, and the processor does not
/// look far enough ahead to overlap several unless their steps take turns.
macro_rules! each {
    ($first:ident $(, $other:ident)* => $step:expr) => {{
        let mut results = $first;
        for index in 0..N {
            let ($first, $($other,)*) = ($first[index], $($other[index],)*);
            results[index] = $step;
        }
        results
    }};
}

#[derive(Clone, Copy)]
pub(super) struct Corrected<E>(pub(super) E);

impl<T: Half, E: Estimate> Kernel<T, T, 1> for Corrected<E> {
    #[inline(always)]
    fn apply<S: Isa>(self, isa: S, [codes]: [S::u16s; 1], _: usize) -> S::u16s {
        Self::round::<S, T>(isa, codes, E::of::<S, T, 2>(spread::<S, T>(isa, codes)))
    }

    #[inline(always)]
    fn apply_four<S: Isa>(self, isa: S, inputs: [[S::u16s; 1]; 4], _: usize) -> [S::u16s; 4] {
        let mut blocks = [inputs[0][0], inputs[1][0], inputs[2][0], inputs[3][0]];
        let mut values = [S::f32s::splat(isa, 0.0); 8];
        for (pair, &codes) in values.as_chunks_mut().0.iter_mut().zip(&blocks) {
            *pair = spread::<S, T>(isa, codes);
        }
        for (block, &pair) in blocks.iter_mut().zip(E::of::<S, T, 8>(values).as_chunks().0) {
            *block = Self::round::<S, T>(isa, *block, pair);
        }
        blocks
    }
}

impl<E: Estimate> Corrected<E> {
    #[inline(always)]
    fn round<S: Isa, T: Half>(isa: S, inputs: S::u16s, estimates: Singles<S>) -> S::u16s {
        let mut results = gather::<S, T>(isa, estimates);
        if !format::<T>().is_truncated_f32() {
            let keys = if E::SYMMETRIC { inputs & format::<T>().magnitude_mask() } else { inputs };
            for &(input, step) in E::MISSES {
                results = keys.simd_eq(input).select(results + step as u16, results);
            }
        }
        results
    }
}

/// The lowest power comes first.
#[inline(always)]
fn polynomial<S: Isa, const N: usize>(x: [S::f32s; N], coefficients: &[f32]) -> [S::f32s; N] {
    let (&highest, others) = coefficients.split_last().expect("a coefficient");
    let mut sum = [S::f32s::splat(x[0].token(), highest); N];
    for &coefficient in others.iter().rev() {
        sum = each!(sum, x => sum.mul_add_precise(x, coefficient));
    }
    sum
}

/// `x + x³ * (the polynomial of x²)`.
#[inline(always)]
fn odd_polynomial<S: Isa, const N: usize>(x: [S::f32s; N], coefficients: &[f32]) -> [S::f32s; N] {
    let square = each!(x => x * x);
    let (cube, rest) = (each!(x, square => x * square), polynomial::<S, N>(square, coefficients));
    each!(x, cube, rest => cube.mul_add_precise(rest, x))
}

/// What an `f32` holds of `value`, and what it leaves out.
const fn split(value: f64) -> (f32, f32) {
    (value as f32, (value - value as f32 as f64) as f32)
}

#[derive(Clone, Copy)]
pub(super) struct Exp<const BASE_TWO: bool>;

impl<const BASE_TWO: bool> Estimate for Exp<BASE_TWO> {
    const MISSES: &[(u16, i16)] =
        if BASE_TWO { &[(0x11c5, 1)] } else { &[(0x1f79, -1), (0x25cf, -1)] };
    const SYMMETRIC: bool = false;

    #[inline(always)]
    fn of<S: Isa, T: Half, const N: usize>(x: [S::f32s; N]) -> [S::f32s; N] {
        #[expect(clippy::approx_constant, reason = "fitted, and only close to ln 2")]
        const EXP2: [f32; 6] = [1.0, 0.693147, 0.24022385, 0.055508737, 0.009673229, 0.0013438697];
        let is_wide = format::<T>().is_truncated_f32();
        let limit = S::f32s::splat(x[0].token(), if is_wide { 150.0 } else { 50.0 });
        // At every level that fuses, a NaN in the second place comes through.
        let x = each!(x => limit.min(x));
        let x = each!(x => (-limit).max(x));

        let (factor, rest) = if BASE_TWO { (1.0, 0.0) } else { const { split(LOG2_E) } };
        let rounded = each!(x => x.mul_add_precise(factor, ROUNDER));
        let whole = each!(rounded => rounded - ROUNDER);
        let mut fraction = each!(x, whole => x.mul_sub_precise(factor, whole));
        if !BASE_TWO {
            fraction = each!(x, fraction => x.mul_add_precise(rest, fraction));
        }
        let power = polynomial::<S, N>(fraction, &EXP2);
        // A NaN has no low bits, so the shifts add nothing to it.
        each!(power, rounded => if is_wide {
            // The whole part can exceed the exponents of `f32`, and so is applied in two halves.
            let half = rounded.to_bits() >> 1;
            let scale = S::f32s::from_bits(((rounded.to_bits() - half) << 23) + 1f32.to_bits());
            // Some processors underflow at full speed only in the fused instruction.
            S::f32s::from_bits(power.to_bits() + (half << 23)).mul_add_precise(scale, 0.0)
        } else {
            S::f32s::from_bits(power.to_bits() + (rounded.to_bits() << 23))
        })
    }
}

/// For f16 alone: a larger angle would need more digits of π.
#[derive(Clone, Copy)]
pub(super) struct Sine<const COSINE: bool>;

impl<const COSINE: bool> Estimate for Sine<COSINE> {
    const MISSES: &[(u16, i16)] = if COSINE { &[] } else { &[(0x32b3, 1), (0x5cb0, -1)] };
    const SYMMETRIC: bool = true;

    #[inline(always)]
    fn of<S: Isa, T: Half, const N: usize>(x: [S::f32s; N]) -> [S::f32s; N] {
        const SINE: [f32; 4] = [-0.1666666, 0.008333048, -0.00019807823, 2.6031726e-6];
        // The nearest zero of the function is `turns * π`.
        let magnitude = each!(x => x.abs());
        let rounded = each!(magnitude => if COSINE {
            magnitude.mul_add_precise(FRAC_1_PI as f32, 0.5) + ROUNDER
        } else {
            magnitude.mul_add_precise(FRAC_1_PI as f32, ROUNDER)
        });
        let turns =
            each!(rounded => if COSINE { rounded - ROUNDER - 0.5 } else { rounded - ROUNDER });
        let (pi, rest) = const { split(PI) };
        let angle = each!(turns, magnitude => turns.mul_add_precise(-pi, magnitude));
        let sine = odd_polynomial::<S, N>(
            each!(turns, angle => turns.mul_add_precise(-rest, angle)),
            &SINE,
        );
        each!(sine, rounded, x => {
            let of_magnitude = sine.to_bits() ^ rounded.to_bits() << 31;
            S::f32s::from_bits(if COSINE { of_magnitude } else { of_magnitude ^ x.to_bits() & 1 << 31 })
        })
    }
}

/// For f16 alone, whose powers do not underflow.
#[derive(Clone, Copy)]
pub(super) struct Arctangent;

impl Estimate for Arctangent {
    const MISSES: &[(u16, i16)] = &[(0x2745, 1), (0x466e, 1), (0x48ae, -1)];
    const SYMMETRIC: bool = true;

    #[inline(always)]
    fn of<S: Isa, T: Half, const N: usize>(x: [S::f32s; N]) -> [S::f32s; N] {
        const ARCTANGENT: [f32; 7] = [
            -0.33332393,
            0.19974214,
            -0.14041321,
            0.0996845,
            -0.060202744,
            0.024733752,
            -0.004822437,
        ];
        let angle = odd_polynomial::<S, N>(each!(x => x.abs().min(x.abs().recip())), &ARCTANGENT);
        each!(x, angle => x.abs().simd_gt(1.0).select(-angle + FRAC_PI_2 as f32, angle).copysign(x))
    }
}
