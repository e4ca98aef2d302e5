//! The suites, and the options that choose from them.

mod hip;
pub mod reduce;
mod scalar;
mod sweep;

use std::sync::Arc;

use crate::device::{Language, Source};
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
    pub(crate) fn cases(&self, language: Language) -> Vec<Case> {
        let chosen = |suite| move |&kernel: &Kernel| self.admits(suite, Routine::Map(kernel));
        let hip = hip::kernels().filter(chosen(Suite::Hip));
        let sweep = sweep::kernels().filter(chosen(Suite::Sweep));
        let scalar = scalar::kernels(language).filter(chosen(Suite::Scalar));
        hip.map(|kernel| hip::case(kernel, self.seed))
            .chain(sweep.map(|kernel| sweep::case(kernel, self)))
            .chain(scalar.map(|kernel| scalar::case(kernel, self)))
            .collect()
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
