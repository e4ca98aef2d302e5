//! What a device can do to whole arrays.

use std::fmt;

use crate::{Element, Kernel, Op, Signature};

/// An operation that turns whole arrays into one `f32`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum Fold {
    /// The greatest element. NaN is skipped and -0 is below +0. NaN if no number remains
    Max,
    /// The sum of the elements
    Sum,
    /// The sum of the products of two arrays
    Dot,
}

/// One [`Fold`] for one type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reduction {
    /// The type of the elements.
    pub format: Element,
    /// What is computed.
    pub fold: Fold,
}

impl Reduction {
    /// Every reduction that the devices have.
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        let of = |format| [Fold::Max, Fold::Sum, Fold::Dot].map(|fold| Self { format, fold });
        Element::HALVES.iter().copied().flat_map(of)
    }

    /// How many arrays it takes.
    pub(crate) fn arity(self) -> usize {
        if self.fold == Fold::Dot { 2 } else { 1 }
    }
}

/// Work on whole arrays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Routine {
    /// The device's quickest copy of an array of bytes, which must be whole words: the driver's
    /// own in CUDA, and a plain kernel in wgpu.
    Copy,
    /// An element-wise kernel.
    Map(Kernel),
    /// A reduction.
    Reduce(Reduction),
}

impl Routine {
    /// The types that it reads and writes.
    pub fn signature(self) -> Signature {
        match self {
            Self::Copy => Signature { input: Element::I8, arity: 1, output: Element::I8 },
            Self::Map(kernel) => kernel.signature(),
            Self::Reduce(reduction) => Signature {
                input: reduction.format,
                arity: reduction.arity(),
                output: Element::F32,
            },
        }
    }

    /// How many results it gives for arrays of `len` elements.
    pub(crate) fn results(self, len: usize) -> usize {
        if matches!(self, Self::Reduce(_)) { 1 } else { len }
    }
}

/// The name in device code, such as `bf16_add` or `f16_reduce_sum`.
impl fmt::Display for Routine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Copy => f.write_str("copy"),
            Self::Map(kernel) => kernel.fmt(f),
            Self::Reduce(Reduction { format, fold }) => write!(f, "{format}_reduce_{fold}"),
        }
    }
}

/// A choice among the kernels. The default is all of them.
#[derive(Clone, Copy, Debug, Default, clap::Args)]
pub struct Choice {
    /// Only this type
    #[arg(long)]
    pub format: Option<Element>,
    /// Only this element-wise operation
    #[arg(long, hide_possible_values = true)]
    pub op: Option<Op>,
    /// Only this reduction
    #[arg(long, conflicts_with = "op")]
    pub reduction: Option<Fold>,
}

impl Choice {
    pub(crate) fn admits(self, routine: Routine) -> bool {
        let (format, op, fold) = match routine {
            Routine::Copy => (None, None, None),
            Routine::Map(Kernel { format, op }) => (Some(format), Some(op), None),
            Routine::Reduce(Reduction { format, fold }) => (Some(format), None, Some(fold)),
        };
        (self.format.is_none() || self.format == format)
            && (self.op.is_none() || self.op == op)
            && (self.reduction.is_none() || self.reduction == fold)
    }
}
