//! The suites, and the options that choose from them.

mod hip;
mod narrow;
pub mod reduce;
mod scalar;
mod sweep;

use std::collections::BTreeSet;
use std::iter::repeat;
use std::sync::Arc;

use crate::device::{Device, Source};
use crate::host::Host;
use crate::inputs::Inputs;
use crate::{Choice, Kernel, Reduction, Routine};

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
    /// Why `device` has none of the chosen checks, if so.
    pub fn nothing_for(&self, device: &dyn Device) -> Option<String> {
        let is_empty =
            self.kernels(device).all(|(_, kernel)| device.lacks(kernel.format).is_some());
        (is_empty && self.reductions().is_empty()).then(|| {
            let reasons: String =
                self.skipped(device).iter().map(|why| format!(": {why}")).collect();
            format!("no check has this combination of options on {}{reasons}", device.info().id)
        })
    }

    pub(crate) fn cases(&self, device: &dyn Device) -> Vec<Case> {
        let case = |(suite, kernel)| match suite {
            Suite::Hip => hip::case(kernel, self.seed),
            Suite::Scalar => scalar::case(kernel, self),
            _ => Case { suite, ..sweep::case(kernel, self) },
        };
        let kernels = self.kernels(device);
        kernels.filter(|(_, kernel)| device.lacks(kernel.format).is_none()).map(case).collect()
    }

    /// Why `device` cannot run some of the chosen checks.
    pub(crate) fn skipped(&self, device: &dyn Device) -> BTreeSet<&'static str> {
        self.kernels(device).filter_map(|(_, kernel)| device.lacks(kernel.format)).collect()
    }

    /// The chosen element-wise checks, whether or not `device` has their formats.
    fn kernels(&self, device: &dyn Device) -> impl Iterator<Item = (Suite, Kernel)> {
        (repeat(Suite::Hip).zip(hip::kernels()))
            .chain(repeat(Suite::Sweep).zip(sweep::kernels()))
            .chain(repeat(Suite::Narrow).zip(narrow::kernels()))
            .chain(repeat(Suite::Scalar).zip(scalar::kernels(device.info().language)))
            .filter(|&(suite, kernel)| self.admits(suite, Routine::Map(kernel)))
    }

    pub(crate) fn reductions(&self) -> Vec<Reduction> {
        Reduction::all().filter(|&each| self.admits(Suite::Reduce, Routine::Reduce(each))).collect()
    }

    fn admits(&self, suite: Suite, routine: Routine) -> bool {
        self.suite.is_none_or(|wanted| wanted == suite) && self.only.admits(routine)
    }
}
