//! Running a harnessed function over a batch.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use wgpu::BufferUsages;

use super::{Gpu, shader};
use crate::device::buffers::{Extent, Pool};
use crate::device::{Program, groups_for};
use crate::{Batch, Signature};

/// The words of `HarnessLaunch`.
type Parameters = [u32; 5];

/// What all programs of one device share.
pub struct Launcher {
    pub gpu: Gpu,
    bindings: wgpu::BindGroupLayout,
    count: wgpu::ComputePipeline,
    poison: wgpu::ComputePipeline,
    pool: Pool<Buffers>,
}

struct Buffers {
    bindings: wgpu::BindGroup,
    parameters: wgpu::Buffer,
    operands: wgpu::Buffer,
    results: wgpu::Buffer,
    readback: wgpu::Buffer,
}

impl Launcher {
    pub fn new(gpu: Gpu) -> Result<Self> {
        let entry = |binding, ty| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None },
            count: None,
        };
        let storage = wgpu::BufferBindingType::Storage { read_only: false };
        let bindings = gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: None,
            entries: &[
                entry(0, wgpu::BufferBindingType::Uniform),
                entry(1, storage),
                entry(2, storage),
            ],
        });
        let module = gpu.module(&shader::preparation()).map_err(|errors| anyhow!("{errors:?}"))?;
        let count = pipeline(&gpu, &bindings, &module, "harness_count")?;
        let poison = pipeline(&gpu, &bindings, &module, "harness_poison")?;
        Ok(Self { gpu, bindings, count, poison, pool: Pool::new() })
    }

    pub fn pipeline(
        &self,
        module: &wgpu::ShaderModule,
        entry: &str,
    ) -> Result<wgpu::ComputePipeline> {
        pipeline(&self.gpu, &self.bindings, module, entry)
    }

    pub fn bind(
        &self,
        parameters: &wgpu::Buffer,
        operands: &wgpu::Buffer,
        results: &wgpu::Buffer,
    ) -> wgpu::BindGroup {
        let entries = [(0, parameters), (1, operands), (2, results)].map(|(binding, buffer)| {
            wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() }
        });
        self.gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.bindings,
            entries: &entries,
        })
    }

    fn allocate(&self) -> Result<Buffers> {
        let (gpu, largest) = (&self.gpu, Extent::LARGEST);
        let buffers = gpu.catching(|| {
            let (written, storage) = (BufferUsages::COPY_DST, BufferUsages::STORAGE);
            let parameters =
                gpu.buffer(size_of::<Parameters>() / 4, BufferUsages::UNIFORM | written);
            let operands = gpu.buffer(largest.operand_words(), storage | written);
            let results = gpu.buffer(largest.result_words(), storage | BufferUsages::COPY_SRC);
            let readback = gpu.buffer(largest.result_words(), BufferUsages::MAP_READ | written);
            let bindings = self.bind(&parameters, &operands, &results);
            Buffers { bindings, parameters, operands, results, readback }
        });
        buffers.context("cannot allocate buffers")
    }
}

fn pipeline(
    gpu: &Gpu,
    bindings: &wgpu::BindGroupLayout,
    module: &wgpu::ShaderModule,
    entry: &str,
) -> Result<wgpu::ComputePipeline> {
    let pipeline = gpu.catching(|| {
        let layout = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(bindings)],
            ..Default::default()
        });
        gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(entry),
            layout: Some(&layout),
            module,
            entry_point: Some(entry),
            compilation_options: Default::default(),
            cache: None,
        })
    });
    pipeline.context("the driver refused the kernel")
}

pub struct WgpuProgram {
    pub launcher: Arc<Launcher>,
    pub signature: Signature,
    pub map: wgpu::ComputePipeline,
    /// The inputs that a workgroup takes.
    pub tile: usize,
}

impl WgpuProgram {
    fn dispatch(
        &self,
        batch: &Batch,
        extent: Extent,
        buffers: &Buffers,
        encoder: &mut wgpu::CommandEncoder,
    ) {
        let Launcher { gpu, count, poison, .. } = &*self.launcher;
        let mut pass = encoder.begin_compute_pass(&Default::default());
        let mut dispatch = |pipeline, groups| {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &buffers.bindings, &[]);
            pass.dispatch_workgroups(groups, 1, 1);
        };
        let first = match *batch {
            Batch::Listed(_) => {
                let words = extent.pack_operands(batch);
                gpu.queue.write_buffer(&buffers.operands, 0, bytemuck::cast_slice(&words));
                0
            }
            Batch::Counted { first, .. } => {
                dispatch(count, groups_for(extent.stride()));
                first
            }
        };
        let Signature { input, arity, .. } = self.signature;
        let parameters: Parameters =
            [extent.len as u32, extent.stride() as u32, first, arity as u32, input.bits()];
        gpu.queue.write_buffer(&buffers.parameters, 0, bytemuck::cast_slice(&parameters));
        dispatch(poison, groups_for(extent.result_words()));
        dispatch(&self.map, extent.len.div_ceil(self.tile) as u32);
    }
}

impl Program for WgpuProgram {
    fn run(&self, batch: &Batch, inspect: &mut dyn FnMut(&[u8])) -> Result<()> {
        let (launcher, extent) = (&self.launcher, Extent::of(self.signature, batch)?);
        let size = 4 * extent.result_words() as u64;
        let launch = |buffers: &mut Buffers| {
            let encode = |encoder: &mut wgpu::CommandEncoder| {
                self.dispatch(batch, extent, buffers, encoder);
                encoder.copy_buffer_to_buffer(&buffers.results, 0, &buffers.readback, 0, size);
            };
            launcher.gpu.submit_and_read(encode, &buffers.readback, size, inspect)
        };
        launcher.pool.lend(|| launcher.allocate(), launch)
    }
}
