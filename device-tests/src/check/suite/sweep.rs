//! Every element-wise kernel, at every host level, against the device.

use super::{Case, Options, Suite};
use crate::Op::*;
use crate::host::{HALF_SLICE_OPS, Host};
use crate::inputs::{Inputs, LARGE_SAMPLE};
use crate::kernel::each_pairing;
use crate::{Element, Kernel, Op};

/// Random inputs by default. A kernel with no more inputs than this is tried on them all.
const SAMPLE: u64 = 1 << 20;

/// These have no slice kernel.
const TESTS: &[Op] = &[Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual, IsNan];

pub fn kernels() -> impl Iterator<Item = Kernel> {
    each_pairing(Element::HALVES, HALF_SLICE_OPS)
        .chain(each_pairing(Element::HALVES, TESTS))
        .chain(each_pairing(&[Element::F32], &[Abs, Neg, Square, Relu]))
        .chain(each_pairing(&[Element::I8], &[Relu]))
}

pub fn case(kernel: Kernel, options: &Options) -> Case {
    let random = if options.exhaustive { LARGE_SAMPLE } else { SAMPLE };
    let inputs = match kernel.signature().domain() {
        _ if kernel.signature().input.is_narrow() => Inputs::all_codes(kernel.signature()),
        Some(domain) if options.exhaustive || domain <= SAMPLE => Inputs::all(domain),
        _ => Inputs::sample(kernel, Vec::new(), random, options.seed),
    };
    let hosts =
        if TESTS.contains(&kernel.op) { vec![Host::scalar(kernel)] } else { Host::levels(kernel) };
    Case {
        suite: Suite::Sweep,
        kernel,
        inputs: inputs.into(),
        hosts,
        source: None,
        has_reference: false,
    }
}
