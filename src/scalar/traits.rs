//! A type's side of [`DemiFloat`](crate::DemiFloat).

macro_rules! implement {
    ($t:ident, $bits:ident, $format:expr) => {
        impl $t {
            #[inline(always)]
            pub(crate) const fn from_code(code: u16) -> Self {
                Self(code as $bits)
            }

            /// A cast of bytes can set the bits above a code, so they are ignored everywhere.
            #[inline(always)]
            pub(crate) const fn code(self) -> u16 {
                self.0 as u16 & Self::FORMAT.code_mask()
            }

            /// Rounds the result of arithmetic, which unlike a conversion never saturates by choice.
            #[inline(always)]
            const fn from_result(value: f64) -> Self {
                Self::from_code(Self::FORMAT.encode_f64(value))
            }

            #[inline(always)]
            const fn from_f32_result(value: f32) -> Self {
                Self::from_code(Self::FORMAT.encode_f32(value))
            }
        }

        impl Coded for $t {
            forward! {
                fn from_code(code: u16) -> Self;
                fn code(self: Self) -> u16;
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
