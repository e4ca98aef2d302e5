//! Counting differences in constant memory.

use strum::{EnumCount, VariantArray};

use super::flush::Kept;
use super::profile::{Limit, MAX_PROFILES};
use super::{Cause, Difference, Example, Findings, Group, Plot, Rules, Sample, Value};
use crate::MAX_ARITY;

/// A count of differences, with the largest. Of equals, the earliest is kept.
#[derive(Clone, Copy, Default)]
pub(super) struct Worst {
    pub count: u64,
    pub ulps: f64,
    sample: Sample,
}

impl Worst {
    #[inline(always)]
    fn add(&mut self, count: u64, ulps: f64, sample: &Sample) {
        if (ulps.abs() >= self.ulps.abs()) & (count > 0) {
            let is_worse = ulps.abs() > self.ulps.abs() || sample.position < self.sample.position;
            if is_worse || self.count == 0 {
                (self.ulps, self.sample) = (ulps, *sample);
            }
        }
        self.count += count;
    }

    fn group(&self, rules: &Rules) -> Group {
        let (Self { count, ulps, sample }, signature) = (*self, rules.signature);
        let operands = sample.operands[..signature.arity].iter();
        let worst = Example {
            position: sample.position,
            operands: operands.map(|&bits| Value::new(signature.input, bits)).collect(),
            expected: Value::new(signature.output, sample.expected),
            actual: Value::new(signature.output, sample.actual),
            ulps: ulps.is_finite().then_some(ulps),
        };
        Group { count, worst: (count > 0).then_some(worst) }
    }
}

#[derive(Default)]
pub struct Tally {
    checked: u64,
    /// The lowest and highest finite error of a difference.
    pub(super) ulps: Option<[f64; 2]>,
    pub(super) fingerprint: u64,
    pub(super) kept: Kept,
    pub(super) causes: [Worst; Cause::COUNT],
    /// In the order of the rules' limits.
    pub(super) violations: [Worst; MAX_PROFILES],
    /// Most batches have no difference, and need none.
    pub(super) plot: Option<Plot>,
}

impl Tally {
    pub fn of(checked: usize) -> Self {
        Self { checked: checked as u64, ..Self::default() }
    }

    #[inline(always)]
    pub fn record(
        &mut self,
        rules: &Rules,
        sample: Sample,
        operands: [f64; MAX_ARITY],
        unrounded: f64,
    ) {
        let (output, bits) = (rules.output, [sample.expected, sample.actual]);
        let results = [rules.results.value(bits[0]), rules.results.value(bits[1])];
        let difference = Difference::new(output, operands, unrounded, bits, results);
        let Difference { actual, ulps, .. } = difference;
        let correct = output.identical(sample.expected, sample.actual);
        self.kept.observe(rules, &difference, correct);
        // A curve also shows correct results, if all of them are looked at and have an error.
        let has_all = rules.signature.arity as u32 * rules.signature.input.bits() <= 16;
        if !correct || (has_all && unrounded.abs() <= output.largest()) {
            self.mark(rules, &sample, ulps, correct);
        }
        if correct {
            return;
        }

        let cause = Cause::of(rules, &difference);
        self.count(rules, &sample, cause, ulps, |limit| rules.allows(limit, &difference));
        if ulps.is_finite() {
            // Adding zero turns -0 into 0.
            self.widen_ulps([ulps + 0.0; 2]);
        }
        let result = if actual.is_nan() { u32::MAX } else { sample.actual };
        self.fingerprint = self.fingerprint.wrapping_add(hash(sample.position, result));
    }

    /// Such a word is no number of the format, so it meets no profile.
    pub(super) fn record_stray_bits(&mut self, rules: &Rules, sample: Sample) {
        self.mark(rules, &sample, f64::INFINITY, false);
        self.count(rules, &sample, Cause::UpperBits, f64::INFINITY, |_| false);
        self.fingerprint = self.fingerprint.wrapping_add(hash(sample.position, sample.actual));
    }

    #[inline(always)]
    fn mark(&mut self, rules: &Rules, sample: &Sample, ulps: f64, correct: bool) {
        let [a, b, _] = sample.operands;
        let place = [if rules.signature.arity == 0 { sample.expected } else { a }, b];
        self.plot.get_or_insert_with(|| empty_plot(rules)).mark(place, ulps, correct);
    }

    #[inline(always)]
    fn count(
        &mut self,
        rules: &Rules,
        sample: &Sample,
        cause: Cause,
        ulps: f64,
        allows: impl Fn(&Limit) -> bool,
    ) {
        self.causes[cause as usize].add(1, ulps, sample);
        for (worst, (_, limit)) in self.violations.iter_mut().zip(&rules.limits) {
            worst.add((!allows(limit)).into(), ulps, sample);
        }
    }

    #[inline]
    fn widen_ulps(&mut self, [low, high]: [f64; 2]) {
        let range = self.ulps.get_or_insert([low, high]);
        if low < range[0] || high > range[1] {
            *range = [range[0].min(low), range[1].max(high)];
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.checked += other.checked;
        self.kept.merge(other.kept);
        self.fingerprint = self.fingerprint.wrapping_add(other.fingerprint);
        if let Some(range) = other.ulps {
            self.widen_ulps(range);
        }
        let ours = self.causes.iter_mut().chain(&mut self.violations);
        for (worst, other) in ours.zip(other.causes.iter().chain(&other.violations)) {
            worst.add(other.count, other.ulps, &other.sample);
        }
        self.plot = self.plot.take().into_iter().chain(other.plot).reduce(Plot::merge);
    }

    pub fn conclude(self, rules: &Rules) -> (Findings, Option<Plot>) {
        let causes = Cause::VARIANTS.iter().zip(&self.causes).filter(|(_, worst)| worst.count > 0);
        let violations = rules.limits.iter().zip(&self.violations);
        let findings = Findings {
            checked: self.checked,
            different: self.causes.iter().map(|worst| worst.count).sum(),
            ulps: self.ulps,
            flush: self.kept.conclude(|cause| self.causes[cause as usize].count > 0),
            fingerprint: format!("{:016x}", self.fingerprint),
            causes: causes.map(|(&cause, worst)| (cause, worst.group(rules))).collect(),
            violations: violations
                .map(|((profile, _), worst)| (profile.to_string(), worst.group(rules)))
                .collect(),
        };
        (findings, Some(self.plot.unwrap_or_else(|| empty_plot(rules))))
    }
}

fn empty_plot(rules: &Rules) -> Plot {
    Plot::new(rules.input, rules.signature.arity)
}

/// Stored reports hold sums of this, so it must never change within a version.
#[inline(always)]
pub(super) fn hash(position: u64, result: u32) -> u64 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let mixed = ((position + 1).wrapping_mul(ODD) ^ u64::from(result)).wrapping_mul(ODD);
    mixed ^ mixed >> 29
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::conformance::{Expected, Profile};
    use crate::{Element, Op};

    /// Each result is a position, the f16 operand and expected result, and the actual result.
    fn tally(op: Op, results: &[(u64, u32, u32)]) -> (Tally, Rules) {
        let rules = Rules::new(&Expected::op(Element::F16, op), false, Profile::Exact, false);
        let mut tally = Tally::default();
        for &(position, expected, actual) in results {
            let sample = Sample { position, operands: [expected; _], expected, actual };
            let values = rules.values(sample.operands);
            tally.record(&rules, sample, values, values[0]);
        }
        (tally, rules)
    }

    fn findings(results: &[(u64, u32, u32)]) -> Findings {
        let (tally, rules) = tally(Op::Abs, results);
        tally.conclude(&rules).0
    }

    #[test]
    fn the_earliest_of_equal_errors_is_the_worst() {
        let found = findings(&[5, 3, 7].map(|position| (position, 0x3c10, 0x3c12)));
        let worst = |profile| found.violations_of(profile).unwrap().worst.as_ref();
        assert_eq!((worst(Profile::Exact).unwrap().position, worst(Profile::Relative)), (3, None));
    }

    #[test]
    fn the_range_of_errors_widens_downward_and_has_no_negative_zero() {
        let found = findings(&[(0, 0x3c10, 0x3c11), (1, 0x3c10, 0x3c0e)]);
        assert_eq!(found.ulps, Some([-2.0, 1.0]));
        assert_eq!(findings(&[(0, 0, 0x8000)]).ulps.unwrap().map(f64::to_bits), [0; 2]);
    }

    #[test]
    fn right_results_are_plotted_if_all_are_seen_and_finite() {
        let is_plotted = |op, bits| tally(op, &[(0, bits, bits)]).0.plot.is_some();
        assert!(
            is_plotted(Op::Abs, 0x3c00)
                && !is_plotted(Op::Abs, 0x7c00)
                && !is_plotted(Op::Max, 0x3c00)
        );
    }
}
