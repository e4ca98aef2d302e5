//! The functions of two arguments.

use crate::DemiFloat;
use crate::round::pow2_f64;

/// Repeated squaring, which is exact wherever the result is a tie.
#[inline]
pub(crate) fn powi(x: f64, n: i32) -> f64 {
    let (mut square, mut bits, mut power) = (x, n.unsigned_abs(), 1.0);
    while bits != 0 {
        if bits & 1 == 1 {
            power *= square;
        }
        square *= square;
        bits >>= 1;
    }
    if n < 0 { 1.0 / power } else { power }
}

#[inline]
pub(crate) fn powf<T: DemiFloat>(x: T, y: T) -> T {
    T::from_f64(libm::pow(x.to_f64(), y.to_f64()))
}

#[inline]
pub(crate) fn log<T: DemiFloat>(x: T, base: T) -> T {
    T::from_f64(libm::log(x.to_f64()) / libm::log(base.to_f64()))
}

/// The squares are exact, and far inside the range of `f64`.
#[inline]
pub(crate) fn hypot(x: f64, y: f64) -> f64 {
    if x.is_infinite() | y.is_infinite() { f64::INFINITY } else { libm::sqrt(x * x + y * y) }
}

#[inline]
pub(crate) fn atan2<T: DemiFloat>(y: T, x: T) -> T {
    // A tiny angle is a little less than y/x, which can be a tie among the subnormals.
    T::from_f64(libm::atan2(y.to_f64(), x.to_f64()) * (1.0 - pow2_f64(-50)))
}

/// A quotient of such short numbers is either whole or well away from a whole number, until
/// it is so large that the difference no longer changes its rounding.
#[inline]
pub(crate) fn div_euclid(a: f64, b: f64) -> f64 {
    let quotient = a / b;
    let whole = libm::trunc(quotient);
    let leaves_remainder = (whole != quotient) | (quotient == 0.0);
    if (a < 0.0) & leaves_remainder { whole - b.signum() } else { whole }
}
