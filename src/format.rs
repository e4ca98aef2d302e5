//! A format as a constant value, and everything that can be read off its codes
//! without rounding: limits, classes and order.

use core::cmp::Ordering;
use core::num::FpCategory;

/// Which codes of a format are not numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NonFinite {
    /// The highest exponent holds the infinities and the NaNs.
    Ieee,
    /// No infinity; the highest code of each sign is NaN.
    NanAtAllOnes,
    /// No infinity and no -0, whose code is the only NaN.
    NanAtNegativeZero,
    /// Every code is a number.
    Absent,
}

/// The layout of a floating-point format: a sign bit, then the exponent, then the fraction.
///
/// ```
/// use demifloat::{DemiFloat, bf16};
///
/// let format = bf16::FORMAT;
/// assert_eq!((format.exponent_bits(), format.fraction_bits(), format.bias()), (8, 7, 127));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    pub(crate) exponent_bits: u32,
    pub(crate) fraction_bits: u32,
    pub(crate) bias: i32,
    pub(crate) non_finite: NonFinite,
}

/// Layout and notable codes.
impl Format {
    /// The width of the exponent field.
    ///
    /// ```
    /// # use demifloat::{DemiFloat, f16};
    /// assert_eq!(f16::FORMAT.exponent_bits(), 5);
    /// ```
    pub const fn exponent_bits(self) -> u32 {
        self.exponent_bits
    }

    /// The width of the fraction field, which leaves out the implicit leading bit.
    ///
    /// ```
    /// # use demifloat::{DemiFloat, f16};
    /// assert_eq!(f16::FORMAT.fraction_bits(), 10);
    /// ```
    pub const fn fraction_bits(self) -> u32 {
        self.fraction_bits
    }

    /// The exponent field of 1.0.
    ///
    /// ```
    /// # use demifloat::{DemiFloat, f16};
    /// assert_eq!(f16::FORMAT.bias(), 15);
    /// ```
    pub const fn bias(self) -> i32 {
        self.bias
    }

    /// Whether the format has infinities.
    ///
    /// ```
    /// # use demifloat::{DemiFloat, f8e4m3fn, f8e5m2};
    /// assert!(f8e5m2::FORMAT.has_infinity() && !f8e4m3fn::FORMAT.has_infinity());
    /// ```
    #[inline(always)]
    pub const fn has_infinity(self) -> bool {
        matches!(self.non_finite, NonFinite::Ieee)
    }

    /// Whether the format has a NaN.
    ///
    /// ```
    /// # use demifloat::{DemiFloat, f4e2m1, f8e4m3fn};
    /// assert!(f8e4m3fn::FORMAT.has_nan() && !f4e2m1::FORMAT.has_nan());
    /// ```
    #[inline(always)]
    pub const fn has_nan(self) -> bool {
        !matches!(self.non_finite, NonFinite::Absent)
    }

    /// The width of a code, the sign included.
    ///
    /// ```
    /// # use demifloat::{DemiFloat, f6e2m3};
    /// assert_eq!(f6e2m3::FORMAT.bits(), 6);
    /// ```
    #[inline(always)]
    pub const fn bits(self) -> u32 {
        self.sign_position() + 1
    }

    /// Whether a code is simply the top of an `f32`, as in bf16.
    #[inline(always)]
    pub(crate) const fn is_truncated_f32(self) -> bool {
        self.exponent_bits == 8 && self.bias == 127 && self.has_infinity()
    }

    #[inline(always)]
    pub(crate) const fn sign_position(self) -> u32 {
        self.exponent_bits + self.fraction_bits
    }

    #[inline(always)]
    pub(crate) const fn sign_mask(self) -> u16 {
        1 << self.sign_position()
    }

    #[inline(always)]
    pub(crate) const fn magnitude_mask(self) -> u16 {
        self.sign_mask() - 1
    }

    #[inline(always)]
    pub(crate) const fn code_mask(self) -> u16 {
        self.sign_mask() | self.magnitude_mask()
    }

    #[inline(always)]
    pub(crate) const fn min_normal(self) -> u16 {
        1 << self.fraction_bits
    }

    #[inline(always)]
    pub(crate) const fn fraction_mask(self) -> u16 {
        self.min_normal() - 1
    }

    /// The power of two of the smallest normal number.
    #[inline(always)]
    pub(crate) const fn min_exponent(self) -> i32 {
        1 - self.bias
    }

    /// The power of two of the largest number's leading bit.
    pub(crate) const fn max_exponent(self) -> i32 {
        (self.max_finite() >> self.fraction_bits) as i32 - self.bias
    }

    #[inline(always)]
    pub(crate) const fn max_finite(self) -> u16 {
        match self.non_finite {
            NonFinite::Ieee => self.magnitude_mask() - self.min_normal(),
            NonFinite::NanAtAllOnes => self.magnitude_mask() - 1,
            NonFinite::NanAtNegativeZero | NonFinite::Absent => self.magnitude_mask(),
        }
    }

    /// What too large a magnitude becomes: infinity, else NaN, else the largest number.
    #[inline(always)]
    pub(crate) const fn overflow(self) -> u16 {
        self.max_finite() + self.has_nan() as u16
    }

    /// The bits that turn [`Self::overflow`] into a quiet NaN with the top of `payload`.
    #[inline(always)]
    pub(crate) const fn nan_fraction(self, payload: u32) -> u32 {
        match self.non_finite {
            NonFinite::Ieee => {
                (payload | self.min_normal() as u32 >> 1) & self.fraction_mask() as u32
            }
            _ => 0,
        }
    }

    #[inline(always)]
    pub(crate) const fn nan(self) -> u16 {
        self.overflow() | self.nan_fraction(0) as u16
    }
}

/// Classes and signs.
impl Format {
    #[inline(always)]
    const fn magnitude(self, code: u16) -> u16 {
        code & self.magnitude_mask()
    }

    #[inline(always)]
    pub(crate) const fn is_negative(self, code: u16) -> bool {
        code & self.sign_mask() != 0
    }

    #[inline(always)]
    pub(crate) const fn is_nan(self, code: u16) -> bool {
        match self.non_finite {
            NonFinite::Ieee => self.magnitude(code) > self.overflow(),
            NonFinite::NanAtAllOnes => self.magnitude(code) == self.overflow(),
            NonFinite::NanAtNegativeZero => code == self.sign_mask(),
            NonFinite::Absent => false,
        }
    }

    #[inline(always)]
    pub(crate) const fn is_infinite(self, code: u16) -> bool {
        self.has_infinity() && self.magnitude(code) == self.overflow()
    }

    #[inline(always)]
    pub(crate) const fn is_finite(self, code: u16) -> bool {
        !self.is_nan(code) & !self.is_infinite(code)
    }

    #[inline(always)]
    pub(crate) const fn classify(self, code: u16) -> FpCategory {
        if self.is_nan(code) {
            FpCategory::Nan
        } else if self.is_infinite(code) {
            FpCategory::Infinite
        } else if self.magnitude(code) == 0 {
            FpCategory::Zero
        } else if self.magnitude(code) < self.min_normal() {
            FpCategory::Subnormal
        } else {
            FpCategory::Normal
        }
    }

    /// Whether a code with this magnitude has a free sign bit.
    #[inline(always)]
    pub(crate) const fn takes_sign(self, magnitude: u32) -> bool {
        !matches!(self.non_finite, NonFinite::NanAtNegativeZero) || magnitude != 0
    }

    #[inline(always)]
    pub(crate) const fn copysign(self, code: u16, sign: u16) -> u16 {
        if self.takes_sign(self.magnitude(code) as u32) {
            self.magnitude(code) | sign & self.sign_mask()
        } else {
            code
        }
    }

    #[inline(always)]
    pub(crate) const fn negate(self, code: u16) -> u16 {
        self.copysign(code, !code)
    }

    /// The magnitude of a finite code, as `significand * 2^exponent`.
    #[inline(always)]
    pub(crate) const fn significand_and_exponent(self, code: u16) -> (u32, i32) {
        let binade = (self.magnitude(code) >> self.fraction_bits).saturating_sub(1);
        let significand = self.magnitude(code) - (binade << self.fraction_bits);
        let exponent = binade as i32 + self.min_exponent() - self.fraction_bits as i32;
        (significand as u32, exponent)
    }
}

/// Order.
impl Format {
    /// An integer that sorts as IEEE 754's `totalOrder` does.
    #[inline(always)]
    pub(crate) const fn rank(self, code: u16) -> i16 {
        let top = (code << (15 - self.sign_position())) as i16;
        // Where the only NaN stands in the place of -0, it sorts as the negative NaN that it looks like.
        let is_misplaced =
            matches!(self.non_finite, NonFinite::NanAtNegativeZero) && self.is_nan(code);
        if is_misplaced { i16::MIN } else { top ^ (top >> 15 & i16::MAX) }
    }

    /// An integer that sorts as the numbers do, with the zeros equal.
    #[inline(always)]
    pub(crate) const fn signed_magnitude(self, code: u16) -> i16 {
        let negative = -(self.is_negative(code) as i16);
        (self.magnitude(code) as i16 ^ negative) - negative
    }

    #[inline(always)]
    pub(crate) const fn are_ordered(self, a: u16, b: u16) -> bool {
        !self.is_nan(a) & !self.is_nan(b)
    }

    #[inline(always)]
    pub(crate) const fn less(self, a: u16, b: u16) -> bool {
        self.are_ordered(a, b) & (self.signed_magnitude(a) < self.signed_magnitude(b))
    }

    #[inline(always)]
    pub(crate) const fn less_or_equal(self, a: u16, b: u16) -> bool {
        self.are_ordered(a, b) & (self.signed_magnitude(a) <= self.signed_magnitude(b))
    }

    #[inline(always)]
    pub(crate) const fn equal(self, a: u16, b: u16) -> bool {
        !self.is_nan(a) & ((a == b) | (!self.is_nan(b) & (self.magnitude(a | b) == 0)))
    }

    #[inline(always)]
    pub(crate) fn compare(self, a: u16, b: u16) -> Option<Ordering> {
        self.are_ordered(a, b).then(|| self.signed_magnitude(a).cmp(&self.signed_magnitude(b)))
    }

    /// The one of `a` and `b` that lies further to `side`.
    #[inline(always)]
    pub(crate) const fn pick(self, a: u16, b: u16, side: Ordering, nan: Nan) -> u16 {
        let b_is_further = match side {
            Ordering::Less => self.rank(b) < self.rank(a),
            _ => self.rank(b) > self.rank(a),
        };
        let (a_loses, b_loses) = match nan {
            Nan::Skip => (self.is_nan(a), self.is_nan(b)),
            Nan::Keep => (self.is_nan(b), self.is_nan(a)),
        };
        if a_loses | (b_is_further & !b_loses) { b } else { a }
    }

    #[inline]
    #[track_caller]
    pub(crate) const fn check_bounds(self, low: u16, high: u16) {
        assert!(self.less_or_equal(low, high), "clamp: min > max, or either was NaN");
    }

    #[inline(always)]
    pub(crate) const fn clamp(self, code: u16, low: u16, high: u16) -> u16 {
        if self.less(code, low) {
            low
        } else if self.less(high, code) {
            high
        } else {
            code
        }
    }

    #[inline(always)]
    pub(crate) const fn relu(self, code: u16) -> u16 {
        if self.is_negative(code) & !self.is_nan(code) { 0 } else { code }
    }

    #[inline(always)]
    pub(crate) const fn next_up(self, code: u16) -> u16 {
        let is_below_zero = self.is_negative(code) & (self.magnitude(code) != 0);
        let inward = self.copysign(self.magnitude(code).wrapping_sub(1), code);
        let next = if is_below_zero { inward } else { self.magnitude(code) + 1 };
        if self.is_nan(code) | (code == self.overflow()) { code } else { next }
    }
}

/// What a maximum or minimum does with NaN.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Nan {
    Skip,
    Keep,
}
