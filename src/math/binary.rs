//! The functions of two arguments.

use core::hint::select_unpredictable;

use super::{estimate, is_decisive, sqrt_f64};
use crate::DemiFloat;
use crate::arch::operate;
use crate::round::pow2_f64;

/// Rounds the estimate where that is safe, and else the accurate result.
#[inline(always)]
fn refined<T: DemiFloat, const N: usize>(
    operands: [T; N],
    estimate: impl Fn([f32; N]) -> f64,
    accurate: impl Fn([f64; N]) -> f64 + Copy,
) -> T {
    #[cold]
    #[inline(never)]
    fn settle<T: DemiFloat, const N: usize>(
        operands: [f32; N],
        accurate: impl Fn([f64; N]) -> f64,
    ) -> f32 {
        T::from_f64(accurate(operands.map(f64::from))).to_f32()
    }
    operate(
        operands,
        #[inline(always)]
        move |operands| {
            let estimate = estimate(operands) as f32;
            if is_decisive(T::FORMAT, estimate) {
                estimate
            } else {
                settle::<T, N>(operands, accurate)
            }
        },
    )
}

/// Repeated squaring, which is exact wherever the result is a tie.
#[inline]
pub(crate) fn powi<T: DemiFloat>(x: T, n: i32) -> T {
    let exact_in_f32 = 1..=(f32::MANTISSA_DIGITS / (T::FORMAT.fraction_bits + 1)) as i32;
    if exact_in_f32.contains(&n) {
        return operate([x], move |[x]| (1..n).fold(x, |power, _| power * x));
    }
    let by_squaring = move |[mut square]: [f64; 1]| {
        let mut bits = n.unsigned_abs();
        let mut power = if bits & 1 == 1 { square } else { 1.0 };
        while bits > 1 {
            bits >>= 1;
            square *= square;
            power *= if bits & 1 == 1 { square } else { 1.0 };
        }
        if n < 0 { 1.0 / power } else { power }
    };
    refined([x], move |[x]| by_squaring([x.into()]), by_squaring)
}

#[inline]
pub(crate) fn powf<T: DemiFloat>(x: T, y: T) -> T {
    refined([x, y], |[x, y]| estimate::pow(x, y), |[x, y]| libm::pow(x, y))
}

#[inline]
pub(crate) fn log<T: DemiFloat>(x: T, base: T) -> T {
    refined(
        [x, base],
        |[x, base]| estimate::log2(x) / estimate::log2(base),
        |[x, base]| libm::log(x) / libm::log(base),
    )
}

/// The squares are exact, and far inside the range of `f64`.
#[inline]
pub(crate) fn hypot<T: DemiFloat>(x: T, y: T) -> T {
    let root = |x: f64, y: f64| sqrt_f64(x * x + y * y);
    refined(
        [x, y],
        move |[x, y]| root(x.into(), y.into()),
        move |[x, y]| {
            if x.is_infinite() | y.is_infinite() { f64::INFINITY } else { root(x, y) }
        },
    )
}

#[inline]
pub(crate) fn atan2<T: DemiFloat>(y: T, x: T) -> T {
    refined(
        [y, x],
        |[y, x]| estimate::atan2(y.into(), x.into()),
        // A tiny angle is a little less than y/x, which can be a tie among the subnormals.
        |[y, x]| libm::atan2(y, x) * (1.0 - pow2_f64(-50)),
    )
}

/// `a % b` for values of a format, mostly without the long division of `fmod`.
#[inline]
pub(crate) fn remainder(a: f32, b: f32) -> f32 {
    // Inline, the compiler would take `%` for cheap and call it on both paths.
    #[inline(never)]
    fn long_division(a: f32, b: f32) -> f32 {
        a % b
    }
    const ROUNDER: f64 = 1.5 * pow2_f64(52);
    let (dividend, divisor) = (f64::from(a.abs()), f64::from(b.abs()));
    let quotient = dividend / divisor;
    if quotient < pow2_f64(36) && divisor < f64::INFINITY {
        // The quotient is at least 2^-11 below the next whole number, so this rounds it down.
        let whole = quotient - (0.5 - pow2_f64(-12)) + ROUNDER - ROUNDER;
        ((dividend - whole * divisor) as f32).copysign(a)
    } else {
        long_division(a, b)
    }
}

/// A quotient of such short numbers is either whole or well away from a whole number, until
/// it is so large that the difference no longer changes its rounding.
#[inline]
pub(crate) fn div_euclid(a: f64, b: f64) -> f64 {
    let quotient = a / b;
    // From 2^52 on, this may be off by one.
    let nearest = quotient.abs() + pow2_f64(52) - pow2_f64(52);
    let whole = (nearest - f64::from(nearest > quotient.abs())).copysign(quotient);
    let leaves_remainder = (whole != quotient) | (quotient == 0.0);
    select_unpredictable((a < 0.0) & leaves_remainder, whole - 1f64.copysign(b), whole)
}
