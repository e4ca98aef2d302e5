//! Conversions from and to the primitive types, and between the formats.

/// The forms of a conversion that take a direction.
macro_rules! directed {
    ($t:ident, $policy:ident: $($source:ident $with:ident $saturating:ident $or_nan:ident, $round:ident;)*) => {$(
        #[doc = concat!("Rounds an `", stringify!($source), "` as `rounding` says.")]
        #[doc = example!("let x = " $t "::" $with "(4099 as " $source ", Rounding::TowardZero);\nassert_eq!(x.to_f32(), 4096.0);")]
        #[inline(always)]
        #[must_use]
        pub const fn $with(value: $source, rounding: Rounding) -> Self {
            Self::from_code(Self::FORMAT.$round(value, rounding, !Self::FORMAT.has_infinity()))
        }

        #[doc = concat!("As [`Self::", stringify!($with), "`], but with [`Self::MAX`] and [`Self::MIN`] in place of the infinities.")]
        #[doc = example!("assert!(" $t "::" $saturating "(" $source "::MAX, Rounding::TiesToEven).is_finite());")]
        #[inline]
        #[must_use]
        pub const fn $saturating(value: $source, rounding: Rounding) -> Self {
            Self::from_code(Self::FORMAT.$round(value, rounding, true))
        }

        only_if!($policy lacks infinity { only_if!($policy has nan {
            #[doc = concat!("As [`Self::", stringify!($with), "`], but gives NaN where another format would give an infinity.")]
            #[inline]
            #[must_use]
            pub const fn $or_nan(value: $source, rounding: Rounding) -> Self {
                Self::from_code(Self::FORMAT.$round(value, rounding, false))
            }
        }); });
    )*};
}
pub(super) use directed;

/// `From`, for conversions that lose nothing.
macro_rules! lossless {
    ($($source:ident => $target:ident by $convert:expr),*) => {$(
        impl From<$source> for $target {
            #[inline]
            fn from(value: $source) -> Self {
                $convert(value)
            }
        }
    )*};
}
pub(super) use lossless;

macro_rules! floats {
    ($t:ident, $policy:ident) => {
        /// Conversions from and to `f32` and `f64`.
        impl $t {
            /// Rounds an `f32` to nearest, ties to even. Overflow gives infinity if the format has
            /// one, and otherwise the largest number. NaN keeps its sign and the top of its payload,
            /// as far as the format can, and becomes quiet; with no NaN it gives [`Self::MAX`].
            #[doc = example!("const X: " $t " = " $t "::from_f32(4097.0);\nassert_eq!(X.to_f32(), 4096.0);")]
            #[inline]
            #[must_use]
            pub const fn from_f32(value: f32) -> Self {
                Self::from_f32_with(value, Rounding::TiesToEven)
            }

            /// Rounds an `f64` as [`Self::from_f32`] does: once, not by way of the nearest `f32`.
            #[doc = example!("let just_past_a_tie = 1.0 + " $t "::EPSILON.to_f64() / 2.0 + 1e-15;\nassert_eq!(" $t "::from_f64(just_past_a_tie), " $t "::ONE.next_up());")]
            #[inline]
            #[must_use]
            pub const fn from_f64(value: f64) -> Self {
                Self::from_f64_with(value, Rounding::TiesToEven)
            }

            only_if!($policy lacks nan {
                /// [`Self::from_f32`], or `None` for NaN.
                #[inline]
                #[must_use]
                pub const fn checked_from_f32(value: f32) -> Option<Self> {
                    Self::checked_from_f64(value as f64)
                }

                /// [`Self::from_f64`], or `None` for NaN.
                #[inline]
                #[must_use]
                pub const fn checked_from_f64(value: f64) -> Option<Self> {
                    if value.is_nan() { None } else { Some(Self::from_f64(value)) }
                }
            });

            /// The same number as an `f32`.
            #[doc = example!("assert_eq!(" $t "::from_f32(1.5).to_f32(), 1.5);")]
            #[inline]
            #[must_use]
            pub const fn to_f32(self) -> f32 {
                Self::FORMAT.decode(self.code())
            }

            /// The same number as an `f64`.
            #[doc = example!("assert_eq!(" $t "::from_f32(1.5).to_f64(), 1.5);")]
            #[inline]
            #[must_use]
            pub const fn to_f64(self) -> f64 {
                self.to_f32() as f64
            }

            convert::directed!($t, $policy:
                f32 from_f32_with from_f32_saturating from_f32_or_nan, round_f32;
                f64 from_f64_with from_f64_saturating from_f64_or_nan, round_f64;
            );
        }

        convert::lossless!($t => f32 by $t::to_f32, $t => f64 by $t::to_f64);
    };
}
pub(super) use floats;

macro_rules! integer {
    ($t:ident: $($int:ident $from:ident $to:ident $checked:ident,)*) => {$(
        #[doc = concat!("Rounds an `", stringify!($int), "` once, to nearest, ties to even.")]
        #[doc = example!("assert_eq!(" $t "::" $from "(100).to_f32(), 100.0);")]
        #[inline]
        #[must_use]
        pub const fn $from(value: $int) -> Self {
            if $int::BITS <= f32::MANTISSA_DIGITS {
                Self::from_f32(value as f32)
            } else if $int::BITS <= f64::MANTISSA_DIGITS {
                Self::from_f64(value as f64)
            } else if value as i64 as i128 == value as i128 && (value as i64 >= 0 || $int::MIN != 0) {
                Self::from_f64(odd_f64(value as i64))
            } else if $int::MIN == 0 {
                Self::from_u128_with(value as u128, Rounding::TiesToEven)
            } else {
                Self::from_i128_with(value as i128, Rounding::TiesToEven)
            }
        }

        #[doc = concat!("As `as ", stringify!($int), "`: rounds toward zero, saturates, and gives 0 for NaN.")]
        #[doc = example!("assert_eq!(" $t "::from_f32(2.75)." $to "(), 2);\nassert_eq!(" $t "::INFINITY." $to "(), " $int "::MAX);")]
        #[inline]
        #[must_use]
        pub const fn $to(self) -> $int {
            self.to_f32() as $int
        }

        #[doc = concat!("Rounds toward zero. `None` for NaN, and for a result outside `", stringify!($int), "`.")]
        #[doc = example!("assert_eq!(" $t "::from_f32(2.75)." $checked "(), Some(2));\nassert_eq!(" $t "::INFINITY." $checked "(), None);")]
        #[inline]
        #[must_use]
        pub const fn $checked(self) -> Option<$int> {
            // Where an end is too large for 1 to change it, `MAX` has rounded up to a power of two.
            let (x, min) = (self.to_f32(), $int::MIN as f32);
            let fits = ((x > min - 1.0) | (x == min)) & (x < $int::MAX as f32 + 1.0);
            if fits { Some(x as $int) } else { None }
        }
    )*};
}
pub(super) use integer;

macro_rules! integers {
    ($t:ident, $bits:ident, $policy:ident) => {
        /// Conversions from and to integers. For a rounding direction, widen to 128 bits first.
        impl $t {
            convert::integer!($t:
                i8 from_i8 to_i8 checked_to_i8,
                i16 from_i16 to_i16 checked_to_i16,
                i32 from_i32 to_i32 checked_to_i32,
                i64 from_i64 to_i64 checked_to_i64,
                i128 from_i128 to_i128 checked_to_i128,
                isize from_isize to_isize checked_to_isize,
                u8 from_u8 to_u8 checked_to_u8,
                u16 from_u16 to_u16 checked_to_u16,
                u32 from_u32 to_u32 checked_to_u32,
                u64 from_u64 to_u64 checked_to_u64,
                u128 from_u128 to_u128 checked_to_u128,
                usize from_usize to_usize checked_to_usize,
            );

            convert::directed!($t, $policy:
                i128 from_i128_with from_i128_saturating from_i128_or_nan, round_i128;
                u128 from_u128_with from_u128_saturating from_u128_or_nan, round_u128;
            );
        }

        convert::lossless!(bool => $t by |flag| $t::from_u8(u8::from(flag)));
        only_if!($bits is wide { convert::lossless!(i8 => $t by $t::from_i8, u8 => $t by $t::from_u8); });
    };
}
pub(super) use integers;

macro_rules! between {
    (f16, u16) => {
        convert::between!(f16, from_bf16, bf16);
    };
    (bf16, u16) => {
        convert::between!(bf16, from_f16, f16);
    };
    ($t:ident, u8) => {
        convert::between!($t, from_f16, f16);
        convert::between!($t, from_bf16, bf16);
        convert::lossless!($t => f16 by |x: $t| f16::from_f32(x.to_f32()), $t => bf16 by |x: $t| bf16::from_f32(x.to_f32()));
    };
    ($t:ident, $from:ident, $source:ident) => {
        impl $t {
            #[doc = concat!("Rounds a [`", stringify!($source), "`](struct@", stringify!($source), ") once, to nearest, ties to even.")]
            /// For another direction, go through `to_f32`, which is exact.
            #[doc = example!("assert_eq!(" $t "::" $from "(" $source "::ONE), " $t "::ONE);")]
            #[inline]
            #[must_use]
            pub const fn $from(value: $source) -> Self {
                Self::from_f32(value.to_f32())
            }
        }
    };
}
pub(super) use between;
