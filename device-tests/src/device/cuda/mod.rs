//! NVIDIA GPUs, through cust. nvcc compiles the kernels at run time, for the GPU at hand.

mod launch;

use std::sync::{Arc, OnceLock};

use anyhow::{Context as _, Result, anyhow};
use cust::device::DeviceAttribute;
use cust::module::Module;
use cust::{CudaApiVersion, CudaFlags};

use super::{Device, Entry, Extension, Info, Language, Program, Source, nvcc};
use crate::{Kernel, Signature};
use launch::{CudaProgram, Gpu};

const ELEMENTWISE: &str = include_str!("../../../kernels/elementwise.cu");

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
        let major = gpu.get_attribute(DeviceAttribute::ComputeCapabilityMajor)?;
        let minor = gpu.get_attribute(DeviceAttribute::ComputeCapabilityMinor)?;
        Ok(Box::new(CudaDevice {
            info,
            architecture: 10 * major + minor,
            gpu: Arc::new(Gpu::new(gpu)),
            elementwise: OnceLock::new(),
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
    elementwise: OnceLock<Result<Arc<Module>>>,
}

impl CudaDevice {
    fn build(&self, source: &Source, entries: &[Entry]) -> Result<Arc<Module>> {
        let cubin = nvcc::compile(source, entries, self.architecture)?;
        self.gpu.enter()?;
        let module = Module::from_cubin(cubin, &[]).context("the driver refused nvcc's output")?;
        Ok(Arc::new(module))
    }

    fn program(
        &self,
        module: &Arc<Module>,
        name: String,
        signature: Signature,
    ) -> Box<dyn Program> {
        let (gpu, module) = (Arc::clone(&self.gpu), Arc::clone(module));
        Box::new(CudaProgram { gpu, module, name, signature })
    }
}

impl Device for CudaDevice {
    fn info(&self) -> &Info {
        &self.info
    }

    fn has(&self, extension: Extension) -> bool {
        extension == Extension::CudaBf16Fma && self.architecture >= 80
    }

    fn load(&self, kernel: Kernel) -> Result<Box<dyn Program>> {
        let build = || self.build(&Source::new("elementwise.cu", Language::Cuda, ELEMENTWISE), &[]);
        let module = self.elementwise.get_or_init(build).as_ref();
        let module = module.map_err(|error| anyhow!("{error:#}"))?;
        Ok(self.program(module, kernel.to_string(), kernel.signature()))
    }

    fn compile(&self, source: &Source, entries: &[Entry]) -> Result<Vec<Box<dyn Program>>> {
        let module = self.build(source, entries)?;
        let program =
            |entry: &Entry| self.program(&module, nvcc::kernel_of(entry), entry.signature);
        Ok(entries.iter().map(program).collect())
    }
}
