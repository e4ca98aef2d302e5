//! Guessing why a result differs.

use demifloat::Rounding;
use serde::{Deserialize, Serialize};

use super::{Difference, Rules};
use crate::Op;

/// What a difference looks like. It suggests the cause, and does not prove it.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumCount,
    strum::VariantArray,
)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// The result is right for operands whose subnormals are zero.
    #[strum(to_string = "flushed input")]
    FlushedInput,
    /// Zero in place of a subnormal.
    #[strum(to_string = "flushed result")]
    FlushedResult,
    /// Either kind of flush explains it.
    #[strum(to_string = "flushed subnormal")]
    FlushedEither,
    /// The neighbour toward zero, where the other is right.
    #[strum(to_string = "truncation")]
    Truncation,
    /// The odd neighbour of an exact midpoint.
    #[strum(to_string = "wrong tie")]
    WrongTie,
    /// Something else in place of NaN.
    #[strum(to_string = "NaN lost")]
    NanLost,
    /// NaN in place of something else.
    #[strum(to_string = "needless NaN")]
    NeedlessNan,
    /// Infinity in place of a finite number.
    #[strum(to_string = "early overflow")]
    EarlyOverflow,
    /// The other zero.
    #[strum(to_string = "sign of zero")]
    SignOfZero,
    /// A kernel returned a word with bits set above the result's own.
    #[strum(to_string = "upper bits set")]
    UpperBits,
    /// None of the others.
    #[strum(to_string = "inaccuracy")]
    Inaccuracy,
}

impl Cause {
    #[inline]
    pub(super) fn of(rules: &Rules, difference: &Difference) -> Self {
        let &Difference { unrounded, expected, actual, .. } = difference;
        let is_tie = difference.is_other_neighbour && difference.ulps.abs() == 0.5;
        if is_tie && rules.expected.rounding() == Rounding::TiesToEven {
            return Self::WrongTie;
        } else if difference.truncates() {
            return Self::Truncation;
        } else if actual == expected {
            return Self::SignOfZero;
        }
        let result_is_flushed = actual == 0.0 && rules.output.is_tiny(unrounded);
        match (input_is_flushed(rules, difference), result_is_flushed) {
            (true, true) => Self::FlushedEither,
            (true, false) => Self::FlushedInput,
            (false, true) => Self::FlushedResult,
            _ if expected.is_nan() => Self::NanLost,
            _ if actual.is_nan() => Self::NeedlessNan,
            _ if actual.is_infinite() && expected.is_finite() => Self::EarlyOverflow,
            _ => Self::Inaccuracy,
        }
    }
}

#[inline]
fn input_is_flushed(rules: &Rules, &Difference { operands, actual, .. }: &Difference) -> bool {
    if !rules.has_subnormal(operands) {
        return false;
    }
    // Devices divide by multiplying with the reciprocal, whose overflow looks like a zero divisor.
    // It gives an infinity, or NaN for a zero dividend.
    let [dividend, divisor, _] = operands;
    let reciprocal_overflows = rules.expected.known() == Some(Op::Div)
        && divisor != 0.0
        && 1.0 / divisor.abs() > rules.output.largest();
    if reciprocal_overflows && (actual.is_infinite() || dividend == 0.0) {
        return false;
    }
    rules.error_if_flushed(operands, actual) == 0.0
}
