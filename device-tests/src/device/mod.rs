//! The interface to a GPU, and its back ends.
//!
//! A [`Device`] compiles a [`Program`]. Each thread that runs the program has a [`Launcher`] with
//! buffers of its own, so one thread's transfer overlaps another's host work.

#[cfg(feature = "cuda")]
mod cuda;
mod discovery;
mod webgpu;

use std::fmt;

use anyhow::{Result, ensure};

pub use discovery::{Inventory, Selection};

use crate::{Batch, Kernel, Signature};

/// The byte that fills the results before each launch.
pub const POISON: u8 = 0xa5;

/// Poisoned words after the results, where a write past the end shows.
const GUARD_WORDS: usize = 64;

/// Threads in a workgroup or block.
const GROUP_SIZE: u32 = 256;

/// The language of a device's kernels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// WGSL, through wgpu.
    Wgsl,
    /// CUDA C++, through nvcc and cust.
    Cuda,
}

/// What a device is.
#[derive(Clone, Debug)]
pub struct Info {
    /// The API and a number, such as `vulkan:0` or `cuda:1`.
    pub id: String,
    /// The driver's name for the device.
    pub name: String,
    /// The driver and its version.
    pub driver: String,
    /// Whether it is a program on the host's processor, and no GPU.
    pub software: bool,
    /// What [`Device::compile`] takes.
    pub language: Language,
}

impl fmt::Display for Info {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = if self.software { "software adapter" } else { "GPU" };
        write!(f, "{}  {} ({kind}; {})", self.id, self.name, self.driver)
    }
}

/// A GPU, reached through one API.
pub trait Device: Send + Sync {
    /// What the device is.
    fn info(&self) -> &Info;

    /// One of our own kernels.
    fn load(&self, kernel: Kernel) -> Result<Box<dyn Program + '_>>;

    /// A kernel from source text that defines `op` on bit patterns, with a parameter for each
    /// operand: `fn op(a: u32, b: u32) -> u32` or `__device__ unsigned op(unsigned a, unsigned b)`.
    ///
    /// WGSL may call [`demifloat::wgsl`], and CUDA has `__half` and `__nv_bfloat16`.
    fn compile(&self, signature: Signature, source: &str) -> Result<Box<dyn Program + '_>>;
}

/// A compiled kernel.
pub trait Program: Sync {
    /// Buffers for batches of up to `capacity` inputs, for use on the calling thread.
    fn launcher(&self, capacity: usize) -> Result<Box<dyn Launcher + '_>>;
}

/// A kernel with its buffers.
pub trait Launcher {
    /// Fills the results with [`POISON`], runs the kernel, and lends `inspect` the packed results
    /// followed by a guard of bytes that should still be poison.
    fn run(&mut self, batch: &Batch, inspect: &mut dyn FnMut(&[u8])) -> Result<()>;
}

/// Where a launch's data lies, which is the same on every back end.
#[derive(Clone, Copy)]
struct Extent {
    signature: Signature,
    len: usize,
}

impl Extent {
    /// The part of these buffers that `batch` uses.
    fn holding(self, batch: &Batch) -> Result<Self> {
        let len = batch.len();
        ensure!(
            (1..=self.len).contains(&len),
            "a batch must have 1 to {} inputs, not {len}",
            self.len
        );
        Ok(Self { len, ..self })
    }

    /// Words from one operand's column to the next.
    fn stride(self) -> usize {
        self.signature.input.words(self.len)
    }

    fn operand_words(self) -> usize {
        self.signature.arity * self.stride()
    }

    fn result_words(self) -> usize {
        self.signature.output.words(self.len) + GUARD_WORDS
    }

    fn pack_operands(self, batch: &Batch) -> Vec<u32> {
        let mut words = vec![0; self.operand_words()];
        for (column, array) in words.chunks_mut(self.stride()).enumerate() {
            batch.pack(self.signature.input, column, 0..self.len, bytemuck::cast_slice_mut(array));
        }
        words
    }
}

fn groups_for(threads: usize) -> u32 {
    threads.div_ceil(GROUP_SIZE as usize) as u32
}
