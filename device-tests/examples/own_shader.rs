//! A wgpu program of your own that computes in bf16. It needs `demifloat` with the `bytemuck`
//! feature, `wgpu`, `bytemuck`, `pollster` and `anyhow`, and nothing of `demifloat-parity`.

use anyhow::{Result, ensure};
use demifloat::bf16;
use pollster::block_on;
use wgpu::BufferUsages;
use wgpu::util::{BufferInitDescriptor, DeviceExt};

/// Replaces each `x` with `relu(1.5 * x + 0.1)`, two elements to a word.
const SHADER: &str = "
@group(0) @binding(0) var<storage, read_write> pairs: array<u32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x < arrayLength(&pairs) {
        let scale = bf16x2_from_f32(vec2(1.5));
        let bias = bf16x2_from_f32(vec2(0.1));
        pairs[id.x] = bf16x2_relu(bf16x2_fma(scale, pairs[id.x], bias));
    }
}";

fn main() -> Result<()> {
    let instance = wgpu::Instance::default();
    let adapter = block_on(instance.request_adapter(&Default::default()))?;
    let (device, queue) = block_on(adapter.request_device(&Default::default()))?;

    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(format!("{}{SHADER}", demifloat::wgsl::SOURCE).into()),
    });
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &module,
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });

    let inputs: Vec<_> = (0..=u16::MAX).map(bf16::from_bits).collect();
    let pairs = device.create_buffer_init(&BufferInitDescriptor {
        label: None,
        contents: bytemuck::cast_slice(&inputs),
        usage: BufferUsages::STORAGE | BufferUsages::COPY_SRC,
    });
    let readback = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: pairs.size(),
        usage: BufferUsages::MAP_READ | BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });
    let bindings = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries: &[wgpu::BindGroupEntry { binding: 0, resource: pairs.as_entire_binding() }],
    });

    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &bindings, &[]);
    pass.dispatch_workgroups((inputs.len() as u32 / 2).div_ceil(64), 1, 1);
    drop(pass);
    encoder.copy_buffer_to_buffer(&pairs, 0, &readback, 0, None);
    // If the mapping fails, `get_mapped_range` says so.
    encoder.map_buffer_on_submit(&readback, wgpu::MapMode::Read, .., |_| {});
    queue.submit([encoder.finish()]);
    device.poll(wgpu::PollType::wait_indefinitely())?;

    let (scale, bias) = (bf16::from_f32(1.5), bf16::from_f32(0.1));
    let bytes = readback.get_mapped_range(..)?;
    for (&x, &gpu) in inputs.iter().zip(bytemuck::cast_slice::<u8, bf16>(&bytes)) {
        let host = scale.mul_add(x, bias).relu();
        let same = gpu.to_bits() == host.to_bits() || (gpu.is_nan() && host.is_nan());
        ensure!(same, "for {x} the GPU gives {gpu}, and the host {host}");
    }
    println!("{} gives the host's bits for all {} inputs.", adapter.get_info().name, inputs.len());
    Ok(())
}

#[test]
fn it_gives_the_hosts_bits() -> Result<()> {
    main()
}
