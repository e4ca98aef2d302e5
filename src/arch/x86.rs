//! SSE2, AVX2 with F16C, and AVX-512.
//!
//! The bf16 instructions of AVX-512 are not used: they flush subnormals.

#[cfg(target_arch = "x86")]
use core::arch::x86::*;
#[cfg(target_arch = "x86_64")]
use core::arch::x86_64::*;

use fearless_simd::{Avx2, Avx512, Sse2, prelude::*};

use super::block::read_in_pieces;
use super::{Isa, Lanes, Packing, Singles, Task};

/// What all three levels have in common, apart from the width.
macro_rules! with_sse2 {
    ($store:ident) => {
        const NARROWING_KEEPS_NAN: bool = true;
        const STREAMS: bool = true;

        #[inline(always)]
        unsafe fn stream(self, target: *mut Self::u8s, vector: Self::u8s) {
            // SAFETY: `self` proves the instruction, and the caller vouches for the rest.
            unsafe { $store(target.cast(), vector.into()) }
        }

        #[inline(always)]
        fn prefetch<T>(self, place: *const T) {
            // SAFETY: This module is built only for targets that have SSE2, and a hint reads nothing.
            unsafe { _mm_prefetch::<_MM_HINT_T0>(place.cast()) }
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
    ($set:ident, $widen:expr, $narrow:expr) => {
        const FUSES: bool = true;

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
            type Half = <<$set as Simd>::u16s as SimdSplit<$set>>::Split;
            let (low, high) = (low.into(), high.into());
            // SAFETY: `self` proves the instruction.
            let (low, high) = unsafe { ($narrow(low), $narrow(high)) };
            Half::simd_from(self, low).combine(high)
        }
    };
}

impl Isa for Sse2 {
    type Bytes = [u8; 8];

    with_sse2!(_mm_stream_si128);
}

/// On AMD's processors, converting straight into memory takes twice as long as by way of a register.
#[inline]
#[target_feature(enable = "f16c")]
fn narrow_in_register(singles: __m256) -> __m128i {
    let mut halves = _mm256_cvtps_ph::<_MM_FROUND_TO_NEAREST_INT>(singles);
    // SAFETY: There is no instruction here.
    unsafe {
        core::arch::asm!("/* {} */", inout(xmm_reg) halves, options(pure, nomem, nostack, preserves_flags))
    };
    halves
}

impl Isa for Avx2 {
    type Bytes = __m128i;

    with_f16c!(Avx2, _mm256_cvtph_ps, narrow_in_register);
    with_sse2!(_mm256_stream_si256);

    /// Pieces in order would meet in memory, and the load of the whole would wait for them.
    #[inline(always)]
    unsafe fn read_short<T: Lanes>(
        self,
        source: *const T,
        len: usize,
        block: &mut T::Block<Self>,
        packing: Packing,
    ) {
        if packing == Packing::Any || size_of::<T>() != 2 || len == 0 {
            // SAFETY: The conditions are the same.
            return unsafe { read_in_pieces::<Self, T>(source, len, block, packing) };
        }
        let block = core::ptr::from_mut(block).cast::<__m256i>();
        // SAFETY: A block of 16-bit elements is one vector. The masked load takes the whole pairs
        // among the `len` elements, and the last element is read on its own.
        unsafe {
            let lanes = _mm256_setr_epi16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
            let is_inside = _mm256_cmpgt_epi16(_mm256_set1_epi16(len as i16), lanes);
            let pairs = _mm256_castsi256_ps(_mm256_maskload_epi32(source.cast(), is_inside));
            let last = _mm256_set1_epi16(source.add(len - 1).cast::<i16>().read());
            let elements =
                _mm256_blendv_ps(_mm256_castsi256_ps(last), pairs, _mm256_castsi256_ps(is_inside));
            *block = _mm256_blendv_epi8(*block, _mm256_castps_si256(elements), is_inside);
        }
    }
}

impl Isa for Avx512 {
    type Bytes = __m256i;

    // Unlike `_mm512_cvtph_ps`, this form can take its operand from memory.
    with_f16c!(
        Avx512,
        _mm512_cvt_roundph_ps::<_MM_FROUND_CUR_DIRECTION>,
        _mm512_cvtps_ph::<_MM_FROUND_TO_NEAREST_INT>
    );
    with_sse2!(_mm512_stream_si512);
    const STORES_HALVES: bool = true;

    #[inline(always)]
    fn mul_add_to_odd(self, a: Self::f32s, b: Self::f32s, c: Self::f32s) -> Option<Self::f32s> {
        const DOWN: i32 = _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC;
        const UP: i32 = _MM_FROUND_TO_POS_INF | _MM_FROUND_NO_EXC;
        let (a, b, c) = (a.into(), b.into(), c.into());
        // SAFETY: `self` proves the instructions.
        let result = unsafe {
            let (below, above) =
                (_mm512_fmadd_round_ps::<DOWN>(a, b, c), _mm512_fmadd_round_ps::<UP>(a, b, c));
            // An exact zero has the right sign in `above`.
            let is_odd = _mm512_test_epi32_mask(_mm512_castps_si512(below), _mm512_set1_epi32(1));
            _mm512_mask_mov_ps(above, is_odd, below)
        };
        Some(result.simd_into(self))
    }

    #[inline(always)]
    unsafe fn read_short<T: Lanes>(
        self,
        source: *const T,
        len: usize,
        block: &mut T::Block<Self>,
        _: Packing,
    ) {
        if size_of::<T::Block<Self>>() == size_of::<Self::Bytes>() {
            let half = core::ptr::from_mut(block).cast::<__m256i>();
            // SAFETY: The block is this vector, and the mask keeps the load within `len` bytes.
            return unsafe {
                *half = _mm256_mask_loadu_epi8(*half, !(u32::MAX << len), source.cast())
            };
        }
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
        if size_of::<T::Block<Self>>() == size_of::<Self::Bytes>() {
            let half = core::ptr::from_ref(block).cast::<__m256i>();
            // SAFETY: The block is this vector, and the mask keeps the store within `len` bytes.
            return unsafe { _mm256_mask_storeu_epi8(target.cast(), !(u32::MAX << len), *half) };
        }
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
