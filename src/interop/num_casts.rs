//! The casts of `num-traits`. Each rounds once.

use num_traits::{AsPrimitive, FromPrimitive, NumCast, ToPrimitive};

use crate::round::pow2_f64;
use crate::{DemiFloat, bf16, f16};

#[inline]
fn can_hold<T: DemiFloat>(value: f64) -> bool {
    T::FORMAT.has_nan() || !value.is_nan()
}

macro_rules! cast {
    ($from:ty => $to:ty, $convert:expr) => {
        impl AsPrimitive<$to> for $from {
            #[inline]
            fn as_(self) -> $to {
                $convert(self)
            }
        }
    };
}

macro_rules! primitives {
    ($t:ident: $($primitive:ident $from:ident $to:ident $checked:expr,)*) => {
        impl FromPrimitive for $t {$(
            #[inline]
            fn $from(value: $primitive) -> Option<Self> {
                can_hold::<Self>(value as f64).then(|| Self::$from(value))
            }
        )*}

        impl ToPrimitive for $t {$(
            #[inline]
            fn $to(&self) -> Option<$primitive> {
                Option::from($checked(*self))
            }
        )*}

        $(
            cast!($primitive => $t, $t::$from);
            cast!($t => $primitive, $t::$to);
        )*
    };
}

macro_rules! implement {
    ($t:ident, $bits:ident, $policy:ident) => {
        primitives!($t:
            i8 from_i8 to_i8 Self::checked_to_i8,
            i16 from_i16 to_i16 Self::checked_to_i16,
            i32 from_i32 to_i32 Self::checked_to_i32,
            i64 from_i64 to_i64 Self::checked_to_i64,
            i128 from_i128 to_i128 Self::checked_to_i128,
            isize from_isize to_isize Self::checked_to_isize,
            u8 from_u8 to_u8 Self::checked_to_u8,
            u16 from_u16 to_u16 Self::checked_to_u16,
            u32 from_u32 to_u32 Self::checked_to_u32,
            u64 from_u64 to_u64 Self::checked_to_u64,
            u128 from_u128 to_u128 Self::checked_to_u128,
            usize from_usize to_usize Self::checked_to_usize,
            f32 from_f32 to_f32 Self::to_f32,
            f64 from_f64 to_f64 Self::to_f64,
        );
        cast!($t => $t, core::convert::identity);

        impl NumCast for $t {
            #[inline]
            fn from<N: ToPrimitive>(number: N) -> Option<Self> {
                let wide = number.to_f64().filter(|&wide| can_hold::<Self>(wide))?;
                // From here on an integer may have been rounded already, and a float is whole.
                let whole = (wide.abs() >= pow2_f64(f64::MANTISSA_DIGITS as i32)).then(|| {
                    number.to_u128().map(Self::from_u128).or(number.to_i128().map(Self::from_i128))
                });
                Some(whole.flatten().unwrap_or(Self::from_f64(wide)))
            }
        }
    };
}
for_each_float!(implement);

cast!(f16 => bf16, bf16::from_f16);
cast!(bf16 => f16, f16::from_bf16);
