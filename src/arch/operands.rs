//! The one loop for all element-wise kernels, in place or not.

use core::marker::PhantomData;
use core::mem::MaybeUninit;

use super::block::zeroed;
use super::level::baseline;
use super::{Isa, Lanes, Packing, lanes};

/// An element-wise operation on `N` inputs.
pub(crate) trait Kernel<I: Lanes, O: Lanes, const N: usize>: Copy + Send + Sync {
    /// `InOrder` if the result depends on the index.
    const PACKING: Packing = Packing::Any;
    /// Whether a block is so little work that the loop should take several in a step.
    const UNROLL: bool = true;
    /// Whether a block is less work than the call that reaches the best level. Then a few
    /// elements are done in the caller's own code.
    const TRIVIAL: bool = false;

    /// The results for one block, whose first element has this `index` in the caller's slice.
    fn apply<S: Isa>(self, isa: S, inputs: [I::Block<S>; N], index: usize) -> O::Block<S>;

    /// The results for four blocks in a row.
    #[inline(always)]
    fn apply_four<S: Isa>(
        self,
        isa: S,
        [a, b, c, d]: [[I::Block<S>; N]; 4],
        index: usize,
    ) -> [O::Block<S>; 4] {
        let lanes = lanes::<S, O>();
        [
            self.apply(isa, a, index),
            self.apply(isa, b, index + lanes),
            self.apply(isa, c, index + 2 * lanes),
            self.apply(isa, d, index + 3 * lanes),
        ]
    }
}

/// Past this many bytes in all, the output is not going to stay in the cache, and it is
/// quicker not to read it in first.
const STREAM_FROM: usize = 32 << 20;
/// While streaming, inputs are fetched this many bytes before they are needed.
const AHEAD: usize = 3072;

/// `N` inputs and an output of one length. An input is either the output itself or apart from it.
pub(crate) struct Operands<'a, I, O, const N: usize> {
    inputs: [*const I; N],
    output: *mut O,
    len: usize,
    /// Where these elements start in the caller's slices.
    start: usize,
    stream: bool,
    borrow: PhantomData<(&'a [I], &'a mut [O])>,
}

// SAFETY: The pointers stand for the shared and the exclusive slices in `borrow`.
unsafe impl<I: Sync, O: Send, const N: usize> Send for Operands<'_, I, O, N> {}

impl<'a, I: Lanes, O: Lanes, const N: usize> Operands<'a, I, O, N> {
    #[inline(always)]
    #[track_caller]
    pub(crate) fn new(inputs: [&'a [I]; N], output: &'a mut [O]) -> Self {
        // SAFETY: The layout is the same, and only valid elements are ever written.
        let output = unsafe { &mut *(core::ptr::from_mut(output) as *mut [MaybeUninit<O>]) };
        Self {
            stream: output.len() >= STREAM_FROM / (N * size_of::<I>() + size_of::<O>()),
            ..Self::uninitialized(inputs, output)
        }
    }

    /// For fresh memory. That is not streamed to: the system has just zeroed it, in the cache.
    #[inline(always)]
    #[track_caller]
    pub(crate) fn uninitialized(inputs: [&'a [I]; N], output: &'a mut [MaybeUninit<O>]) -> Self {
        for input in inputs {
            check_lengths(input.len(), output.len());
        }
        Self {
            inputs: inputs.map(<[I]>::as_ptr),
            output: output.as_mut_ptr().cast(),
            len: output.len(),
            start: 0,
            stream: false,
            borrow: PhantomData,
        }
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn split_at(self, middle: usize) -> (Self, Self) {
        let second = Self {
            inputs: self.inputs.map(|input| input.wrapping_add(middle)),
            output: self.output.wrapping_add(middle),
            len: self.len.checked_sub(middle).expect("a place within the slices"),
            start: self.start + middle,
            ..self
        };
        (Self { len: middle, ..self }, second)
    }

    /// Writes every element of the output.
    #[inline(always)]
    pub(crate) fn map<S: Isa, K: Kernel<I, O, N>>(self, isa: S, kernel: K) {
        let lanes = const {
            assert!(lanes::<S, I>() == lanes::<S, O>());
            lanes::<S, O>()
        };
        let Some(last) = self.len.checked_sub(lanes) else {
            return self.map_short(isa, kernel);
        };
        // The blocks at the two ends overlap the aligned ones between them. They are computed
        // first and stored last, so that in place no element is read after it is written.
        //
        // SAFETY: No index exceeds `last`. Streamed blocks are aligned, as the size of a block
        // is a power of two and an element's alignment is checked to be its size.
        unsafe {
            let (head, tail) = (self.compute(isa, kernel, 0), self.compute(isa, kernel, last));
            let mut index = lanes - self.output.addr() / size_of::<O>() % lanes;
            let stream = S::STREAMS
                && size_of::<O::Block<S>>() >= size_of::<S::u8s>()
                && self.stream
                && self.output.addr().is_multiple_of(size_of::<O>());
            while K::UNROLL && !stream && index + 3 * lanes < last {
                let inputs = [
                    self.load(isa, index),
                    self.load(isa, index + lanes),
                    self.load(isa, index + 2 * lanes),
                    self.load(isa, index + 3 * lanes),
                ];
                let [first, second, third, fourth] =
                    kernel.apply_four(isa, inputs, self.start + index);
                self.store::<S>(index, first);
                self.store::<S>(index + lanes, second);
                self.store::<S>(index + 2 * lanes, third);
                self.store::<S>(index + 3 * lanes, fourth);
                index += 4 * lanes;
            }
            while index < last {
                let block = self.compute(isa, kernel, index);
                if stream {
                    self.prefetch(isa, last.min(index + AHEAD / size_of::<I>()));
                    self.stream(isa, index, block)
                } else {
                    self.store::<S>(index, block)
                }
                index += lanes;
            }
            if stream {
                isa.end_streams();
            }
            self.store::<S>(0, head);
            self.store::<S>(last, tail);
        }
    }

    /// Writes every element if there are few, and otherwise gives the operands back.
    #[inline(always)]
    pub(crate) fn map_if_few(self, kernel: impl Kernel<I, O, N>) -> Option<Self> {
        const FEW: usize = 8;
        if self.len >= FEW {
            return Some(self);
        }
        self.map_short(baseline(), kernel);
        None
    }

    #[inline(always)]
    fn prefetch<S: Isa>(&self, isa: S, index: usize) {
        for line in 0..size_of::<I::Block<S>>().div_ceil(64) {
            self.inputs.iter().for_each(|input| {
                isa.prefetch(input.wrapping_add(index).wrapping_byte_add(64 * line))
            });
        }
    }

    #[inline(always)]
    fn map_short<S: Isa, K: Kernel<I, O, N>>(self, isa: S, kernel: K) {
        let mut blocks = [zeroed::<S, I>(isa); N];
        for (block, input) in blocks.iter_mut().zip(self.inputs) {
            // SAFETY: Each input has `len` elements, which the caller found to be less than a block.
            unsafe { isa.read_short(input, self.len, block, K::PACKING) };
        }
        let result = kernel.apply(isa, blocks, self.start);
        // SAFETY: So has the output.
        unsafe { isa.write_short(self.output, self.len, &result, K::PACKING) };
    }

    /// # Safety
    ///
    /// A whole block starts at `index`.
    #[inline(always)]
    unsafe fn compute<S: Isa>(
        &self,
        isa: S,
        kernel: impl Kernel<I, O, N>,
        index: usize,
    ) -> O::Block<S> {
        // SAFETY: The caller vouches for the index.
        kernel.apply(isa, unsafe { self.load(isa, index) }, self.start + index)
    }

    /// # Safety
    ///
    /// A whole block starts at `index`.
    #[inline(always)]
    unsafe fn load<S: Isa>(&self, isa: S, index: usize) -> [I::Block<S>; N] {
        let mut blocks = [zeroed::<S, I>(isa); N];
        for (block, input) in blocks.iter_mut().zip(self.inputs) {
            // SAFETY: The caller vouches for the index.
            *block = unsafe { input.add(index).cast::<I::Block<S>>().read_unaligned() };
        }
        blocks
    }

    /// # Safety
    ///
    /// A whole block starts at `index`.
    #[inline(always)]
    unsafe fn store<S: Isa>(&self, index: usize, block: O::Block<S>) {
        let (source, half) = ((&raw const block).cast::<O>(), lanes::<S, O>() / 2);
        // SAFETY: The caller vouches for the index, and the halves make up the block.
        unsafe {
            if S::STORES_HALVES && size_of::<O::Block<S>>() >= size_of::<S::u8s>() {
                source.copy_to_nonoverlapping(self.output.add(index), half);
                source.add(half).copy_to_nonoverlapping(self.output.add(index + half), half);
            } else {
                self.output.add(index).cast::<O::Block<S>>().write_unaligned(block);
            }
        }
    }

    /// # Safety
    ///
    /// A whole, aligned block starts at `index`, and the conditions of [`Isa::stream`] hold.
    #[inline(always)]
    unsafe fn stream<S: Isa>(&self, isa: S, index: usize, block: O::Block<S>) {
        let vectors = (&raw const block).cast::<S::u8s>();
        for vector in 0..size_of::<O::Block<S>>() / size_of::<S::u8s>() {
            // SAFETY: A block is that many vectors, and the caller vouches for the target.
            unsafe {
                isa.stream(
                    self.output.add(index).cast::<S::u8s>().add(vector),
                    *vectors.add(vector),
                )
            }
        }
    }
}

impl<'a, T: Lanes, const N: usize> Operands<'a, T, T, N> {
    /// `target` is the output and the first input, and `others` are the remaining inputs.
    #[inline(always)]
    #[track_caller]
    pub(crate) fn in_place<const OTHERS: usize>(
        target: &'a mut [T],
        others: [&'a [T]; OTHERS],
    ) -> Self {
        const { assert!(OTHERS + 1 == N) };
        let apart = Operands::new(others, target);
        Self {
            inputs: core::array::from_fn(|index| match index.checked_sub(1) {
                None => apart.output.cast_const(),
                Some(other) => apart.inputs[other],
            }),
            output: apart.output,
            len: apart.len,
            start: 0,
            stream: false,
            borrow: PhantomData,
        }
    }
}

impl<T: Lanes> Operands<'_, T, T, 1> {
    /// For work that needs no vector level. `each` takes what `eight` gives up on, and the end.
    #[inline(always)]
    pub(crate) fn map_by_eights(
        self,
        eight: impl Fn([T; 8]) -> Option<[T; 8]>,
        each: impl Fn(T) -> T,
    ) {
        let (input, output, whole) = (self.inputs[0], self.output, self.len - self.len % 8);
        // SAFETY: Every index lies within both slices, and an element is read before it is written.
        unsafe {
            let singly = |index| output.add(index).write(each(input.add(index).read()));
            for start in (0..whole).step_by(8) {
                // With so many instructions for each line, the processor does not see far ahead.
                if self.stream && start % 32 == 0 {
                    let ahead = whole.min(start + AHEAD / size_of::<T>());
                    [input, output]
                        .into_iter()
                        .for_each(|slice| baseline().prefetch(slice.add(ahead)));
                }
                match eight(input.add(start).cast::<[T; 8]>().read()) {
                    Some(results) => output.add(start).cast::<[T; 8]>().write(results),
                    None => (start..start + 8).for_each(singly),
                }
            }
            (whole..self.len).for_each(singly);
        }
    }
}

#[inline(always)]
#[track_caller]
pub(crate) fn check_lengths(first: usize, second: usize) {
    #[cold]
    #[track_caller]
    fn differ(first: usize, second: usize) -> ! {
        panic!("slices differ in length: {first} and {second}")
    }
    if first != second {
        differ(first, second);
    }
}
