//! The types. Each is a [`Format`] and one call of `declare_float!`, whose parts are only
//! documentation and delegation.

mod basics;
mod convert;
mod fold;
mod functions;
mod operators;
mod traits;

use core::cmp::Ordering;
use core::num::FpCategory;

use crate::format::{Format, Nan};
use crate::round::{Rounding, Rule, Unrounded, pow2_f64};
use crate::{arch, math, text};

pub(crate) use traits::Coded;
pub use traits::DemiFloat;

macro_rules! declare_float {
    ($(#[$doc:meta])* $t:ident($bits:ident) = $format:expr) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Default)]
        #[cfg_attr(
            feature = "zerocopy",
            derive(zerocopy::FromBytes, zerocopy::IntoBytes, zerocopy::Immutable, zerocopy::KnownLayout)
        )]
        #[repr(transparent)]
        #[allow(non_camel_case_types, reason = "named like the primitive floats")]
        pub struct $t($bits);

        traits::implement!($t, $bits, $format);
        basics::constants!($t);
        basics::representation!($t, $bits);
        basics::classes!($t);
        basics::order!($t);
        convert::floats!($t);
        convert::integers!($t);
        operators::implement!($t);
        functions::exact!($t);
        functions::binary!($t);
        math::with_unary_functions!(functions::unary, $t);
        text::implement!($t);
    };
}

declare_float! {
    /// IEEE 754's binary16: 5 exponent bits and 11 significant bits, up to 65504.
    ///
    /// Every operation gives the exact result rounded once, to nearest, ties to even.
    ///
    /// ```
    /// use demifloat::f16;
    ///
    /// const THIRD: f16 = f16::from_f64(1.0 / 3.0);
    /// assert_eq!((THIRD + THIRD).to_string(), "0.6665");
    /// assert_eq!(THIRD * 3.0, 0.99975586); // With an f32, the result is an f32.
    /// ```
    f16(u16) = Format::ieee(5, 10)
}

declare_float! {
    /// bfloat16: the 8 exponent bits of `f32` and 8 significant bits, up to about 3.39e38.
    ///
    /// Every operation gives the exact result rounded once, to nearest, ties to even.
    ///
    /// ```
    /// use demifloat::bf16;
    ///
    /// const THIRD: bf16 = bf16::from_f64(1.0 / 3.0);
    /// assert_eq!((THIRD + THIRD).to_string(), "0.668");
    /// assert_eq!(THIRD * 3.0, 1.0019531); // With an f32, the result is an f32.
    /// ```
    bf16(u16) = Format::ieee(8, 7)
}

convert::between!(f16, from_bf16, bf16);
convert::between!(bf16, from_f16, f16);
