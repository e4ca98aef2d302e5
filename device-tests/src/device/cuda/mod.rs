//! NVIDIA GPUs, through cust. nvcc compiles the kernels at run time, for the GPU at hand.

mod arrays;
mod launch;
mod overlap;
mod versions;

use std::sync::{Arc, OnceLock};

use anyhow::{Context as _, Result, anyhow};
use cust::device::DeviceAttribute;
use cust::module::Module;
use cust::{CudaApiVersion, CudaFlags};

use super::arrays::tile;
use super::{
    ArrayProgram, Device, Entry, Extension, GROUP_SIZE, Info, Language, Program, Source, nvcc,
};
use crate::{Kernel, Routine};
use arrays::CudaArrayProgram;
use launch::{CudaProgram, Gpu};

pub fn devices() -> Result<Vec<Box<dyn Device>>> {
    cust::init(CudaFlags::empty()).map_err(|error| anyhow!("CUDA did not start: {error:?}"))?;
    let driver = versions::describe(CudaApiVersion::get()?);
    let describe = |number| {
        let gpu = cust::device::Device::get_device(number)?;
        let info = Info {
            id: format!("cuda:{number}"),
            name: gpu.name()?,
            driver: driver.clone(),
            software: false,
            language: Language::Cuda,
        };
        let major = gpu.get_attribute(DeviceAttribute::ComputeCapabilityMajor)?;
        let minor = gpu.get_attribute(DeviceAttribute::ComputeCapabilityMinor)?;
        Ok(Box::new(CudaDevice {
            info,
            architecture: 10 * major + minor,
            gpu: Arc::new(Gpu::new(gpu)),
            own: OnceLock::new(),
        }) as Box<dyn Device>)
    };
    (0..cust::device::Device::num_devices()?).map(describe).collect()
}

struct CudaDevice {
    info: Info,
    /// The compute capability, such as 90.
    architecture: i32,
    gpu: Arc<Gpu>,
    /// All our own kernels, compiled together on first use because nvcc is slow to start.
    own: OnceLock<Result<Arc<Module>>>,
}

impl CudaDevice {
    fn module(&self, cubin: &[u8]) -> Result<Arc<Module>> {
        self.gpu.enter()?;
        let module = Module::from_cubin(cubin, &[]).context("the driver refused nvcc's output")?;
        Ok(Arc::new(module))
    }

    fn own(&self) -> Result<Arc<Module>> {
        let module =
            self.own.get_or_init(|| self.module(&nvcc::compile_own(self.architecture)?)).as_ref();
        module.cloned().map_err(|error| anyhow!("{error:#}"))
    }
}

impl Device for CudaDevice {
    fn info(&self) -> &Info {
        &self.info
    }

    fn has(&self, extension: Extension) -> bool {
        match extension {
            Extension::CudaBf16Fma => self.architecture >= 80,
            Extension::CudaNarrowTypes => !versions::nvcc_is_before([12, 8]),
            Extension::WgslF16 | Extension::WgslF16Frexp => false,
        }
    }

    fn load(&self, kernel: Kernel) -> Result<Box<dyn Program>> {
        Ok(Box::new(CudaProgram {
            gpu: Arc::clone(&self.gpu),
            module: self.own()?,
            name: kernel.to_string(),
            signature: kernel.signature(),
            tile: tile(Routine::Map(kernel)),
        }))
    }

    fn prepare(&self, routine: Routine) -> Result<Box<dyn ArrayProgram>> {
        Ok(Box::new(CudaArrayProgram {
            gpu: Arc::clone(&self.gpu),
            module: self.own()?,
            routine,
            overlap: self.architecture >= overlap::FIRST_ARCHITECTURE,
        }))
    }

    fn compile(&self, source: &Source, entries: &[Entry]) -> Result<Vec<Box<dyn Program>>> {
        let module = self.module(&nvcc::compile(source, entries, self.architecture)?)?;
        let program = |entry: &Entry| {
            Box::new(CudaProgram {
                gpu: Arc::clone(&self.gpu),
                module: Arc::clone(&module),
                name: nvcc::kernel_of(entry),
                signature: entry.signature,
                tile: GROUP_SIZE as usize,
            }) as _
        };
        Ok(entries.iter().map(program).collect())
    }
}
