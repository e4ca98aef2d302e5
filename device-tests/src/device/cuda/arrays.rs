//! Routines on arrays that stay on the device.

use std::ops::Range;
use std::ptr::from_ref;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use cust::error::{CudaError, CudaResult};
use cust::event::{Event, EventFlags};
use cust::function::Function;
use cust::memory::{AsyncCopyDestination, CopyDestination, DeviceBuffer, DeviceSlice};
use cust::module::Module;
use cust::stream::{Stream, StreamFlags};

use super::{Gpu, overlap};
use crate::Routine;
use crate::device::arrays::pieces;
use crate::device::{Array, ArrayProgram, Arrays, Language, Shape};

pub struct CudaArrayProgram {
    pub gpu: Arc<Gpu>,
    pub module: Arc<Module>,
    pub routine: Routine,
    /// Whether the device can overlap launches.
    pub overlap: bool,
}

impl ArrayProgram for CudaArrayProgram {
    fn allocate(&self, len: usize) -> Result<Option<Box<dyn Arrays + '_>>> {
        let shape = Shape::checked(self.routine, len)?;
        self.gpu.enter()?;
        let name = self.routine.to_string();
        let kernel = (self.routine != Routine::Copy).then(|| self.module.get_function(&name));
        let kernel = kernel.transpose().with_context(|| format!("no kernel is named {name}"))?;
        match CudaArrays::new(self, shape, kernel) {
            Err(CudaError::OutOfMemory) => Ok(None),
            arrays => Ok(Some(Box::new(arrays?))),
        }
    }
}

struct CudaArrays<'a> {
    program: &'a CudaArrayProgram,
    shape: Shape,
    /// The driver's copy has none.
    kernel: Option<Function<'a>>,
    stream: Stream,
    operands: DeviceBuffer<u32>,
    results: DeviceBuffer<u32>,
    /// A reduction's count and partial results.
    scratch: DeviceBuffer<u64>,
    readback: Vec<u32>,
}

impl<'a> CudaArrays<'a> {
    fn new(
        program: &'a CudaArrayProgram,
        shape: Shape,
        kernel: Option<Function<'a>>,
    ) -> CudaResult<Self> {
        let columns = shape.routine.signature().arity;
        let partials = if matches!(shape.routine, Routine::Reduce(_)) {
            shape.groups(Language::Cuda)
        } else {
            0
        };
        Ok(Self {
            program,
            shape,
            kernel,
            stream: Stream::new(StreamFlags::DEFAULT, None)?,
            operands: DeviceBuffer::zeroed(columns * shape.words(Array::Operand(0)))?,
            results: DeviceBuffer::zeroed(shape.words(Array::Results))?,
            scratch: DeviceBuffer::zeroed(1 + partials as usize)?,
            readback: Vec::new(),
        })
    }

    fn slice(&self, array: Array) -> DeviceSlice<u32> {
        let words = self.shape.words(array);
        match array {
            Array::Operand(column) => self.operands.index(column * words..(column + 1) * words),
            Array::Results => self.results.index(0..words),
        }
    }

    /// # Safety
    ///
    /// The buffers must be left alone until the stream is idle.
    unsafe fn enqueue(&self, times: u32) -> Result<()> {
        let (stream, shape) = (&self.stream, self.shape);
        let Some(kernel) = &self.kernel else {
            let [source, mut target] = [Array::Operand(0), Array::Results]
                .map(|array| self.slice(array).index(..shape.len / 4));
            // SAFETY: the caller keeps the buffers for the stream.
            return Ok(
                (0..times).try_for_each(|_| unsafe { target.async_copy_from(&source, stream) })?
            );
        };
        let [operands, results] =
            [&self.operands, &self.results].map(|x| x.as_device_ptr().as_raw());
        let [stride, len] = [shape.words(Array::Operand(0)), shape.len].map(|count| count as u32);
        let scratch = self.scratch.as_device_ptr().as_raw();
        let arguments = [
            from_ref(&operands).cast(),
            from_ref(&stride).cast(),
            from_ref(&results).cast(),
            from_ref(&len).cast(),
            from_ref(&scratch).cast(),
        ];
        let blocks = shape.groups(Language::Cuda);
        // SAFETY: the arguments are REDUCE_KERNEL's, and ARRAY_KERNEL has the first four. Each awaits
        // earlier kernels, and then touches `len` elements of a column, its results, and a slot of
        // `scratch` more than it has blocks. The caller keeps the buffers for the stream.
        (0..times).try_for_each(|_| unsafe {
            overlap::launch(kernel, blocks, stream, self.program.overlap, &arguments)
        })
    }
}

impl Arrays for CudaArrays<'_> {
    fn shape(&self) -> Shape {
        self.shape
    }

    /// These copies are on the default stream, which ours waits for.
    fn write(&mut self, array: Array, words: Range<usize>, pattern: &[u32]) -> Result<()> {
        self.program.gpu.enter()?;
        let target = self.slice(array).index(words.clone());
        let first = pattern.len().min(words.len());
        target.index(..first).copy_from(&pattern[..first])?;
        for piece in pieces(0..words.len(), 0, first).skip(1) {
            let source = target.index(..piece.len());
            target.index(piece).copy_from(&source)?;
        }
        Ok(())
    }

    fn run(&mut self, times: u32) -> Result<Option<Duration>> {
        self.program.gpu.enter()?;
        let (start, end) = (Event::new(EventFlags::DEFAULT)?, Event::new(EventFlags::DEFAULT)?);
        start.record(&self.stream)?;
        // SAFETY: the next statement waits for the stream, even after an error.
        let enqueued = unsafe { self.enqueue(times) }.and_then(|()| Ok(end.record(&self.stream)?));
        self.stream.synchronize().context("the kernel failed, or the device was lost")?;
        enqueued?;
        Ok(Some(end.elapsed(&start)?))
    }

    fn read(&mut self, words: Range<usize>, inspect: &mut dyn FnMut(&[u8])) -> Result<()> {
        self.program.gpu.enter()?;
        self.readback.resize(words.len(), 0);
        self.results.index(words).copy_to(&mut self.readback)?;
        inspect(bytemuck::cast_slice(&self.readback));
        Ok(())
    }
}
