//! The suites, and the options that choose from them.

mod hip;
mod narrow;
pub mod reduce;
mod scalar;
mod sweep;

use std::sync::Arc;

use crate::device::{Device, Source};
use crate::host::Host;
use crate::inputs::Inputs;
use crate::{Choice, Element, Kernel, Op, Reduction, Routine};

/// A set of checks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum Suite {
    /// The checks of HIP's bfloat16 test: scalars and the device against an f32 reference
    Hip,
    /// Every element-wise slice kernel, at every vector level, against the device
    Sweep,
    /// The conversions of FP8, FP6, FP4, E8M0 and MXFP4, at every vector level, against the device
    Narrow,
    /// The shader library's scalar functions that its functions on pairs do not call
    Scalar,
    /// The device's max, sum and dot against the host's, and against f64
    Reduce,
}

/// What to check. The default is everything, on samples.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Options {
    /// Sweep every input of each kernel that has at most 2^32, and a larger sample of the others
    #[arg(long)]
    pub exhaustive: bool,
    /// Run one suite
    #[arg(long)]
    pub suite: Option<Suite>,
    /// Which kernels.
    #[command(flatten)]
    pub only: Choice,
    /// The seed of the random inputs
    #[arg(long, default_value_t)]
    pub seed: u64,
}

/// One kernel with its inputs, and what its results are compared with.
pub(crate) struct Case {
    pub suite: Suite,
    pub kernel: Kernel,
    pub inputs: Arc<Inputs>,
    pub hosts: Vec<Host>,
    /// What the device runs, if not its own kernel.
    pub source: Option<Source>,
    /// Whether results are also held to a [`Reference`](crate::Reference).
    pub has_reference: bool,
}

impl Options {
    pub(crate) fn cases(&self, device: &dyn Device) -> Vec<Case> {
        let chosen = |suite| move |&kernel: &Kernel| self.admits(suite, Routine::Map(kernel));
        let hip = hip::kernels().filter(chosen(Suite::Hip));
        let sweep = sweep::kernels().filter(chosen(Suite::Sweep));
        let narrow = narrow::kernels().filter(chosen(Suite::Narrow));
        let narrow = narrow.filter(|kernel| device.lacks(kernel.format).is_none());
        let scalar = scalar::kernels(device.info().language).filter(chosen(Suite::Scalar));
        hip.map(|kernel| hip::case(kernel, self.seed))
            .chain(sweep.map(|kernel| sweep::case(kernel, self)))
            .chain(narrow.map(|kernel| narrow::case(kernel, self)))
            .chain(scalar.map(|kernel| scalar::case(kernel, self)))
            .collect()
    }

    /// Why `device` cannot run some of the chosen checks.
    pub(crate) fn skipped(&self, device: &dyn Device) -> Vec<&'static str> {
        let chosen =
            narrow::kernels().filter(|&each| self.admits(Suite::Narrow, Routine::Map(each)));
        let mut reasons: Vec<_> = chosen.filter_map(|kernel| device.lacks(kernel.format)).collect();
        reasons.sort();
        reasons.dedup();
        reasons
    }

    pub(crate) fn reductions(&self) -> Vec<Reduction> {
        Reduction::all().filter(|&each| self.admits(Suite::Reduce, Routine::Reduce(each))).collect()
    }

    fn admits(&self, suite: Suite, routine: Routine) -> bool {
        self.suite.is_none_or(|wanted| wanted == suite) && self.only.admits(routine)
    }
}

const HALVES: &[Element] = &[Element::Bf16, Element::F16];

fn each_pairing(formats: &[Element], ops: &[Op]) -> impl Iterator<Item = Kernel> {
    formats.iter().flat_map(move |&format| ops.iter().map(move |&op| Kernel { format, op }))
}
