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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::conformance::{Expected, Profile};
    use crate::layout::power_of_two;
    use crate::{Element, Op};

    /// What one f16 sum shows, merged into nothing. The numbers count the least subnormal.
    fn kept([a, b]: [f64; 2], actual: f64) -> Kept {
        let rules = Rules::new(&Expected::op(Element::F16, Op::Add), false, Profile::Exact, false);
        let [a, b, actual] = [a, b, actual].map(|x| x * power_of_two(-24));
        let difference = Difference::new(rules.output, [a, b, 0.0], a + b, [0; 2], [a + b, actual]);
        let (mut part, mut all) = (Kept::default(), Kept::default());
        part.observe(&rules, &difference, actual == a + b);
        all.merge(part);
        all
    }

    #[test]
    fn only_a_right_result_far_from_the_flushed_one_shows_a_kept_input() {
        assert!(kept([3.0, 1024.0], 1027.0).input);
        assert!(!kept([2.0, 1024.0], 1026.0).input && !kept([3.0, 1024.0], 1030.0).input);
    }

    #[test]
    fn what_is_kept_tells_where_a_flush_happens() {
        let (input, result) = (kept([3.0, 1024.0], 1027.0), kept([1025.0, -1024.0], 1.0));
        let with = |kept: Kept, cause| kept.conclude(|seen| seen == cause);
        assert_eq!(with(input, Cause::FlushedEither), Some(Flush::Results));
        assert_eq!(with(result, Cause::FlushedEither), Some(Flush::Inputs));
        for (kept, cause) in [(input, Cause::FlushedInput), (result, Cause::FlushedResult)] {
            assert_eq!(with(kept, cause), None, "{cause}");
        }
    }
}
