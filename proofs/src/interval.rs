//! Interval arithmetic on MPFR's correctly rounded functions.

use std::cmp::Ordering;

use rug::Float;
use rug::float::{Constant, Round};
use rug::ops::{AddAssignRound, DivAssignRound, MulAssignRound};

/// Bounds on a real number.
#[derive(Clone, Debug)]
pub struct Interval {
    low: Float,
    high: Float,
}

impl Interval {
    /// A number that is known exactly.
    pub fn point(value: f64, precision: u32) -> Self {
        Self::around(Float::with_val_round(precision, value, Round::Nearest))
    }

    /// π.
    pub fn pi(precision: u32) -> Self {
        Self::around(Float::with_val_round(precision, Constant::Pi, Round::Nearest))
    }

    /// From a rounded result, and how it compares with the true one.
    fn around((rounded, order): (Float, Ordering)) -> Self {
        let (mut low, mut high) = (rounded.clone(), rounded);
        match order {
            Ordering::Less => high.next_up(),
            Ordering::Greater => low.next_down(),
            Ordering::Equal => {}
        }
        Self { low, high }
    }

    /// The lower and the upper bound.
    pub fn ends(&self) -> [&Float; 2] {
        [&self.low, &self.high]
    }

    fn distinct_ends(&self) -> impl Iterator<Item = &Float> {
        let is_point = self.low.total_cmp(&self.high).is_eq();
        self.ends().into_iter().take(if is_point { 1 } else { 2 })
    }

    fn hull(parts: impl Iterator<Item = Self>) -> Self {
        let join = |a: Self, b: Self| Self {
            low: std::cmp::min_by(a.low, b.low, Float::total_cmp),
            high: std::cmp::max_by(a.high, b.high, Float::total_cmp),
        };
        parts.reduce(join).expect("an interval has an end")
    }

    /// The image under a function that is monotonic on the interval.
    pub fn map(&self, function: impl Fn(&mut Float, Round) -> Ordering) -> Self {
        Self::hull(self.distinct_ends().cloned().map(|mut end| {
            let order = function(&mut end, Round::Nearest);
            Self::around((end, order))
        }))
    }

    /// The image under a function that is monotonic in each argument.
    pub fn combine(
        &self,
        other: &Self,
        function: impl Fn(&mut Float, &Float, Round) -> Ordering,
    ) -> Self {
        Self::hull(other.distinct_ends().map(|y| self.map(|x, round| function(x, y, round))))
    }

    /// A number at this interval's precision.
    pub fn constant(&self, value: f64) -> Self {
        Self::point(value, self.low.prec())
    }

    /// The sum.
    pub fn plus(&self, other: &Self) -> Self {
        self.combine(other, |x, y, round| x.add_assign_round(y, round))
    }

    /// The product.
    pub fn times(&self, other: &Self) -> Self {
        self.combine(other, |x, y, round| x.mul_assign_round(y, round))
    }

    /// The quotient. `other` is a point, or does not hold zero.
    pub fn over(&self, other: &Self) -> Self {
        self.combine(other, |x, y, round| x.div_assign_round(y, round))
    }

    /// The negative.
    pub fn negated(&self) -> Self {
        self.times(&self.constant(-1.0))
    }
}
