//! The operations, and what each one means.

use std::f64::consts::PI;

use demifloat::Rounding;

use crate::Element;
use crate::layout::power_of_two;

/// The most operands that a kernel takes.
pub const MAX_ARITY: usize = 3;

/// Declares each operation with its unrounded result.
macro_rules! operations {
    ($($(#[$doc:meta])* $op:ident($($operand:ident),+) = $result:expr;)*) => {
        /// An element-wise operation. Unless it says otherwise, it means what C means by the name.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, clap::ValueEnum, strum::Display)]
        #[value(rename_all = "snake_case")]
        #[strum(serialize_all = "snake_case")]
        #[allow(missing_docs, reason = "most names say it all")]
        pub enum Op {
            $($(#[$doc])* $op,)*
        }

        impl Op {
            /// How many operands it takes.
            pub fn arity(self) -> usize {
                match self {
                    $(Self::$op => [$(stringify!($operand)),+].len(),)*
                }
            }

            /// The result in f64, with no code of `demifloat`. For operands of at most 16 bits
            /// it is close enough to round as the exact result does.
            #[inline]
            pub fn unrounded(self, operands: [f64; MAX_ARITY]) -> f64 {
                match self {
                    $(Self::$op => {
                        let [$($operand,)+ ..] = operands;
                        $result
                    })*
                }
            }

            /// [`Self::unrounded`] for a column of each operand.
            pub(crate) fn unrounded_each(self, [a, b, c]: [&[f64]; MAX_ARITY], results: &mut [f64]) {
                let inputs = a.iter().zip(b).zip(c).map(|((&a, &b), &c)| [a, b, c]);
                match self {
                    $(Self::$op => for (result, [$($operand,)+ ..]) in results.iter_mut().zip(inputs) {
                        *result = $result;
                    })*
                }
            }
        }
    };
}

operations! {
    /// Overflow gives infinity, or else the largest number
    FromF32(a) = a;
    /// Overflow gives the largest number
    FromF32Saturating(a) = a;
    /// Overflow gives infinity, or else NaN, or else the largest number
    FromF32OrNan(a) = a;
    FromF32TiesToEven(a) = a;
    FromF32TowardZero(a) = a;
    FromF32TowardPositive(a) = a;
    FromF32TowardNegative(a) = a;
    FromF32TowardZeroOrNan(a) = a;
    FromF32TowardPositiveOrNan(a) = a;
    FromBf16(a) = a;
    FromF16(a) = a;
    ToF32(a) = a;
    ToBf16(a) = a;
    ToF16(a) = a;

    Add(a, b) = sum_to_odd(a, b);
    Sub(a, b) = sum_to_odd(a, -b);
    Mul(a, b) = a * b;
    Div(a, b) = a / b;
    Fmod(a, b) = fmod(a, b);
    Fma(a, b, c) = sum_to_odd(a * b, c);
    Square(a) = a * a;
    /// `1 / a`
    Recip(a) = 1.0 / a;
    Sqrt(a) = a.sqrt();
    /// `1 / sqrt(a)`
    Rsqrt(a) = 1.0 / a.sqrt();
    Cbrt(a) = libm::cbrt(a);
    Hypot(a, b) = libm::hypot(a, b);

    Abs(a) = a.abs();
    Neg(a) = -a;
    Copysign(a, b) = a.copysign(b);
    /// -1 or 1, and `a` itself for zero and NaN
    Sign(a) = if a == 0.0 { a } else { a.signum() };
    /// Keeps NaN, and turns -0 into +0
    Relu(a) = if a <= 0.0 { 0.0 } else { a };
    /// Skips NaN, and puts -0 below +0
    Max(a, b) = if a.is_nan() || b.is_nan() { a.max(b) } else { maximum(a, b) };
    /// Skips NaN, and puts -0 below +0
    Min(a, b) = -Self::Max.unrounded([-a, -b, 0.0]);
    /// Keeps NaN, and puts -0 below +0
    Maximum(a, b) = maximum(a, b);
    /// Keeps NaN, and puts -0 below +0
    Minimum(a, b) = -maximum(-a, -b);
    /// `a` limited to `b..=c`, where `b <= c`
    Clamp(a, b, c) = if a < b { b } else if a > c { c } else { a };
    /// `a` limited to `0..=1`
    Saturate(a) = a.clamp(0.0, 1.0);

    Floor(a) = a.floor();
    Ceil(a) = a.ceil();
    Trunc(a) = a.trunc();
    /// To the nearest integer, ties to even
    Rint(a) = a.round_ties_even();
    /// To the nearest integer, ties away from zero
    Round(a) = a.round();
    /// `a - floor(a)`
    Fract(a) = sum_to_odd(a, -a.floor());
    /// The fractional part, with the sign of `a`
    Modf(a) = libm::modf(a).0;
    /// The fraction, from 0.5 to 1
    Frexp(a) = libm::frexp(a).0;
    /// The exponent, as a number of the format
    FrexpExponent(a) = libm::frexp(a).1.into();
    /// `a * 2^trunc(b)`, where `b` is finite
    Ldexp(a, b) = a * power_of_two(b.clamp(-500.0, 500.0) as i32);

    Exp(a) = libm::exp(a);
    Exp2(a) = libm::exp2(a);
    Exp10(a) = libm::exp10(a);
    Expm1(a) = libm::expm1(a);
    Log(a) = libm::log(a);
    Log2(a) = libm::log2(a);
    Log10(a) = libm::log10(a);
    Log1p(a) = libm::log1p(a);
    Pow(a, b) = libm::pow(a, b);
    Sin(a) = libm::sin(a);
    Cos(a) = libm::cos(a);
    Tan(a) = libm::tan(a);
    Asin(a) = libm::asin(a);
    Acos(a) = libm::acos(a);
    Atan(a) = libm::atan(a);
    Atan2(a, b) = atan2(a, b);
    Sinh(a) = libm::sinh(a);
    Cosh(a) = libm::cosh(a);
    Tanh(a) = libm::tanh(a);
    Asinh(a) = libm::asinh(a);
    // libm gives numbers for some inputs below 1.
    Acosh(a) = if a >= 1.0 { libm::acosh(a) } else { f64::NAN };
    Atanh(a) = libm::atanh(a);
    Erf(a) = libm::erf(a);
    Erfc(a) = libm::erfc(a);
    Degrees(a) = a * (180.0 / PI);
    Radians(a) = a * (PI / 180.0);

    /// `a == b`, as 1 or 0 of the format, like the other tests
    Equal(a, b) = (a == b).into();
    NotEqual(a, b) = (a != b).into();
    Less(a, b) = (a < b).into();
    LessOrEqual(a, b) = (a <= b).into();
    Greater(a, b) = (a > b).into();
    GreaterOrEqual(a, b) = (a >= b).into();
    /// WGSL's `step`: 1 where `a <= b`
    Step(a, b) = (a <= b).into();
    IsNan(a) = a.is_nan().into();
    IsInf(a) = a.is_infinite().into();

    /// `a += 1`
    Increment(a) = sum_to_odd(a, 1.0);
    /// `a -= 1`
    Decrement(a) = sum_to_odd(a, -1.0);
    AddAssign(a, b) = sum_to_odd(a, b);
    SubAssign(a, b) = sum_to_odd(a, -b);
    MulAssign(a, b) = a * b;
    DivAssign(a, b) = a / b;
}

/// What a conversion makes of a value that is too large, as in [`demifloat::slice::Mode`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Overflow {
    Default,
    Saturating,
    OrNan,
}

impl Op {
    /// The operation that this one is another way to write, or itself.
    pub(crate) fn plain(self) -> Self {
        match self {
            Self::FromF32TiesToEven => Self::FromF32,
            Self::AddAssign => Self::Add,
            Self::SubAssign => Self::Sub,
            Self::MulAssign => Self::Mul,
            Self::DivAssign => Self::Div,
            other => other,
        }
    }

    /// How the result is rounded.
    pub(crate) fn rounding(self) -> Rounding {
        match self {
            Self::FromF32TowardZero | Self::FromF32TowardZeroOrNan => Rounding::TowardZero,
            Self::FromF32TowardPositive | Self::FromF32TowardPositiveOrNan => {
                Rounding::TowardPositive
            }
            Self::FromF32TowardNegative => Rounding::TowardNegative,
            _ => Rounding::TiesToEven,
        }
    }

    pub(crate) fn overflow(self) -> Overflow {
        use Op::*;
        match self {
            FromF32Saturating => Overflow::Saturating,
            FromF32OrNan | FromF32TowardZeroOrNan | FromF32TowardPositiveOrNan => Overflow::OrNan,
            _ => Overflow::Default,
        }
    }

    /// The type that it converts from, if it converts to the kernel's format.
    pub(crate) fn source(self) -> Option<Element> {
        let has_mode =
            (self.rounding(), self.overflow()) != (Rounding::TiesToEven, Overflow::Default);
        match self.plain() {
            Self::FromBf16 => Some(Element::Bf16),
            Self::FromF16 => Some(Element::F16),
            op => (op == Self::FromF32 || has_mode).then_some(Element::F32),
        }
    }

    /// The type that it converts to, if it converts from the kernel's format.
    pub(crate) fn target(self) -> Option<Element> {
        match self {
            Self::ToF32 => Some(Element::F32),
            Self::ToBf16 => Some(Element::Bf16),
            Self::ToF16 => Some(Element::F16),
            _ => None,
        }
    }

    pub(crate) fn converts(self) -> bool {
        self.source().or(self.target()).is_some()
    }

    /// Whether some finite operands have no result.
    pub(crate) fn needs_nan(self) -> bool {
        use Op::*;
        [Div, Fmod, Recip, Sqrt, Rsqrt, Log, Log2, Log10, Log1p, Pow, Asin, Acos, Acosh, Atanh]
            .contains(&self.plain())
    }

    /// Whether the operation means anything for these operands.
    #[inline(always)]
    pub(crate) fn admits(self, [_, b, c]: [f64; MAX_ARITY]) -> bool {
        ((self != Self::Clamp) | (b <= c)) & ((self != Self::Ldexp) | b.is_finite())
    }
}

/// `a + b`, with the last bit set if it is inexact. A bf16 sum can need over 200 bits, and this
/// keeps it on the right side of every tie.
#[inline]
fn sum_to_odd(a: f64, b: f64) -> f64 {
    let sum = a + b;
    let lost = if a.abs() >= b.abs() { b - (sum - a) } else { a - (sum - b) };
    if lost == 0.0 || !sum.is_finite() || sum.to_bits() & 1 == 1 {
        sum
    } else if lost > 0.0 {
        sum.next_up()
    } else {
        sum.next_down()
    }
}

/// `a % b` for operands of at most 11 significant bits, without the cost of a long division.
#[inline]
fn fmod(a: f64, b: f64) -> f64 {
    // Below this, a quotient cannot round up to an integer, and its product with `b` is exact.
    const SMALL: f64 = (1_u64 << 41) as f64;
    let quotient = a / b;
    if quotient.abs() < SMALL && b.is_finite() {
        (a - quotient as i64 as f64 * b).copysign(a)
    } else {
        a % b
    }
}

fn maximum(a: f64, b: f64) -> f64 {
    if a.is_nan() || b.is_nan() { f64::NAN } else { std::cmp::max_by(a, b, f64::total_cmp) }
}

/// A tiny angle is the quotient in f64, which can be a tie. The true angle is a little less.
fn atan2(y: f64, x: f64) -> f64 {
    let angle = libm::atan2(y, x);
    if angle != 0.0 && angle == y / x { f64::from_bits(angle.to_bits() - 1) } else { angle }
}
