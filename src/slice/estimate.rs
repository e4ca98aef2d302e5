//! Polynomials for the functions that wide vectors compute faster than they can be looked up.
//!
//! An estimate counts only if both ends of its margin of error round to the same number.
//! Any other block is looked up after all. The tests try every input.

use core::f64::consts::{FRAC_1_PI, FRAC_PI_2, LOG2_E, PI};

use fearless_simd::prelude::*;

use super::element::{Half, format};
use super::singles::{gather, limited, spread};
use super::table::Source;
use crate::arch::{Isa, Kernel, Operands, as_elements};
use crate::round::pow2_f32;

/// The relative error of every estimate is below this.
const MARGIN: f32 = pow2_f32(-22) * 1.5;

/// Adding this rounds to a whole number, which then stands in the low bits.
const ROUNDER: f32 = pow2_f32(23) * 1.5;

pub(super) trait Estimate: Copy + Send + Sync {
    /// The estimate holds up to this magnitude, and for what is not finite.
    const REACH: f32 = f32::INFINITY;

    fn of<S: Isa, T: Half>(x: S::f32s) -> S::f32s;
}

/// An estimate, and what stands in for it where it is in doubt.
#[derive(Clone, Copy)]
pub(super) struct Checked<'a, E>(pub(super) E, pub(super) Source<'a>);

impl<T: Half, E: Estimate> Kernel<T, T, 1> for Checked<'_, E> {
    const UNROLL: bool = false;

    #[inline(always)]
    fn apply<S: Isa>(self, isa: S, [codes]: [S::u16s; 1], _: usize) -> S::u16s {
        let (format, [first, second]) = (format::<T>(), spread::<S, T>(isa, codes));
        let (first, second) = (E::of::<S, T>(first), E::of::<S, T>(second));
        let low = gather::<S, T>(isa, [first * (1.0 - MARGIN), second * (1.0 - MARGIN)]);
        let high = gather::<S, T>(isa, [first * (1.0 + MARGIN), second * (1.0 + MARGIN)]);
        let mut is_doubtful = low.simd_ne(high);
        let reach = const { self::format::<T>().encode_f32(E::REACH) };
        if reach < format.overflow() {
            is_doubtful |=
                ((codes & format.magnitude_mask()) - reach).simd_lt(format.overflow() - reach);
        }
        if is_doubtful.any_true() {
            let mut exact = codes;
            self.1.map_part(Operands::in_place(as_elements::<S, T>(&mut exact), []));
            return exact;
        }
        low
    }
}

/// The lowest power comes first. The coefficients below minimise the greatest relative error.
#[inline(always)]
fn polynomial<S: Isa, const N: usize>(x: S::f32s, coefficients: [f32; N]) -> S::f32s {
    let mut sum = S::f32s::splat(x.token(), coefficients[N - 1]);
    for &coefficient in coefficients[..N - 1].iter().rev() {
        sum = sum.mul_add(x, coefficient);
    }
    sum
}

/// `x + x³ * (the polynomial of x²)`.
#[inline(always)]
fn odd_polynomial<S: Isa, const N: usize>(x: S::f32s, coefficients: [f32; N]) -> S::f32s {
    // Some processors underflow at full speed only in the fused instruction.
    let square = x.mul_add(x, 0.0);
    x.mul_add(square.mul_add(polynomial::<S, N>(square, coefficients), 0.0), x)
}

/// What an `f32` holds of `value`, and what it leaves out.
const fn split(value: f64) -> (f32, f32) {
    (value as f32, (value - value as f32 as f64) as f32)
}

#[derive(Clone, Copy)]
pub(super) struct Exp<const BASE_TWO: bool>;

impl<const BASE_TWO: bool> Estimate for Exp<BASE_TWO> {
    #[inline(always)]
    fn of<S: Isa, T: Half>(x: S::f32s) -> S::f32s {
        let is_wide = format::<T>().is_truncated_f32();
        let limit = S::f32s::splat(x.token(), if is_wide { 150.0 } else { 50.0 });
        let x = limited(x, limit);
        let (factor, rest) = if BASE_TWO { (1.0, 0.0) } else { const { split(LOG2_E) } };
        let rounded = x.mul_add(factor, ROUNDER);
        let mut fraction = x.mul_sub(factor, rounded - ROUNDER);
        if !BASE_TWO {
            fraction = x.mul_add(rest, fraction);
        }
        #[expect(clippy::approx_constant, reason = "fitted, and only close to ln 2")]
        let power = polynomial::<S, 6>(
            fraction,
            [1.0, 0.693147, 0.2402224, 0.055507362, 0.009671729, 0.0013264465],
        );

        let one = 1f32.to_bits();
        if !is_wide {
            return power * S::f32s::from_bits((rounded.to_bits() << 23) + one);
        }
        // The whole part can exceed the exponents of `f32`, and so is applied in two halves.
        let half = rounded.to_bits() >> 1;
        let [first, second] = [(half << 23) + one, ((rounded.to_bits() - half) << 23) + one];
        (power * S::f32s::from_bits(first)).mul_add(S::f32s::from_bits(second), 0.0)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Sine<const COSINE: bool>;

impl<const COSINE: bool> Estimate for Sine<COSINE> {
    const REACH: f32 = 65536.0;

    #[inline(always)]
    fn of<S: Isa, T: Half>(x: S::f32s) -> S::f32s {
        // The nearest zero of the function is `turns * π`.
        let (magnitude, phase) = (x.abs(), if COSINE { 0.5 } else { 0.0 });
        let rounded = if COSINE {
            magnitude.mul_add(FRAC_1_PI as f32, phase) + ROUNDER
        } else {
            magnitude.mul_add(FRAC_1_PI as f32, ROUNDER)
        };
        let turns = (rounded - ROUNDER) - phase;
        let (pi, rest) = const { split(PI) };
        let angle = turns.mul_add(-rest, turns.mul_add(-pi, magnitude));
        let sine =
            odd_polynomial::<S, 4>(angle, [-0.1666666, 0.008333056, -0.00019808846, 2.6040204e-6]);
        let of_magnitude = sine.to_bits() ^ rounded.to_bits() << 31;
        S::f32s::from_bits(if COSINE {
            of_magnitude
        } else {
            of_magnitude ^ x.to_bits() ^ magnitude.to_bits()
        })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Arctangent;

impl Estimate for Arctangent {
    #[inline(always)]
    fn of<S: Isa, T: Half>(x: S::f32s) -> S::f32s {
        let (one, is_steep) = (S::f32s::splat(x.token(), 1.0), x.abs().simd_gt(1.0));
        let slope = is_steep.select(one / x.abs().max(one), x.abs());
        let angle = odd_polynomial::<S, 7>(
            slope,
            [
                -0.33332393,
                0.19974214,
                -0.14041321,
                0.0996845,
                -0.060202744,
                0.024733752,
                -0.004822437,
            ],
        );
        is_steep.select(-angle + FRAC_PI_2 as f32, angle).copysign(x)
    }
}
