//! The types. Their parts are only documentation and delegation.

mod basics;
mod convert;
mod fold;
mod functions;
mod operators;
mod traits;

macro_rules! declare_floats {
    (; $($(#[$doc:meta])* $t:ident($bits:ident) = $exponent_bits:literal, $fraction_bits:literal, $bias:literal, $policy:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Default)]
        #[cfg_attr(
            feature = "zerocopy",
            derive(zerocopy::FromBytes, zerocopy::IntoBytes, zerocopy::Immutable, zerocopy::KnownLayout)
        )]
        #[repr(transparent)]
        #[allow(non_camel_case_types, reason = "named like the primitive floats")]
        pub struct $t($bits);

        traits::implement!($t, $bits, Format {
            exponent_bits: $exponent_bits,
            fraction_bits: $fraction_bits,
            bias: $bias,
            non_finite: NonFinite::$policy,
        });
    )*};
}

/// Everything that a type has, less what its format lacks.
macro_rules! implement {
    ($t:ident, $bits:ident, $policy:ident) => {
        basics::constants!($t, $policy);
        basics::representation!($t, $bits);
        basics::classes!($t);
        basics::order!($t);
        convert::floats!($t, $policy);
        convert::integers!($t, $bits, $policy);
        convert::between!($t, $bits);
        operators::implement!($t, $policy);
        functions::exact!($t, $policy);
        text::implement!($t);
        only_if!($policy has infinity {
            functions::binary!($t);
            math::memoize!($t);
            math::with_unary_functions!(functions::unary, $t);
        });
    };
}

pub(crate) mod types {
    use core::cmp::Ordering;
    use core::num::FpCategory;

    use super::{basics, convert, fold, functions, operators, traits};
    use crate::float::{Coded, DemiFloat};
    use crate::format::{Format, Nan, NonFinite};
    use crate::round::{Rounding, odd_f64, pow2_f64};
    use crate::{arch, math, text};

    with_formats!(declare_floats);

    macro_rules! implement_wide {
        ($t:ident, $bits:ident, $policy:ident) => {
            only_if!($bits is wide { implement!($t, $bits, $policy); });
        };
    }
    for_each_float!(implement_wide);

    /// The examples need the range of 16 bits, and are shown by those types.
    macro_rules! example {
        ($($piece:tt)+) => {
            ""
        };
    }

    macro_rules! implement_narrow {
        ($t:ident, $bits:ident, $policy:ident) => {
            only_if!($bits is narrow { implement!($t, $bits, $policy); });
        };
    }
    for_each_float!(implement_narrow);
}
