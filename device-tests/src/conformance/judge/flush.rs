//! Detecting flush-to-zero.
//!
//! Inaccurate functions also give a zero here and there. Flushing differs in that it always
//! happens, so one subnormal that is kept rules it out. So does a zero in place of a normal
//! number, which shows that the function has another source of zeros, such as cancellation.

use serde::{Deserialize, Serialize};

use super::{Cause, Difference, Rules};

/// Where subnormals always become zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Flush {
    /// In the operands.
    Inputs,
    /// In the results.
    Results,
    /// In the operands and in the results.
    Both,
    /// In one or the other: the operation, like negation, cannot tell.
    Either,
}

/// What speaks against flushing: where a subnormal was seen to survive, and other zeros.
#[derive(Clone, Copy, Default)]
pub(super) struct Kept {
    input: bool,
    pub result: bool,
    other_zero: bool,
}

impl Kept {
    #[inline]
    pub fn observe(
        &mut self,
        rules: &Rules,
        &Difference { operands, unrounded, actual, .. }: &Difference,
        correct: bool,
    ) {
        self.result = self.result || rules.output.is_tiny(actual);
        if actual == 0.0 && !rules.has_subnormal(operands) {
            // A small error can make the least normal numbers subnormal, and those are flushed.
            let clearly_normal = 2.0 * rules.output.smallest_normal()..=rules.output.largest();
            self.other_zero |= clearly_normal.contains(&unrounded.abs());
        }
        // A zero may be right only because the result is flushed too.
        if correct && actual != 0.0 && !self.input && rules.has_subnormal(operands) {
            // An inaccurate function can hit a result that is near the flushed one by chance.
            self.input = rules.error_if_flushed(operands, actual) > 2.0;
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.input |= other.input;
        self.result |= other.result;
        self.other_zero |= other.other_zero;
    }

    pub fn conclude(self, seen: impl Fn(Cause) -> bool) -> Option<Flush> {
        if self.other_zero {
            return None;
        }
        let either = seen(Cause::FlushedEither);
        let inputs = !self.input && (seen(Cause::FlushedInput) || (either && self.result));
        let results = !self.result && (seen(Cause::FlushedResult) || (either && self.input));
        match (inputs, results) {
            (true, true) => Some(Flush::Both),
            (true, false) => Some(Flush::Inputs),
            (false, true) => Some(Flush::Results),
            (false, false) => (either && !self.input).then_some(Flush::Either),
        }
    }
}
