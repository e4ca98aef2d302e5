//! What a device's reduction is held to.

use anyhow::Result;
use bytemuck::{Pod, cast_slice};
use demifloat::slice::{self, Half};
use demifloat::{DemiFloat, bf16, f16};

use crate::device::{Arrays, OVERRUN};
use crate::layout::power_of_two;
use crate::measure::{TOLERANCE, relative_error};
use crate::pattern::Pattern;
use crate::{Element, Fold, Reduction};

/// A device's sum may be off by this much of the sum of its terms' magnitudes.
const SUM_BOUND: f64 = 1.0 / (1 << 17) as f64;

/// Sums of integers are exact while the magnitudes add up to no more than this.
const EXACT_UP_TO: f64 = (1 << f32::MANTISSA_DIGITS) as f64;

/// The right answer to a reduction.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Total {
    fold: Fold,
    /// What `demifloat::slice` gives. Where a pattern repeats, its sums are put together in f64.
    host: f32,
    /// The sum of the terms in f64, with no code of `demifloat`.
    sum: f64,
    magnitudes: f64,
    integers: bool,
}

impl Total {
    /// For `len` elements of operands that repeat `patterns`, which are equally long.
    pub fn of(Reduction { format, fold }: Reduction, patterns: &[Pattern], len: usize) -> Self {
        let period = patterns[0].len().min(len);
        let host = |len| match format {
            Element::Bf16 => on_host::<bf16>(fold, patterns, len),
            _ => on_host::<f16>(fold, patterns, len),
        };
        let (repeats, rest) = (len / period, len % period);
        let host = match fold {
            Fold::Max => host(period),
            _ => (f64::from(host(period)) * repeats as f64 + f64::from(host(rest))) as f32,
        };
        let mut total = Self { fold, host, sum: 0.0, magnitudes: 0.0, integers: true };
        for i in 0..period {
            let term: f64 = patterns.iter().map(|pattern| pattern.value(i)).product();
            let times = (repeats + usize::from(i < rest)) as f64;
            total.sum += term * times;
            total.magnitudes += term.abs() * times;
            total.integers &= term.fract() == 0.0;
        }
        total
    }

    /// Runs the reduction, and gives [`Self::judge`]'s error, or else says what is wrong.
    pub fn judge_run(&self, arrays: &mut dyn Arrays) -> Result<Result<f64, String>> {
        if !arrays.run_guarded()? {
            return Ok(Err(OVERRUN.into()));
        }
        let mut result = f32::NAN;
        arrays.read(0..1, &mut |bytes| result = bytemuck::pod_read_unaligned(bytes))?;
        let Self { fold, host, sum, .. } = *self;
        let reference = if fold == Fold::Max { String::new() } else { format!(", f64 {sum:?}") };
        Ok(self.judge(result).ok_or(format!("device {result:?}, host {host:?}{reference}")))
    }

    /// The error of a sum as a share of what is allowed, if the result holds.
    fn judge(&self, result: f32) -> Option<f64> {
        let (device, host) = (f64::from(result), f64::from(self.host));
        if self.fold == Fold::Max {
            return Element::F32.identical(result.to_bits(), self.host.to_bits()).then_some(0.0);
        }
        let exact = self.integers && self.magnitudes <= EXACT_UP_TO;
        if exact || !(self.sum as f32).is_finite() {
            return (relative_error(device, (self.sum as f32).into()) == 0.0).then_some(0.0);
        }
        // A result below the normal range of f32 is also rounded to a subnormal.
        let share = (device - self.sum).abs() / (SUM_BOUND * self.magnitudes + power_of_two(-149));
        let one_sign = self.sum.abs() == self.magnitudes && self.host.is_normal();
        (share <= 1.0 && (!one_sign || relative_error(device, host) <= TOLERANCE)).then_some(share)
    }
}

fn on_host<T: Half + DemiFloat + Pod>(fold: Fold, patterns: &[Pattern], len: usize) -> f32 {
    let operand = |column: usize| &cast_slice::<u32, T>(&patterns[column].words)[..len];
    match fold {
        Fold::Max => slice::max(operand(0)).map_or(f32::NAN, T::to_f32),
        Fold::Sum => slice::sum(operand(0)),
        Fold::Dot => slice::dot(operand(0), operand(1)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn holds(fold: Fold, values: [f64; 2], len: usize, result: f32) -> bool {
        let patterns = [Pattern::of_values(Element::Bf16, 2, |i| values[i])];
        Total::of(Reduction { format: Element::Bf16, fold }, &patterns, len).judge(result).is_some()
    }

    #[test]
    fn a_sum_has_a_bound_and_is_exact_on_integers() {
        // 513 halves and 512 negative quarters, whose magnitudes add up to 384.5.
        let near = |error: f32| holds(Fold::Sum, [0.5, -0.25], 1025, 128.5 + error);
        assert!(near(0.0029) && near(-0.0029) && !near(0.003) && !near(f32::NAN));
        assert!(holds(Fold::Sum, [3.0, -1.0], 1025, 1027.0));
        assert!(!holds(Fold::Sum, [3.0, -1.0], 1025, 1027_f32.next_up()));
    }

    #[test]
    fn what_is_not_finite_must_match() {
        let (infinity, largest) = (f64::INFINITY, bf16::MAX.to_f64());
        assert!(holds(Fold::Sum, [infinity, -infinity], 2, f32::NAN));
        assert!(!holds(Fold::Sum, [infinity, 1.0], 2, f32::NAN));
        assert!(holds(Fold::Sum, [largest; 2], 2, f32::INFINITY));
        assert!(!holds(Fold::Sum, [largest, -largest], 3, f32::INFINITY));
    }

    #[test]
    fn a_maximum_must_be_identical() {
        assert!(holds(Fold::Max, [-0.0, 0.0], 2, 0.0) && !holds(Fold::Max, [-0.0, 0.0], 2, -0.0));
        assert!(holds(Fold::Max, [f64::NAN, 1.0], 1, f32::NAN));
    }
}
