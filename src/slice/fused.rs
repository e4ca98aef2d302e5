//! `a * b + c` with one rounding.
//!
//! The result is first rounded to odd in `f32`: of the two neighbours of an inexact value, to the
//! one whose last bit is set. That is never a tie of a 16-bit format, so it rounds as the exact
//! result does.

use fearless_simd::prelude::*;

use super::element::{Half, format};
use super::singles::{gather, spread};
use crate::arch::{Isa, Kernel, lanewise};
use crate::float::{Coded, DemiFloat};
use crate::math::add_to_odd;
use crate::round::pow2_f32;

/// `a * b + c` rounded once to `f32`, where the product has at most 24 bits. It takes a fused
/// instruction only if the product may be out of range.
#[inline(always)]
pub(super) fn fused<S: Isa, T: Half>(a: S::f32s, b: S::f32s, c: S::f32s) -> S::f32s {
    if format::<T>().is_truncated_f32() { a.mul_add_precise(b, c) } else { a.mul_add(b, c) }
}

/// The odd neighbour of `nearest` on the side of `error`, or `nearest` if that is odd or exact.
#[inline(always)]
fn to_odd<S: Isa>(nearest: S::f32s, error: S::f32s) -> S::f32s {
    let bits = nearest.to_bits();
    let truncated = bits - ((bits ^ error.to_bits()) >> 31);
    // An infinite or NaN result has an error that is NaN, or at worst steps back to `f32::MAX`.
    error.abs().simd_gt(0.0).select(truncated | 1, bits).bitcast()
}

/// For three values of the format.
///
/// The nearest `f32` misleads only if it is a tie and inexact, so its error need only be right
/// then. Taking the result from the larger term first leaves exactly that error; the other way
/// round leaves zero or something of the same sign. A product of two bf16 is too short to
/// make a false tie as the smaller term.
#[inline(always)]
pub(super) fn mul_add_to_odd<S: Isa, T: Half>(
    isa: S,
    a: S::f32s,
    b: S::f32s,
    c: S::f32s,
) -> S::f32s {
    if let Some(result) = isa.mul_add_to_odd(a, b, c) {
        return result;
    }
    let result = fused::<S, T>(a, b, c);
    let mut error = fused::<S, T>(a, b, -result) + c;
    if !format::<T>().is_truncated_f32() {
        error += fused::<S, T>(a, b, c - result);
    }
    to_odd::<S>(result, error)
}

/// `y + alpha * x`, with `y` as the first input.
#[derive(Clone, Copy)]
pub(super) struct Axpy(f32);

impl Axpy {
    #[inline]
    pub(super) fn new(alpha: f32) -> Self {
        // Rounding counts on a NaN having no payload below the bits of a bf16.
        Self(if alpha.is_nan() { f32::NAN } else { alpha })
    }
}

impl<T: Half> Kernel<T, T, 2> for Axpy {
    const UNROLL: bool = false;

    #[inline(always)]
    fn apply<S: Isa>(self, isa: S, inputs: [S::u16s; 2], _: usize) -> S::u16s {
        let (y, x) = (spread::<S, T>(isa, inputs[0]), spread::<S, T>(isa, inputs[1]));
        let alpha = S::f32s::splat(isa, self.0);
        if let (Some(first), Some(second)) =
            (isa.mul_add_to_odd(alpha, x[0], y[0]), isa.mul_add_to_odd(alpha, x[1], y[1]))
        {
            return gather::<S, T>(isa, [first, second]);
        }
        if S::FUSES {
            let (first, second) =
                (axpy_to_odd::<S>(alpha, x[0], y[0]), axpy_to_odd::<S>(alpha, x[1], y[1]));
            if !format::<T>().is_truncated_f32()
                || (is_doubtful::<S>(first) | is_doubtful::<S>(second)).all_false()
            {
                return gather::<S, T>(isa, [first, second]);
            }
        }
        lanewise::<S, T, T, 2>(
            isa,
            inputs,
            #[inline(always)]
            |[y, x], _| {
                let product = f64::from(self.0) * x.to_own().to_f64();
                T::with_code(T::Own::from_f64(add_to_odd(product, y.to_own().to_f64())).code())
            },
        )
    }
}

/// `alpha * x` alone: adding -0 changes nothing.
#[derive(Clone, Copy)]
pub(super) struct Scale(pub(super) Axpy);

impl<T: Half> Kernel<T, T, 1> for Scale {
    const UNROLL: bool = false;

    #[inline(always)]
    fn apply<S: Isa>(self, isa: S, [x]: [S::u16s; 1], index: usize) -> S::u16s {
        let nothing = format::<T>().sign_mask().simd_into(isa);
        Kernel::<T, T, 2>::apply(self.0, isa, [nothing, x], index)
    }
}

/// Again the error need only be right for a tie, which is short. If `y` is of like size, their
/// difference is exact. If it is far smaller, the product less the tie is exact, and if it is
/// far larger, so much has cancelled that there is no error.
#[inline(always)]
fn axpy_to_odd<S: Isa>(alpha: S::f32s, x: S::f32s, y: S::f32s) -> S::f32s {
    let result = alpha.mul_add_precise(x, y);
    let difference = y - result;
    let is_exact = (difference + result).simd_eq(y) & (y - difference).simd_eq(result);
    let from_product = alpha.mul_add_precise(x, -result) + y;
    to_odd::<S>(result, is_exact.select(alpha.mul_add_precise(x, difference), from_product))
}

/// A tie of bf16 so near the ends of the range that its error may have been lost.
#[inline(always)]
fn is_doubtful<S: Isa>(result: S::f32s) -> S::mask32s {
    let is_extreme = result.abs().simd_lt(pow2_f32(-100)) | result.abs().simd_gt(pow2_f32(100));
    (result.to_bits() & 0xffff).simd_eq(0x8000) & is_extreme
}
