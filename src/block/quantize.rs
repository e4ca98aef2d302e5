//! From plain values to blocks.

use fearless_simd::prelude::*;

use super::Dense;
use super::dense::{MAGNITUDE, padded, widen};
use super::formats::Scaled;
use super::packing::{STEP, bytes_for, pack};
use crate::arch::{Isa, Task, lanes};
use crate::slice::{encode, to_odd_bf16};

/// The steps whose scales are chosen together, in vectors. One by one, NVFP4's divisions and
/// roundings would take longer than its elements do.
const TILE: usize = 8;
const MOST_BLOCKS_IN_STEP: usize = 2;

/// In bytes.
const CACHE_LINE: usize = 64;

pub(super) struct Quantize<'a, F, T> {
    pub(super) format: F,
    pub(super) x: &'a [T],
    pub(super) codes: &'a mut [u8],
    pub(super) scales: &'a mut [u8],
}

impl<F: Scaled, T: Dense> Quantize<'_, F, T> {
    const BLOCKS_IN_STEP: usize = STEP / F::BLOCK;
    const BYTES_IN_STEP: usize = bytes_for::<F::Element>(STEP);

    /// Which block of a step holds one half of the vectors from `start` on.
    #[inline(always)]
    fn block_of<S: Isa>(start: usize, half: usize) -> usize {
        (start + half * S::f32s::LEN) / F::BLOCK
    }

    /// As integers, infinity and NaN are greater than every number.
    #[inline(always)]
    fn greatest_magnitudes<S: Isa>(isa: S, step: &[T; STEP], greatest: &mut [u32]) {
        let mut blocks = [S::u32s::splat(isa, 0); MOST_BLOCKS_IN_STEP];
        for start in (0..STEP).step_by(lanes::<S, T>()) {
            for (half, values) in widen(isa, &step[start..]).into_iter().enumerate() {
                let block = &mut blocks[Self::block_of::<S>(start, half)];
                *block = block.max(values.to_bits() & MAGNITUDE);
            }
        }
        for (greatest, block) in greatest.iter_mut().zip(blocks) {
            *greatest = block.reduce_max();
        }
    }

    #[inline(always)]
    fn tile<S: Isa, const STEPS: usize>(
        isa: S,
        format: F,
        steps: &[[T; STEP]; STEPS],
        codes: &mut [u8],
        scales: &mut [u8],
    ) {
        let mut greatest = [0; TILE * MOST_BLOCKS_IN_STEP];
        for (step, greatest) in steps.iter().zip(greatest.chunks_exact_mut(Self::BLOCKS_IN_STEP)) {
            Self::greatest_magnitudes(isa, step, greatest);
        }

        let (mut factors, mut kept_bits) = (greatest.map(|_| 0.0), greatest.map(|_| 0));
        for (block, scale) in scales[..STEPS * Self::BLOCKS_IN_STEP].iter_mut().enumerate() {
            let is_finite = greatest[block] < f32::INFINITY.to_bits();
            kept_bits[block] = u32::from(is_finite).wrapping_neg();
            (*scale, factors[block]) =
                format.choose_scale(f32::from_bits(greatest[block] & kept_bits[block]));
            *scale = if is_finite { *scale } else { F::NAN_SCALE };
        }

        let packed = codes[..STEPS * Self::BYTES_IN_STEP].chunks_exact_mut(Self::BYTES_IN_STEP);
        for (index, (step, bytes)) in steps.iter().zip(packed).enumerate() {
            // This pass reads only from the cache, and would leave the memory idle.
            for line in (0..size_of_val(step)).step_by(CACHE_LINE) {
                isa.prefetch(step.as_ptr().wrapping_add(4 * TILE * STEP).wrapping_byte_add(line));
            }
            for start in (0..STEP).step_by(lanes::<S, T>()) {
                let mut values = widen(isa, &step[start..]);
                for (half, values) in values.iter_mut().enumerate() {
                    let block = index * Self::BLOCKS_IN_STEP + Self::block_of::<S>(start, half);
                    *values = S::f32s::from_bits(values.to_bits() & kept_bits[block])
                        * format.lift()
                        * factors[block];
                }
                let codes = encode::<S, F::Element>(isa, to_odd_bf16::<S>(values), true);
                pack::<S, F::Element>(
                    isa,
                    codes >> 8,
                    &mut bytes[bytes_for::<F::Element>(start)..],
                );
            }
        }
    }

    /// Quantizes all whole tiles of so many `STEPS`, and returns the work that is left.
    #[inline(always)]
    fn whole_tiles<S: Isa, const STEPS: usize>(self, isa: S) -> Self {
        let Self { format, x, mut codes, mut scales } = self;
        let tiles = x.as_chunks().0.as_chunks::<STEPS>().0;
        for tile in tiles {
            let (tile_codes, tile_scales);
            (tile_codes, codes) = codes.split_at_mut(STEPS * Self::BYTES_IN_STEP);
            (tile_scales, scales) = scales.split_at_mut(STEPS * Self::BLOCKS_IN_STEP);
            Self::tile(isa, format, tile, tile_codes, tile_scales);
        }
        Self { format, x: &x[tiles.len() * STEPS * STEP..], codes, scales }
    }
}

impl<F: Scaled, T: Dense> Task for Quantize<'_, F, T> {
    type Output = ();

    #[inline(always)]
    fn run<S: Isa>(self, isa: S) {
        let rest = self.whole_tiles::<S, TILE>(isa).whole_tiles::<S, 1>(isa);
        if !rest.x.is_empty() {
            let (mut codes, mut scales) = ([0; STEP], [0; STEP]);
            Self::tile(isa, rest.format, &[padded(isa, rest.x)], &mut codes, &mut scales);
            rest.codes.copy_from_slice(&codes[..rest.codes.len()]);
            rest.scales.copy_from_slice(&scales[..rest.scales.len()]);
        }
    }
}
