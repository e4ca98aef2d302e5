//! Judging a device's results against the correctly rounded ones.

mod cause;
mod decoder;
mod flush;
mod plot;
mod profile;
mod tally;
mod wgsl_bounds;

use bytemuck::cast_slice_mut;

pub use cause::Cause;
pub use flush::Flush;
pub(super) use plot::{Cell, Plot};
pub use profile::Profile;
pub(super) use profile::Rules;
pub(super) use tally::{Sample, Tally};

use crate::batch::{BLOCK, Block};
use crate::host::Host;
use crate::runner::Judge;
use crate::{Batch, Element, MAX_ARITY, Operands, Signature};

/// Enough for all inputs of a unary operation, or all combinations of special values.
const LEADING_INPUTS: u64 = 1 << 16;

/// A result that is not the correctly rounded one, in numbers.
struct Difference {
    operands: [f64; MAX_ARITY],
    unrounded: f64,
    expected: f64,
    actual: f64,
    ulps: f64,
    /// Whether `unrounded` lies between `expected` and `actual`, with no number between those.
    is_other_neighbour: bool,
}

pub(super) struct Examiner {
    pub rules: Rules,
    /// `demifloat`'s slice kernel, which is many times faster than rounding from f64.
    shortcut: Option<Host>,
}

impl Examiner {
    pub fn new(rules: Rules) -> Self {
        let shortcut = rules.expected.known().and_then(|_| Host::fastest(rules.expected.kernel));
        Self { rules, shortcut }
    }

    fn correctly_rounded(&self, block: &Block, unpacked: &mut Unpacked, out: &mut [u8]) {
        if let Some(host) = &self.shortcut {
            return (host.run)(block.columns, out);
        }
        let Rules { expected, signature, output, .. } = &self.rules;
        let rounding = expected.rounding();
        unpacked.load_operands(signature.input, block);
        let result = |i| {
            let operands = self.rules.values(unpacked.operands(i));
            output.encode(expected.unrounded(operands), rounding)
        };
        signature.output.pack((0..block.len).map(result), out);
    }

    /// Kept apart, as the place where the time goes when many results differ.
    #[inline(never)]
    fn examine(&self, tally: &mut Tally, unpacked: &Unpacked, start: u64, indices: &[u16]) {
        let rules = &self.rules;
        for i in indices.iter().map(|&i| usize::from(i)) {
            let (position, operands) = (start + i as u64, unpacked.operands(i));
            let (expected, actual) = (unpacked.expected[i], unpacked.actual[i]);
            let values = rules.values(operands);
            if rules.expected.kernel.op.admits(values) {
                let sample = Sample { position, operands, expected, actual };
                tally.record(rules, sample, values, rules.expected.unrounded(values));
            }
        }
    }
}

/// A block's bit patterns, all of one width.
struct Unpacked {
    columns: [[u32; BLOCK]; MAX_ARITY],
    expected: [u32; BLOCK],
    actual: [u32; BLOCK],
}

impl Unpacked {
    fn load_operands(&mut self, input: Element, block: &Block) {
        for (patterns, array) in self.columns.iter_mut().zip(block.columns) {
            input.unpack(array, patterns);
        }
    }

    #[inline]
    fn operands(&self, index: usize) -> Operands {
        let [a, b, c] = &self.columns;
        [a[index], b[index], c[index]]
    }
}

impl Judge for Examiner {
    type Verdict = Tally;

    fn judge(&self, batch: &Batch, position: u64, results: &[u8]) -> Tally {
        let Signature { input, output, .. } = self.rules.signature;
        let mut tally = Tally::of(batch.len());
        let (mut words, mut indices) = ([0_u32; BLOCK], [0_u16; BLOCK]);
        let mut unpacked = Unpacked { columns: [words; MAX_ARITY], expected: words, actual: words };
        batch.for_each_block(self.rules.signature, results, |block| {
            let answers = &mut cast_slice_mut(&mut words)[..block.results.len()];
            self.correctly_rounded(block, &mut unpacked, answers);
            // Some correct results are looked at too: they show that subnormals are kept.
            let start = position + block.start as u64;
            let wants_all = block.start == 0 || start < LEADING_INPUTS;
            if !wants_all && output.all_identical(answers, block.results) {
                return;
            }
            unpacked.load_operands(input, block);
            output.unpack(answers, &mut unpacked.expected);
            output.unpack(block.results, &mut unpacked.actual);
            // Listing first spares a branch that is taken at random.
            let mut count = 0;
            let pairs = unpacked.expected.iter().zip(&unpacked.actual[..block.len]);
            for (i, (expected, actual)) in pairs.enumerate() {
                indices[count] = i as u16;
                count += usize::from(wants_all | (expected != actual));
            }
            self.examine(&mut tally, &unpacked, start, &indices[..count]);
        });
        tally
    }

    fn merge(sum: &mut Tally, part: Tally) {
        sum.merge(part);
    }
}
