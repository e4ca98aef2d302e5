//! The scale type of the MX formats.

use core::fmt;

use crate::format::{Format, NonFinite};
use crate::round::{Rounding, Rule, Unrounded, pow2_f64};

/// OCP's E8M0: a power of two from 2^-127 to 2^127, or NaN. It has no sign and no zero.
///
/// Conversions ignore the sign, and give the smallest scale for anything smaller, zero too.
///
/// ```
/// use demifloat::{Rounding, e8m0};
///
/// assert_eq!(e8m0::from_f32_with(5.0, Rounding::TowardPositive).to_f32(), 8.0);
/// assert_eq!(e8m0::from_bits(0).to_f32(), f32::MIN_POSITIVE / 2.0);
/// ```
#[derive(Clone, Copy)]
#[cfg_attr(
    feature = "zerocopy",
    derive(zerocopy::FromBytes, zerocopy::IntoBytes, zerocopy::Immutable, zerocopy::KnownLayout)
)]
#[repr(transparent)]
#[allow(non_camel_case_types, reason = "named like the primitive floats")]
pub struct e8m0(u8);

const BIAS: i32 = 127;

impl e8m0 {
    /// 2^-127.
    pub const MIN: Self = Self(0);
    /// 1.
    pub const ONE: Self = Self(BIAS as u8);
    /// 2^127.
    pub const MAX: Self = Self(Self::NAN.0 - 1);
    /// The only NaN.
    pub const NAN: Self = Self(u8::MAX);

    /// The scale with these bits. Every pattern is valid.
    #[doc = example!("assert_eq!(e8m0::from_bits(128).to_f32(), 2.0);")]
    #[inline]
    #[must_use]
    pub const fn from_bits(bits: u8) -> Self {
        Self(bits)
    }

    /// The exponent plus 127.
    #[doc = example!("assert_eq!(e8m0::ONE.to_bits(), 127);")]
    #[inline]
    #[must_use]
    pub const fn to_bits(self) -> u8 {
        self.0
    }

    /// Whether this is NaN.
    #[doc = example!("assert!(e8m0::from_f32_with(f32::NAN, Rounding::TowardZero).is_nan());")]
    #[inline]
    #[must_use]
    pub const fn is_nan(self) -> bool {
        self.0 == Self::NAN.0
    }

    /// The power of two, or `None` for NaN.
    #[doc = example!("assert_eq!(e8m0::MIN.exponent(), Some(-127));")]
    #[inline]
    #[must_use]
    pub const fn exponent(self) -> Option<i32> {
        if self.is_nan() { None } else { Some(self.0 as i32 - BIAS) }
    }

    /// Rounds the magnitude as `rounding` says. Overflow and infinity give [`Self::MAX`].
    #[doc = example!("assert_eq!(e8m0::from_f32_with(-3.0, Rounding::TiesToAway).to_f32(), 4.0);\nassert_eq!(e8m0::from_f32_with(f32::MAX, Rounding::TowardPositive), e8m0::MAX);")]
    #[inline]
    #[must_use]
    pub const fn from_f32_with(value: f32, rounding: Rounding) -> Self {
        let scale = Self::from_f32_or_nan(value, rounding);
        if scale.is_nan() && !value.is_nan() { Self::MAX } else { scale }
    }

    /// As [`Self::from_f32_with`], but overflow and infinity give NaN.
    #[doc = example!("assert!(e8m0::from_f32_or_nan(f32::MAX, Rounding::TowardPositive).is_nan());")]
    #[inline]
    #[must_use]
    pub const fn from_f32_or_nan(value: f32, rounding: Rounding) -> Self {
        // This format has room for the zero that ours lacks, and its codes have the parity of ours.
        const SPARE: u16 = 2;
        const ROOMY: Format = Format {
            exponent_bits: 9,
            fraction_bits: 0,
            bias: BIAS + SPARE as i32,
            non_finite: NonFinite::NanAtAllOnes,
        };
        let code = ROOMY
            .encode(Unrounded::from_f64(value.abs() as f64), Rule::new(rounding, false))
            & ROOMY.magnitude_mask();
        if code > Self::MAX.0 as u16 + SPARE {
            Self::NAN
        } else {
            Self(code.saturating_sub(SPARE) as u8)
        }
    }

    /// The same number as an `f32`, in which the smallest scale is subnormal.
    #[doc = example!("assert!(e8m0::MIN.to_f32().is_subnormal());")]
    #[inline]
    #[must_use]
    pub const fn to_f32(self) -> f32 {
        match self.0 {
            0 => f32::MIN_POSITIVE / 2.0,
            u8::MAX => f32::NAN,
            field => f32::from_bits((field as u32) << (f32::MANTISSA_DIGITS - 1)),
        }
    }

    /// The same number as an `f64`.
    #[doc = example!("assert_eq!(e8m0::MAX.to_f64(), 2f64.powi(127));")]
    #[inline]
    #[must_use]
    pub const fn to_f64(self) -> f64 {
        match self.exponent() {
            Some(exponent) => pow2_f64(exponent),
            None => f64::NAN,
        }
    }
}

impl Default for e8m0 {
    fn default() -> Self {
        Self::ONE
    }
}

impl From<e8m0> for f32 {
    #[inline]
    fn from(scale: e8m0) -> Self {
        scale.to_f32()
    }
}

impl From<e8m0> for f64 {
    #[inline]
    fn from(scale: e8m0) -> Self {
        scale.to_f64()
    }
}

impl PartialEq for e8m0 {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.to_f32() == other.to_f32()
    }
}

impl PartialOrd for e8m0 {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<core::cmp::Ordering> {
        self.to_f32().partial_cmp(&other.to_f32())
    }
}

impl fmt::Display for e8m0 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.to_f32(), f)
    }
}

impl fmt::Debug for e8m0 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.to_f32(), f)
    }
}
