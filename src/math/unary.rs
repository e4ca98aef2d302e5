//! The functions of one argument.

use core::f64::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI};

use libm::{erfc, exp, log1p, sqrt};

use super::Memo;
use crate::DemiFloat;
use crate::round::pow2_f64;

/// Hands the list of functions to another macro. A row has the name, the name of the in-place
/// slice form, the function on `f64`, its description, and an example. After the comma stands
/// the function whose method also returns a second result.
macro_rules! with_unary_functions {
    ($($callback:ident)::+, $argument:ident) => { $($callback)::+! { $argument;
        exp exp_in_place libm::exp, "e to the power of the value.", "1.0" => "2.7";
        exp2 exp2_in_place libm::exp2, "2 to the power of the value.", "3.0" => "8.0";
        exp10 exp10_in_place libm::exp10, "10 to the power of the value.", "2.0" => "100.0";
        exp_m1 exp_m1_in_place libm::expm1, "`exp(x) - 1`, accurate near zero.", "1.0" => "1.7";
        ln ln_in_place libm::log, "The natural logarithm.", "10.0" => "2.3";
        log2 log2_in_place libm::log2, "The logarithm to base 2.", "8.0" => "3.0";
        log10 log10_in_place libm::log10, "The logarithm to base 10.", "100.0" => "2.0";
        ln_1p ln_1p_in_place libm::log1p, "`ln(1 + x)`, accurate near zero.", "1.0" => "0.7";
        cbrt cbrt_in_place libm::cbrt, "The cube root.", "-8.0" => "-2.0";
        rsqrt rsqrt_in_place rsqrt, "`1 / sqrt(x)`. -0 gives -∞.", "4.0" => "0.5";
        sin sin_in_place libm::sin, "The sine of an angle in radians.", "1.0" => "0.8";
        cos cos_in_place libm::cos, "The cosine of an angle in radians.", "1.0" => "0.5";
        tan tan_in_place libm::tan, "The tangent of an angle in radians.", "1.0" => "1.6";
        asin asin_in_place libm::asin, "The arcsine, from -π/2 to π/2.", "1.0" => "1.6";
        acos acos_in_place libm::acos, "The arccosine, from 0 to π.", "-1.0" => "3.1";
        atan atan_in_place libm::atan, "The arctangent, from -π/2 to π/2.", "1.0" => "0.8";
        sinh sinh_in_place libm::sinh, "The hyperbolic sine.", "1.0" => "1.2";
        cosh cosh_in_place libm::cosh, "The hyperbolic cosine.", "1.0" => "1.5";
        tanh tanh_in_place libm::tanh, "The hyperbolic tangent.", "1.0" => "0.8";
        asinh asinh_in_place libm::asinh, "The inverse hyperbolic sine.", "1.0" => "0.9";
        acosh acosh_in_place acosh, "The inverse hyperbolic cosine.", "2.0" => "1.3";
        atanh atanh_in_place libm::atanh, "The inverse hyperbolic tangent.", "0.75" => "1.0";
        erf erf_in_place libm::erf, "The error function.", "1.0" => "0.8";
        erfc erfc_in_place libm::erfc, "`1 - erf(x)`, accurate for large `x`.", "1.0" => "0.2";
        gamma gamma_in_place libm::tgamma, "The gamma function, Γ(x).", "5.0" => "24.0";
        sigmoid sigmoid_in_place sigmoid, "`1 / (1 + exp(-x))`.", "0.0" => "0.5";
        silu silu_in_place silu, "`x * sigmoid(x)`, also called swish. -∞ gives -0.", "1.0" => "0.7";
        gelu gelu_in_place gelu, "`x * (1 + erf(x / √2)) / 2`. -∞ gives -0.", "1.0" => "0.8";
        gelu_tanh gelu_tanh_in_place gelu_tanh, "`x * (1 + tanh(√(2/π) * (x + 0.044715 * x³))) / 2`. -∞ gives -0.", "1.0" => "0.8";
        softplus softplus_in_place softplus, "`ln(1 + exp(x))`.", "0.0" => "0.7";
        ,
        ln_gamma ln_gamma_in_place libm::lgamma, "The natural logarithm of |Γ(x)|.", "3.0" => "0.7";
    }};
}
pub(crate) use with_unary_functions;

macro_rules! declare {
    ($enum:ident; $($($name:ident $in_place:ident $compute:expr, $doc:literal, $input:literal => $output:literal;)*),*) => {
        #[derive(Clone, Copy)]
        #[allow(non_camel_case_types, reason = "named as the methods are")]
        pub enum $enum {
            $($($name,)*)*
        }

        impl $enum {
            #[inline(always)]
            fn in_f64(self) -> fn(f64) -> f64 {
                match self {
                    $($(Self::$name => $compute,)*)*
                }
            }
        }
    };
}
with_unary_functions!(declare, Unary);

/// A type that has the math functions.
pub trait Memoized: DemiFloat {
    /// Without `std` there is none, as 128 KiB may be more than the device has.
    #[inline(always)]
    fn memo(_function: Unary) -> Option<&'static Memo> {
        None
    }
}

/// Each function has a table of its own, so that a program links only those that it calls.
macro_rules! memoize {
    ($t:ident) => {
        math::with_unary_functions!(math::memoize, $t);
    };
    ($t:ident; $($($name:ident $in_place:ident $compute:expr, $doc:literal, $input:literal => $output:literal;)*),*) => {
        impl math::Memoized for $t {
            #[cfg(feature = "std")]
            #[inline(always)]
            fn memo(function: math::Unary) -> Option<&'static math::Memo> {
                Some(match function {
                    $($(math::Unary::$name => {
                        static MEMO: math::Memo = math::Memo::new();
                        &MEMO
                    })*)*
                })
            }
        }
    };
}
pub(crate) use memoize;

impl Unary {
    /// The function on codes, computed afresh at each call.
    #[inline(always)]
    pub(crate) fn on_codes<T: DemiFloat>(self) -> impl Fn(u16) -> u16 + Copy + Sync {
        let function = self.in_f64();
        move |code| T::from_f64(function(T::from_code(code).to_f64())).code()
    }

    #[inline(always)]
    pub(crate) fn evaluate<T: Memoized>(self, x: T) -> T {
        let compute = self.on_codes::<T>();
        T::from_code(match T::memo(self) {
            Some(memo) => memo.get_or_compute(x.code(), compute),
            None => compute(x.code()),
        })
    }
}

/// The sign of Γ(x). The negative poles, where it has none, give 1, as in C's `lgamma_r`.
#[inline]
pub(crate) fn gamma_sign(x: f32) -> i32 {
    let whole = super::floor(x);
    let between_odd_and_even = (x < 0.0) & (x != whole) & (whole as i32 & 1 == 1);
    let is_negative_zero = x.to_bits() == (-0.0f32).to_bits();
    1 - 2 * i32::from(between_odd_and_even | is_negative_zero)
}

fn rsqrt(x: f64) -> f64 {
    1.0 / sqrt(x)
}

/// `libm` gives numbers for some inputs below 1.
fn acosh(x: f64) -> f64 {
    if x < 1.0 { f64::NAN } else { libm::acosh(x) }
}

fn sigmoid(x: f64) -> f64 {
    1.0 / (1.0 + exp(-x))
}

fn softplus(x: f64) -> f64 {
    x.max(0.0) + log1p(exp(-x.abs()))
}

/// `x` times a gate that rises from 0 through 1/2 at zero to 1.
fn gated(x: f64, gate: f64) -> f64 {
    if gate == 0.0 {
        // Also for -∞, where the product would be NaN.
        -0.0
    } else if x != 0.0 && x.abs() < pow2_f64(-30) {
        // The result is a little above x/2, which for a subnormal can be a tie, and the gate
        // is too close to 1/2 for f64 to show that.
        x * 0.5 + x.abs() * pow2_f64(-40)
    } else {
        x * gate
    }
}

fn silu(x: f64) -> f64 {
    gated(x, sigmoid(x))
}

/// `1 + erf` cancels for negative `x`, and `erfc` does not.
fn gelu(x: f64) -> f64 {
    gated(x, 0.5 * erfc(-x * FRAC_1_SQRT_2))
}

/// `1 + tanh(u)` cancels for negative `u`, and is twice `sigmoid(2u)`.
fn gelu_tanh(x: f64) -> f64 {
    let u = FRAC_2_SQRT_PI * FRAC_1_SQRT_2 * (x + 0.044715 * x * x * x);
    gated(x, sigmoid(2.0 * u))
}
