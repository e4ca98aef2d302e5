//! What WGSL allows, from the table under "Floating Point Accuracy" in its specification.
//!
//! An operation gives the span of its allowed results. `None` means that anything is allowed:
//! an input is outside the range with a bound, or a result may overflow or be NaN.

use std::f64::consts::PI;

use demifloat::Rounding::{TowardNegative, TowardPositive};

use crate::layout::{Layout, power_of_two};
use crate::measure::ulp_exponent;
use crate::{Element, Kernel, MAX_ARITY, Op};

const DIVISION_ULPS: f64 = 2.5;

/// The lowest and the highest value.
type Span = [f64; 2];

type Formula = fn(Precision, Op, [f64; MAX_ARITY]) -> Option<Span>;

/// The bounds of one operation.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    /// An error of up to this many units in the last place is allowed for any input.
    pub plain_ulps: f64,
    op: Op,
    formula: Formula,
    precision: Precision,
    /// What the result is then rounded to, if that is narrower.
    narrowed: Option<Precision>,
}

impl Bounds {
    /// WGSL has no bf16, so that always goes through f32.
    pub fn of(kernel: Kernel, through_f32: bool) -> Option<Self> {
        let (op, signature) = (kernel.op.plain(), kernel.signature());
        let is_native = !through_f32 && signature.input == Element::F16;
        let precision = Precision::of(if is_native { Element::F16 } else { Element::F32 })?;
        let narrowed = Precision::of(signature.output).filter(|_| !is_native);
        let plain_ulps = if is_native && op == Op::Div { DIVISION_ULPS } else { 0.0 };
        Some(Self { plain_ulps, op, formula: formula(op)?, precision, narrowed })
    }

    #[inline]
    pub fn allow(self, operands: [f64; MAX_ARITY], actual: f64) -> bool {
        let span = || {
            operands.iter().all(|x| x.is_finite()).then_some(())?;
            let span = (self.formula)(self.precision, self.op, operands)?;
            self.narrowed.map_or(Some(span), |narrow| narrow.rounded(span))
        };
        span().is_none_or(|[low, high]| low <= actual && actual <= high)
    }
}

fn formula(op: Op) -> Option<Formula> {
    use Op::*;
    Some(match op {
        FromF32 | ToF32 | Add | Sub | Mul | Square | Increment | Decrement | Neg | Abs | Sign
        | Saturate | Floor | Ceil | Trunc | Rint | Modf | Equal | NotEqual | Less | LessOrEqual
        | Greater | GreaterOrEqual | Step => |p, op, x| p.rounded([op.unrounded(x)]),
        // Among subnormal operands, any may be chosen.
        Max | Min | Clamp => |p, op, x| {
            let result = op.unrounded(x);
            let [a, b, c] =
                x.map(|x| if p.0.is_tiny(x) && p.0.is_tiny(result) { x } else { result });
            p.rounded([result, a, b, c])
        },
        Frexp | FrexpExponent => {
            |p, op, x| p.rounded([op.unrounded(x)]).filter(|_| !p.0.is_tiny(x[0]))
        }
        Ldexp => |p, op, x| {
            let (result, exponent, bias) = (op.unrounded(x), x[1].trunc(), f64::from(p.0.bias()));
            let or_zero = if exponent + bias <= 0.0 { 0.0 } else { result };
            p.rounded([result, or_zero]).filter(|_| exponent <= bias + 1.0)
        },
        Div => |p, _, [a, b, _]| p.div([a; 2], [b; 2]),
        Recip => |p, _, [a, ..]| p.div([1.0; 2], [a; 2]),
        Fmod => |p, _, [a, b, _]| {
            let whole = p.div([a; 2], [b; 2])?.map(f64::trunc);
            p.sub([a; 2], p.mul([b; 2], whole)?)
        },
        Fma => |p, _, [a, b, c]| p.add(p.mul([a; 2], [b; 2])?, [c; 2]),
        Fract => |p, _, [a, ..]| p.sub([a; 2], [a.floor(); 2]),
        Degrees | Radians => |p, op, [a, ..]| p.mul([a; 2], p.rounded([unary(op, 1.0)])?),
        Sqrt => |p, _, [a, ..]| p.sqrt([a; 2]),
        Rsqrt => |p, _, [a, ..]| p.rsqrt([a; 2]),
        Exp | Exp2 => |p, op, [a, ..]| p.exp(op, [a; 2]),
        Log | Log2 => |p, op, [a, ..]| p.log(op, [a; 2]),
        Pow => |p, _, [a, b, _]| p.exp(Exp2, p.mul([b; 2], p.log(Log2, [a; 2])?)?),
        Sin | Cos => |p, op, [a, ..]| p.wave(op, a),
        Tan => |p, _, [a, ..]| p.div(p.wave(Sin, a)?, p.wave(Cos, a)?),
        Atan => |p, _, [a, ..]| p.within_ulps([unary(Atan, a)], p.choose(5.0, 4096.0)),
        Atan2 => |p, _, [a, b, _]| p.atan2([a; 2], [b; 2]),
        Asin => |p, _, [a, ..]| {
            let inherited = p.atan2([a; 2], p.other_leg(a)?)?;
            p.or_within(inherited, unary(Asin, a), p.choose(3.91e-3, 6.81e-5))
        },
        Acos => |p, _, [a, ..]| {
            let inherited = p.atan2(p.other_leg(a)?, [a; 2])?;
            p.or_within(inherited, unary(Acos, a), p.choose(3.91e-3, 6.77e-5))
        },
        Sinh => |p, _, [a, ..]| p.hyperbolic(Precision::sub, a),
        Cosh => |p, _, [a, ..]| p.hyperbolic(Precision::add, a),
        Tanh => |p, _, [a, ..]| {
            let [sinh, cosh] = [Precision::sub, Precision::add].map(|join| p.hyperbolic(join, a));
            p.or_within(p.div(sinh?, cosh?)?, unary(Tanh, a), 1e-5)
        },
        Asinh => |p, _, [a, ..]| p.inverse_hyperbolic(a, 1.0),
        Acosh => |p, _, [a, ..]| p.inverse_hyperbolic(a, -1.0),
        Atanh => |p, _, [a, ..]| {
            let ratio = p.div(p.add([1.0; 2], [a; 2])?, p.sub([1.0; 2], [a; 2])?)?;
            p.mul(p.log(Log, ratio)?, [0.5; 2])
        },
        _ => return None,
    })
}

fn unary(op: Op, x: f64) -> f64 {
    op.unrounded([x, 0.0, 0.0])
}

/// Each function here is monotonic in both operands over the spans that reach it.
#[inline]
fn corners(op: Op, [a, b]: Span, [c, d]: Span) -> [f64; 4] {
    let at = |x, y| op.unrounded([x, y, 0.0]);
    if (a, c) == (b, d) { [at(a, c); 4] } else { [at(a, c), at(a, d), at(b, c), at(b, d)] }
}

#[inline]
fn hull<const N: usize>(values: [f64; N]) -> Option<Span> {
    let widen = |[low, high]: Span, x: f64| x.is_finite().then(|| [low.min(x), high.max(x)]);
    values.into_iter().try_fold([values[0]; 2], widen)
}

/// The type that a formula is evaluated in.
#[derive(Clone, Copy)]
struct Precision(Layout);

impl Precision {
    fn of(element: Element) -> Option<Self> {
        element.layout().map(Self)
    }

    fn choose(self, for_f16: f64, for_f32: f64) -> f64 {
        if Some(self.0) == Element::F16.layout() { for_f16 } else { for_f32 }
    }

    /// Any result may overflow, and a subnormal one may be flushed.
    #[inline]
    fn settle(self, [low, high]: Span) -> Option<Span> {
        let (normal, largest) = (self.0.smallest_normal(), self.0.largest());
        let may_flush = low < normal && high > -normal;
        let span = if may_flush { [low.min(0.0), high.max(0.0)] } else { [low, high] };
        (low >= -largest && high <= largest).then_some(span)
    }

    /// WGSL's "correctly rounded" is either neighbour.
    fn rounded<const N: usize>(self, values: [f64; N]) -> Option<Span> {
        let [low, high] = hull(values)?;
        self.settle([self.0.round(low, TowardNegative), self.0.round(high, TowardPositive)])
    }

    #[inline]
    fn ulp(self, x: f64) -> f64 {
        power_of_two(ulp_exponent(self.0, x).min(self.0.bias()))
    }

    #[inline]
    fn within_ulps<const N: usize>(self, values: [f64; N], ulps: f64) -> Option<Span> {
        let [low, high] = hull(values)?;
        self.settle([low - ulps * self.ulp(low), high + ulps * self.ulp(high)])
    }

    /// The worse of `span` and an absolute error around `x`.
    fn or_within(self, [low, high]: Span, x: f64, error: f64) -> Option<Span> {
        self.settle(hull([low, high, x - error, x + error])?)
    }

    /// Whether all of `span` is on one side of zero, from the smallest normal number to `top`.
    #[inline]
    fn is_normal_up_to(self, [low, high]: Span, top: f64) -> bool {
        let normal = self.0.smallest_normal();
        (normal <= low && high <= top) || (-top <= low && high <= -normal)
    }

    #[inline]
    fn is_divisor(self, span: Span) -> bool {
        self.is_normal_up_to(span, power_of_two(self.0.bias() - 1))
    }

    fn add(self, a: Span, b: Span) -> Option<Span> {
        self.rounded(corners(Op::Add, a, b))
    }

    fn sub(self, a: Span, b: Span) -> Option<Span> {
        self.rounded(corners(Op::Sub, a, b))
    }

    fn mul(self, a: Span, b: Span) -> Option<Span> {
        self.rounded(corners(Op::Mul, a, b))
    }

    #[inline]
    fn div(self, a: Span, b: Span) -> Option<Span> {
        self.is_divisor(b).then(|| self.within_ulps(corners(Op::Div, a, b), DIVISION_ULPS))?
    }

    fn rsqrt(self, a: Span) -> Option<Span> {
        self.within_ulps(a.map(|x| unary(Op::Rsqrt, x)), 2.0)
    }

    fn sqrt(self, a: Span) -> Option<Span> {
        self.div([1.0; 2], self.rsqrt(a)?)
    }

    fn exp(self, op: Op, a: Span) -> Option<Span> {
        let at = |x: f64| self.within_ulps([unary(op, x)], self.choose(1.0, 3.0) + 2.0 * x.abs());
        let ([a, b], [c, d]) = (at(a[0])?, at(a[1])?);
        hull([a, b, c, d])
    }

    fn log(self, op: Op, [low, high]: Span) -> Option<Span> {
        let at = |x: f64| match unary(op, x) {
            y if (0.5..=2.0).contains(&x) => {
                self.or_within([y; 2], y, self.choose(power_of_two(-7), power_of_two(-21)))
            }
            y => self.within_ulps([y], 3.0),
        };
        // The bound jumps at 0.5 and at 2, so the ends alone may not give the widest span.
        let mut points = [high, 0.5_f64.clamp(low, high), 2.0_f64.clamp(low, high)].into_iter();
        points.try_fold(at(low)?, |[a, b], x| at(x).and_then(|[c, d]| hull([a, b, c, d])))
    }

    fn wave(self, op: Op, x: f64) -> Option<Span> {
        let (y, error) = (unary(op, x), self.choose(power_of_two(-7), power_of_two(-11)));
        self.or_within([y; 2], y, error).filter(|_| x.abs() <= PI)
    }

    fn atan2(self, y: Span, x: Span) -> Option<Span> {
        let has_bound = self.is_divisor(x) && self.is_normal_up_to(y, self.0.largest());
        has_bound.then(|| self.within_ulps(corners(Op::Atan2, y, x), self.choose(5.0, 4096.0)))?
    }

    /// `sqrt(1 - x * x)`
    fn other_leg(self, x: f64) -> Option<Span> {
        self.sqrt(self.sub([1.0; 2], self.mul([x; 2], [x; 2])?)?)
    }

    /// `join(exp(x), exp(-x)) * 0.5`
    fn hyperbolic(self, join: fn(Self, Span, Span) -> Option<Span>, x: f64) -> Option<Span> {
        self.mul(join(self, self.exp(Op::Exp, [x; 2])?, self.exp(Op::Exp, [-x; 2])?)?, [0.5; 2])
    }

    /// `log(x + sqrt(x * x + one))`
    fn inverse_hyperbolic(self, x: f64, one: f64) -> Option<Span> {
        let root = self.sqrt(self.add(self.mul([x; 2], [x; 2])?, [one; 2])?)?;
        self.log(Op::Log, self.add([x; 2], root)?)
    }
}

#[cfg(test)]
mod tests;
