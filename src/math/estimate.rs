//! Quick estimates that are about as accurate as an `f32`, which nearly always decides how a
//! result rounds. Each gives NaN for the arguments that it does not cover.

use core::f64::consts::{FRAC_PI_2, FRAC_PI_4, LN_2, LOG2_E, PI, SQRT_2};

use crate::Format;
use crate::round::{pow2_f32, pow2_f64};

/// How many units in the last place of an `f32` an estimate may be off by.
const TOLERANCE: u32 = 2;

/// Whether all that lies within [`TOLERANCE`] of `estimate` rounds to the same number.
#[inline(always)]
pub(crate) const fn is_decisive(format: Format, estimate: f32) -> bool {
    let (magnitude, min_normal) = (estimate.abs(), pow2_f32(format.min_exponent()));
    // This gives the subnormals' ties the same last bits as the others have.
    let is_subnormal = !format.is_truncated_f32() && magnitude < min_normal;
    let aligned = if is_subnormal { magnitude + min_normal } else { estimate };
    let step = 1 << (f32::MANTISSA_DIGITS - 1 - format.fraction_bits);
    let past_tie = aligned.to_bits().wrapping_add(step / 2 + TOLERANCE) % step;
    past_tie > 2 * TOLERANCE && !estimate.is_nan()
}

/// The most fraction bits that a format has.
const LOG_BITS: u32 = 10;
const EXP_BITS: u32 = 6;

/// log₂ of every significand from 1 to 2, by the series of 2 atanh((m - 1) / (m + 1)).
static LOGS: [f64; 1 << LOG_BITS] = {
    let mut logs = [0.0; _];
    let mut index = 0;
    while index < logs.len() {
        let z = index as f64 / (2 * logs.len() + index) as f64;
        let (mut sum, mut odd) = (0.0, 35.0);
        while odd > 0.0 {
            sum = sum * z * z + 1.0 / odd;
            odd -= 2.0;
        }
        logs[index] = 2.0 * LOG2_E * z * sum;
        index += 1;
    }
    logs
};

/// 2 to evenly spaced powers from 0 to 1, by the series of exp.
static POWERS: [f64; 1 << EXP_BITS] = {
    let mut powers = [0.0; _];
    let mut index = 0;
    while index < powers.len() {
        let x = LN_2 * index as f64 / powers.len() as f64;
        let (mut sum, mut degree) = (1.0, 18.0);
        while degree > 0.0 {
            sum = 1.0 + sum * x / degree;
            degree -= 1.0;
        }
        powers[index] = sum;
        index += 1;
    }
    powers
};

/// log₂ of a value of a format, if it is a positive normal `f32`.
#[inline(always)]
pub(super) fn log2(x: f32) -> f64 {
    let (sign_and_exponent, fraction) = ((x.to_bits() >> 23) as i32, x.to_bits() << 9);
    if (1..0xff).contains(&sign_and_exponent) {
        f64::from(sign_and_exponent - 127) + LOGS[(fraction >> (32 - LOG_BITS)) as usize]
    } else {
        f64::NAN
    }
}

#[inline(always)]
fn exp2(x: f64) -> f64 {
    // Adding this leaves `x` in the last bits, as a whole number of the table's steps.
    const ROUNDER: f64 = 1.5 * pow2_f64(52 - EXP_BITS as i32);
    if x.abs() < 1000.0 {
        let steps = (x + ROUNDER).to_bits();
        let power = POWERS[steps as usize % POWERS.len()].to_bits();
        let coarse = f64::from_bits(power.wrapping_add(steps >> EXP_BITS << 52));
        let rest = x - (x + ROUNDER - ROUNDER);
        coarse + coarse * rest * (LN_2 + rest * (LN_2 * LN_2 / 2.0))
    } else if x < 0.0 {
        0.0
    } else {
        x * f64::INFINITY
    }
}

#[inline(always)]
pub(super) fn pow(x: f32, y: f32) -> f64 {
    let magnitude = exp2(f64::from(y) * log2(x.abs()));
    if x.is_sign_positive() {
        magnitude
    } else if y as i32 as f32 == y && y.abs() < pow2_f32(30) {
        if y as i32 & 1 == 1 { -magnitude } else { magnitude }
    } else {
        f64::NAN
    }
}

#[inline(always)]
pub(super) fn atan2(y: f64, x: f64) -> f64 {
    const TAN_PI_8: f64 = SQRT_2 - 1.0;
    // The angle is measured from the nearest multiple of π/4. Branches would be hard to predict.
    static DIRECTIONS: [(f64, f64, f64); 3] =
        [(1.0, 0.0, 0.0), (1.0, 1.0, FRAC_PI_4), (0.0, 1.0, FRAC_PI_2)];
    static HALF_PLANES: [(f64, f64); 2] = [(0.0, 1.0), (PI, -1.0)];
    let (rise, run) = (y.abs(), x.abs());
    let sector = usize::from(rise > run * TAN_PI_8) + usize::from(rise * TAN_PI_8 > run);
    let (cos, sin, start) = DIRECTIONS[sector];
    let (axis, turn) = HALF_PLANES[usize::from(x.is_sign_negative())];
    let tan = (rise * cos - run * sin) / (run * cos + rise * sin);

    // The series of atan to degree 17, with its positive and its negative terms side by side.
    let square = tan * tan;
    let fourth = square * square;
    let series = |last: f64, others: &[f64]| {
        others.iter().fold(1.0 / last, |sum, degree| sum * fourth + 1.0 / degree)
    };
    let ratio = series(17.0, &[13.0, 9.0, 5.0, 1.0]) - square * series(15.0, &[11.0, 7.0, 3.0]);
    (axis + turn * start + turn * tan * ratio).copysign(y)
}
