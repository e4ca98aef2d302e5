//! What a device's reduction is held to.

use std::ops::Range;

use anyhow::Result;
use bytemuck::{Pod, cast_slice};
use demifloat::slice::{self, Half};
use demifloat::{DemiFloat, bf16, f16};

use crate::device::{Array, Arrays, OVERRUN};
use crate::layout::power_of_two;
use crate::measure::{TOLERANCE, relative_error};
use crate::pattern::Pattern;
use crate::{Element, Fold, Reduction};

/// A device's sum may be off by this much of the sum of its terms' magnitudes.
const SUM_BOUND: f64 = 1.0 / (1 << 17) as f64;

/// Sums of integers are exact while the magnitudes add up to no more than this.
const EXACT_UP_TO: f64 = (1 << f32::MANTISSA_DIGITS) as f64;

/// Elements before the data repeats: a prime number of words.
pub(crate) const PERIOD: usize = 2 * 32_771;

/// The error of a result as a share of what is allowed, or else what is wrong with it.
pub(crate) type Verdict = Result<f64, String>;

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

    /// Runs the reduction on the operands that are in `arrays`.
    pub fn judge_run(&self, arrays: &mut dyn Arrays) -> Result<Verdict> {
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

/// The places in `range` on each side of a power of two, where vectors, tiles and chunks first end.
pub(crate) fn edges(range: Range<usize>) -> impl Iterator<Item = usize> {
    let all = (0..usize::BITS).flat_map(|bits| [(1 << bits) - 1, 1 << bits]);
    all.filter(move |edge| range.contains(edge))
}

/// Reduces zeros with a lone 1 first, last, and at each of `places`, and names each trial.
pub(crate) fn lone_ones(
    reduction: Reduction,
    arrays: &mut dyn Arrays,
    places: impl Iterator<Item = usize>,
) -> Result<Vec<(String, Verdict)>> {
    let constant = |value| Pattern::of_values(reduction.format, PERIOD, |_| value);
    let (zeros, ones, arity) = (constant(0.0), constant(1.0), reduction.arity());
    let one = ones.element.read(ones.bytes(), 0);
    let total = Total::of(reduction, &vec![ones.clone(); arity], 1);
    load(arrays, &[zeros, ones][..arity])?;
    let mut verdicts = Vec::new();
    for place in [0, arrays.shape().len - 1].into_iter().chain(places) {
        let word = place / 2..place / 2 + 1;
        write_words(arrays, 0, word.clone(), |i| if i == place { one } else { 0 })?;
        verdicts.push((format!("zeros with a 1 at {place}"), total.judge_run(arrays)?));
        write_words(arrays, 0, word, |_| 0)?;
    }
    Ok(verdicts)
}

/// Repeats each pattern over its operand.
pub(crate) fn load(arrays: &mut dyn Arrays, operands: &[Pattern]) -> Result<()> {
    let (len, words) = (arrays.shape().len, arrays.shape().words(Array::Operand(0)));
    for (column, pattern) in operands.iter().enumerate() {
        arrays.fill(Array::Operand(column), &pattern.words)?;
        let element = |i| pattern.element.read(pattern.bytes(), i % pattern.len());
        write_words(arrays, column, len / 2..words, element)?;
    }
    Ok(())
}

/// Past the end of the array it writes +Inf, which shows in any result that takes it in.
fn write_words(
    arrays: &mut dyn Arrays,
    column: usize,
    words: Range<usize>,
    element: impl Fn(usize) -> u32,
) -> Result<()> {
    let (len, format) = (arrays.shape().len, arrays.shape().routine.signature().input);
    let infinity = format.layout().expect("reductions are of floats").infinity();
    let bits = |i| if i < len { element(i) } else { infinity };
    let pattern = Pattern::of_bits(format, 2 * words.len(), |i| bits(2 * words.start + i));
    if words.is_empty() {
        Ok(())
    } else {
        arrays.write(Array::Operand(column), words, &pattern.words)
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
    fn the_error_is_a_share_of_the_bound_of_repeated_products() {
        let patterns =
            [[0.5, -1.5], [3.0, 0.5]].map(|x| Pattern::of_values(Element::F16, 2, |i| x[i]));
        // Three products are 1.5, and two are -0.75.
        let total = Total::of(Reduction { format: Element::F16, fold: Fold::Dot }, &patterns, 5);
        assert_eq!((total.host, total.sum, total.magnitudes), (3.0, 3.0, 6.0));
        assert_eq!(total.judge(3.0 - 1.5 * SUM_BOUND as f32), Some(0.25));
    }

    #[test]
    fn terms_of_one_sign_are_also_held_to_the_host() {
        let judge = |host, magnitudes| {
            Total { fold: Fold::Sum, host, sum: -1.0, magnitudes, integers: false }
                .judge(-1.0)
                .is_some()
        };
        assert!(judge(-1.005, 1.0) && !judge(-1.01, 1.0));
        assert!(judge(-1.01, 2.0) && judge(0.0, 1.0));
    }

    #[test]
    fn large_integers_and_tiny_sums_need_not_be_exact() {
        assert!(holds(Fold::Sum, [power_of_two(24), 2.0], 2, 16_777_216.0));
        let total = Total {
            fold: Fold::Dot,
            host: 0.0,
            sum: power_of_two(-151),
            magnitudes: power_of_two(-151),
            integers: false,
        };
        let held = [0, 1, 2].map(|bits| total.judge(f32::from_bits(bits)).is_some());
        assert_eq!(held, [true, true, false]);
    }

    #[test]
    fn edges_lie_beside_powers_of_two() {
        assert!(edges(3..17).eq([3, 4, 7, 8, 15, 16]));
    }

    #[test]
    fn a_maximum_must_be_identical() {
        assert!(holds(Fold::Max, [-0.0, 0.0], 2, 0.0) && !holds(Fold::Max, [-0.0, 0.0], 2, -0.0));
        assert!(holds(Fold::Max, [f64::NAN, 1.0], 1, f32::NAN));
    }
}
