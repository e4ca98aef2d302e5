//! How far a result is from a reference.

/// The relative error that HIP's bfloat16 test allows.
pub(crate) const TOLERANCE: f64 = 1.0 / 128.0;

/// Infinite unless NaN meets NaN, an infinity the same one, and zero a zero.
#[inline]
pub(crate) fn relative_error(value: f64, reference: f64) -> f64 {
    if value == reference || (value.is_nan() && reference.is_nan()) {
        0.0
    } else if value.is_finite() && reference.is_finite() {
        ((value - reference) / reference).abs()
    } else {
        f64::INFINITY
    }
}
