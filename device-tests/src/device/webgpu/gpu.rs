//! An open wgpu device whose errors are values.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock, mpsc};

use anyhow::{Context, Result, anyhow};
use pollster::block_on;

pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// The driver's reason, once the device is lost.
    lost: Arc<OnceLock<String>>,
}

impl Gpu {
    pub fn open(adapter: &wgpu::Adapter) -> Result<Self> {
        let (device, queue) = block_on(adapter.request_device(&wgpu::DeviceDescriptor {
            required_features: adapter.features()
                & (wgpu::Features::SHADER_F16 | wgpu::Features::TIMESTAMP_QUERY),
            required_limits: wgpu::Limits {
                max_buffer_size: adapter.limits().max_buffer_size,
                max_storage_buffer_binding_size: adapter.limits().max_storage_buffer_binding_size,
                ..Default::default()
            },
            ..Default::default()
        }))?;
        let lost = Arc::new(OnceLock::new());
        let record = Arc::clone(&lost);
        device.set_device_lost_callback(move |reason, message| {
            record.get_or_init(|| format!("{reason:?} {message}").trim().to_owned());
        });
        Ok(Self { device, queue, lost })
    }

    /// Returns the errors for which wgpu would otherwise panic.
    pub fn catching<T>(&self, work: impl FnOnce() -> T) -> Result<T> {
        let (value, errors) = self.with_errors(work);
        errors.first().map_or(Ok(value), |error| Err(anyhow!("{error}")))
    }

    /// As [`Self::catching`], but `None` if the device ran out of memory.
    pub fn if_it_fits<T>(&self, work: impl FnOnce() -> T) -> Result<Option<T>> {
        let (value, errors) = self.with_errors(work);
        match errors.first() {
            None => Ok(Some(value)),
            Some(wgpu::Error::OutOfMemory { .. }) => Ok(None),
            Some(error) => Err(anyhow!("{error}")),
        }
    }

    /// Validation errors come last, since the others cause them.
    fn with_errors<T>(&self, work: impl FnOnce() -> T) -> (T, Vec<wgpu::Error>) {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let scopes =
            [Validation, Internal, OutOfMemory].map(|kind| self.device.push_error_scope(kind));
        let value = work();
        (value, scopes.into_iter().rev().filter_map(|scope| block_on(scope.pop())).collect())
    }

    pub fn module(&self, text: &str) -> Result<wgpu::ShaderModule, Vec<wgpu::CompilationMessage>> {
        // The scope keeps wgpu from panicking. Only the compilation info tells the cause.
        let scope = self.device.push_error_scope(wgpu::ErrorFilter::Validation);
        let module = self.device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(text.into()),
        });
        match block_on(scope.pop()) {
            None => Ok(module),
            Some(_) => Err(block_on(module.get_compilation_info()).messages),
        }
    }

    pub fn buffer(&self, words: usize, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: 4 * words as u64,
            usage,
            mapped_at_creation: false,
        })
    }

    pub fn buffer_of(&self, words: &[u32], usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let buffer = self.buffer(words.len(), usage | wgpu::BufferUsages::COPY_DST);
        self.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(words));
        buffer
    }

    pub fn readback(&self, words: usize) -> Result<wgpu::Buffer> {
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        self.catching(|| self.buffer(words, usage))
    }

    /// Submits what `encode` records, and waits for it.
    pub fn submit(&self, encode: impl FnOnce(&mut wgpu::CommandEncoder)) -> Result<()> {
        let submitted = self.catching(|| {
            let mut encoder = self.device.create_command_encoder(&Default::default());
            encode(&mut encoder);
            self.queue.submit([encoder.finish()])
        });
        // wgpu learns of a loss while it polls, and may panic there.
        let submission_index = submitted.as_ref().ok().cloned().flatten();
        let wait = wgpu::PollType::Wait { submission_index, timeout: None };
        let polled = catch_unwind(AssertUnwindSafe(|| self.device.poll(wait)));
        if let Some(reason) = self.lost.get() {
            return Err(anyhow!("the device was lost: {reason}"));
        }
        submitted?;
        polled.map_err(|_| anyhow!("the device was lost"))??;
        Ok(())
    }

    /// Submits what `encode` records, and lends `inspect` the first `size` bytes of `readback`.
    pub fn submit_and_read(
        &self,
        encode: impl FnOnce(&mut wgpu::CommandEncoder),
        readback: &wgpu::Buffer,
        size: u64,
        inspect: &mut dyn FnMut(&[u8]),
    ) -> Result<()> {
        let (sender, mapped) = mpsc::channel();
        self.submit(|encoder| {
            encode(encoder);
            encoder.map_buffer_on_submit(readback, wgpu::MapMode::Read, ..size, move |outcome| {
                // The receiver is gone only if the launch has already failed.
                sender.send(outcome).ok();
            });
        })?;
        mapped.recv()?.context("cannot read the results")?;
        inspect(&readback.get_mapped_range(..size)?);
        readback.unmap();
        Ok(())
    }
}
