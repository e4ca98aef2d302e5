//! The suites, and the options that choose from them.

mod hip;
mod sweep;

use std::sync::Arc;

use anyhow::{Result, ensure};

use crate::host::Host;
use crate::inputs::Inputs;
use crate::{Element, Kernel, Op};

/// A set of checks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum Suite {
    /// The checks of HIP's bfloat16 test: scalars and the device against an f32 reference
    Hip,
    /// Every element-wise slice kernel, at every vector level, against the device
    Sweep,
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
    /// Check one type
    #[arg(long)]
    pub format: Option<Element>,
    /// Check one operation
    #[arg(long)]
    pub op: Option<Op>,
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
    /// Whether results are also held to a [`Reference`](crate::Reference).
    pub has_reference: bool,
}

impl Options {
    pub(crate) fn cases(&self) -> Result<Vec<Case>> {
        let hip =
            self.chosen(Suite::Hip, hip::kernels()).map(|kernel| hip::case(kernel, self.seed));
        let sweep =
            self.chosen(Suite::Sweep, sweep::kernels()).map(|kernel| sweep::case(kernel, self));
        let cases: Vec<_> = hip.chain(sweep).collect();
        ensure!(!cases.is_empty(), "no check has this combination of --suite, --format and --op");
        Ok(cases)
    }

    fn chosen(
        &self,
        suite: Suite,
        kernels: impl Iterator<Item = Kernel>,
    ) -> impl Iterator<Item = Kernel> {
        kernels.filter(move |kernel| {
            self.suite.is_none_or(|wanted| wanted == suite)
                && self.format.is_none_or(|wanted| wanted == kernel.format)
                && self.op.is_none_or(|wanted| wanted == kernel.op)
        })
    }
}

const HALVES: &[Element] = &[Element::Bf16, Element::F16];

fn each_pairing(formats: &[Element], ops: &[Op]) -> impl Iterator<Item = Kernel> {
    formats.iter().flat_map(move |&format| ops.iter().map(move |&op| Kernel { format, op }))
}
