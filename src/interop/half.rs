//! Free conversions from and to the types of `half`, which have the same bits.

use crate::{bf16, f16};

macro_rules! view {
    ($t:ident: $($name:ident($($mut:ident)?) $pointer:tt $from:ty => $to:ty, $doc:literal, $input:literal;)*) => {$(
        #[doc = $doc]
        #[doc = concat!(
            "\n```\n# use demifloat::*;\nlet values = &mut [", $input, stringify!($t), "::ONE];\n",
            "assert_eq!(", stringify!($t), "::", stringify!($name), "(values)[0].to_f32(), 1.0);\n```"
        )]
        #[inline]
        #[must_use]
        pub const fn $name(values: &$($mut)? [$from]) -> &$($mut)? [$to] {
            // SAFETY: Both types are transparent over `u16`, and every pattern is a value of both.
            unsafe { &$($mut)? *(values as *$pointer [$from] as *$pointer [$to]) }
        }
    )*};
}

macro_rules! implement {
    ($t:ident) => {
        impl From<half::$t> for $t {
            #[inline]
            fn from(value: half::$t) -> Self {
                Self::from_bits(value.to_bits())
            }
        }

        impl From<$t> for half::$t {
            #[inline]
            fn from(value: $t) -> Self {
                Self::from_bits(value.to_bits())
            }
        }

        /// Views of slices of `half`'s type. Nothing is copied.
        impl $t {
            view! { $t:
                from_half_slice() const half::$t => $t, "Views `half`'s values as this type.", "half::";
                from_half_slice_mut(mut) mut half::$t => $t, "As [`Self::from_half_slice`], for writing.", "half::";
                as_half_slice() const $t => half::$t, "Views values as `half`'s type.", "";
                as_half_slice_mut(mut) mut $t => half::$t, "As [`Self::as_half_slice`], for writing.", "";
            }
        }

        crate::slice::half!(half::$t => $t);
    };
}
implement!(f16);
implement!(bf16);
