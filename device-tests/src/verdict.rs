//! Judging one launch's results.

use std::array;

use bytemuck::{cast_slice, cast_slice_mut};

use crate::device::POISON;
use crate::suite::Case;
use crate::{Batch, MAX_ARITY, Operands, Reference};

/// The relative error that HIP's bfloat16 test allows.
const TOLERANCE: f64 = 1.0 / 128.0;

/// Inputs for each call of a host kernel: few enough to stay in cache, and odd to leave a tail.
const BLOCK: usize = 4099;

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

impl Tally {
    /// Whether something was checked, and everything held.
    pub fn passed(&self) -> bool {
        self.checked > 0 && self.first_failure.is_none()
    }

    pub(crate) fn merge(mut self, other: Self) -> Self {
        self.checked += other.checked;
        self.different += other.different;
        self.broken += other.broken;
        self.worst_error = self.worst_error.max(other.worst_error);
        if let Some((position, failure)) = other.first_failure {
            self.fail(position, || failure);
        }
        self
    }

    fn fail(&mut self, position: u64, failure: impl FnOnce() -> Failure) {
        if self.first_failure.as_ref().is_none_or(|&(first, _)| position < first) {
            self.first_failure = Some((position, failure()));
        }
    }

    /// Compares the device's `results` for a batch that starts at `position` with every host's.
    pub(crate) fn judge(&mut self, case: &Case, batch: &Batch, position: u64, results: &[u8]) {
        let signature = case.kernel.signature();
        let (input, output) = (signature.input, signature.output);
        let (results, guard) = results.split_at(batch.len() * output.bytes());
        // Words, so that they are aligned for every element type.
        let mut operands: [_; MAX_ARITY] = array::from_fn(|_| vec![0_u32; BLOCK]);
        let mut answers = vec![vec![0_u32; BLOCK]; case.hosts.len()];

        for (block, results) in results.chunks(BLOCK * output.bytes()).enumerate() {
            let (start, len) = (block * BLOCK, results.len() / output.bytes());
            let mut columns = [cast_slice::<u32, u8>(&[]); MAX_ARITY];
            for (column, words) in operands[..signature.arity].iter_mut().enumerate() {
                let array = &mut cast_slice_mut(words)[..len * input.bytes()];
                batch.pack(input, column, start..start + len, array);
                columns[column] = array;
            }
            let mut settled = !case.has_reference;
            for (host, words) in case.hosts.iter().zip(&mut answers) {
                let answer = &mut cast_slice_mut(words)[..results.len()];
                // Not the device's poison, or a tail that neither side wrote would match.
                answer.fill(!POISON);
                (host.run)(columns, answer);
                settled &= output.all_identical(answer, results);
            }
            self.checked += len as u64;
            if settled {
                continue;
            }
            for i in 0..len {
                let operands = columns.map(|x| if x.is_empty() { 0 } else { input.read(x, i) });
                let hosts = answers.iter().map(|words| output.read(cast_slice(words), i));
                let position = position + (start + i) as u64;
                self.judge_input(case, position, operands, hosts, output.read(results, i));
            }
        }
        if guard.iter().any(|&byte| byte != POISON) {
            let len = batch.len();
            self.fail(position + len as u64, || Failure::Overrun { len });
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

/// Infinite unless NaN meets NaN, an infinity the same one, and zero a zero.
fn relative_error(value: f64, reference: f64) -> f64 {
    if value == reference || (value.is_nan() && reference.is_nan()) {
        0.0
    } else if value.is_finite() && reference.is_finite() {
        ((value - reference) / reference).abs()
    } else {
        f64::INFINITY
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::host::Host;
    use crate::inputs::Inputs;
    use crate::{Element, Kernel, Op, Suite};

    /// The counts for one bf16 product, given what the hosts and the device made of it.
    fn counts(has_reference: bool, [a, b]: [u32; 2], hosts: &[u16], device: u16) -> (u64, u64) {
        let constant = |&bits: &u16| Host {
            name: String::new(),
            run: Box::new(move |_, out| out.copy_from_slice(&bits.to_le_bytes())),
        };
        let case = Case {
            suite: Suite::Hip,
            kernel: Kernel { format: Element::Bf16, op: Op::Mul },
            inputs: Inputs::all(1),
            hosts: hosts.iter().map(constant).collect(),
            has_reference,
        };
        let mut tally = Tally::default();
        tally.judge(&case, &Batch::Listed(vec![[a, b, 0]]), 0, bytemuck::bytes_of(&device));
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
    }

    #[test]
    fn checking_nothing_is_no_pass() {
        assert!(!Tally::default().passed());
    }
}
