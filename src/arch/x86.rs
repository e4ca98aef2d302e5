//! SSE2, AVX2 with F16C, and AVX-512.
//!
//! The bf16 instructions of AVX-512 are not used: they flush subnormals.

#[cfg(target_arch = "x86")]
use core::arch::x86::*;
#[cfg(target_arch = "x86_64")]
use core::arch::x86_64::*;

use fearless_simd::{Avx2, Avx512, Sse2, prelude::*};

use super::{Isa, Lanes, Packing, Singles, Task};

macro_rules! streaming {
    ($store:ident) => {
        const STREAMS: bool = true;

        #[inline(always)]
        unsafe fn stream(self, target: *mut Self::u8s, vector: Self::u8s) {
            // SAFETY: `self` proves the instruction, and the caller vouches for the rest.
            unsafe { $store(target.cast(), vector.into()) }
        }

        #[inline(always)]
        fn end_streams(self) {
            // SAFETY: This module is built only for targets that have SSE2.
            unsafe { _mm_sfence() }
        }
    };
}

/// What the two levels with F16C have in common, apart from the width.
macro_rules! with_f16c {
    ($set:ident, $widen:ident, $narrow:ident) => {
        #[inline(always)]
        fn enter<T: Task>(self, task: T) -> T::Output {
            self.vectorize(
                #[inline(always)]
                move || task.run(self),
            )
        }

        #[inline(always)]
        fn widen_f16(self, halves: Self::u16s) -> Singles<Self> {
            let (low, high) = halves.split();
            // SAFETY: `self` proves the instruction.
            let (low, high) = unsafe { ($widen(low.into()), $widen(high.into())) };
            [low.simd_into(self), high.simd_into(self)]
        }

        #[inline(always)]
        fn narrow_f16(self, [low, high]: Singles<Self>) -> Self::u16s {
            const NEAREST: i32 = _MM_FROUND_TO_NEAREST_INT;
            type Half = <<$set as Simd>::u16s as SimdSplit<$set>>::Split;
            let (low, high) = (low.into(), high.into());
            // SAFETY: `self` proves the instruction.
            let (low, high) = unsafe { ($narrow::<NEAREST>(low), $narrow::<NEAREST>(high)) };
            Half::simd_from(self, low).combine(high)
        }
    };
}

impl Isa for Sse2 {
    streaming!(_mm_stream_si128);
}

impl Isa for Avx2 {
    with_f16c!(Avx2, _mm256_cvtph_ps, _mm256_cvtps_ph);
    streaming!(_mm256_stream_si256);
}

impl Isa for Avx512 {
    with_f16c!(Avx512, _mm512_cvtph_ps, _mm512_cvtps_ph);
    streaming!(_mm512_stream_si512);

    #[inline(always)]
    unsafe fn read_short<T: Lanes>(
        self,
        source: *const T,
        len: usize,
        block: &mut T::Block<Self>,
        _: Packing,
    ) {
        let vectors = core::ptr::from_mut(block).cast::<__m512i>();
        for_each_mask::<T>(
            len,
            #[inline(always)]
            |index, mask| {
                let source = source.cast::<__m512i>().wrapping_add(index).cast();
                // SAFETY: The block has this vector, and the mask keeps the load within `len` elements.
                unsafe {
                    *vectors.add(index) = _mm512_mask_loadu_epi8(*vectors.add(index), mask, source)
                }
            },
        );
    }

    #[inline(always)]
    unsafe fn write_short<T: Lanes>(
        self,
        target: *mut T,
        len: usize,
        block: &T::Block<Self>,
        _: Packing,
    ) {
        let vectors = core::ptr::from_ref(block).cast::<__m512i>();
        for_each_mask::<T>(
            len,
            #[inline(always)]
            |index, mask| {
                let target = target.cast::<__m512i>().wrapping_add(index).cast();
                // SAFETY: The block has this vector, and the mask keeps the store within `len` elements.
                unsafe { _mm512_mask_storeu_epi8(target, mask, *vectors.add(index)) }
            },
        );
    }
}

/// Each vector of a block that holds some of the first `len` elements, with the mask of their bytes.
#[inline(always)]
fn for_each_mask<T: Lanes>(len: usize, visit: impl Fn(usize, u64)) {
    let bytes = len * size_of::<T>();
    for index in 0..size_of::<T::Block<Avx512>>() / 64 {
        if index > 0 && bytes <= index * 64 {
            break;
        }
        visit(index, !u64::MAX.unbounded_shl((bytes - index * 64) as u32));
    }
}
