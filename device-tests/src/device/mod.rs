//! The interface to a GPU, and its back ends.
//!
//! A [`Device`] compiles a [`Program`]. Threads may run programs at the same time, each with
//! buffers of its own, so one thread's transfer overlaps another's host work.

mod arrays;
mod buffers;
#[cfg(feature = "cuda")]
mod cuda;
mod discovery;
#[cfg(feature = "cuda")]
pub(crate) mod nvcc;
mod source;
mod webgpu;

use std::fmt;

use anyhow::Result;
use serde::{Deserialize, Serialize};

pub(crate) use arrays::OVERRUN;
pub use arrays::{Array, ArrayProgram, Arrays, MAX_LEN, Shape};
pub use buffers::{MAX_BATCH, POISON};
pub use discovery::{Inventory, Selection};
pub use source::{Entry, Language, Source};

use crate::{Batch, Element, Kernel, Routine, Signature};

/// Threads in a workgroup or block.
const GROUP_SIZE: u32 = 256;

pub(crate) const SOFTWARE_CAVEAT: &str =
    "This is a software adapter, so the result says nothing about a real GPU.";

/// What a device is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Info {
    /// The API and a number, such as `vulkan:0` or `cuda:1`.
    pub id: String,
    /// The driver's name for the device.
    pub name: String,
    /// The driver and its version. For CUDA, also those of the API and of nvcc.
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

/// A part of a device language that some devices lack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Extension {
    /// `enable f16;`
    #[strum(to_string = "WGSL's f16 extension")]
    WgslF16,
    /// `frexp` on f16, which wgpu 31 refuses because it gives the exponent a 16-bit type.
    #[strum(to_string = "frexp for f16, which wgpu does not compile")]
    WgslF16Frexp,
    /// `__hfma` on `__nv_bfloat16`, from compute capability 8.0.
    #[strum(to_string = "CUDA's bf16 fma")]
    CudaBf16Fma,
    /// `cuda_fp8.h`, `cuda_fp6.h` and `cuda_fp4.h`.
    #[strum(to_string = "the FP8, FP6 and FP4 headers of CUDA 12.8")]
    CudaNarrowTypes,
}

/// A GPU, reached through one API.
pub trait Device: Send + Sync {
    /// What the device is.
    fn info(&self) -> &Info;

    /// Whether source text may use `extension`.
    fn has(&self, extension: Extension) -> bool;

    /// Why it has none of our own kernels for `format`, if so.
    fn lacks(&self, format: Element) -> Option<&'static str> {
        use {Element::*, Language::*};
        match (self.info().language, format) {
            (Wgsl, E8m0) => Some("the shader library has e8m0 only as the scale of mxfp4"),
            (Wgsl, _) | (Cuda, Bf16 | F16 | F32 | I8) => None,
            (Cuda, F8e4m3fnuz | F8e5m2fnuz) => Some("CUDA has no fnuz types"),
            (Cuda, Mxfp4) => Some("CUDA has no conversion for mxfp4"),
            (Cuda, _) if self.has(Extension::CudaNarrowTypes) => None,
            (Cuda, _) => Some("FP8, FP6, FP4 and e8m0 need nvcc 12.8 or later"),
        }
    }

    /// One of our own kernels.
    fn load(&self, kernel: Kernel) -> Result<Box<dyn Program>>;

    /// One of our own routines, for arrays that stay on the device. An element-wise one is the
    /// kernel that [`Self::load`] gives.
    fn prepare(&self, routine: Routine) -> Result<Box<dyn ArrayProgram>>;

    /// A program for each of `entries`, in their order.
    ///
    /// WGSL may call [`demifloat::wgsl`], and CUDA has `__half` and `__nv_bfloat16`. CUDA source is trusted
    /// as any code of the program is: nothing keeps it within its buffers on the device.
    fn compile(&self, source: &Source, entries: &[Entry]) -> Result<Vec<Box<dyn Program>>>;

    /// The program for the scalar function `op` of `source`.
    fn compile_op(&self, source: &Source, signature: Signature) -> Result<Box<dyn Program>> {
        Ok(self.compile(source, &[Entry::op(signature)])?.remove(0))
    }
}

/// A compiled kernel.
pub trait Program: Send + Sync {
    /// Fills the results with [`POISON`], runs the kernel, and lends `inspect` the packed results
    /// followed by a guard of bytes that should still be poison.
    ///
    /// It waits for as long as the kernel takes.
    fn run(&self, batch: &Batch, inspect: &mut dyn FnMut(&[u8])) -> Result<()>;
}

fn groups_for(threads: usize) -> u32 {
    threads.div_ceil(GROUP_SIZE as usize) as u32
}
