//! Judging one launch's results.

use bytemuck::{cast_slice, cast_slice_mut};

use super::suite::Case;
use crate::batch::BLOCK;
use crate::device::POISON;
use crate::measure::{TOLERANCE, relative_error};
use crate::runner::Judge;
use crate::{Batch, Operands, Reference};

/// Something that must not happen.
#[derive(Clone, Debug)]
pub enum Failure {
    /// Results differ from each other, or from the reference.
    Mismatch {
        /// The input.
        operands: Operands,
        /// Each host kernel's name and result.
        hosts: Vec<(String, u32)>,
        /// The device's result.
        device: u32,
        /// The right answer, in the suites that compute it.
        reference: Option<Reference>,
    },
    /// The device wrote past the end of its results.
    Overrun {
        /// How many results it should have written.
        len: usize,
    },
}

/// The counts for one kernel. An input counts once, however many host levels it fails on.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    /// Inputs compared.
    pub checked: u64,
    /// Inputs whose results were not all identical.
    pub different: u64,
    /// Inputs on which a result broke the 1/128 rule.
    pub broken: u64,
    /// The largest relative error.
    pub worst_error: f64,
    /// The earliest failure, and its position among the inputs.
    pub first_failure: Option<(u64, Failure)>,
}

impl Judge for Case {
    type Verdict = Tally;

    /// Compares the device's results with every host's.
    fn judge(&self, batch: &Batch, position: u64, results: &[u8]) -> Tally {
        let signature = self.kernel.signature();
        let output = signature.output;
        let mut tally = Tally { checked: batch.len() as u64, ..Tally::default() };
        let mut answers = vec![[0_u32; BLOCK]; self.hosts.len()];
        batch.for_each_block(signature, results, |block| {
            let mut settled = !self.has_reference;
            for (host, words) in self.hosts.iter().zip(&mut answers) {
                let answer = &mut cast_slice_mut(words)[..block.results.len()];
                // Not the device's poison, or a tail that neither side wrote would match.
                answer.fill(!POISON);
                (host.run)(block.columns, answer);
                settled &= output.all_identical(answer, block.results);
            }
            if settled {
                return;
            }
            for i in 0..block.len {
                let hosts = answers.iter().map(|words| output.read(cast_slice(words), i));
                let read = |x: &[u8]| if x.is_empty() { 0 } else { signature.input.read(x, i) };
                let (operands, device) = (block.columns.map(read), output.read(block.results, i));
                tally.judge_input(
                    self,
                    position + (block.start + i) as u64,
                    operands,
                    hosts,
                    device,
                );
            }
        });
        let len = batch.len();
        if results[len * output.bytes()..].iter().any(|&byte| byte != POISON) {
            tally.fail(position + len as u64, || Failure::Overrun { len });
        }
        tally
    }

    fn merge(sum: &mut Tally, part: Tally) {
        sum.checked += part.checked;
        sum.different += part.different;
        sum.broken += part.broken;
        sum.worst_error = sum.worst_error.max(part.worst_error);
        if let Some((position, failure)) = part.first_failure {
            sum.fail(position, || failure);
        }
    }
}

impl Tally {
    /// Whether something was checked, and everything held.
    pub fn passed(&self) -> bool {
        self.checked > 0 && self.first_failure.is_none()
    }

    fn fail(&mut self, position: u64, failure: impl FnOnce() -> Failure) {
        if self.first_failure.as_ref().is_none_or(|&(first, _)| position < first) {
            self.first_failure = Some((position, failure()));
        }
    }

    fn judge_input(
        &mut self,
        case: &Case,
        position: u64,
        operands: Operands,
        hosts: impl Iterator<Item = u32> + Clone,
        device: u32,
    ) {
        let output = case.kernel.signature().output;
        let (mut different, mut broken, mut error) = (false, false, 0.0_f64);
        for host in hosts.clone().filter(|&host| !output.identical(host, device)) {
            different = true;
            error = error.max(relative_error(output.value(device), output.value(host)));
        }
        let reference = case.has_reference.then(|| Reference::of(case.kernel, operands));
        if let Some(Reference { wide, normal, rounded }) = reference {
            for value in hosts.clone().chain([device]).map(|bits| output.value(bits)) {
                let right =
                    value.to_bits() == rounded.to_bits() || (value.is_nan() && rounded.is_nan());
                different |= !right;
                if normal {
                    error = error.max(relative_error(value, wide.into()));
                } else {
                    broken |= !right;
                }
            }
        }
        broken |= error > TOLERANCE;
        self.different += u64::from(different);
        self.broken += u64::from(broken);
        self.worst_error = self.worst_error.max(error);
        if different || broken {
            let names = case.hosts.iter().map(|host| host.name.clone());
            self.fail(position, || Failure::Mismatch {
                operands,
                hosts: names.zip(hosts).collect(),
                device,
                reference,
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::host::Host;
    use crate::inputs::Inputs;
    use crate::{Element, Kernel, Op, Suite};

    fn product(has_reference: bool, hosts: Vec<Host>) -> Case {
        Case {
            suite: Suite::Hip,
            kernel: Kernel { format: Element::Bf16, op: Op::Mul },
            inputs: Inputs::all(1).into(),
            hosts,
            source: None,
            has_reference,
        }
    }

    fn constant(&bits: &u16) -> Host {
        Host { name: String::new(), run: Box::new(move |_, out| cast_slice_mut(out).fill(bits)) }
    }

    /// The counts for one bf16 product, given what the hosts and the device made of it.
    fn counts(has_reference: bool, [a, b]: [u32; 2], hosts: &[u16], device: u16) -> (u64, u64) {
        let case = product(has_reference, hosts.iter().map(constant).collect());
        let tally = case.judge(&Batch::Listed(vec![[a, b, 0]]), 0, bytemuck::bytes_of(&device));
        assert_eq!(tally.passed(), tally.different == 0);
        (tally.different, tally.broken)
    }

    #[test]
    fn the_rule_is_inclusive_and_measures_from_the_hosts_magnitude() {
        for (host, device, expected) in [
            (0x3f80, 0x3f81, (1, 0)),
            (0x3f80, 0x3f82, (1, 1)),
            (0xbf80, 0xbf81, (1, 0)),
            (0xbf80, 0xc000, (1, 1)),
            (0x0000, 0x0000, (0, 0)),
            (0x0000, 0x8000, (1, 0)),
            (0x0000, 0x0001, (1, 1)),
            (0x7f80, 0x7f7f, (1, 1)),
            (0x7f80, 0xff80, (1, 1)),
            (0x7fc0, 0x7f80, (1, 1)),
            (0x3f80, 0x7fc0, (1, 1)),
            (0x7fc0, 0xffff, (0, 0)),
        ] {
            assert_eq!(counts(false, [0, 0], &[host], device), expected, "{host:#x} {device:#x}");
        }
    }

    #[test]
    fn one_wrong_level_is_enough_and_two_count_once() {
        assert_eq!(counts(false, [0, 0], &[7, 7, 9], 7), (1, 1));
        assert_eq!(counts(false, [0, 0], &[9, 9, 7], 7), (1, 1));
    }

    #[test]
    fn the_reference_catches_a_mistake_that_both_sides_make() {
        let (minus_two, three, half) = (0xc000, 0x4040, 0x3f00);
        assert_eq!(counts(true, [minus_two, three], &[0xc0c0], 0xc0c0), (0, 0));
        assert_eq!(counts(true, [minus_two, three], &[0xc0e0], 0xc0e0), (1, 1));
        // Half of 255 units is a subnormal tie: 127 is within 1/128, but only 128 is right.
        assert_eq!(counts(true, [0x00ff, half], &[0x0080], 0x0080), (0, 0));
        assert_eq!(counts(true, [0x00ff, half], &[0x007f], 0x007f), (1, 1));
        assert_eq!(counts(true, [0x00ff, half], &[0x7fc0], 0x7fc0), (1, 1));
        assert_eq!(counts(true, [0x7fc0, half], &[half as u16], half as u16), (1, 1));
    }

    #[test]
    fn a_result_that_neither_side_wrote_fails() {
        let idle = Host { name: String::new(), run: Box::new(|_, _| ()) };
        let poison = [u16::from_ne_bytes([POISON; 2])];
        let tally =
            product(false, vec![idle]).judge(&Batch::Listed(vec![[0; 3]]), 0, cast_slice(&poison));
        assert_eq!(tally.different, 1);
    }

    #[test]
    fn the_earliest_failure_is_kept_in_any_order_of_launches() {
        let (case, batch) = (product(false, vec![constant(&7)]), Batch::Listed(vec![[0; 3]; 3]));
        let judge = |position, results: &[u16]| case.judge(&batch, position, cast_slice(results));
        let first = |tally: &Tally| tally.first_failure.clone().unwrap();
        let (mismatch, overrun) = (judge(10, &[7, 7, 9]), judge(20, &[7; 4]));
        assert!(matches!(first(&overrun), (23, Failure::Overrun { len: 3 })));
        for [mut sum, part] in [[mismatch.clone(), overrun.clone()], [overrun, mismatch]] {
            Case::merge(&mut sum, part);
            assert!(matches!(first(&sum), (12, Failure::Mismatch { device: 9, .. })));
            assert_eq!((sum.checked, sum.different, sum.broken), (6, 1, 1));
        }
    }

    #[test]
    fn checking_nothing_is_no_pass() {
        assert!(!Tally::default().passed());
    }
}
