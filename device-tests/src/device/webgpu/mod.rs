//! Vulkan, Metal and DX12, through wgpu.

mod arrays;
mod gpu;
mod launch;
mod routines;
mod shader;
mod timer;

use std::sync::{Arc, OnceLock};

use anyhow::{Result, anyhow};
use pollster::block_on;

use super::arrays::tile;
use super::{ArrayProgram, Device, Entry, Extension, GROUP_SIZE, Info, Language, Program, Source};
use crate::{Kernel, Routine};
use arrays::WgpuArrayProgram;
use gpu::Gpu;
use launch::{Launcher, WgpuProgram};

pub fn devices() -> Vec<Box<dyn Device>> {
    WgpuDevice::all().map(|device| Box::new(device) as _).collect()
}

struct WgpuDevice {
    info: Info,
    adapter: wgpu::Adapter,
    /// Opened on first use, since most adapters are only listed.
    launcher: OnceLock<Result<Arc<Launcher>>>,
}

impl WgpuDevice {
    fn all() -> impl Iterator<Item = Self> {
        // Debug builds would otherwise load validation layers and compile shaders unoptimized.
        let descriptor = wgpu::InstanceDescriptor {
            flags: wgpu::InstanceFlags::empty(),
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        };
        let instance = wgpu::Instance::new(descriptor);
        let adapters = block_on(instance.enumerate_adapters(wgpu::Backends::all()));
        adapters.into_iter().enumerate().map(|(number, adapter)| {
            let found = adapter.get_info();
            let info = Info {
                id: format!("{}:{number}", found.backend),
                name: found.name,
                driver: format!("{} {}", found.driver, found.driver_info),
                software: found.device_type == wgpu::DeviceType::Cpu,
                language: Language::Wgsl,
            };
            Self { info, adapter, launcher: OnceLock::new() }
        })
    }

    fn launcher(&self) -> Result<&Arc<Launcher>> {
        let open = || Launcher::new(Gpu::open(&self.adapter)?).map(Arc::new);
        let launcher = self.launcher.get_or_init(open).as_ref();
        launcher.map_err(|error| anyhow!("cannot open the device: {error:#}"))
    }
}

impl Device for WgpuDevice {
    fn info(&self) -> &Info {
        &self.info
    }

    fn has(&self, extension: Extension) -> bool {
        const FREXP: &str = "enable f16; fn f(x: f16) -> i32 { return frexp(x).exp; }";
        match extension {
            Extension::WgslF16 => self.adapter.features().contains(wgpu::Features::SHADER_F16),
            Extension::WgslF16Frexp => {
                self.launcher().is_ok_and(|launcher| launcher.gpu.module(FREXP).is_ok())
            }
            Extension::CudaBf16Fma | Extension::CudaNarrowTypes => false,
        }
    }

    fn load(&self, kernel: Kernel) -> Result<Box<dyn Program>> {
        let (launcher, routine) = (Arc::clone(self.launcher()?), Routine::Map(kernel));
        let map = routines::pipelines(&launcher, routine)?.remove(0);
        Ok(Box::new(WgpuProgram {
            launcher,
            signature: kernel.signature(),
            map,
            tile: tile(routine),
        }))
    }

    fn prepare(&self, routine: Routine) -> Result<Box<dyn ArrayProgram>> {
        Ok(Box::new(WgpuArrayProgram::new(self.launcher()?, routine)?))
    }

    fn compile(&self, source: &Source, entries: &[Entry]) -> Result<Vec<Box<dyn Program>>> {
        let launcher = self.launcher()?;
        let compile = |entry: &Entry| {
            let module = launcher.gpu.module(&shader::harnessed(source, entry));
            let module = module.map_err(|errors| shader::explain(source, entry, &errors))?;
            Ok(Box::new(WgpuProgram {
                launcher: Arc::clone(launcher),
                signature: entry.signature,
                map: launcher.pipeline(&module, "harness_map")?,
                tile: (GROUP_SIZE * 32 / entry.signature.output.bits()) as usize,
            }) as _)
        };
        entries.iter().map(compile).collect()
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;
    use crate::{Batch, Element, Op};

    /// The device is this test's own, and never a real GPU.
    #[test]
    fn a_lost_device_is_an_error() {
        let Some(device) = WgpuDevice::all().find(|device| device.info.software) else {
            let devices = crate::device::Inventory::discover().all();
            return assert!(devices.is_ok(), "there is neither a GPU nor a software adapter");
        };
        let program = device.load(Kernel { format: Element::I8, op: Op::Relu }).unwrap();
        let run = || program.run(&Batch::Counted { first: 0, len: 256 }, &mut |_| {});
        run().unwrap();
        device.launcher().unwrap().gpu.device.destroy();
        for _ in 0..2 {
            let error = format!("{:#}", run().unwrap_err());
            assert!(error.contains("the device was lost"), "{error}");
        }
    }
}
