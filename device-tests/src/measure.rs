//! How far a result is from a reference. There are no branches, so that loops become vectors.

use std::hint::select_unpredictable;

use crate::layout::{Layout, power_of_two};

/// The relative error that HIP's bfloat16 test allows.
pub(crate) const TOLERANCE: f64 = 1.0 / 128.0;

/// Infinite unless NaN meets NaN, an infinity the same one, and zero a zero.
#[inline(always)]
pub(crate) fn relative_error(value: f64, reference: f64) -> f64 {
    let is_measurable = value.is_finite() & reference.is_finite() & (value != reference);
    select_unpredictable(
        is_measurable,
        ((value - reference) / reference).abs(),
        mismatch(value, reference),
    )
}

#[inline(always)]
fn mismatch(value: f64, reference: f64) -> f64 {
    let matches = (value == reference) | (value.is_nan() & reference.is_nan());
    select_unpredictable(matches, 0.0, f64::INFINITY)
}

/// The power of two of one unit in the last place of `reference`. At a power of two, OpenCL and
/// WGSL both take the smaller gap, below it.
#[inline(always)]
pub(crate) fn ulp_exponent(layout: Layout, reference: f64) -> i32 {
    layout.gap_exponent(f64::from_bits(reference.abs().to_bits().saturating_sub(1)))
}

/// `value - reference` in units in the last place, by OpenCL's rules.
///
/// An infinite value counts as the number after the largest. The error is infinite unless NaN
/// meets NaN, and an infinite reference the same infinity.
#[inline(always)]
pub(crate) fn ulp_error(layout: Layout, value: f64, reference: f64) -> f64 {
    let finite =
        select_unpredictable(value.is_infinite(), layout.overflow().copysign(value), value);
    let ulps = (finite - reference) * power_of_two(-ulp_exponent(layout, reference));
    select_unpredictable(reference.is_finite() & !value.is_nan(), ulps, mismatch(value, reference))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Element::{Bf16, F16, F32};

    /// Worked out on paper from the gaps of each format.
    #[test]
    fn ulp_errors_are_as_opencl_defines_them() {
        let (infinity, nan, two) = (f64::INFINITY, f64::NAN, power_of_two);
        for (element, value, reference, ulps) in [
            // f16 steps by 1 from 1024 to 2048, and by 2 from there.
            (F16, 1500.0, 1500.25, -0.25),
            (F16, -1500.0, -1500.25, 0.25),
            (F16, 2050.0, 2049.0, 0.5),
            (F16, 2050.0, 2048.0, 2.0),
            (F16, 2047.0, 2048.0, -1.0),
            (F16, 2047.0, 2048.5, -0.75),
            (F16, 2050.0, 2047.5, 2.5),
            // The gap stops shrinking at the smallest normal number.
            (F16, 0.0, two(-14), -1024.0),
            (F16, 0.0, two(-13), -2048.0),
            (F16, 0.0, two(-12), -2048.0),
            (F16, two(-24), 0.0, 1.0),
            (F16, 0.0, two(-26), -0.25),
            (F16, -0.0, 0.0, 0.0),
            // Infinity counts as 65536, and the gap goes on growing beyond it.
            (F16, infinity, 65504.0, 1.0),
            (F16, -infinity, -65472.0, -2.0),
            (F16, infinity, 65520.0, 0.5),
            (F16, 65504.0, 65536.0, -1.0),
            (F16, 65504.0, 65568.0, -1.0),
            (F16, infinity, infinity, 0.0),
            (F16, 65504.0, infinity, infinity),
            (F16, -infinity, infinity, infinity),
            (F16, nan, nan, 0.0),
            (F16, nan, 1.0, infinity),
            (F16, 1.0, nan, infinity),
            (Bf16, 258.0, 256.0, 2.0),
            (Bf16, 258.0, 259.0, -0.5),
            (Bf16, two(-133), 0.0, 1.0),
            (Bf16, infinity, 255.0 * two(120), 1.0),
            (F32, 16_777_218.0, 16_777_217.0, 0.5),
        ] {
            let error = ulp_error(element.layout().unwrap(), value, reference);
            assert_eq!(error, ulps, "{element} {value} against {reference}");
        }
    }
}
