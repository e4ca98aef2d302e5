//! Arithmetic methods and math functions.

macro_rules! exact {
    ($t:ident, $policy:ident) => {
        /// Arithmetic.
        impl $t {
            /// The greatest whole number that is not greater.
            #[doc = example!("assert_eq!(" $t "::from_f32(-2.5).floor().to_f32(), -3.0);")]
            #[inline]
            #[must_use]
            pub const fn floor(self) -> Self {
                Self::from_f32_result(math::floor(self.to_f32()))
            }

            /// The least whole number that is not less.
            #[doc = example!("assert_eq!(" $t "::from_f32(-2.5).ceil().to_f32(), -2.0);")]
            #[inline]
            #[must_use]
            pub const fn ceil(self) -> Self {
                Self::from_f32_result(math::ceil(self.to_f32()))
            }

            /// The nearest whole number; a tie goes away from zero.
            #[doc = example!("assert_eq!(" $t "::from_f32(2.5).round().to_f32(), 3.0);")]
            #[inline]
            #[must_use]
            pub const fn round(self) -> Self {
                Self::from_f32_result(math::round(self.to_f32()))
            }

            /// The nearest whole number; a tie goes to the even one.
            #[doc = example!("assert_eq!(" $t "::from_f32(2.5).round_ties_even().to_f32(), 2.0);")]
            #[inline]
            #[must_use]
            pub const fn round_ties_even(self) -> Self {
                Self::from_f32_result(math::round_ties_even(self.to_f32()))
            }

            /// The whole part.
            #[doc = example!("assert_eq!(" $t "::from_f32(-2.5).trunc().to_f32(), -2.0);")]
            #[inline]
            #[must_use]
            pub const fn trunc(self) -> Self {
                Self::from_f32_result(math::trunc(self.to_f32()))
            }

            /// The value less its whole part.
            #[doc = example!("assert_eq!(" $t "::from_f32(-2.5).fract().to_f32(), -0.5);")]
            #[inline]
            #[must_use]
            pub const fn fract(self) -> Self {
                Self::from_f32_result(self.to_f32() - math::trunc(self.to_f32()))
            }

            only_if!($policy has nan {
                /// `1 / self`.
                #[doc = example!("assert_eq!(" $t "::from_f32(4.0).recip().to_f32(), 0.25);")]
                #[inline]
                #[must_use]
                pub const fn recip(self) -> Self {
                    Self::from_f32_result(1.0 / self.to_f32())
                }
            });

            /// `self * self`.
            #[doc = example!("assert_eq!(" $t "::from_f32(-3.0).square().to_f32(), 9.0);")]
            #[inline]
            #[must_use]
            pub fn square(self) -> Self {
                self * self
            }

            only_if!($policy has nan {
                /// The square root. -0 gives -0, and a negative number NaN.
                #[doc = example!("assert_eq!(" $t "::from_f32(9.0).sqrt().to_f32(), 3.0);")]
                #[inline]
                #[must_use]
                pub fn sqrt(self) -> Self {
                    arch::operate([self], |[x]| math::sqrt_f32(x))
                }
            });

            /// Radians to degrees.
            #[doc = example!("assert_eq!(" $t "::ONE.to_degrees().round().to_f32(), 57.0);")]
            #[inline]
            #[must_use]
            pub const fn to_degrees(self) -> Self {
                // No product lies so near a tie that this rounds twice; the tests try them all.
                Self::from_f32_result(self.to_f32().to_degrees())
            }

            /// Degrees to radians.
            #[doc = example!("assert_eq!(" $t "::from_f32(180.0).to_radians(), " $t "::PI);")]
            #[inline]
            #[must_use]
            pub const fn to_radians(self) -> Self {
                Self::from_f32_result(self.to_f32().to_radians())
            }

            /// `self * a + b`, rounded once.
            #[doc = example!("let (above, below) = (" $t "::ONE + " $t "::EPSILON, " $t "::ONE - " $t "::EPSILON);\nassert_eq!(above.mul_add(below, " $t "::NEG_ONE), -" $t "::EPSILON.square());\nassert_eq!(above * below - " $t "::ONE, " $t "::ZERO);")]
            #[inline]
            #[must_use]
            pub const fn mul_add(self, a: Self, b: Self) -> Self {
                Self::from_code(math::mul_add(Self::FORMAT, self.to_f64(), a.to_f64(), b.to_f64()))
            }

            /// The mean of the two values, with no overflow on the way.
            #[doc = example!("let x = " $t "::from_f32(1.0).midpoint(" $t "::from_f32(4.0));\nassert_eq!(x.to_f32(), 2.5);")]
            #[inline]
            #[must_use]
            pub const fn midpoint(self, other: Self) -> Self {
                Self::from_result((self.to_f64() + other.to_f64()) * 0.5)
            }

            only_if!($policy has nan {
                /// The whole number `n` with `self = n * rhs + r` and `0 <= r < |rhs|`, rounded.
                #[doc = example!("let x = " $t "::from_f32(-7.0).div_euclid(" $t "::from_f32(4.0));\nassert_eq!(x.to_f32(), -2.0);")]
                #[inline]
                #[must_use]
                pub fn div_euclid(self, rhs: Self) -> Self {
                    Self::from_result(math::div_euclid(self.to_f64(), rhs.to_f64()))
                }

                /// The `r` of [`Self::div_euclid`]. Rounding can make it equal to `|rhs|`, as for `f32`.
                #[doc = example!("let x = " $t "::from_f32(-7.0).rem_euclid(" $t "::from_f32(4.0));\nassert_eq!(x.to_f32(), 1.0);")]
                #[inline]
                #[must_use]
                pub fn rem_euclid(self, rhs: Self) -> Self {
                    let remainder = self % rhs;
                    core::hint::select_unpredictable(remainder < Self::ZERO, remainder + rhs.abs(), remainder)
                }
            });
        }
    };
}
pub(super) use exact;

macro_rules! binary {
    ($t:ident) => {
        /// Math functions of two arguments, and with two results. All are correctly rounded.
        impl $t {
            /// `self` to a whole power.
            #[doc = example!("assert_eq!(" $t "::from_f32(2.0).powi(-3).to_f32(), 0.125);")]
            #[inline]
            #[must_use]
            pub fn powi(self, n: i32) -> Self {
                math::powi(self, n)
            }

            /// `self` to the power `n`, with the special cases of IEEE 754's `pow`.
            #[doc = example!("let x = " $t "::from_f32(4.0).powf(" $t "::from_f32(1.5));\nassert_eq!(x.to_f32(), 8.0);")]
            #[inline]
            #[must_use]
            pub fn powf(self, n: Self) -> Self {
                math::powf(self, n)
            }

            /// The logarithm to `base`.
            #[doc = example!("let x = " $t "::from_f32(81.0).log(" $t "::from_f32(3.0));\nassert_eq!(x.to_f32(), 4.0);")]
            #[inline]
            #[must_use]
            pub fn log(self, base: Self) -> Self {
                math::log(self, base)
            }

            /// `sqrt(self² + other²)`, with no overflow on the way.
            #[doc = example!("let x = " $t "::from_f32(3.0).hypot(" $t "::from_f32(4.0));\nassert_eq!(x.to_f32(), 5.0);")]
            #[inline]
            #[must_use]
            pub fn hypot(self, other: Self) -> Self {
                math::hypot(self, other)
            }

            /// The angle of the point (`other`, `self`), from -π to π.
            #[doc = example!("assert_eq!(" $t "::ZERO.atan2(" $t "::NEG_ONE), " $t "::PI);")]
            #[inline]
            #[must_use]
            pub fn atan2(self, other: Self) -> Self {
                math::atan2(self, other)
            }

            /// The sine and the cosine.
            #[doc = example!("assert_eq!(" $t "::ZERO.sin_cos(), (" $t "::ZERO, " $t "::ONE));")]
            #[inline]
            #[must_use]
            pub fn sin_cos(self) -> (Self, Self) {
                (self.sin(), self.cos())
            }

            /// The natural logarithm of |Γ(`self`)|, and the sign of Γ(`self`) as 1 or -1.
            #[doc = example!("assert_eq!(" $t "::from_f32(3.0).ln_gamma(), (" $t "::LN_2, 1));")]
            #[inline]
            #[must_use]
            pub fn ln_gamma(self) -> (Self, i32) {
                (math::Unary::ln_gamma.evaluate(self), math::gamma_sign(self.to_f32()))
            }
        }
    };
}
pub(super) use binary;

macro_rules! unary {
    ($t:ident; $($name:ident $in_place:ident $compute:expr, $doc:literal, $input:literal => $output:literal;)*, $($with_second_result:tt)*) => {
        /// Math functions of one argument. All are correctly rounded.
        ///
        /// With `std`, a function remembers each result that it has computed, in a table that it
        /// shares with its [`slice`](mod@crate::slice) form.
        impl $t {$(
            #[doc = $doc]
            #[doc = example!("let y = " $t "::from_f32(" $input ")." $name "();\nassert_eq!(format!(\"{y:.1}\"), \"" $output "\");")]
            #[inline]
            #[must_use]
            pub fn $name(self) -> Self {
                math::Unary::$name.evaluate(self)
            }
        )*}
    };
}
pub(super) use unary;
