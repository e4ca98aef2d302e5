//! The inputs of one launch.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};

use crate::{Element, MAX_ARITY, Signature};

/// Inputs for each call of a host kernel: few enough to stay in cache, and odd to leave a tail.
pub(crate) const BLOCK: usize = 4099;

/// The bit patterns of one input's operands. Those past the kernel's arity are ignored.
pub type Operands = [u32; MAX_ARITY];

/// A packed array for each operand, all of one length. Those past the arity are empty.
pub(crate) type Columns<'a> = [&'a [u8]; MAX_ARITY];

/// At most [`BLOCK`] inputs of a batch, with the device's results for them.
pub(crate) struct Block<'a> {
    /// The index in the batch of the first input.
    pub start: usize,
    pub len: usize,
    pub columns: Columns<'a>,
    pub results: &'a [u8],
}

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

    /// Lays the inputs beside their `results`, a block at a time.
    pub(crate) fn for_each_block(
        &self,
        Signature { input, arity, output }: Signature,
        results: &[u8],
        mut visit: impl FnMut(&Block),
    ) {
        // Words, so that they are aligned for every element type.
        let mut arrays = vec![[0_u32; BLOCK]; arity];
        let blocks = results[..self.len() * output.bytes()].chunks(BLOCK * output.bytes());
        for (start, results) in (0..).step_by(BLOCK).zip(blocks) {
            let len = results.len() / output.bytes();
            let mut columns = [cast_slice::<u32, u8>(&[]); MAX_ARITY];
            for (column, words) in arrays.iter_mut().enumerate() {
                let array = &mut cast_slice_mut(words)[..len * input.bytes()];
                self.pack(input, column, start..start + len, array);
                columns[column] = array;
            }
            visit(&Block { start, len, columns, results });
        }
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
