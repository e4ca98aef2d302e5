//! Judges results from your own launch code: `cargo run --example own_launch`.

use anyhow::Result;
use demifloat::bf16;
use demifloat_parity::conformance::{Profile, assert_slices};
use pollster::block_on;
use wgpu::BufferUsages;
use wgpu::util::{BufferInitDescriptor, DeviceExt};

/// The logistic function in f32, on pairs of bf16, in place.
const SHADER: &str = "
    @group(0) @binding(0) var<storage, read_write> pairs: array<u32>;

    fn logistic(bits: u32) -> u32 {
        let x = bitcast<f32>(bf16_to_f32_bits(bits));
        return bf16_from_f32_bits(bitcast<u32>(1.0 / (1.0 + exp(-x))));
    }

    @compute @workgroup_size(64)
    fn main(@builtin(global_invocation_id) id: vec3<u32>) {
        pairs[id.x] = logistic(pairs[id.x]) | (logistic(pairs[id.x] >> 16u) << 16u);
    }";

fn main() -> Result<()> {
    let inputs: Vec<_> = (-2048..2048).map(|i| bf16::from_f64(f64::from(i) / 128.0)).collect();
    let expected: Vec<_> = inputs.iter().map(|x| 1.0 / (1.0 + (-x.to_f64()).exp())).collect();
    assert_slices(&launch(&inputs)?, &expected, Profile::Ulps(1.0));
    Ok(())
}

/// Ordinary wgpu code, for a multiple of 128 inputs.
fn launch(inputs: &[bf16]) -> Result<Vec<bf16>> {
    let instance = wgpu::Instance::default();
    let adapter = block_on(instance.request_adapter(&Default::default()))?;
    let (device, queue) = block_on(adapter.request_device(&Default::default()))?;
    let source = wgpu::ShaderSource::Wgsl([demifloat::wgsl::SOURCE, SHADER].concat().into());
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let contents = bytemuck::cast_slice(inputs);
    let buffer =
        |usage| device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage });
    let pairs = buffer(BufferUsages::STORAGE | BufferUsages::COPY_SRC);
    let readback = buffer(BufferUsages::MAP_READ | BufferUsages::COPY_DST);
    let bindings = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries: &[wgpu::BindGroupEntry { binding: 0, resource: pairs.as_entire_binding() }],
    });

    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &bindings, &[]);
    pass.dispatch_workgroups(inputs.len() as u32 / 128, 1, 1);
    drop(pass);
    encoder.copy_buffer_to_buffer(&pairs, 0, &readback, 0, None);
    encoder.map_buffer_on_submit(&readback, wgpu::MapMode::Read, .., Result::unwrap);
    queue.submit([encoder.finish()]);
    device.poll(wgpu::PollType::wait_indefinitely())?;
    Ok(bytemuck::cast_slice(&readback.get_mapped_range(..)?).to_vec())
}

#[test]
fn it_holds() -> Result<()> {
    main()
}
