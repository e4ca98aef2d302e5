//! What a kernel computes, and the shape of its arguments.

use std::fmt;

use crate::layout::Layout;
use crate::op::Overflow;
use crate::{Element, MAX_ARITY, Op};

/// One operation for one type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Kernel {
    /// The type computed in. For a conversion, the side that the operation does not name.
    pub format: Element,
    /// What is computed.
    pub op: Op,
}

impl Kernel {
    /// The types that the kernel reads and writes.
    pub fn signature(self) -> Signature {
        let [input, output] =
            [self.op.source(), self.op.target()].map(|x| x.unwrap_or(self.format));
        Signature { input, arity: self.op.arity(), output }
    }

    /// The layout of the results, if overflow gives its largest number.
    pub(crate) fn saturation(self) -> Option<Layout> {
        self.signature().output.layout().filter(|layout| match self.op.overflow() {
            Overflow::Saturating => true,
            Overflow::Default if self.op.converts() => !layout.has_infinity(),
            Overflow::Default | Overflow::OrNan => !layout.has_nan(),
        })
    }
}

pub(crate) fn each_pairing(formats: &[Element], ops: &[Op]) -> impl Iterator<Item = Kernel> {
    formats.iter().flat_map(move |&format| ops.iter().map(move |&op| Kernel { format, op }))
}

/// The kernel's name in device code, such as `bf16_add`.
impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}_{}", self.format, self.op)
    }
}

/// What device code and reports call the operands.
pub(crate) const OPERAND_NAMES: [&str; MAX_ARITY] = ["a", "b", "c"];

/// The types of an element-wise function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Signature {
    /// The type of every operand.
    pub input: Element,
    /// How many operands there are: from 1 to [`MAX_ARITY`].
    pub arity: usize,
    /// The type of the result.
    pub output: Element,
}

impl Signature {
    /// How many inputs there are, if few enough to try them all.
    pub(crate) fn domain(self) -> Option<u64> {
        let bits = self.input.code_bits() * self.arity as u32;
        (bits <= 32).then(|| 1 << bits)
    }
}
