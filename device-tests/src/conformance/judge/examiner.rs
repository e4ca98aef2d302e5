//! Finding the results of a launch that differ.

use bytemuck::{cast_slice, cast_slice_mut};
use fearless_simd::{Level, dispatch};

use super::bulk::{LANES, Lanes};
use super::patterns::Patterns;
use super::{Plot, Rules, Sample, Tally};
use crate::batch::{BLOCK, Block};
use crate::host::Host;
use crate::runner::Judge;
use crate::{Batch, Element, MAX_ARITY, Signature};

/// Enough for all inputs of a unary operation, or all combinations of special values.
const LEADING_INPUTS: u64 = 1 << 16;

pub struct Examiner {
    pub rules: Rules,
    /// `demifloat`'s slice kernel, which is many times faster than rounding from f64.
    shortcut: Option<Host>,
    /// What the device stores each result as. It may be wider than the result.
    stored: Element,
}

/// Room for a block's operands and unrounded results.
type Numbers = [[f64; BLOCK]; MAX_ARITY + 1];

impl Examiner {
    pub fn new(rules: Rules, stored: Element) -> Self {
        let shortcut = rules.expected.known().and_then(|_| Host::fastest(rules.expected.kernel));
        Self { rules, shortcut, stored }
    }

    /// Every directed rounding has a shortcut.
    fn correctly_rounded(
        &self,
        block: &Block,
        patterns: &mut Patterns,
        numbers: &mut Numbers,
        out: &mut [u8],
    ) {
        if let Some(host) = &self.shortcut {
            return (host.run)(block.columns, out);
        }
        let Rules { expected, signature, input, output, .. } = &self.rules;
        let [operands @ .., unrounded] = numbers;
        patterns.load_operands(signature.input, block);
        for (values, bits) in operands.iter_mut().zip(&patterns.operands[..signature.arity]) {
            dispatch!(Level::new(), _ => input.value_each(bits, values));
        }
        expected.unrounded_each(operands.each_ref().map(|x| &x[..]), &mut unrounded[..block.len]);
        dispatch!(Level::new(), _ => output.encode_each(unrounded, &mut patterns.results[0]));
        signature.output.pack(patterns.results[0].iter().copied(), out);
    }

    fn record(&self, tally: &mut Tally, sample: Sample) {
        let (rules, values) = (&self.rules, self.rules.values(sample.operands));
        if rules.expected.kernel.op.admits(values) {
            if u64::from(sample.actual) >> rules.output.bits() != 0 {
                return tally.record_stray_bits(rules, sample);
            }
            tally.record(rules, sample, values, rules.expected.unrounded(values));
        }
    }

    /// For counted inputs, whose neighbours share a cell of the plot.
    fn record_in_bulk(&self, tally: &mut Tally, patterns: &Patterns, mut indices: &[u16]) {
        let rules = &self.rules;
        let span = Plot::patterns_in_a_cell(rules.input, rules.signature.arity);
        let mut lanes = Lanes::new();
        let record = |tally: &mut Tally, index| self.record(tally, patterns.sample(index));
        while let Some(&index) = indices.first() {
            let cell_end = u32::from(index) + span - patterns.sample(index).operands[0] % span;
            let window = &indices[..LANES.min(indices.len())];
            let len = window.partition_point(|&index| u32::from(index) < cell_end);
            tally.count_routine(rules, patterns, &window[..len], &mut lanes, record);
            indices = &indices[len..];
        }
    }
}

/// Packs the low bits of each word as an `output`, and tells whether any others are set.
fn narrow(words: &[u32], output: Element, array: &mut [u8]) -> bool {
    #[inline(always)]
    fn cut<T: bytemuck::Pod>(words: &[u32], array: &mut [u8], low: impl Fn(u32) -> T) -> u32 {
        let mut all_bits = 0;
        for (slot, &word) in cast_slice_mut(array).iter_mut().zip(words) {
            *slot = low(word);
            all_bits |= word;
        }
        all_bits
    }
    let all_bits = dispatch!(Level::new(), _ => match output.bytes() {
        1 => cut(words, array, |word| word as u8),
        _ => cut(words, array, |word| word as u16),
    });
    all_bits >> output.code_bits() != 0
}

impl Judge for Examiner {
    type Verdict = Tally;

    fn judge(&self, batch: &Batch, position: u64, results: &[u8]) -> Tally {
        let Signature { input, output, .. } = self.rules.signature;
        let mut tally = Tally::of(batch.len());
        let (mut words, mut list) = ([0_u32; BLOCK], [0_u16; BLOCK]);
        let mut patterns = Patterns { start: position, operands: [words; _], results: [words; _] };
        let mut numbers = [[0.0; BLOCK]; _];
        let mut halves = [0_u16; BLOCK];
        let stored = Signature { output: self.stored, ..self.rules.signature };
        batch.for_each_block(stored, results, |block| {
            let (results, has_stray_bits) = match self.stored == output {
                true => (block.results, false),
                false => {
                    let array = &mut cast_slice_mut(&mut halves)[..block.len * output.bytes()];
                    let has_stray_bits = narrow(cast_slice(block.results), output, array);
                    (&*array, has_stray_bits)
                }
            };
            let answers = &mut cast_slice_mut(&mut words)[..results.len()];
            self.correctly_rounded(block, &mut patterns, &mut numbers, answers);
            // Some correct results are looked at too: they show that subnormals are kept.
            patterns.start = position + block.start as u64;
            let wants_all = has_stray_bits || block.start == 0 || patterns.start < LEADING_INPUTS;
            if !wants_all && output.all_identical(answers, results) {
                return;
            }
            patterns.load_operands(input, block);
            output.unpack(answers, &mut patterns.results[0]);
            self.stored.unpack(block.results, &mut patterns.results[1]);
            let record = |index| self.record(&mut tally, patterns.sample(index));
            if wants_all {
                return (0..block.len as u16).for_each(record);
            }
            let (layout, list) = (self.rules.output, &mut list);
            let indices = dispatch!(Level::new(), _ => patterns.differing(layout, block.len, list));
            match batch {
                Batch::Listed(_) => indices.iter().copied().for_each(record),
                Batch::Counted { .. } => self.record_in_bulk(&mut tally, &patterns, indices),
            }
        });
        tally
    }

    fn merge(sum: &mut Tally, part: Tally) {
        sum.merge(part);
    }
}

#[cfg(test)]
mod tests {
    use demifloat::{Rounding, f16};

    use super::*;
    use crate::Op;
    use crate::conformance::{Expected, Profile};

    fn half(bits: u32) -> f16 {
        f16::from_bits(bits as u16)
    }

    fn flushed(x: f16) -> f16 {
        if x.is_subnormal() { f16::ZERO.copysign(x) } else { x }
    }

    fn rounded(a: f16, b: f16, rounding: Rounding) -> f16 {
        f16::from_f64_with(a.to_f64() / b.to_f64(), rounding)
    }

    /// Off by up to `most` codes.
    fn noisy(a: f16, b: f16, most: i16) -> f16 {
        let error = fastrand::Rng::with_seed(a.to_bits().into()).i16(-most..=most);
        f16::from_bits((a / b).to_bits().wrapping_add_signed(error))
    }

    /// Listed inputs are recorded one by one, and counted ones in bulk.
    #[test]
    fn counting_in_bulk_changes_nothing() {
        let divisions: [fn(f16, f16) -> f16; _] = [
            |a, b| a * rounded(f16::ONE, b, Rounding::TowardZero),
            |a, b| rounded(a, b, Rounding::TowardZero),
            |a, b| noisy(a, b, 1),
            |a, b| noisy(a, b, 20),
            |a, b| flushed(noisy(a, b, 1)),
            |a, b| noisy(flushed(a), flushed(b), 2),
        ];
        let profiles =
            [(Profile::Exact, false), (Profile::Ulps(0.75), false), (Profile::Ulps(1.25), true)];
        // A lost subnormal term is a small error, which only its cause tells from the others.
        let sums: [fn(f16, f16) -> f16; _] = [
            |a, b| noisy(flushed(a) + flushed(b), f16::ONE, 1),
            |a, b| {
                if a.is_subnormal() || b.is_subnormal() {
                    flushed(a) + flushed(b)
                } else {
                    noisy(a + b, f16::ONE, 3)
                }
            },
        ];
        let faults = divisions.map(|f| (Op::Div, f)).into_iter().chain(sums.map(|f| (Op::Add, f)));
        for ((op, compute), (profile, flush)) in faults.flat_map(|f| profiles.map(|p| (f, p))) {
            let rules = Rules::new(&Expected::op(Element::F16, op), false, profile, flush);
            let mut different = 0;
            for first in [0x03fe_1234_u32, 0x2400_0000, 0x3bff_f000, 0xc5ff_8001, 0x7bf0_0777] {
                let (len, position) = (140_000, first.into());
                let inputs: Vec<_> =
                    (first..).take(len).map(|n| [n & 0xffff, n >> 16, 0]).collect();
                let results: Vec<_> =
                    inputs.iter().map(|&[a, b, _]| compute(half(a), half(b)).to_bits()).collect();
                let [single, bulk] =
                    [Batch::Listed(inputs), Batch::Counted { first, len }].map(|batch| {
                        let examiner = Examiner::new(rules.clone(), Element::F16);
                        examiner.judge(&batch, position, cast_slice(&results)).conclude(&rules)
                    });
                different += single.0.different;
                assert_eq!(single.0, bulk.0);
                assert!(single.1 == bulk.1, "the plots differ");
            }
            assert!(different > 10_000);
        }
    }
}
