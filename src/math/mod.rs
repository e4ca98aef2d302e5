//! Correctly rounded functions.
//!
//! Most compute in `f64`, which has over 40 bits to spare, and round that once. Whether that
//! gives the exact result's rounding is not argued but checked on every input, by the
//! `demifloat-proofs` member of the workspace.

mod binary;
mod estimate;
mod exact;
mod memo;
mod unary;

pub(crate) use binary::{atan2, div_euclid, hypot, log, powf, powi, remainder};
pub(crate) use estimate::is_decisive;
pub(crate) use exact::{add_to_odd, ceil, floor, mul_add, round, round_ties_even, trunc};
pub(crate) use memo::Memo;

pub(crate) use unary::{Memoized, Unary, gamma_sign, memoize, with_unary_functions};

/// `libm` has the same results, but the compiler can turn only `std`'s root into vectors.
#[inline]
pub(crate) fn sqrt_f32(x: f32) -> f32 {
    #[cfg(feature = "std")]
    return x.sqrt();
    #[cfg(not(feature = "std"))]
    libm::sqrtf(x)
}

#[inline]
fn sqrt_f64(x: f64) -> f64 {
    #[cfg(feature = "std")]
    return x.sqrt();
    #[cfg(not(feature = "std"))]
    libm::sqrt(x)
}
