//! Routines on arrays that stay on the device.
//!
//! A binding and a dispatch have limits, so arrays are cut into chunks with buffers of their own.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use wgpu::{Buffer, BufferUsages, CommandEncoder, ComputePipeline, Limits};

use super::launch::Launcher;
use super::{routines, timer};
use crate::Routine;
use crate::device::arrays::{pieces, tile};
use crate::device::{Array, ArrayProgram, Arrays, Language, Shape};

/// The size of a reduction's partial result.
const PARTIAL_WORDS: usize = 4;

const ARRAY_USAGE: BufferUsages =
    BufferUsages::STORAGE.union(BufferUsages::COPY_SRC).union(BufferUsages::COPY_DST);

pub struct WgpuArrayProgram {
    launcher: Arc<Launcher>,
    routine: Routine,
    /// What runs on each chunk, and then what joins a reduction's partial results.
    pipelines: Vec<ComputePipeline>,
}

impl WgpuArrayProgram {
    pub fn new(launcher: &Arc<Launcher>, routine: Routine) -> Result<Self> {
        let pipelines = routines::pipelines(launcher, routine)?;
        Ok(Self { launcher: Arc::clone(launcher), routine, pipelines })
    }

    fn arrays(&self, shape: Shape) -> WgpuArrays<'_> {
        let (launcher, routine) = (&self.launcher, self.routine);
        let chunk_len = chunk_len(routine, &launcher.gpu.device.limits());
        let buffer = |words| launcher.gpu.buffer(words, ARRAY_USAGE);
        let parts: Vec<_> = pieces(0..shape.len, 0, chunk_len)
            .map(|part| Shape { routine, len: part.len() })
            .collect();
        let all_groups: u32 = parts.iter().map(|part| part.groups(Language::Wgsl)).sum();
        let partials = matches!(routine, Routine::Reduce(_))
            .then(|| buffer(all_groups as usize * PARTIAL_WORDS));

        let mut arrays = WgpuArrays {
            program: self,
            shape,
            chunk_len,
            operands: Vec::new(),
            results: Vec::new(),
            dispatches: Vec::new(),
        };
        let mut first_group = 0;
        for part in parts {
            let stride = part.words(Array::Operand(0));
            let operands = buffer(routine.signature().arity * stride);
            let results = partials.clone().unwrap_or_else(|| buffer(part.words(Array::Results)));
            let launch = [part.len as u32, stride as u32, first_group];
            arrays.add_dispatch(0, part.groups(Language::Wgsl), launch, &operands, &results);
            arrays.operands.push(operands);
            arrays.results.push(results);
            first_group += part.groups(Language::Wgsl);
        }
        if let Some(partials) = partials {
            let result = buffer(shape.words(Array::Results));
            arrays.add_dispatch(1, 1, [all_groups, 0, 0], &partials, &result);
            arrays.results = vec![result];
        }
        arrays
    }
}

/// The largest power of two that a device's limits allow.
fn chunk_len(routine: Routine, limits: &Limits) -> usize {
    let bytes = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size);
    let fits = |&len: &usize| {
        let shape = Shape { routine, len };
        let operands = routine.signature().arity * shape.words(Array::Operand(0));
        4 * operands.max(shape.words(Array::Results)) as u64 <= bytes
            && shape.groups(Language::Wgsl) <= limits.max_compute_workgroups_per_dimension
    };
    (0..32).map(|bits| 1 << bits).take_while(fits).last().unwrap_or(tile(routine))
}

impl ArrayProgram for WgpuArrayProgram {
    fn allocate(&self, len: usize) -> Result<Option<Box<dyn Arrays + '_>>> {
        let shape = Shape::checked(self.routine, len)?;
        let arrays = self.launcher.gpu.if_it_fits(|| self.arrays(shape))?;
        Ok(arrays.map(|arrays| Box::new(arrays) as _))
    }
}

struct Dispatch<'a> {
    pipeline: &'a ComputePipeline,
    bindings: wgpu::BindGroup,
    groups: u32,
}

struct WgpuArrays<'a> {
    program: &'a WgpuArrayProgram,
    shape: Shape,
    chunk_len: usize,
    /// For each chunk, its part of every operand.
    operands: Vec<Buffer>,
    /// For each chunk, its part of the results. A reduction has just one.
    results: Vec<Buffer>,
    dispatches: Vec<Dispatch<'a>>,
}

/// Some words of an array, and where they are.
struct Place<'a> {
    words: Range<usize>,
    buffer: &'a Buffer,
    byte_offset: u64,
}

impl WgpuArrays<'_> {
    fn add_dispatch(
        &mut self,
        stage: usize,
        groups: u32,
        launch: [u32; 3],
        operands: &Buffer,
        results: &Buffer,
    ) {
        let WgpuArrayProgram { launcher, pipelines, .. } = self.program;
        let parameters = launcher.gpu.buffer_of(&launch, BufferUsages::UNIFORM);
        let bindings = launcher.bind(&parameters, operands, results);
        self.dispatches.push(Dispatch { pipeline: &pipelines[stage], bindings, groups });
    }

    fn locate(&self, array: Array, words: Range<usize>) -> impl Iterator<Item = Place<'_>> {
        assert!(words.end <= self.shape.words(array), "{array:?} lacks the words {words:?}");
        let signature = self.shape.routine.signature();
        let (buffers, element, column) = match array {
            Array::Operand(column) => (&self.operands, signature.input, column),
            Array::Results => (&self.results, signature.output, 0),
        };
        let chunk_words = element.words(self.chunk_len);
        pieces(words, 0, chunk_words).map(move |words| {
            // The room to spare is in the last chunk.
            let chunk = (words.start / chunk_words).min(buffers.len() - 1);
            let buffer = &buffers[chunk];
            let column_start = column as u64 * buffer.size() / signature.arity as u64;
            Place {
                byte_offset: column_start + bytes(chunk * chunk_words..words.start),
                words,
                buffer,
            }
        })
    }
}

impl Arrays for WgpuArrays<'_> {
    fn shape(&self) -> Shape {
        self.shape
    }

    fn write(&mut self, array: Array, words: Range<usize>, pattern: &[u32]) -> Result<()> {
        let gpu = &self.program.launcher.gpu;
        gpu.submit(|encoder| {
            let source = gpu.buffer_of(pattern, BufferUsages::COPY_SRC);
            for repeat in pieces(words.clone(), words.start, pattern.len()) {
                for Place { words, buffer, byte_offset } in self.locate(array, repeat.clone()) {
                    let from = bytes(repeat.start..words.start);
                    encoder.copy_buffer_to_buffer(&source, from, buffer, byte_offset, bytes(words));
                }
            }
        })
    }

    fn run(&mut self, times: u32) -> Result<Option<Duration>> {
        timer::time(&self.program.launcher.gpu, |pass| {
            for dispatch in (0..times).flat_map(|_| &self.dispatches) {
                pass.set_pipeline(dispatch.pipeline);
                pass.set_bind_group(0, &dispatch.bindings, &[]);
                pass.dispatch_workgroups(dispatch.groups, 1, 1);
            }
        })
    }

    fn read(&mut self, wanted: Range<usize>, inspect: &mut dyn FnMut(&[u8])) -> Result<()> {
        let gpu = &self.program.launcher.gpu;
        let readback = gpu.readback(wanted.len())?;
        let encode = |encoder: &mut CommandEncoder| {
            for Place { words, buffer, byte_offset } in self.locate(Array::Results, wanted.clone())
            {
                let to = bytes(wanted.start..words.start);
                encoder.copy_buffer_to_buffer(buffer, byte_offset, &readback, to, bytes(words));
            }
        };
        gpu.submit_and_read(encode, &readback, readback.size(), inspect)
    }
}

fn bytes(words: Range<usize>) -> u64 {
    4 * words.len() as u64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::device::MAX_LEN;
    use crate::{Element, Fold, Kernel, Op, Reduction};

    const ADD: Routine = Routine::Map(Kernel { format: Element::Bf16, op: Op::Add });
    const AMPLE: u64 = 1 << 40;

    fn limits(binding: u64, buffer: u64, groups: u32) -> Limits {
        Limits {
            max_storage_buffer_binding_size: binding,
            max_buffer_size: buffer,
            max_compute_workgroups_per_dimension: groups,
            ..Limits::default()
        }
    }

    #[test]
    fn a_chunk_fits_in_a_dispatch() {
        assert_eq!(chunk_len(ADD, &limits(AMPLE, AMPLE, 65_535)), 32_768 * tile(ADD));
        assert_eq!(chunk_len(ADD, &limits(AMPLE, AMPLE, 65_536)), 65_536 * tile(ADD));
        // A reduction's workgroups take many tiles each.
        let sum = Routine::Reduce(Reduction { format: Element::Bf16, fold: Fold::Sum });
        assert_eq!(chunk_len(sum, &limits(AMPLE, AMPLE, 65_535)), MAX_LEN);
    }

    #[test]
    fn a_chunk_fits_in_a_binding_and_a_buffer() {
        // Both take four bytes for an element: two operands of one, and the result of the other.
        for routine in [ADD, Routine::Map(Kernel { format: Element::Bf16, op: Op::ToF32 })] {
            assert_eq!(chunk_len(routine, &limits(3 << 20, AMPLE, 65_535)), 1 << 19);
            assert_eq!(chunk_len(routine, &limits(AMPLE, 3 << 20, 65_535)), 1 << 19);
        }
    }
}
