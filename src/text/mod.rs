//! Parsing and printing.

mod parse;
mod print;
#[cfg(feature = "num-traits")]
mod radix;

pub(crate) use parse::parse;
#[cfg(feature = "serde")]
pub(crate) use print::printed_value;
pub(crate) use print::{Style, print};
#[cfg(feature = "num-traits")]
pub(crate) use radix::parse_in_radix;

/// The exponent of the greatest power of ten that is at most `2^exponent`, for the exponents of `f32`.
pub(crate) const fn floor_log10_pow2(exponent: i32) -> i32 {
    (exponent * (core::f64::consts::LOG10_2 * (1 << 18) as f64) as i32) >> 18
}

/// Every format's range, with 19 digits more at the small end, lies within this power of ten.
const MAX_POWER: i32 = 64;

/// `value * 10^power`. Up to 10^±22 the factor is exact, so a result that `f64` can hold is
/// too. Beyond that it is off by a few units in the last place at most.
#[inline]
fn times_power_of_ten(value: f64, power: i32) -> f64 {
    static POWERS: [f64; MAX_POWER as usize + 1] = {
        let mut powers = [1.0; MAX_POWER as usize + 1];
        let mut index = 1;
        while index < powers.len() {
            let step = if index > 22 { 22 } else { 1 };
            let factor = if index > 22 { powers[22] } else { 10.0 };
            powers[index] = powers[index - step] * factor;
            index += 1;
        }
        powers
    };
    let factor = POWERS[power.unsigned_abs() as usize];
    if power < 0 { value / factor } else { value * factor }
}

macro_rules! formatting {
    ($t:ident: $($(#[$doc:meta])* $trait:ident by |$x:ident, $f:ident| $write:expr;)*) => {$(
        $(#[$doc])*
        impl core::fmt::$trait for $t {
            fn fmt(&self, $f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                let $x = *self;
                $write
            }
        }
    )*};
}
pub(crate) use formatting;

macro_rules! implement {
    ($t:ident) => {
        /// Takes what `f32` takes, and rounds correctly however many digits there are.
        #[doc = example!("assert_eq!(\"-1.5e1\".parse(), Ok(" $t "::from_f32(-15.0)));")]
        impl core::str::FromStr for $t {
            type Err = core::num::ParseFloatError;

            #[inline]
            fn from_str(text: &str) -> Result<Self, Self::Err> {
                text::parse(text)
            }
        }

        text::formatting! { $t:
            /// Whole numbers below 2^24 are exact. Others get the fewest digits that parse back,
            /// and the nearest such. With a precision, the exact value is rounded to it.
            #[doc = example!("let x = " $t "::from_f32(0.1);\nassert_eq!(format!(\"{x} {x:+.2} {x:e}\"), \"0.1 +0.10 1e-1\");")]
            Display by |x, f| text::print(x, text::Style::Plain, f);
            Debug by |x, f| text::print(x, text::Style::Debug, f);
            LowerExp by |x, f| text::print(x, text::Style::LowerExp, f);
            UpperExp by |x, f| text::print(x, text::Style::UpperExp, f);
            /// Prints the bits.
            Binary by |x, f| core::fmt::Binary::fmt(&x.to_bits(), f);
            /// Prints the bits.
            Octal by |x, f| core::fmt::Octal::fmt(&x.to_bits(), f);
            /// Prints the bits.
            LowerHex by |x, f| core::fmt::LowerHex::fmt(&x.to_bits(), f);
            /// Prints the bits.
            UpperHex by |x, f| core::fmt::UpperHex::fmt(&x.to_bits(), f);
        }
    };
}
pub(crate) use implement;
