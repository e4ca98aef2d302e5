//! Timing work by the device's own clock.

use std::time::Duration;

use anyhow::Result;
use wgpu::{BufferUsages, CommandEncoder, ComputePass};

use super::Gpu;

/// Two timestamps of 64 bits.
const WORDS: usize = 4;

/// Submits the pass that `encode` records, and gives its time, if the device has a clock.
pub fn time(gpu: &Gpu, encode: impl FnOnce(&mut ComputePass)) -> Result<Option<Duration>> {
    if !gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY) {
        return gpu
            .submit(|encoder| encode(&mut encoder.begin_compute_pass(&Default::default())))
            .map(|()| None);
    }
    let readback = gpu.readback(WORDS)?;
    let timed = |encoder: &mut CommandEncoder| {
        let query_set = &gpu.device.create_query_set(&wgpu::QuerySetDescriptor {
            label: None,
            ty: wgpu::QueryType::Timestamp,
            count: 2,
        });
        let timestamp_writes = Some(wgpu::ComputePassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: Some(0),
            end_of_pass_write_index: Some(1),
        });
        let descriptor = wgpu::ComputePassDescriptor { label: None, timestamp_writes };
        encode(&mut encoder.begin_compute_pass(&descriptor));
        let resolved = gpu.buffer(WORDS, BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC);
        encoder.resolve_query_set(query_set, 0..2, &resolved, 0);
        encoder.copy_buffer_to_buffer(&resolved, 0, &readback, 0, None);
    };
    let mut ticks = 0;
    gpu.submit_and_read(timed, &readback, readback.size(), &mut |bytes| {
        let [start, end]: [u64; 2] = bytemuck::pod_read_unaligned(bytes);
        ticks = end.saturating_sub(start);
    })?;
    let nanoseconds = ticks as f64 * f64::from(gpu.queue.get_timestamp_period());
    Ok(Some(Duration::from_nanos(nanoseconds as u64)))
}
