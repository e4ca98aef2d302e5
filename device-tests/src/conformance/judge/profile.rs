//! The limits that a difference is held to.

use std::fmt;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use super::Difference;
use super::decoder::Decoder;
use super::wgsl_bounds::Bounds;
use crate::conformance::Expected;
use crate::layout::{Layout, power_of_two};
use crate::measure::{TOLERANCE, relative_error, ulp_error, ulp_exponent};
use crate::{MAX_ARITY, Op, Operands, Signature};

/// What results must meet. The correctly rounded result meets every profile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Profile {
    /// The correctly rounded bits, or any NaN for NaN
    #[default]
    Exact,
    /// Within 1/128 of the correctly rounded result
    #[value(name = "1/128")]
    #[serde(rename = "1/128")]
    Relative,
    /// OpenCL's ULP limits for half
    #[value(name = "opencl")]
    OpenCl,
    /// WGSL's bounds, within the ranges where it sets any
    Wgsl,
    /// Within this many units in the last place of the unrounded result
    #[value(skip)]
    Ulps(f64),
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self, self.to_possible_value()) {
            (Self::Ulps(limit), _) => write!(f, "{limit} ULP"),
            (_, name) => f.write_str(name.as_ref().map_or("", |name| name.get_name())),
        }
    }
}

/// The named profiles, and a ULP limit.
pub(super) const MAX_PROFILES: usize = 5;

/// A profile, for one operation.
#[derive(Clone, Copy)]
pub(super) struct Limit {
    /// Errors up to this size are allowed.
    pub ulps: f64,
    /// Whether the 1/128 rule is enough.
    pub relative: bool,
    /// Whether `ulps` may be met with subnormals taken as zero.
    pub flush: bool,
    pub wgsl: Option<Bounds>,
}

impl Limit {
    const EXACT: Self = Self { ulps: -1.0, relative: false, flush: false, wgsl: None };
}

/// All that is needed to judge one operation's results.
#[derive(Clone)]
pub struct Rules {
    pub expected: Expected,
    pub signature: Signature,
    pub input: Layout,
    pub output: Layout,
    /// The profiles that have a limit for the operation.
    pub(super) limits: Vec<(Profile, Limit)>,
    operands: Decoder,
    pub(super) results: Decoder,
}

impl Rules {
    pub fn new(expected: &Expected, through_f32: bool, chosen: Profile, allow_flush: bool) -> Self {
        let signature = expected.kernel.signature();
        let [input, output] = [signature.input, signature.output]
            .map(|element| element.layout().expect("only floats are measured"));
        // Neither OpenCL nor WGSL sets limits for the narrow formats.
        let op = expected.known().filter(|_| !expected.kernel.format.is_narrow());
        let ulps = |limit| Limit { ulps: limit, flush: allow_flush, ..Limit::EXACT };
        let limit = |profile| match profile {
            Profile::Exact => Some(Limit::EXACT),
            Profile::Relative => Some(Limit { relative: true, ..Limit::EXACT }),
            Profile::OpenCl => op.and_then(opencl_half_ulps).map(ulps),
            Profile::Wgsl => {
                let wgsl = op.and_then(|_| Bounds::of(expected.kernel, through_f32));
                wgsl.map(|bounds| Limit { ulps: bounds.plain_ulps, wgsl, ..Limit::EXACT })
            }
            Profile::Ulps(limit) => Some(ulps(limit)),
        };
        let profiles = chosen.beside_the_named().into_iter();
        let limits = profiles.filter_map(|profile| Some((profile, limit(profile)?))).collect();
        let [operands, results] = [input, output].map(Decoder::of);
        Self { expected: expected.clone(), signature, input, output, limits, operands, results }
    }

    #[inline(always)]
    pub(super) fn values(&self, [a, b, c]: Operands) -> [f64; MAX_ARITY] {
        [self.operands.value(a), self.operands.value(b), self.operands.value(c)]
    }

    pub fn covers(&self, profile: Profile) -> bool {
        self.limits.iter().any(|&(covered, _)| covered == profile)
    }

    #[inline]
    pub(super) fn allows(&self, limit: &Limit, difference: &Difference) -> bool {
        let &Difference { expected, actual, ulps, is_other_neighbour, .. } = difference;
        // No bound of WGSL's is tighter than either neighbour.
        let is_within = |bounds| is_other_neighbour || self.is_within(bounds, difference);
        ulps.abs() <= limit.ulps
            || (limit.relative && relative_error(actual, expected) <= TOLERANCE)
            || (limit.flush && self.flushing_explains(limit.ulps, difference))
            || limit.wgsl.as_ref().is_some_and(is_within)
    }

    fn flushing_explains(&self, limit: f64, difference: &Difference) -> bool {
        let meets = |unrounded| self.meets_or_flushes(limit, difference.actual, unrounded);
        meets(difference.unrounded)
            || self.for_any_flush(difference.operands, |x| meets(self.expected.unrounded(x)))
    }

    fn is_within(
        &self,
        bounds: &Bounds,
        &Difference { operands, actual, .. }: &Difference,
    ) -> bool {
        bounds.allow(operands, actual) || self.for_any_flush(operands, |x| bounds.allow(x, actual))
    }

    /// OpenCL lets zero stand for any result within the limit that is subnormal.
    fn meets_or_flushes(&self, limit: f64, actual: f64, unrounded: f64) -> bool {
        let output = self.output;
        let slack = limit * power_of_two(ulp_exponent(output, 0.0));
        ulp_error(output, actual, unrounded).abs() <= limit
            || actual == output.round(unrounded, self.expected.rounding())
            || (actual == 0.0 && unrounded.abs() - slack < output.smallest_normal())
    }

    #[inline(always)]
    pub(super) fn has_subnormal(&self, [a, b, c]: [f64; MAX_ARITY]) -> bool {
        self.input.is_tiny(a) | self.input.is_tiny(b) | self.input.is_tiny(c)
    }

    /// The size of the error for operands whose subnormals are zero, or 0 if `actual` is right then.
    pub(super) fn error_if_flushed(&self, operands: [f64; MAX_ARITY], actual: f64) -> f64 {
        let flushed = operands.map(|x| if self.input.is_tiny(x) { 0.0_f64.copysign(x) } else { x });
        let unrounded = self.expected.unrounded(flushed);
        let is_right = actual == self.output.round(unrounded, self.expected.rounding());
        if is_right { 0.0 } else { ulp_error(self.output, actual, unrounded).abs() }
    }

    /// Tries each way to replace subnormal operands with either zero.
    #[inline]
    fn for_any_flush(
        &self,
        operands: [f64; MAX_ARITY],
        holds: impl Fn([f64; MAX_ARITY]) -> bool,
    ) -> bool {
        let choices = |x| [0.0, -0.0, x].into_iter().skip(2 * usize::from(!self.input.is_tiny(x)));
        let [a, b, c] = operands;
        self.has_subnormal(operands)
            && choices(a).any(|a| choices(b).any(|b| choices(c).any(|c| holds([a, b, c]))))
    }
}

impl Profile {
    /// The named profiles, and this one if it has no name.
    pub(crate) fn beside_the_named(self) -> Vec<Self> {
        let named = Self::value_variants();
        named.iter().copied().chain((!named.contains(&self)).then_some(self)).collect()
    }
}

/// The limits of OpenCL's conformance suite for half. 0 asks for correct rounding.
///
/// `Fract` has none, since OpenCL's stays below 1 where ours rounds up to it.
fn opencl_half_ulps(op: Op) -> Option<f64> {
    use Op::*;
    Some(match op.plain() {
        Add | Sub | Mul | Fma | Recip | Fmod | Abs | Copysign | Max | Min => 0.0,
        Ceil | Floor | Trunc | Rint | Round | Modf | Frexp | FrexpExponent | Ldexp => 0.0,
        Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual | IsNan | IsInf => 0.0,
        Div | Rsqrt => 1.0,
        Sqrt => 1.5,
        Cbrt | Hypot | Exp | Exp2 | Exp10 | Expm1 | Log | Log2 | Log10 | Log1p => 2.0,
        Sin | Cos | Asin | Acos | Atan | Atan2 => 2.0,
        Sinh | Cosh | Tanh | Asinh | Acosh | Atanh => 2.0,
        Tan => 2.5,
        Pow | Erf | Erfc => 4.0,
        _ => return None,
    })
}
