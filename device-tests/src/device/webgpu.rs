//! Vulkan, Metal and DX12, through wgpu.

use std::sync::{OnceLock, mpsc};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use pollster::block_on;
use wgpu::BufferUsages;

use super::{Device, Extent, GROUP_SIZE, Info, Language, Launcher, POISON, Program, groups_for};
use crate::{Batch, Kernel, Op, Signature};

const HARNESS: &str = include_str!("../../kernels/harness.wgsl");

/// Far longer than a launch takes on a busy software adapter.
const PATIENCE: Duration = Duration::from_secs(120);

pub fn devices() -> Vec<Box<dyn Device>> {
    // Debug builds would otherwise load validation layers and compile shaders unoptimized.
    let descriptor = wgpu::InstanceDescriptor {
        flags: wgpu::InstanceFlags::empty(),
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    };
    let instance = wgpu::Instance::new(descriptor);
    let adapters = block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    let describe = |(number, adapter): (usize, wgpu::Adapter)| {
        let found = adapter.get_info();
        let info = Info {
            id: format!("{}:{number}", found.backend),
            name: found.name,
            driver: format!("{} {}", found.driver, found.driver_info),
            software: found.device_type == wgpu::DeviceType::Cpu,
            language: Language::Wgsl,
        };
        Box::new(WgpuDevice { info, adapter, gpu: OnceLock::new() }) as Box<dyn Device>
    };
    adapters.into_iter().enumerate().map(describe).collect()
}

struct WgpuDevice {
    info: Info,
    adapter: wgpu::Adapter,
    /// Opened on first use, since most adapters are only listed.
    gpu: OnceLock<Result<Gpu, wgpu::RequestDeviceError>>,
}

struct Gpu {
    device: wgpu::Device,
    queue: wgpu::Queue,
    bindings: wgpu::BindGroupLayout,
}

impl Gpu {
    fn open(adapter: &wgpu::Adapter) -> Result<Self, wgpu::RequestDeviceError> {
        let (device, queue) = block_on(adapter.request_device(&Default::default()))?;
        let entry = |binding, ty| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None },
            count: None,
        };
        let storage = wgpu::BufferBindingType::Storage { read_only: false };
        let bindings = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: None,
            entries: &[
                entry(0, wgpu::BufferBindingType::Uniform),
                entry(1, storage),
                entry(2, storage),
            ],
        });
        Ok(Self { device, queue, bindings })
    }

    /// Returns the errors for which wgpu would otherwise panic.
    fn catching<T>(&self, work: impl FnOnce() -> T) -> Result<T> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let scopes =
            [Validation, Internal, OutOfMemory].map(|kind| self.device.push_error_scope(kind));
        let value = work();
        let errors: Vec<_> =
            scopes.into_iter().rev().filter_map(|scope| block_on(scope.pop())).collect();
        errors.first().map_or(Ok(value), |error| Err(anyhow!("{error}")))
    }

    fn module(&self, source: &str) -> Result<wgpu::ShaderModule> {
        // The scope keeps wgpu from panicking. Only the compilation info tells the cause.
        let scope = self.device.push_error_scope(wgpu::ErrorFilter::Validation);
        let module = self.device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(source.into()),
        });
        if block_on(scope.pop()).is_some() {
            let messages = block_on(module.get_compilation_info()).messages;
            let causes: String = messages.into_iter().map(|each| each.message).collect();
            bail!("the kernel does not compile:\n{causes}");
        }
        Ok(module)
    }

    fn buffer(&self, words: usize, usage: BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: 4 * words as u64,
            usage,
            mapped_at_creation: false,
        })
    }
}

impl Device for WgpuDevice {
    fn info(&self) -> &Info {
        &self.info
    }

    fn load(&self, kernel: Kernel) -> Result<Box<dyn Program + '_>> {
        let signature = kernel.signature();
        let operands = &["a", "b", "c"][..signature.arity];
        let format = kernel.format;
        // WGSL cannot overload operators, so `x += y` and `x = x + y` are one function there.
        let body = match kernel.op.plain() {
            Op::FromF32 => format!("{format}_from_f32_bits(a)"),
            Op::FromF32TowardZero => format!("{format}_from_f32_bits_toward_zero(a)"),
            Op::ToF32 => format!("{format}_to_f32_bits(a)"),
            Op::Increment => format!("{format}_add(a, {format}_from_f32_bits(0x3f800000u))"),
            Op::Decrement => format!("{format}_sub(a, {format}_from_f32_bits(0x3f800000u))"),
            op => format!("{format}_{op}({})", operands.join(", ")),
        };
        let parameters = operands.join(": u32, ");
        self.compile(signature, &format!("fn op({parameters}: u32) -> u32 {{ return {body}; }}"))
    }

    fn compile(&self, signature: Signature, source: &str) -> Result<Box<dyn Program + '_>> {
        let gpu = self.gpu.get_or_init(|| Gpu::open(&self.adapter));
        let gpu = gpu.as_ref().map_err(|error| anyhow!("cannot open the device: {error}"))?;
        let module = gpu.module(&shader(signature, source))?;
        let program = gpu.catching(|| {
            let layout = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                bind_group_layouts: &[Some(&gpu.bindings)],
                ..Default::default()
            });
            let [map, count, poison] =
                ["harness_map", "harness_count", "harness_poison"].map(|entry| {
                    gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                        label: Some(entry),
                        layout: Some(&layout),
                        module: &module,
                        entry_point: Some(entry),
                        compilation_options: Default::default(),
                        cache: None,
                    })
                });
            WgpuProgram { gpu, signature, map, count, poison }
        });
        Ok(Box::new(program.context("the driver refused the kernel")?))
    }
}

/// `source` comes first, so that its directives are legal and errors carry its line numbers.
fn shader(Signature { input, arity, output }: Signature, source: &str) -> String {
    let operands: String =
        (0..arity).map(|column| format!("harness_operand({column}u, i),")).collect();
    format!(
        "{source}
        const HARNESS_INPUT_BITS = {}u;
        const HARNESS_OUTPUT_BITS = {}u;
        const HARNESS_ARITY = {arity}u;
        const HARNESS_GROUP_SIZE = {GROUP_SIZE}u;
        const HARNESS_POISON = {}u;
        fn harness_apply(i: u32) -> u32 {{ return op({operands}); }}
        {HARNESS}{}",
        input.bits(),
        output.bits(),
        u32::from_le_bytes([POISON; 4]),
        demifloat::wgsl::SOURCE,
    )
}

struct WgpuProgram<'a> {
    gpu: &'a Gpu,
    signature: Signature,
    map: wgpu::ComputePipeline,
    count: wgpu::ComputePipeline,
    poison: wgpu::ComputePipeline,
}

impl Program for WgpuProgram<'_> {
    fn launcher(&self, capacity: usize) -> Result<Box<dyn Launcher + '_>> {
        let gpu = self.gpu;
        let capacity = Extent { signature: self.signature, len: capacity };
        let launcher = gpu.catching(|| {
            let launch = gpu.buffer(4, BufferUsages::UNIFORM | BufferUsages::COPY_DST);
            let operands = gpu
                .buffer(capacity.operand_words(), BufferUsages::STORAGE | BufferUsages::COPY_DST);
            let results =
                gpu.buffer(capacity.result_words(), BufferUsages::STORAGE | BufferUsages::COPY_SRC);
            let readback = gpu
                .buffer(capacity.result_words(), BufferUsages::MAP_READ | BufferUsages::COPY_DST);
            let entries = [(0, &launch), (1, &operands), (2, &results)].map(|(binding, buffer)| {
                wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() }
            });
            let bindings = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &gpu.bindings,
                entries: &entries,
            });
            WgpuLauncher { program: self, capacity, bindings, launch, operands, results, readback }
        });
        Ok(Box::new(launcher.context("cannot allocate buffers")?))
    }
}

struct WgpuLauncher<'a> {
    program: &'a WgpuProgram<'a>,
    capacity: Extent,
    bindings: wgpu::BindGroup,
    launch: wgpu::Buffer,
    operands: wgpu::Buffer,
    results: wgpu::Buffer,
    readback: wgpu::Buffer,
}

impl WgpuLauncher<'_> {
    fn encode(&self, batch: &Batch, extent: Extent) -> wgpu::CommandEncoder {
        let WgpuProgram { gpu, map, count, poison, .. } = self.program;
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        let mut dispatch = |pipeline, threads| {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &self.bindings, &[]);
            pass.dispatch_workgroups(groups_for(threads), 1, 1);
        };
        let first = match *batch {
            Batch::Listed(_) => {
                let words = extent.pack_operands(batch);
                gpu.queue.write_buffer(&self.operands, 0, bytemuck::cast_slice(&words));
                0
            }
            Batch::Counted { first, .. } => {
                dispatch(count, extent.stride());
                first
            }
        };
        let launch = [extent.len as u32, extent.stride() as u32, first];
        gpu.queue.write_buffer(&self.launch, 0, bytemuck::cast_slice(&launch));
        dispatch(poison, extent.result_words());
        dispatch(map, extent.result_words());
        drop(pass);
        let size = 4 * extent.result_words() as u64;
        encoder.copy_buffer_to_buffer(&self.results, 0, &self.readback, 0, size);
        encoder
    }
}

impl Launcher for WgpuLauncher<'_> {
    fn run(&mut self, batch: &Batch, inspect: &mut dyn FnMut(&[u8])) -> Result<()> {
        let gpu = self.program.gpu;
        let extent = self.capacity.holding(batch)?;
        let used = ..4 * extent.result_words() as u64;
        let (sender, mapped) = mpsc::channel();
        let submission_index = gpu.catching(|| {
            let encoder = self.encode(batch, extent);
            encoder.map_buffer_on_submit(
                &self.readback,
                wgpu::MapMode::Read,
                used,
                move |outcome| {
                    // The receiver is gone only if the launch has already failed.
                    sender.send(outcome).ok();
                },
            );
            gpu.queue.submit([encoder.finish()])
        })?;
        gpu.device.poll(wgpu::PollType::Wait { submission_index, timeout: Some(PATIENCE) })?;
        mapped.recv_timeout(PATIENCE)?.context("cannot read the results")?;
        inspect(&self.readback.get_mapped_range(used)?);
        self.readback.unmap();
        Ok(())
    }
}
