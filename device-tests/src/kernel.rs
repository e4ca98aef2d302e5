//! What a kernel computes, and the shape of its arguments.

use std::fmt;

use crate::Element;

/// An element-wise operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, strum::Display)]
#[value(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[expect(missing_docs, reason = "each means what its namesake in `demifloat` means")]
pub enum Op {
    FromF32,
    FromF32TiesToEven,
    FromF32TowardZero,
    ToF32,
    Add,
    Sub,
    Mul,
    Div,
    Fma,
    Sqrt,
    Max,
    Min,
    Clamp,
    Abs,
    Neg,
    Square,
    Relu,
    Increment,
    Decrement,
    AddAssign,
    SubAssign,
    MulAssign,
    DivAssign,
}

impl Op {
    /// The operation that this one is another way to write, or itself.
    pub(crate) fn plain(self) -> Self {
        match self {
            Self::FromF32TiesToEven => Self::FromF32,
            Self::AddAssign => Self::Add,
            Self::SubAssign => Self::Sub,
            Self::MulAssign => Self::Mul,
            Self::DivAssign => Self::Div,
            other => other,
        }
    }
}

/// One operation for one type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kernel {
    /// The type computed in. For a conversion, the side that is not f32.
    pub format: Element,
    /// What is computed.
    pub op: Op,
}

impl Kernel {
    /// The types that the kernel reads and writes.
    pub fn signature(self) -> Signature {
        let format = self.format;
        let (input, arity, output) = match self.op.plain() {
            Op::FromF32 | Op::FromF32TowardZero => (Element::F32, 1, format),
            Op::ToF32 => (format, 1, Element::F32),
            Op::Add | Op::Sub | Op::Mul | Op::Div | Op::Max | Op::Min => (format, 2, format),
            Op::Fma | Op::Clamp => (format, 3, format),
            _ => (format, 1, format),
        };
        Signature { input, arity, output }
    }
}

/// The kernel's name in device code, such as `bf16_add`.
impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}_{}", self.format, self.op)
    }
}

/// The most operands that a kernel takes.
pub const MAX_ARITY: usize = 3;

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
    pub fn domain(self) -> Option<u64> {
        let bits = self.input.bits() * self.arity as u32;
        (bits <= 32).then(|| 1 << bits)
    }
}
