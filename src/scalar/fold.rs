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
            intercepts[row] = (significand as i64 - first as i64) * slopes[row];
            row += 1;
        }
        Self { slopes, intercepts }
    }
}

#[inline]
pub(super) fn sum<T: DemiFloat>(values: impl Iterator<Item = T>) -> T {
    let format = T::FORMAT;
    if !Lines::cover(format) {
        return T::from_f64(values.map(T::to_f64).sum());
    }
    let lines = &const { Lines::new(T::FORMAT) };
    let (units, common_bits, non_finite) =
        values.fold((0i128, u16::MAX, 0.0), |(units, common, non_finite), x| {
            let (code, row) = (x.code(), usize::from(x.code() >> format.fraction_bits));
            if format.is_finite(code) {
                let term = i64::from(code) * lines.slopes[row] + lines.intercepts[row];
                (units + i128::from(term), common & code, non_finite)
            } else {
                (units, common, add_non_finite(non_finite, x))
            }
        });
    if non_finite != 0.0 {
        T::from_f32(non_finite)
    } else if units == 0 {
        // A sum of zero is negative only if every term is.
        T::from_code(format.copysign(0, common_bits))
    } else {
        let exact = Unrounded::from_i128(units).scaled(format.significand_and_exponent(0).1);
        T::from_code(format.encode(exact, Rule::new(Rounding::TiesToEven, false)))
    }
}

#[cold]
#[inline]
fn add_non_finite<T: DemiFloat>(sum: f32, term: T) -> f32 {
    sum + term.to_f32()
}

#[inline]
pub(super) fn product<T: DemiFloat>(values: impl Iterator<Item = T>) -> T {
    // The product is `value * LARGE^scale`. One more factor cannot take `value` out of f64's range.
    const LARGE: f64 = pow2_f64(512);
    const SMALL: f64 = 1.0 / LARGE;
    let (value, scale) = values.fold((1.0, 0i64), |(value, scale), x| {
        let value = value * x.to_f64();
        if value.abs() > LARGE {
            (value * SMALL, scale + 1)
        } else if value.abs() < SMALL {
            (value * LARGE, scale - 1)
        } else {
            (value, scale)
        }
    });
    T::from_f64(libm::scalbn(value, scale.clamp(-4, 4) as i32 * 512))
}
