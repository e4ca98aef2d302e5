//! NVIDIA GPUs, through cust. nvcc compiles the kernels at run time, for the GPU at hand.

use std::fs;
use std::process::Command;
use std::sync::{Arc, OnceLock};

use anyhow::{Context as _, Result, anyhow, ensure};
use cust::context::{Context, CurrentContext};
use cust::device::DeviceAttribute;
use cust::error::CudaResult;
use cust::memory::{AsyncCopyDestination, CopyDestination, DeviceBuffer, LockedBuffer};
use cust::module::Module;
use cust::stream::{Stream, StreamFlags};
use cust::{CudaApiVersion, CudaFlags, launch};

use super::{Device, Extent, GROUP_SIZE, Info, Language, Launcher, POISON, Program, groups_for};
use crate::{Batch, Kernel, Signature};

const HARNESS: &str = include_str!("../../kernels/harness.cuh");
const ELEMENTWISE: &str = include_str!("../../kernels/elementwise.cu");

pub fn devices() -> Result<Vec<Box<dyn Device>>> {
    cust::init(CudaFlags::empty()).map_err(|error| anyhow!("CUDA did not start: {error:?}"))?;
    let version = CudaApiVersion::get()?;
    let describe = |number| {
        let gpu = cust::device::Device::get_device(number)?;
        let info = Info {
            id: format!("cuda:{number}"),
            name: gpu.name()?,
            driver: format!("CUDA {}.{}", version.major(), version.minor()),
            software: false,
            language: Language::Cuda,
        };
        Ok(Box::new(CudaDevice {
            info,
            gpu,
            context: OnceLock::new(),
            elementwise: OnceLock::new(),
        }) as Box<dyn Device>)
    };
    (0..cust::device::Device::num_devices()?).map(describe).collect()
}

struct CudaDevice {
    info: Info,
    gpu: cust::device::Device,
    /// Opened on first use, since a context costs device memory.
    context: OnceLock<CudaResult<Context>>,
    /// All our own kernels, compiled together on first use because nvcc is slow to start.
    elementwise: OnceLock<Result<Arc<Module>>>,
}

impl CudaDevice {
    /// Makes this the device that the calling thread's CUDA calls go to.
    fn enter(&self) -> Result<()> {
        let context = self.context.get_or_init(|| Context::new(self.gpu));
        let context =
            context.as_ref().map_err(|error| anyhow!("cannot open the device: {error}"))?;
        Ok(CurrentContext::set_current(context)?)
    }

    fn build(&self, source: &str) -> Result<Arc<Module>> {
        let major = self.gpu.get_attribute(DeviceAttribute::ComputeCapabilityMajor)?;
        let minor = self.gpu.get_attribute(DeviceAttribute::ComputeCapabilityMinor)?;
        let cubin = nvcc(source, &format!("sm_{major}{minor}"))?;
        self.enter()?;
        let module = Module::from_cubin(cubin, &[]).context("the driver refused nvcc's output")?;
        Ok(Arc::new(module))
    }
}

/// Machine code, unlike PTX, also loads on a driver a little older than the toolkit.
fn nvcc(source: &str, architecture: &str) -> Result<Vec<u8>> {
    let folder = tempfile::tempdir().context("cannot make a folder for nvcc")?;
    fs::write(folder.path().join("harness.cuh"), HARNESS)?;
    fs::write(folder.path().join("kernel.cu"), source)?;
    let output = Command::new("nvcc")
        .args(["-std=c++17", "-cubin", "-arch", architecture, "kernel.cu"])
        .current_dir(&folder)
        .output()
        .context("cannot run nvcc: install the CUDA toolkit and put its bin folder on PATH")?;
    let diagnostics = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "the kernel does not compile:\n{diagnostics}");
    Ok(fs::read(folder.path().join("kernel.cubin"))?)
}

impl Device for CudaDevice {
    fn info(&self) -> &Info {
        &self.info
    }

    fn load(&self, kernel: Kernel) -> Result<Box<dyn Program + '_>> {
        let module = self.elementwise.get_or_init(|| self.build(ELEMENTWISE));
        let module = Arc::clone(module.as_ref().map_err(|error| anyhow!("{error:#}"))?);
        Ok(Box::new(CudaProgram {
            device: self,
            module,
            entry: kernel.to_string(),
            signature: kernel.signature(),
        }))
    }

    fn compile(&self, signature: Signature, source: &str) -> Result<Box<dyn Program + '_>> {
        let module = self.build(&format!(
            "#include <cstdint>\n#include \"harness.cuh\"\n#line 1\n{source}\n\
             HARNESS_KERNEL(harness_entry, op, {}, uint{}_t, uint{}_t)\n",
            signature.arity,
            signature.input.bits(),
            signature.output.bits(),
        ))?;
        Ok(Box::new(CudaProgram { device: self, module, entry: "harness_entry".into(), signature }))
    }
}

struct CudaProgram<'a> {
    device: &'a CudaDevice,
    module: Arc<Module>,
    entry: String,
    signature: Signature,
}

impl Program for CudaProgram<'_> {
    fn launcher(&self, capacity: usize) -> Result<Box<dyn Launcher + '_>> {
        self.device.enter()?;
        let capacity = Extent { signature: self.signature, len: capacity };
        Ok(Box::new(CudaLauncher {
            program: self,
            capacity,
            stream: Stream::new(StreamFlags::DEFAULT, None)?,
            operands: DeviceBuffer::zeroed(capacity.operand_words())?,
            results: DeviceBuffer::zeroed(capacity.result_words())?,
            readback: LockedBuffer::new(&0, capacity.result_words())?,
        }))
    }
}

struct CudaLauncher<'a> {
    program: &'a CudaProgram<'a>,
    capacity: Extent,
    stream: Stream,
    operands: DeviceBuffer<u32>,
    results: DeviceBuffer<u32>,
    readback: LockedBuffer<u32>,
}

impl CudaLauncher<'_> {
    /// # Safety
    ///
    /// `extent` must be within the capacity, and the buffers left alone until the stream is idle.
    unsafe fn enqueue(&mut self, batch: &Batch, extent: Extent) -> Result<()> {
        let CudaProgram { module, entry, signature, .. } = self.program;
        let stream = &self.stream;
        let map =
            module.get_function(entry).with_context(|| format!("no kernel is named {entry}"))?;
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
        let (grid, len) = (groups_for(extent.len), extent.len as u32);
        // SAFETY: the arguments match HARNESS_KERNEL's, which touches `len` elements of each
        // column. The stream orders the three steps, and the caller keeps the buffers for them.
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

impl Launcher for CudaLauncher<'_> {
    fn run(&mut self, batch: &Batch, inspect: &mut dyn FnMut(&[u8])) -> Result<()> {
        let extent = self.capacity.holding(batch)?;
        self.program.device.enter()?;
        // SAFETY: `holding` checked the extent, and the next line waits even after an error.
        let enqueued = unsafe { self.enqueue(batch, extent) };
        self.stream.synchronize().context("the kernel failed")?;
        enqueued?;
        inspect(bytemuck::cast_slice(&self.readback[..extent.result_words()]));
        Ok(())
    }
}
