//! `Sum` and `Product` over any iterator.

use crate::DemiFloat;
use crate::format::Format;
use crate::round::{Rounding, Rule, Unrounded, pow2_f64};

/// A code's value as `code * slope + intercept`, in units of the smallest subnormal, by sign
/// and exponent. Two loads and a multiplication are quicker than decoding.
struct Lines {
    slopes: [i64; 64],
    intercepts: [i64; 64],
}

impl Lines {
    /// Added to every value. None is negative then, which spares extending its sign.
    const OFFSET: i64 = 1 << 48;

    const fn cover(format: Format) -> bool {
        format.exponent_bits <= 5
    }

    const fn new(format: Format) -> Self {
        let (mut slopes, mut intercepts) = ([0; 64], [0; 64]);
        let mut row = 0;
        while Self::cover(format) && row < 2 << format.exponent_bits {
            let first = (row << format.fraction_bits) as u16;
            let (significand, exponent) = format.significand_and_exponent(first);
            let unit = 1 << (exponent - format.significand_and_exponent(0).1);
            slopes[row] = if format.is_negative(first) { -unit } else { unit };
            intercepts[row] = (significand as i64 - first as i64) * slopes[row] + Self::OFFSET;
            row += 1;
        }
        Self { slopes, intercepts }
    }
}

#[inline]
pub(super) fn sum<T: DemiFloat>(values: impl Iterator<Item = T>) -> T {
    if Lines::cover(T::FORMAT) {
        exact_sum(values)
    } else {
        T::from_f64(values.map(T::to_f64).sum())
    }
}

#[inline]
fn exact_sum<T: DemiFloat>(values: impl Iterator<Item = T>) -> T {
    // `non_finite` is the code of the sum of such terms, or 0.
    let add = |(total, count, common_bits, non_finite): (u128, u64, u16, u16), code: u16| {
        let (format, lines) = (T::FORMAT, &const { Lines::new(T::FORMAT) });
        if format.is_finite(code) {
            let row = usize::from(code >> format.fraction_bits);
            let term = i64::from(code) * lines.slopes[row] + lines.intercepts[row];
            (total + u128::from(term as u64), count + 1, common_bits & code, non_finite)
        } else {
            (total, count + 1, common_bits, add_non_finite::<T>(non_finite, code))
        }
    };
    let (total, count, common_bits, non_finite) =
        values.map(T::code).fold((0, 0, u16::MAX, 0), add);
    let units = total as i128 - i128::from(count) * i128::from(Lines::OFFSET);
    let format = T::FORMAT;
    T::from_code(if non_finite != 0 {
        non_finite
    } else if units == 0 {
        // A sum of zero is negative only if every term is.
        format.copysign(0, common_bits)
    } else {
        let exact = Unrounded::from_i128(units).scaled(format.significand_and_exponent(0).1);
        format.encode(exact, Rule::new(Rounding::TiesToEven, false))
    })
}

#[cold]
#[inline]
fn add_non_finite<T: DemiFloat>(sum: u16, term: u16) -> u16 {
    let is_same_infinity = (sum == 0 || sum == term) && T::FORMAT.is_infinite(term);
    if is_same_infinity { term } else { T::FORMAT.nan() }
}

#[inline]
pub(super) fn product<T: DemiFloat>(values: impl Iterator<Item = T>) -> T {
    // The product is `a * b * 2^(STEP * scale)`, where `a` and `b` take turns, so that a
    // multiplication need not wait for the one before it.
    const STEP: i32 = 256;
    const SMALL: f64 = pow2_f64(-STEP);
    const LARGE: f64 = pow2_f64(STEP);
    let (a, b, scale) = values.fold((1.0, 1.0, 0i64), |(a, b, scale), x| {
        let a = a * x.to_f64();
        let above_small = (a.to_bits() << 1).wrapping_sub(SMALL.to_bits() << 1);
        if above_small < (LARGE.to_bits() - SMALL.to_bits()) << 1 {
            (b, a, scale)
        } else if a.abs() < SMALL {
            (b, a * LARGE, scale - 1)
        } else {
            (b, a * SMALL, scale + 1)
        }
    });
    T::from_code(T::FORMAT.encode_f64(libm::scalbn(a * b, scale.clamp(-8, 8) as i32 * STEP)))
}
