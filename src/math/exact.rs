//! Operations that need no approximation, in a form that `const` and `no_std` code can use.

use super::is_decisive;
use crate::Format;

/// From here on every `f32` is whole.
const ALL_WHOLE: f32 = (1 << (f32::MANTISSA_DIGITS - 1)) as f32;

#[inline]
pub(crate) const fn round_ties_even(x: f32) -> f32 {
    // The sign comes last, for the reason that `scripts/check-avx512` gives.
    (if x.abs() < ALL_WHOLE { x.abs() + ALL_WHOLE - ALL_WHOLE } else { x }).copysign(x)
}

#[inline]
pub(crate) const fn floor(x: f32) -> f32 {
    let nearest = round_ties_even(x);
    if nearest > x { nearest - 1.0 } else { nearest }
}

#[inline]
pub(crate) const fn ceil(x: f32) -> f32 {
    -floor(-x)
}

#[inline]
pub(crate) const fn trunc(x: f32) -> f32 {
    floor(x.abs()).copysign(x)
}

#[inline]
pub(crate) const fn round(x: f32) -> f32 {
    let whole = floor(x.abs());
    (whole + (x.abs() - whole >= 0.5) as u8 as f32).copysign(x)
}

/// The code of `a * b + c`. The product is exact in `f64`, and the sum may not be.
#[inline(always)]
pub(crate) const fn mul_add(format: Format, a: f64, b: f64, c: f64) -> u16 {
    let sum = a * b + c;
    if format.exponent_bits <= 5 {
        // In so short a range, bits are lost only from a result that is far from every tie.
        format.encode_f64(sum)
    } else if is_decisive(format, sum as f32) {
        format.encode_result(sum as f32)
    } else {
        add_near_tie(format, a * b, c)
    }
}

#[cold]
#[inline(never)]
const fn add_near_tie(format: Format, product: f64, addend: f64) -> u16 {
    format.encode_f64(add_to_odd(product, addend))
}

/// `a + b`, but of the two neighbours of an inexact sum the one whose last bit is set. That
/// one rounds to any shorter format as the exact sum does.
#[inline(always)]
pub(crate) const fn add_to_odd(a: f64, b: f64) -> f64 {
    let sum = a + b;
    let b_in_sum = sum - a;
    let error = (a - (sum - b_in_sum)) + (b - b_in_sum);
    // Not so for an infinite or NaN sum, whose error is NaN.
    let inexact = (error.abs() > 0.0) as u64;
    let overshot = (error.to_bits() ^ sum.to_bits()) >> 63 & inexact;
    f64::from_bits((sum.to_bits() - overshot) | inexact)
}
