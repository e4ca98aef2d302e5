//! The functions of two arguments, each with a quick reference in `f64` and a sure one.

use std::cmp::Ordering;

use rug::Float;
use rug::ops::{PowAssignRound, RemAssignRound};

use crate::{BF16, F16, Grid, Interval};

/// A function of one of the types, on codes.
pub struct Function {
    /// The format of the type.
    pub grid: &'static Grid,
    /// The name of the method.
    pub name: &'static str,
    /// demifloat's result.
    pub actual: fn(u16, u16) -> u16,
    pub(crate) quick: fn(f64, f64) -> Quick,
    sure: fn(&Interval, &Interval) -> Interval,
}

/// A result from the system's `f64` math.
#[derive(Clone, Copy)]
pub(crate) enum Quick {
    /// It rounds as the true result does. One IEEE operation qualifies, since `f64` has more than
    /// twice the bits.
    Sure(f64),
    /// It is within a few units in its last place.
    Close(f64),
}
use Quick::{Close, Sure};

impl Function {
    /// The numbers that two codes stand for. `powi` reads the second as an `i16`.
    #[inline]
    pub(crate) fn arguments(&self, a: u16, b: u16) -> (f64, f64) {
        let second = if self.name == "powi" { f64::from(b as i16) } else { self.grid.value(b) };
        (self.grid.value(a), second)
    }

    /// The correctly rounded result, by MPFR.
    pub fn expected(&self, a: u16, b: u16) -> u16 {
        let (x, y) = self.arguments(a, b);
        self.grid.round(|bits| (self.sure)(&Interval::point(x, bits), &Interval::point(y, bits)))
    }
}

/// `x` to the power `y`.
pub fn pow(x: &Interval, y: &Interval) -> Interval {
    x.combine(y, |x, y, round| x.pow_assign_round(y, round))
}

fn rem(x: &Interval, y: &Interval) -> Interval {
    x.combine(y, |x, y, round| x.rem_assign_round(y, round))
}

/// With the special cases of `f32`, which follow from this form.
fn div_euclid(x: &Interval, y: &Interval) -> Interval {
    let whole = x.over(y).map(|quotient, _| {
        quotient.trunc_mut();
        Ordering::Equal
    });
    let away = x.constant(if *y.ends()[0] > 0 { -1.0 } else { 1.0 });
    if *rem(x, y).ends()[0] < 0 { whole.plus(&away) } else { whole }
}

fn rem_euclid(x: &Interval, y: &Interval) -> Interval {
    let (rest, step) = (rem(x, y), if *y.ends()[0] < 0 { y.negated() } else { y.clone() });
    if *rest.ends()[0] < 0 { rest.plus(&step) } else { rest }
}

/// A quotient of two short numbers is whole, or over 2^-11 from whole, or too small to round up.
fn quick_div_euclid(x: f64, y: f64) -> Quick {
    let quotient = x.div_euclid(y);
    if quotient.abs() < 2f64.powi(32) { Sure(quotient) } else { Close(quotient) }
}

macro_rules! functions {
    ($($name:ident: $actual:expr, $quick:expr, $sure:expr;)*) => {
        /// Every function, of both types.
        pub fn all() -> Vec<Function> {
            vec![$(
                functions!(@one f16, F16, $name, $actual, $quick, $sure),
                functions!(@one bf16, BF16, $name, $actual, $quick, $sure),
            )*]
        }
    };
    (@one $t:ident, $grid:ident, $name:ident, $actual:expr, $quick:expr, $sure:expr) => {
        Function {
            grid: &$grid,
            name: stringify!($name),
            actual: |a, b| {
                use demifloat::$t as T;
                let method: fn(T, T) -> T = $actual;
                method(T::from_bits(a), T::from_bits(b)).to_bits()
            },
            quick: $quick,
            sure: $sure,
        }
    };
}

functions! {
    powf: |x, y| x.powf(y), |x, y| Close(x.powf(y)), pow;
    log: |x, y| x.log(y), |x, y| Close(x.log2() / y.log2()),
        |x, y| x.map(Float::ln_round).over(&y.map(Float::ln_round));
    atan2: |x, y| x.atan2(y), |x, y| Close(x.atan2(y)), |x, y| x.combine(y, Float::atan2_round);
    hypot: |x, y| x.hypot(y), |x, y| Close(x.hypot(y)), |x, y| x.combine(y, Float::hypot_round);
    powi: |x, n| x.powi((n.to_bits() as i16).into()), |x, n| Close(x.powf(n)), pow;
    div_euclid: |x, y| x.div_euclid(y), quick_div_euclid, div_euclid;
    rem_euclid: |x, y| x.rem_euclid(y), |x, y| Sure(x.rem_euclid(y)), rem_euclid;
    rem: |x, y| x % y, |x, y| Sure(x % y), rem;
    midpoint: |x, y| x.midpoint(y), |x, y| Sure((x + y) / 2.0),
        |x, y| x.plus(y).over(&x.constant(2.0));
    add: |x, y| x + y, |x, y| Sure(x + y), Interval::plus;
    sub: |x, y| x - y, |x, y| Sure(x - y), |x, y| x.plus(&y.negated());
    mul: |x, y| x * y, |x, y| Sure(x * y), Interval::times;
    div: |x, y| x / y, |x, y| Sure(x / y), Interval::over;
}
