//! Running a harnessed function over a batch.

use std::sync::{Arc, OnceLock};

use anyhow::{Context as _, Result, anyhow};
use cust::context::{Context, CurrentContext};
use cust::error::CudaResult;
use cust::launch;
use cust::memory::{AsyncCopyDestination, CopyDestination, DeviceBuffer, LockedBuffer};
use cust::module::Module;
use cust::stream::{Stream, StreamFlags};

use crate::device::buffers::{Extent, Pool};
use crate::device::{GROUP_SIZE, POISON, Program, groups_for};
use crate::{Batch, Signature};

/// What all programs of one device share.
pub struct Gpu {
    device: cust::device::Device,
    pool: Pool<Buffers>,
    /// Opened on first use, since a context costs device memory.
    context: OnceLock<CudaResult<Context>>,
}

impl Gpu {
    pub fn new(device: cust::device::Device) -> Self {
        Self { device, pool: Pool::new(), context: OnceLock::new() }
    }

    /// Makes this the device that the calling thread's CUDA calls go to.
    pub fn enter(&self) -> Result<()> {
        let context = self.context.get_or_init(|| Context::new(self.device));
        let context =
            context.as_ref().map_err(|error| anyhow!("cannot open the device: {error}"))?;
        Ok(CurrentContext::set_current(context)?)
    }
}

pub struct CudaProgram {
    pub gpu: Arc<Gpu>,
    pub module: Arc<Module>,
    pub name: String,
    pub signature: Signature,
    /// The inputs that a block takes.
    pub tile: usize,
}

impl Program for CudaProgram {
    fn run(&self, batch: &Batch, inspect: &mut dyn FnMut(&[u8])) -> Result<()> {
        let extent = Extent::of(self.signature, batch)?;
        self.gpu.enter()?;
        self.gpu.pool.lend(Buffers::allocate, |buffers| {
            // SAFETY: the next line waits for the stream, even after an error.
            let enqueued = unsafe { buffers.enqueue(self, batch, extent) };
            buffers.stream.synchronize().context("the kernel failed, or the device was lost")?;
            enqueued?;
            inspect(bytemuck::cast_slice(&buffers.readback[..extent.result_words()]));
            Ok(())
        })
    }
}

/// Large enough for any [`Extent`].
struct Buffers {
    stream: Stream,
    operands: DeviceBuffer<u32>,
    results: DeviceBuffer<u32>,
    readback: LockedBuffer<u32>,
}

impl Buffers {
    fn allocate() -> Result<Self> {
        let largest = Extent::LARGEST;
        Ok(Self {
            stream: Stream::new(StreamFlags::DEFAULT, None)?,
            operands: DeviceBuffer::zeroed(largest.operand_words())?,
            results: DeviceBuffer::zeroed(largest.result_words())?,
            readback: LockedBuffer::new(&0, largest.result_words())?,
        })
    }

    /// # Safety
    ///
    /// The buffers must be left alone until the stream is idle.
    unsafe fn enqueue(
        &mut self,
        program: &CudaProgram,
        batch: &Batch,
        extent: Extent,
    ) -> Result<()> {
        let CudaProgram { module, name, signature, tile, .. } = program;
        let stream = &self.stream;
        let map =
            module.get_function(name).with_context(|| format!("no kernel is named {name}"))?;
        let (operands, stride) = (self.operands.as_device_ptr(), extent.stride() as u32);
        match *batch {
            Batch::Listed(_) => {
                let words = extent.pack_operands(batch);
                // This copy is on the default stream, which ours waits for.
                self.operands.index(..words.len()).copy_from(&words)?;
            }
            Batch::Counted { first, .. } => {
                let (arity, bits) = (signature.arity as u32, signature.input.bits());
                let grid = groups_for(extent.stride());
                // SAFETY: the arguments match the kernel's, which writes `arity * stride` words.
                unsafe {
                    launch!(module.harness_count<<<grid, GROUP_SIZE, 0, stream>>>(
                        operands, stride, first, arity, bits
                    ))?;
                }
            }
        }
        let mut results = self.results.index(..extent.result_words());
        let (grid, len) = (extent.len.div_ceil(*tile) as u32, extent.len as u32);
        // SAFETY: each element-wise kernel has these arguments, and touches `len` elements of each
        // column. The stream orders the three steps, and the caller keeps the buffers for them.
        // A user's `op` gets only values, and is trusted not to make up an address.
        unsafe {
            results.set_8_async(POISON, stream)?;
            launch!(map<<<grid, GROUP_SIZE, 0, stream>>>(
                operands, stride, results.as_device_ptr(), len
            ))?;
            results.async_copy_to(&mut self.readback[..results.len()], stream)?;
        }
        Ok(())
    }
}
