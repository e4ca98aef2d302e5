//! The inputs of one launch.

use std::ops::Range;

use crate::{Element, MAX_ARITY};

/// The bit patterns of one input's operands. Those past the kernel's arity are ignored.
pub type Operands = [u32; MAX_ARITY];

/// The inputs of one launch.
#[derive(Clone, Debug)]
pub enum Batch {
    /// Inputs that the host sends to the device.
    Listed(Vec<Operands>),
    /// Consecutive numbers, each cut into operands from its low end. Host and device each count
    /// them out, so nothing is sent.
    Counted {
        /// The first number.
        first: u32,
        /// How many there are.
        len: usize,
    },
}

impl Batch {
    /// The number of inputs.
    pub fn len(&self) -> usize {
        match self {
            Self::Listed(inputs) => inputs.len(),
            Self::Counted { len, .. } => *len,
        }
    }

    /// Whether there are no inputs.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Packs one operand of a range of inputs into `array`.
    pub(crate) fn pack(
        &self,
        element: Element,
        column: usize,
        range: Range<usize>,
        array: &mut [u8],
    ) {
        match *self {
            Self::Listed(ref inputs) => {
                element.pack(inputs[range].iter().map(|operands| operands[column]), array);
            }
            Self::Counted { first, .. } => {
                let shift = column as u32 * element.bits();
                let numbers = (range.start as u32..range.end as u32).map(|i| first.wrapping_add(i));
                element.pack(numbers.map(|number| number >> shift), array);
            }
        }
    }
}
