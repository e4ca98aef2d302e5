//! Where a launch's data lies, which is the same on every back end.

use std::sync::Mutex;

use anyhow::{Result, ensure};

use crate::{Batch, Element, MAX_ARITY, Signature};

/// The byte that fills the results before each launch.
pub const POISON: u8 = 0xa5;

/// The most inputs in one launch.
pub const MAX_BATCH: usize = 1 << 21;

/// Poisoned words after the results, where a write past the end shows.
const GUARD_WORDS: usize = 64;

/// Each column starts a cache line, and ends with a whole vector.
const ALIGNMENT_WORDS: usize = 32;

/// The part of the buffers that one launch uses.
#[derive(Clone, Copy)]
pub struct Extent {
    pub signature: Signature,
    pub len: usize,
}

impl Extent {
    pub const LARGEST: Self = Self {
        signature: Signature { input: Element::F32, arity: MAX_ARITY, output: Element::F32 },
        len: MAX_BATCH,
    };

    /// Never more than [`Self::LARGEST`].
    pub fn of(signature: Signature, batch: &Batch) -> Result<Self> {
        let (len, arity) = (batch.len(), signature.arity);
        ensure!((1..=MAX_BATCH).contains(&len), "a batch has 1 to {MAX_BATCH} inputs, not {len}");
        ensure!(arity <= MAX_ARITY, "a kernel has at most {MAX_ARITY} operands, not {arity}");
        Ok(Self { signature, len })
    }

    /// Words from one operand's column to the next.
    pub fn stride(self) -> usize {
        self.signature.input.words(self.len).next_multiple_of(ALIGNMENT_WORDS)
    }

    pub fn operand_words(self) -> usize {
        self.signature.arity * self.stride()
    }

    pub fn result_words(self) -> usize {
        self.signature.output.words(self.len) + GUARD_WORDS
    }

    pub fn pack_operands(self, batch: &Batch) -> Vec<u32> {
        let mut words = vec![0; self.operand_words()];
        for (column, array) in words.chunks_mut(self.stride()).enumerate() {
            batch.pack(self.signature.input, column, 0..self.len, bytemuck::cast_slice_mut(array));
        }
        words
    }
}

/// Buffers that no thread is using. Allocating them takes far longer than a launch.
pub struct Pool<T>(Mutex<Vec<T>>);

impl<T> Pool<T> {
    pub fn new() -> Self {
        Self(Mutex::default())
    }

    /// Buffers that saw an error are in an unknown state, and do not come back.
    pub fn lend(
        &self,
        allocate: impl FnOnce() -> Result<T>,
        work: impl FnOnce(&mut T) -> Result<()>,
    ) -> Result<()> {
        let idle = || self.0.lock().expect("nothing panics with the lock held");
        let spare = idle().pop();
        let mut buffers = spare.map_or_else(allocate, Ok)?;
        work(&mut buffers)?;
        idle().push(buffers);
        Ok(())
    }
}
