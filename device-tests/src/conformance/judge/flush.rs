//! Detecting flush-to-zero.
//!
//! Inaccurate functions also give a zero here and there. Flushing differs in that it always
//! happens, so one subnormal that is kept rules it out.

use serde::{Deserialize, Serialize};

use super::{Cause, Rules};
use crate::MAX_ARITY;
use crate::measure::ulp_error;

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

/// Where a subnormal was seen to survive.
#[derive(Clone, Copy, Default)]
pub(super) struct Kept {
    input: bool,
    pub result: bool,
}

impl Kept {
    #[inline]
    pub fn observe(
        &mut self,
        rules: &Rules,
        operands: [f64; MAX_ARITY],
        actual: f64,
        correct: bool,
    ) {
        self.result = self.result || rules.output.is_tiny(actual);
        // A zero may be right only because the result is flushed too.
        if correct && actual != 0.0 && !self.input && rules.has_subnormal(operands) {
            // An inaccurate function can hit a result that is near the flushed one by chance.
            self.input = error_if_flushed(rules, operands, actual) > 2.0;
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.input |= other.input;
        self.result |= other.result;
    }

    pub fn conclude(self, seen: impl Fn(Cause) -> bool) -> Option<Flush> {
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

/// The size of the error for operands whose subnormals are zero, or 0 if `actual` is right then.
pub(super) fn error_if_flushed(rules: &Rules, operands: [f64; MAX_ARITY], actual: f64) -> f64 {
    let flushed = operands.map(|x| if rules.input.is_tiny(x) { 0.0_f64.copysign(x) } else { x });
    let unrounded = rules.expected.unrounded(flushed);
    let is_right = actual == rules.output.round(unrounded, rules.expected.rounding());
    if is_right { 0.0 } else { ulp_error(rules.output, actual, unrounded).abs() }
}
