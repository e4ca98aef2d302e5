//! Constants, bits and bytes, classes, signs and order.

/// The mathematical constants of `core`, rounded.
macro_rules! mathematical {
    ($t:ident: $($name:ident $doc:literal),*) => {$(
        #[doc = $doc]
        #[doc = example!("assert_eq!(" $t "::" $name ", " $t "::from_f64(std::f64::consts::" $name "));")]
        pub const $name: Self = Self::from_f64(core::f64::consts::$name);
    )*};
}
pub(super) use mathematical;

macro_rules! constants {
    ($t:ident, $policy:ident) => {
        /// Constants.
        impl $t {
            /// The base of the exponent.
            #[doc = example!("assert_eq!(" $t "::RADIX, 2);")]
            pub const RADIX: u32 = 2;

            /// The number of significant bits, the implicit one included.
            #[doc = example!("assert_eq!(" $t "::MANTISSA_DIGITS, " $t "::FORMAT.fraction_bits() + 1);")]
            pub const MANTISSA_DIGITS: u32 = Self::FORMAT.fraction_bits + 1;

            /// Any decimal of this many significant digits survives a trip through the normal range.
            #[doc = example!("assert!(" $t "::DIGITS >= 2);")]
            pub const DIGITS: u32 = text::floor_log10_pow2(Self::FORMAT.fraction_bits as i32) as u32;

            /// One more than the power of two of the smallest normal number.
            #[doc = example!("assert_eq!(" $t "::MIN_POSITIVE.log2().to_i32(), " $t "::MIN_EXP - 1);")]
            pub const MIN_EXP: i32 = Self::FORMAT.min_exponent() + 1;

            /// The least power of two that is too large.
            #[doc = example!("assert!(" $t "::from_i32(" $t "::MAX_EXP).exp2().is_infinite());")]
            pub const MAX_EXP: i32 = Self::FORMAT.max_exponent() + 1;

            /// The least power of ten that is a normal number.
            #[doc = example!("assert!(" $t "::from_i32(" $t "::MIN_10_EXP).exp10().is_normal());")]
            pub const MIN_10_EXP: i32 = -text::floor_log10_pow2(-Self::FORMAT.min_exponent());

            /// The greatest power of ten that is finite.
            #[doc = example!("assert!(" $t "::from_i32(" $t "::MAX_10_EXP).exp10().is_finite());")]
            pub const MAX_10_EXP: i32 = (Self::MAX.to_f64() as u128).ilog10() as i32;

            /// The gap between 1 and the next larger number.
            #[doc = example!("assert_eq!(" $t "::ONE + " $t "::EPSILON, " $t "::ONE.next_up());")]
            pub const EPSILON: Self = Self::from_f64(pow2_f64(-(Self::FORMAT.fraction_bits as i32)));

            /// The largest finite number.
            #[doc = example!("assert_eq!(" $t "::MAX.next_up(), " $t "::INFINITY);")]
            pub const MAX: Self = Self::from_code(Self::FORMAT.max_finite());

            /// The most negative finite number.
            #[doc = example!("assert_eq!(" $t "::MIN, -" $t "::MAX);")]
            pub const MIN: Self = Self::MAX.negated();

            /// The smallest positive normal number.
            #[doc = example!("assert!(" $t "::MIN_POSITIVE.next_down().is_subnormal());")]
            pub const MIN_POSITIVE: Self = Self::from_code(Self::FORMAT.min_normal());

            /// The smallest positive number.
            #[doc = example!("assert_eq!(" $t "::ZERO.next_up(), " $t "::MIN_POSITIVE_SUBNORMAL);")]
            pub const MIN_POSITIVE_SUBNORMAL: Self = Self::from_code(1);

            /// The largest subnormal number.
            #[doc = example!("assert_eq!(" $t "::MAX_SUBNORMAL.next_up(), " $t "::MIN_POSITIVE);")]
            pub const MAX_SUBNORMAL: Self = Self::MIN_POSITIVE.next_down();

            only_if!($policy has infinity {
                /// Positive infinity.
                #[doc = example!("assert_eq!(" $t "::ONE / " $t "::ZERO, " $t "::INFINITY);")]
                pub const INFINITY: Self = Self::from_code(Self::FORMAT.overflow());

                /// Negative infinity.
                #[doc = example!("assert_eq!(" $t "::ZERO.ln(), " $t "::NEG_INFINITY);")]
                pub const NEG_INFINITY: Self = Self::INFINITY.negated();
            });

            only_if!($policy has nan {
                /// The quiet NaN with no sign and no payload.
                #[doc = example!("assert!(" $t "::NAN.is_nan());")]
                pub const NAN: Self = Self::from_code(Self::FORMAT.nan());
            });

            /// Positive zero.
            #[doc = example!("assert_eq!(" $t "::ZERO, " $t "::default());")]
            pub const ZERO: Self = Self::from_code(0);

            only_if!($policy has negative_zero {
                /// Negative zero.
                #[doc = example!("assert!(" $t "::NEG_ZERO.is_sign_negative());")]
                pub const NEG_ZERO: Self = Self::ZERO.negated();
            });

            /// One.
            #[doc = example!("assert_eq!(" $t "::ONE.to_f32(), 1.0);")]
            pub const ONE: Self = Self::from_f32(1.0);

            /// Minus one.
            #[doc = example!("assert_eq!(" $t "::NEG_ONE.to_f32(), -1.0);")]
            pub const NEG_ONE: Self = Self::ONE.negated();

            basics::mathematical!($t:
                E "Euler's number.", PI "π.", TAU "2π.", SQRT_2 "√2.", FRAC_1_SQRT_2 "1/√2.",
                FRAC_PI_2 "π/2.", FRAC_PI_3 "π/3.", FRAC_PI_4 "π/4.", FRAC_PI_6 "π/6.",
                FRAC_PI_8 "π/8.", FRAC_1_PI "1/π.", FRAC_2_PI "2/π.", FRAC_2_SQRT_PI "2/√π.",
                LN_2 "ln 2.", LN_10 "ln 10.", LOG2_E "log₂ e.", LOG2_10 "log₂ 10.",
                LOG10_E "log₁₀ e.", LOG10_2 "log₁₀ 2.",
                GOLDEN_RATIO "The golden ratio.", EULER_GAMMA "The Euler-Mascheroni constant."
            );
        }
    };
}
pub(super) use constants;

macro_rules! bytes {
    ($t:ident, $bits:ident: $($from:ident $to:ident $order:literal),*) => {$(
        #[doc = concat!("The value with these bytes, in ", $order, " order.")]
        #[doc = example!("assert_eq!(" $t "::" $from "(1u16." $to "()).to_bits(), 1);")]
        #[inline]
        #[must_use]
        pub const fn $from(bytes: [u8; size_of::<$bits>()]) -> Self {
            Self::from_bits($bits::$from(bytes))
        }

        #[doc = concat!("The bytes of the value, in ", $order, " order.")]
        #[doc = example!("assert_eq!(" $t "::from_bits(1)." $to "(), 1u16." $to "());")]
        #[inline]
        #[must_use]
        pub const fn $to(self) -> [u8; size_of::<$bits>()] {
            self.to_bits().$to()
        }
    )*};
}
pub(super) use bytes;

macro_rules! representation {
    ($t:ident, $bits:ident) => {
        /// Bits and bytes.
        impl $t {
            /// The value with these bits. Every pattern is valid: bits above the code are ignored.
            #[doc = example!("assert_eq!(" $t "::from_bits(0x4000).to_f32(), 2.0);")]
            #[inline]
            #[must_use]
            pub const fn from_bits(bits: $bits) -> Self {
                Self::from_code(Self(bits).code())
            }

            /// The bits of the value.
            #[doc = example!("assert_eq!(" $t "::from_f32(2.0).to_bits(), 0x4000);")]
            #[inline]
            #[must_use]
            pub const fn to_bits(self) -> $bits {
                self.code() as $bits
            }

            basics::bytes!($t, $bits:
                from_le_bytes to_le_bytes "little-endian",
                from_be_bytes to_be_bytes "big-endian",
                from_ne_bytes to_ne_bytes "this machine's"
            );
        }
    };
}
pub(super) use representation;

macro_rules! classes {
    ($t:ident) => {
        /// Classes and signs.
        impl $t {
            /// Whether the value is NaN.
            #[doc = example!("assert!((" $t "::ZERO / " $t "::ZERO).is_nan());")]
            #[inline]
            #[must_use]
            pub const fn is_nan(self) -> bool {
                Self::FORMAT.is_nan(self.code())
            }

            /// Whether the value is one of the two infinities.
            #[doc = example!("assert!((" $t "::MAX + " $t "::MAX).is_infinite());")]
            #[inline]
            #[must_use]
            pub const fn is_infinite(self) -> bool {
                Self::FORMAT.is_infinite(self.code())
            }

            /// Whether the value is neither infinite nor NaN.
            #[doc = example!("assert!(" $t "::MAX.is_finite() && !" $t "::NAN.is_finite());")]
            #[inline]
            #[must_use]
            pub const fn is_finite(self) -> bool {
                Self::FORMAT.is_finite(self.code())
            }

            /// Whether the value is finite, and neither zero nor subnormal.
            #[doc = example!("assert!(" $t "::ONE.is_normal() && !" $t "::ZERO.is_normal());")]
            #[inline]
            #[must_use]
            pub const fn is_normal(self) -> bool {
                matches!(self.classify(), FpCategory::Normal)
            }

            /// Whether the magnitude lies strictly between zero and [`Self::MIN_POSITIVE`].
            #[doc = example!("assert!(" $t "::from_bits(1).is_subnormal());")]
            #[inline]
            #[must_use]
            pub const fn is_subnormal(self) -> bool {
                matches!(self.classify(), FpCategory::Subnormal)
            }

            /// The class of the value.
            #[doc = example!("assert_eq!(" $t "::NEG_ZERO.classify(), std::num::FpCategory::Zero);")]
            #[inline]
            #[must_use]
            pub const fn classify(self) -> FpCategory {
                Self::FORMAT.classify(self.code())
            }

            /// Whether the sign bit is clear. Zero and NaN have one too.
            #[doc = example!("assert!(" $t "::ZERO.is_sign_positive());")]
            #[inline]
            #[must_use]
            pub const fn is_sign_positive(self) -> bool {
                !self.is_sign_negative()
            }

            /// Whether the sign bit is set. Zero and NaN have one too.
            #[doc = example!("assert!(" $t "::NEG_ZERO.is_sign_negative());")]
            #[inline]
            #[must_use]
            pub const fn is_sign_negative(self) -> bool {
                Self::FORMAT.is_negative(self.code())
            }

            /// The value with its sign bit cleared.
            #[doc = example!("assert_eq!(" $t "::NEG_ONE.abs(), " $t "::ONE);")]
            #[inline]
            #[must_use]
            pub const fn abs(self) -> Self {
                self.copysign(Self::ZERO)
            }

            /// The value with the sign bit of `sign`.
            #[doc = example!("assert_eq!(" $t "::MAX.copysign(" $t "::NEG_ZERO), " $t "::MIN);")]
            #[inline]
            #[must_use]
            pub const fn copysign(self, sign: Self) -> Self {
                Self::from_code(Self::FORMAT.copysign(self.code(), sign.code()))
            }

            /// One with the sign of the value, or NaN for NaN.
            #[doc = example!("assert_eq!(" $t "::NEG_ZERO.signum(), " $t "::NEG_ONE);")]
            #[inline]
            #[must_use]
            pub const fn signum(self) -> Self {
                if self.is_nan() { self } else { Self::ONE.copysign(self) }
            }

            #[inline]
            const fn negated(self) -> Self {
                Self::from_code(Self::FORMAT.negate(self.code()))
            }
        }
    };
}
pub(super) use classes;

macro_rules! order {
    ($t:ident) => {
        /// Order.
        impl $t {
            /// IEEE 754's total order: negative NaN, the numbers with -0 below +0, then positive NaN.
            #[doc = example!("assert!(" $t "::NEG_ZERO.total_cmp(&" $t "::ZERO).is_lt());")]
            #[inline]
            #[must_use]
            pub fn total_cmp(&self, other: &Self) -> Ordering {
                Self::FORMAT.rank(self.code()).cmp(&Self::FORMAT.rank(other.code()))
            }

            /// The greater value. NaN is skipped, and -0 is below +0.
            #[doc = example!("assert_eq!(" $t "::ONE.max(" $t "::NAN), " $t "::ONE);")]
            #[inline]
            #[must_use]
            pub const fn max(self, other: Self) -> Self {
                Self::from_code(Self::FORMAT.pick(self.code(), other.code(), Ordering::Greater, Nan::Skip))
            }

            /// The lesser value. NaN is skipped, and -0 is below +0.
            #[doc = example!("assert_eq!(" $t "::ONE.min(" $t "::NAN), " $t "::ONE);")]
            #[inline]
            #[must_use]
            pub const fn min(self, other: Self) -> Self {
                Self::from_code(Self::FORMAT.pick(self.code(), other.code(), Ordering::Less, Nan::Skip))
            }

            /// The greater value, or NaN if either is NaN. -0 is below +0.
            #[doc = example!("assert!(" $t "::ONE.maximum(" $t "::NAN).is_nan());")]
            #[inline]
            #[must_use]
            pub const fn maximum(self, other: Self) -> Self {
                Self::from_code(Self::FORMAT.pick(self.code(), other.code(), Ordering::Greater, Nan::Keep))
            }

            /// The lesser value, or NaN if either is NaN. -0 is below +0.
            #[doc = example!("assert!(" $t "::ONE.minimum(" $t "::NAN).is_nan());")]
            #[inline]
            #[must_use]
            pub const fn minimum(self, other: Self) -> Self {
                Self::from_code(Self::FORMAT.pick(self.code(), other.code(), Ordering::Less, Nan::Keep))
            }

            /// `min` if the value is less, `max` if it is greater, and otherwise the value, NaN too.
            ///
            /// # Panics
            ///
            /// If `min > max`, or either is NaN.
            #[doc = example!("assert_eq!(" $t "::MAX.clamp(" $t "::ZERO, " $t "::ONE), " $t "::ONE);")]
            #[inline]
            #[must_use]
            #[track_caller]
            pub const fn clamp(self, min: Self, max: Self) -> Self {
                Self::FORMAT.check_bounds(min.code(), max.code());
                Self::from_code(Self::FORMAT.clamp(self.code(), min.code(), max.code()))
            }

            /// +0 for a negative number or -0, and otherwise the value, NaN too.
            #[doc = example!("assert_eq!(" $t "::NEG_ONE.relu(), " $t "::ZERO);")]
            #[inline]
            #[must_use]
            pub const fn relu(self) -> Self {
                Self::from_code(Self::FORMAT.relu(self.code()))
            }

            /// The least greater value. NaN and +∞ stay as they are.
            #[doc = example!("assert_eq!(" $t "::ZERO.next_up().to_bits(), 1);")]
            #[inline]
            #[must_use]
            pub const fn next_up(self) -> Self {
                Self::from_code(Self::FORMAT.next_up(self.code()))
            }

            /// The greatest lesser value. NaN and -∞ stay as they are.
            #[doc = example!("assert_eq!(" $t "::INFINITY.next_down(), " $t "::MAX);")]
            #[inline]
            #[must_use]
            pub const fn next_down(self) -> Self {
                self.negated().next_up().negated()
            }
        }

        impl PartialEq for $t {
            #[inline]
            fn eq(&self, other: &Self) -> bool {
                Self::FORMAT.equal(self.code(), other.code())
            }
        }

        impl PartialOrd for $t {
            #[inline]
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
                Self::FORMAT.compare(self.code(), other.code())
            }

            #[inline]
            fn lt(&self, other: &Self) -> bool {
                Self::FORMAT.less(self.code(), other.code())
            }

            #[inline]
            fn le(&self, other: &Self) -> bool {
                Self::FORMAT.less_or_equal(self.code(), other.code())
            }

            #[inline]
            fn gt(&self, other: &Self) -> bool {
                other.lt(self)
            }

            #[inline]
            fn ge(&self, other: &Self) -> bool {
                other.le(self)
            }
        }
    };
}
pub(super) use order;
