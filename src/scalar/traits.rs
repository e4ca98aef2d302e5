//! The one trait for code that is generic over the formats.

use core::fmt::{Debug, Display, LowerExp};
use core::iter::{Product, Sum};
use core::num::ParseFloatError;
use core::ops::{
    Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Rem, RemAssign, Sub, SubAssign,
};
use core::str::FromStr;

use crate::{Format, Rounding};

/// Seals [`DemiFloat`], and gives the crate one width of code for all formats.
pub trait Coded: Copy {
    fn from_code(code: u16) -> Self;
    fn code(self) -> u16;
    #[cfg(feature = "std")]
    fn memo(function: crate::math::Unary) -> &'static crate::math::Memo;
}

/// A float of this crate, for generic code. Each item is the inherent one of the same name.
/// The `num-traits` feature offers the math functions to generic code as well.
///
/// ```
/// use demifloat::{DemiFloat, bf16, f16};
///
/// fn rounding_error<T: DemiFloat>(x: f64) -> f64 {
///     T::from_f64(x).to_f64() - x
/// }
/// assert_eq!(rounding_error::<f16>(257.0), 0.0);
/// assert_eq!(rounding_error::<bf16>(257.0), -1.0);
/// ```
pub trait DemiFloat:
    Coded
    + Default
    + Debug
    + Display
    + LowerExp
    + FromStr<Err = ParseFloatError>
    + PartialOrd
    + Neg<Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Rem<Output = Self>
    + AddAssign
    + SubAssign
    + MulAssign
    + DivAssign
    + RemAssign
    + Sum
    + Product
    + Send
    + Sync
    + 'static
{
    /// The unsigned integer that holds the bits.
    type Bits: Copy + Debug + Eq + From<u8> + Into<u16> + TryFrom<u16>;
    /// The layout of the bits.
    const FORMAT: Format;
    /// Positive zero.
    const ZERO: Self;
    /// One.
    const ONE: Self;
    /// The largest finite number.
    const MAX: Self;
    /// The smallest positive normal number.
    const MIN_POSITIVE: Self;

    /// The value with these bits.
    fn from_bits(bits: Self::Bits) -> Self;
    /// The bits of the value.
    fn to_bits(self) -> Self::Bits;
    /// Rounds an `f32` to nearest, ties to even.
    fn from_f32(value: f32) -> Self;
    /// Rounds an `f64` to nearest, ties to even.
    fn from_f64(value: f64) -> Self;
    /// Rounds an `f32` as `rounding` says.
    fn from_f32_with(value: f32, rounding: Rounding) -> Self;
    /// Rounds an `f64` as `rounding` says.
    fn from_f64_with(value: f64, rounding: Rounding) -> Self;
    /// The same number as an `f32`.
    fn to_f32(self) -> f32;
    /// The same number as an `f64`.
    fn to_f64(self) -> f64;
    /// Whether the value is NaN.
    fn is_nan(self) -> bool;
}

macro_rules! implement {
    ($t:ident, $bits:ident, $format:expr) => {
        impl Coded for $t {
            #[inline]
            fn from_code(code: u16) -> Self {
                Self(code)
            }

            #[inline]
            fn code(self) -> u16 {
                self.0
            }

            #[cfg(feature = "std")]
            #[inline(always)]
            fn memo(function: math::Unary) -> &'static math::Memo {
                math::with_unary_functions!(math::static_memo, function)
            }
        }

        impl DemiFloat for $t {
            type Bits = $bits;
            const FORMAT: Format = $format;
            const ZERO: Self = Self::ZERO;
            const ONE: Self = Self::ONE;
            const MAX: Self = Self::MAX;
            const MIN_POSITIVE: Self = Self::MIN_POSITIVE;

            forward! {
                fn from_bits(bits: $bits) -> Self;
                fn to_bits(self: Self) -> $bits;
                fn from_f32(value: f32) -> Self;
                fn from_f64(value: f64) -> Self;
                fn from_f32_with(value: f32, rounding: Rounding) -> Self;
                fn from_f64_with(value: f64, rounding: Rounding) -> Self;
                fn to_f32(self: Self) -> f32;
                fn to_f64(self: Self) -> f64;
                fn is_nan(self: Self) -> bool;
            }
        }
    };
}
pub(super) use implement;
