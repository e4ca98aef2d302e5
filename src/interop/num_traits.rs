//! The arithmetic traits of `num-traits`. Provided methods are overridden too, since they would
//! round more than once.

use core::cmp::Ordering;
use core::num::FpCategory;

use num_traits::float::{FloatCore, TotalOrder};
use num_traits::{
    Bounded, ConstOne, ConstZero, Euclid, Float, FloatConst, FloatErrorKind, FromBytes, Inv,
    MulAdd, MulAddAssign, Num, One, ParseFloatError, Pow, Signed, ToBytes, Zero,
};

use crate::{DemiFloat, text};

fn from_str_radix<T: DemiFloat>(text: &str, radix: u32) -> Result<T, ParseFloatError> {
    // As for `f32`, "inf" and "nan" are words even in a base that has those digits.
    let is_word = !text.contains(|c: char| c.is_ascii_digit());
    let decimal = text.parse().ok().filter(|_| radix == 10 || is_word);
    let number = decimal.or_else(|| text::parse_in_radix(text, radix).filter(|_| radix != 10));
    let kind = if text.is_empty() { FloatErrorKind::Empty } else { FloatErrorKind::Invalid };
    number.ok_or(ParseFloatError { kind })
}

/// Trait methods that are one expression.
macro_rules! methods {
    ($(fn $name:ident $arguments:tt $(-> $output:ty)? = $body:expr;)*) => {$(
        #[inline]
        fn $name $arguments $(-> $output)? {
            $body
        }
    )*};
}

macro_rules! constants {
    ($($name:ident $(= $constant:ident)?),*) => {$(constants!(@one $name $($constant)? $name);)*};
    (@one $name:ident $constant:ident $($unused:ident)?) => {
        methods!(fn $name() -> Self = Self::$constant;);
    };
}

/// What `Float` and `FloatCore` both have.
macro_rules! float_core {
    () => {
        constants!(
            nan = NAN,
            infinity = INFINITY,
            neg_infinity = NEG_INFINITY,
            neg_zero = NEG_ZERO,
            min_value = MIN,
            max_value = MAX,
            min_positive_value = MIN_POSITIVE,
            epsilon = EPSILON
        );
        forward! {
            fn is_nan | is_infinite | is_finite | is_normal | is_subnormal(self: Self) -> bool;
            fn is_sign_positive | is_sign_negative(self: Self) -> bool;
            fn classify(self: Self) -> FpCategory;
            fn floor | ceil | round | trunc | fract | abs | signum | recip(self: Self) -> Self;
            fn to_degrees | to_radians(self: Self) -> Self;
            fn min | max(self: Self, other: Self) -> Self;
            fn clamp(self: Self, min: Self, max: Self) -> Self;
            fn powi(self: Self, n: i32) -> Self;
        }

        fn integer_decode(self) -> (u64, i16, i8) {
            let (significand, exponent) = Self::FORMAT.significand_and_exponent(self.code());
            (significand.into(), exponent as i16, if self.is_sign_negative() { -1 } else { 1 })
        }
    };
}

macro_rules! implement {
    ($t:ident, $bits:ident, $policy:ident) => {
        only_if!($policy has infinity {
            impl FloatCore for $t {
                float_core!();
            }

            impl Float for $t {
                float_core!();
                forward! {
                    fn sqrt | cbrt | exp | exp2 | exp_m1 | ln | ln_1p | log2 | log10(self: Self) -> Self;
                    fn sin | cos | tan | asin | acos | atan(self: Self) -> Self;
                    fn sinh | cosh | tanh | asinh | acosh | atanh(self: Self) -> Self;
                    fn powf | log | hypot | atan2 | copysign(self: Self, other: Self) -> Self;
                    fn sin_cos(self: Self) -> (Self, Self);
                    fn mul_add(self: Self, a: Self, b: Self) -> Self;
                }
                methods!(fn abs_sub(self, other: Self) -> Self = Signed::abs_sub(&self, &other););
            }
        });

        impl FloatConst for $t {
            constants!(
                E, PI, TAU, SQRT_2, FRAC_1_SQRT_2, FRAC_PI_2, FRAC_PI_3, FRAC_PI_4, FRAC_PI_6,
                FRAC_PI_8, FRAC_1_PI, FRAC_2_PI, FRAC_2_SQRT_PI, LN_2, LN_10, LOG2_E, LOG2_10,
                LOG10_E, LOG10_2
            );
        }

        only_if!($policy has nan {
            impl Num for $t {
                type FromStrRadixErr = ParseFloatError;

                /// Correctly rounded in every base from 2 to 36. Only base 10 takes an exponent.
                fn from_str_radix(text: &str, radix: u32) -> Result<Self, ParseFloatError> {
                    from_str_radix(text, radix)
                }
            }
        });

        impl Zero for $t {
            constants!(zero = ZERO);
            methods!(fn is_zero(&self) -> bool = *self == Self::ZERO;);
        }

        impl One for $t {
            constants!(one = ONE);
        }

        impl ConstZero for $t {
            const ZERO: Self = Self::ZERO;
        }

        impl ConstOne for $t {
            const ONE: Self = Self::ONE;
        }

        impl Bounded for $t {
            constants!(min_value = MIN, max_value = MAX);
        }

        only_if!($policy has nan {
            impl Signed for $t {
                methods! {
                    fn abs(&self) -> Self = Self::abs(*self);
                    fn abs_sub(&self, other: &Self) -> Self =
                        if self <= other { Self::ZERO } else { self - other };
                    fn signum(&self) -> Self = Self::signum(*self);
                    fn is_positive(&self) -> bool = self.is_sign_positive();
                    fn is_negative(&self) -> bool = self.is_sign_negative();
                }
            }
        });

        impl TotalOrder for $t {
            forward!(fn total_cmp(self: &Self, other: &Self) -> Ordering;);
        }

        only_if!($policy has nan {
            impl Euclid for $t {
                methods! {
                    fn div_euclid(&self, rhs: &Self) -> Self = Self::div_euclid(*self, *rhs);
                    fn rem_euclid(&self, rhs: &Self) -> Self = Self::rem_euclid(*self, *rhs);
                }
            }

            impl Inv for $t {
                type Output = Self;
                methods!(fn inv(self) -> Self = self.recip(););
            }
        });

        only_if!($policy has infinity {
            impl Pow<Self> for $t {
                type Output = Self;
                methods!(fn pow(self, n: Self) -> Self = self.powf(n););
            }

            impl Pow<i32> for $t {
                type Output = Self;
                methods!(fn pow(self, n: i32) -> Self = self.powi(n););
            }
        });

        impl MulAdd for $t {
            type Output = Self;
            forward!(fn mul_add(self: Self, a: Self, b: Self) -> Self;);
        }

        impl MulAddAssign for $t {
            methods!(fn mul_add_assign(&mut self, a: Self, b: Self) = *self = Self::mul_add(*self, a, b););
        }

        impl ToBytes for $t {
            type Bytes = [u8; size_of::<$t>()];
            methods! {
                fn to_be_bytes(&self) -> Self::Bytes = Self::to_be_bytes(*self);
                fn to_le_bytes(&self) -> Self::Bytes = Self::to_le_bytes(*self);
            }
        }

        impl FromBytes for $t {
            type Bytes = [u8; size_of::<$t>()];
            methods! {
                fn from_be_bytes(bytes: &Self::Bytes) -> Self = Self::from_be_bytes(*bytes);
                fn from_le_bytes(bytes: &Self::Bytes) -> Self = Self::from_le_bytes(*bytes);
            }
        }
    };
}
for_each_float!(implement);
