//! What differs between processors, and the unsafe code that reaches it.
//!
//! `fearless_simd` supplies vectors and run-time detection. [`Isa`] adds what it lacks: f16
//! conversion, loads and stores of less than a vector, and stores that bypass the cache.

mod block;
mod gather;
mod level;
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
mod neon;
mod operands;
mod scalar;
#[cfg(all(any(target_arch = "x86", target_arch = "x86_64"), target_feature = "sse2"))]
mod x86;

use fearless_simd::prelude::*;

pub(crate) use block::{
    Lanes, Packing, Stored, as_bytes, as_elements, byte_lanes, lanes, lanewise, load, load_short,
    zeroed,
};
pub(crate) use gather::gather;
pub use level::Level;
pub(crate) use level::Task;
pub(crate) use operands::{Kernel, Operands, check_lengths};
pub(crate) use scalar::operate;

use crate::format::{Format, NonFinite};

/// The format that processors convert in hardware.
const BINARY16: Format =
    Format { exponent_bits: 5, fraction_bits: 10, bias: 15, non_finite: NonFinite::Ieee };

/// The `f32` values of one vector of 16-bit values.
pub(crate) type Singles<S> = [<S as Simd>::f32s; 2];

/// An instruction set. A value of the type proves that the processor has it.
pub trait Isa: Simd {
    /// A byte for each 16-bit lane.
    type Bytes: Copy;

    /// Runs `task` in a function of its own that is compiled for this instruction set.
    #[inline(never)]
    fn enter<T: Task>(self, task: T) -> T::Output {
        task.run(self)
    }

    #[inline(always)]
    fn widen_f16(self, halves: Self::u16s) -> Singles<Self> {
        lanewise::<Self, u16, f32, 1>(
            self,
            [halves],
            #[inline(always)]
            |[x], _| BINARY16.decode(x),
        )
    }

    #[inline(always)]
    fn narrow_f16(self, singles: Singles<Self>) -> Self::u16s {
        lanewise::<Self, f32, u16, 1>(
            self,
            [singles],
            #[inline(always)]
            |[x], _| BINARY16.encode_f32(x),
        )
    }

    #[inline(always)]
    fn high_bytes(self, lanes: Self::u16s) -> Self::Bytes {
        let bytes: Self::u8s = lanes.bitcast();
        let (even, odd) = bytes.deinterleave(bytes);
        self.split_bytes(if cfg!(target_endian = "little") { odd } else { even })[0]
    }

    #[inline(always)]
    fn split_bytes(self, bytes: Self::u8s) -> [Self::Bytes; 2] {
        const { assert!(2 * size_of::<Self::Bytes>() == size_of::<Self::u8s>()) };
        // SAFETY: `Bytes` is plain bytes, half as many as the vector has.
        unsafe { core::mem::transmute_copy(&bytes) }
    }

    /// Whether there is an instruction for a fused multiply-add.
    const FUSES: bool = false;

    /// Whether narrowing an `f64` keeps the sign and the top of the payload of a NaN.
    const NARROWING_KEEPS_NAN: bool = false;

    /// `a * b + c` rounded to odd, if instructions can choose their direction of rounding.
    #[inline(always)]
    fn mul_add_to_odd(self, _a: Self::f32s, _b: Self::f32s, _c: Self::f32s) -> Option<Self::f32s> {
        None
    }

    /// Copies `len` elements, fewer than a block, over the first lanes of `block`.
    ///
    /// # Safety
    ///
    /// `source` is valid for reading `len` elements.
    #[inline(always)]
    unsafe fn read_short<T: Lanes>(
        self,
        source: *const T,
        len: usize,
        block: &mut T::Block<Self>,
        packing: Packing,
    ) {
        // SAFETY: The conditions are the same.
        unsafe { block::read_in_pieces::<Self, T>(source, len, block, packing) }
    }

    /// The inverse of [`Self::read_short`].
    ///
    /// # Safety
    ///
    /// `target` is valid for writing `len` elements, which are fewer than a block.
    #[inline(always)]
    unsafe fn write_short<T: Lanes>(
        self,
        target: *mut T,
        len: usize,
        block: &T::Block<Self>,
        packing: Packing,
    ) {
        let lanes = core::ptr::from_ref(block).cast::<T>();
        block::for_each_piece::<Self, T>(
            len,
            packing,
            #[inline(always)]
            |index, lane, count| {
                // SAFETY: A piece lies within the `len` elements and within the block.
                unsafe { lanes.add(lane).copy_to_nonoverlapping(target.add(index), count) }
            },
        );
    }

    /// Hints that the cache line of `place` is about to be read. Loads that straddle lines
    /// otherwise reach only three quarters of the memory's speed.
    #[inline(always)]
    fn prefetch<T>(self, _place: *const T) {}

    /// Whether a block that is made in halves, as f16 is, is quicker to store than to join.
    /// The compiler stores any other block whole.
    const STORES_HALVES: bool = false;

    /// Whether [`Self::stream`] differs from a plain store.
    const STREAMS: bool = false;

    /// Stores a vector without first reading its cache line.
    ///
    /// # Safety
    ///
    /// `target` is aligned and valid for writes, and nothing touches it before [`Self::end_streams`].
    #[inline(always)]
    unsafe fn stream(self, target: *mut Self::u8s, vector: Self::u8s) {
        // SAFETY: The caller vouches for `target`.
        unsafe { target.write(vector) }
    }

    #[inline(always)]
    fn end_streams(self) {}
}
