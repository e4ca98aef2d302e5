//! Arrays that stay on a device, for routines that are timed or that see a whole array.

use std::ops::Range;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::buffers::Extent;
use super::{GROUP_SIZE, Language, POISON};
use crate::Routine;

/// The most elements in an array. Kernels count them in 32 bits.
pub const MAX_LEN: usize = 1 << 31;

/// What it means when [`Arrays::run_guarded`] gives `false`.
pub(crate) const OVERRUN: &str = "the device wrote past the end of its results";

/// What a thread moves at once, on the wider side of a kernel.
const VECTOR_BYTES: usize = 16;

/// As many as a large GPU runs at once. With more, the last few would have it to themselves. The
/// WGSL sums need more registers.
fn most_reducing_groups(language: Language) -> usize {
    match language {
        Language::Cuda => 1024,
        Language::Wgsl => 512,
    }
}

/// A compiled [`Routine`].
pub trait ArrayProgram: Send + Sync {
    /// Arrays of `len` elements, with no set contents, for use on the calling thread. `None` if
    /// they do not fit in the device's memory.
    fn allocate(&self, len: usize) -> Result<Option<Box<dyn Arrays + '_>>>;
}

/// One of a routine's arrays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Array {
    /// The operand with this index.
    Operand(usize),
    /// The results.
    Results,
}

/// A routine with its arrays, each of which has room to spare after its elements.
pub trait Arrays {
    /// The routine and the length.
    fn shape(&self) -> Shape;

    /// Repeats `pattern` over these words of an array. Panics if the array lacks them, or if
    /// either is empty.
    fn write(&mut self, array: Array, words: Range<usize>, pattern: &[u32]) -> Result<()>;

    /// Runs the routine `times` times, one after the other, and gives the time that they took by
    /// the device's own clock, if it has one.
    fn run(&mut self, times: u32) -> Result<Option<Duration>>;

    /// Lends `inspect` these words of the results. Panics if the array lacks them.
    fn read(&mut self, words: Range<usize>, inspect: &mut dyn FnMut(&[u8])) -> Result<()>;

    /// Repeats `pattern` over a whole array.
    fn fill(&mut self, array: Array, pattern: &[u32]) -> Result<()> {
        self.write(array, 0..self.shape().words(array), pattern)
    }

    /// Fills the results with [`POISON`], runs the routine once, and tells whether all that follows
    /// the results is still poison.
    fn run_guarded(&mut self) -> Result<bool> {
        let (words, end) = (self.shape().words(Array::Results), self.shape().result_bytes());
        self.fill(Array::Results, &vec![u32::from_le_bytes([POISON; 4]); words.min(1 << 20)])?;
        self.run(1)?;
        let mut holds = false;
        self.read(end / 4..words, &mut |bytes| {
            holds = bytes[end % 4..].iter().all(|&byte| byte == POISON);
        })?;
        Ok(holds)
    }
}

/// A routine on arrays of one length.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    /// The routine.
    pub routine: Routine,
    /// The elements in each operand.
    pub len: usize,
}

impl Shape {
    pub(super) fn checked(routine: Routine, len: usize) -> Result<Self> {
        let most = if routine == Routine::Copy { 4 * MAX_LEN } else { MAX_LEN };
        ensure!((1..=most).contains(&len), "an array has 1 to {most} elements, not {len}");
        Ok(Self { routine, len })
    }

    /// The size of an array, with its room to spare.
    pub(crate) fn words(self, array: Array) -> usize {
        let extent = |len| Extent { signature: self.routine.signature(), len };
        match array {
            Array::Operand(_) => extent(self.len).stride(),
            Array::Results => extent(self.routine.results(self.len)).result_words(),
        }
    }

    /// The size of the results alone.
    pub(crate) fn result_bytes(self) -> usize {
        self.routine.results(self.len) * self.routine.signature().output.bytes()
    }

    /// The bytes that one run must read and write.
    pub(crate) fn bytes_moved(self) -> usize {
        let signature = self.routine.signature();
        self.len * signature.arity * signature.input.bytes() + self.result_bytes()
    }

    /// The workgroups to launch. A reduction's may take many tiles, to leave few partial results.
    pub(super) fn groups(self, language: Language) -> u32 {
        let tiles = self.len.div_ceil(tile(self.routine));
        let limited = matches!(self.routine, Routine::Reduce(_));
        (if limited { tiles.min(most_reducing_groups(language)) } else { tiles }) as u32
    }
}

/// The elements in a vector.
pub(super) fn lanes(routine: Routine) -> usize {
    let signature = routine.signature();
    match routine {
        Routine::Reduce(_) => VECTOR_BYTES / signature.input.bytes(),
        _ => VECTOR_BYTES / signature.input.bytes().max(signature.output.bytes()),
    }
}

/// The vectors that a thread loads from each operand before it needs the first.
pub(super) fn unroll(routine: Routine) -> usize {
    if matches!(routine, Routine::Reduce(_)) { 4 } else { 1 }
}

/// The elements that a workgroup takes at once.
pub(super) fn tile(routine: Routine) -> usize {
    GROUP_SIZE as usize * unroll(routine) * lanes(routine)
}

/// Cuts `range` wherever a multiple of `step` after `origin` falls.
pub(super) fn pieces(
    range: Range<usize>,
    origin: usize,
    step: usize,
) -> impl Iterator<Item = Range<usize>> {
    let starts = (range.start - (range.start - origin) % step..range.end).step_by(step);
    starts.map(move |start| start.max(range.start)..range.end.min(start + step))
}
