//! The one trait for code that is generic over the formats.

use core::fmt::{Debug, Display, LowerExp};
use core::iter::{Product, Sum};
use core::num::ParseFloatError;
use core::ops::{Add, AddAssign, Mul, MulAssign, Neg, Sub, SubAssign};
use core::str::FromStr;

use crate::{Format, Rounding};

/// Seals [`DemiFloat`], and gives the crate one width of code for all formats.
pub trait Coded: Copy {
    fn from_code(code: u16) -> Self;
    fn code(self) -> u16;
}

/// A float of this crate, for generic code. Each item is the inherent one of the same name.
/// Not every format can divide: ask for `Div` too, or use the `num-traits` feature, which also
/// has the math functions.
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
    + AddAssign
    + SubAssign
    + MulAssign
    + Sum
    + Product
    + Send
    + Sync
    + 'static
{
    /// The unsigned integer that holds the bits.
    #[doc = example!("let bits: <f16 as DemiFloat>::Bits = 0x3c00u16;")]
    type Bits: Copy + Debug + Eq + From<u8> + Into<u16> + TryFrom<u16>;
    /// The layout of the bits.
    #[doc = example!("assert_eq!(bf16::FORMAT.exponent_bits(), 8);")]
    const FORMAT: Format;
    /// Positive zero.
    #[doc = example!("assert_eq!(<f16 as DemiFloat>::ZERO.to_bits(), 0);")]
    const ZERO: Self;
    /// One.
    #[doc = example!("assert_eq!(<f16 as DemiFloat>::ONE.to_f32(), 1.0);")]
    const ONE: Self;
    /// The largest finite number.
    #[doc = example!("assert_eq!(<f16 as DemiFloat>::MAX.to_f32(), 65504.0);")]
    const MAX: Self;
    /// The smallest positive normal number.
    #[doc = example!("assert!(<f16 as DemiFloat>::MIN_POSITIVE.is_normal());")]
    const MIN_POSITIVE: Self;

    /// The value with these bits.
    #[doc = example!("assert_eq!(f16::ONE, DemiFloat::from_bits(0x3c00));")]
    fn from_bits(bits: Self::Bits) -> Self;
    /// The bits of the value.
    #[doc = example!("assert_eq!(DemiFloat::to_bits(f16::ONE), 0x3c00);")]
    fn to_bits(self) -> Self::Bits;
    /// Rounds an `f32` to nearest, ties to even.
    #[doc = example!("assert_eq!(f16::MAX, DemiFloat::from_f32(65519.0));")]
    fn from_f32(value: f32) -> Self;
    /// Rounds an `f64` to nearest, ties to even.
    #[doc = example!("assert_eq!(f16::MAX, DemiFloat::from_f64(65519.999));")]
    fn from_f64(value: f64) -> Self;
    /// Rounds an `f32` as `rounding` says.
    #[doc = example!("assert_eq!(f16::MAX, DemiFloat::from_f32_with(1e9, Rounding::TowardZero));")]
    fn from_f32_with(value: f32, rounding: Rounding) -> Self;
    /// Rounds an `f64` as `rounding` says.
    #[doc = example!("assert_eq!(f16::MAX, DemiFloat::from_f64_with(1e9, Rounding::TowardZero));")]
    fn from_f64_with(value: f64, rounding: Rounding) -> Self;
    /// The same number as an `f32`.
    #[doc = example!("assert_eq!(DemiFloat::to_f32(f16::MAX), 65504.0);")]
    fn to_f32(self) -> f32;
    /// The same number as an `f64`.
    #[doc = example!("assert_eq!(DemiFloat::to_f64(f16::MAX), 65504.0);")]
    fn to_f64(self) -> f64;
    /// Whether the value is NaN.
    #[doc = example!("assert!(DemiFloat::is_nan(f16::NAN));")]
    fn is_nan(self) -> bool;
}
