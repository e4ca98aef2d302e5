//! From plain values to blocks.

use fearless_simd::prelude::*;

use super::Dense;
use super::dense::{MAGNITUDE, padded, widen};
use super::formats::Scaled;
use super::packing::{STEP, bytes_for, pack};
use crate::arch::{Isa, Task, lanes};
use crate::slice::{encode, to_odd_bf16};

/// The blocks whose scales are chosen together, in vectors. One by one, their divisions and
/// roundings would take longer than the elements do.
const TILE: usize = 16;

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
    fn greatest_magnitudes<S: Isa>(isa: S, steps: &[[T; STEP]]) -> [u32; TILE] {
        let mut blocks = [S::u32s::splat(isa, 0); TILE];
        for (step, blocks) in steps.iter().zip(blocks.chunks_exact_mut(Self::BLOCKS_IN_STEP)) {
            for start in (0..STEP).step_by(lanes::<S, T>()) {
                for (half, values) in widen(isa, &step[start..]).into_iter().enumerate() {
                    let block = &mut blocks[Self::block_of::<S>(start, half)];
                    *block = block.max(values.to_bits() & MAGNITUDE);
                }
            }
        }
        // Each round halves the lanes of a block, and packs two vectors into one.
        macro_rules! halve {
            ($($round:literal)*) => {$(
                for index in 0..if S::u32s::LEN >> $round > 0 { TILE >> $round } else { 0 } {
                    let (even, odd) = blocks[2 * index].deinterleave(blocks[2 * index + 1]);
                    blocks[index] = even.max(odd);
                }
            )*};
        }
        halve!(1 2 3 4);
        let mut greatest = [0; TILE];
        for (greatest, vector) in greatest.chunks_exact_mut(S::u32s::LEN).zip(&blocks) {
            greatest.copy_from_slice(vector.as_slice());
        }
        greatest
    }

    /// Quantizes up to [`TILE`] blocks.
    #[inline(always)]
    fn tile<S: Isa>(isa: S, format: F, steps: &[[T; STEP]], codes: &mut [u8], scales: &mut [u8]) {
        let (mut chosen, mut factors, mut kept_bits) = ([0; TILE], [0.0; TILE], [0; TILE]);
        let greatest = Self::greatest_magnitudes(isa, steps);
        for block in 0..TILE {
            let is_finite = greatest[block] < f32::INFINITY.to_bits();
            kept_bits[block] = u32::from(is_finite).wrapping_neg();
            let (scale, factor) =
                format.choose_scale(f32::from_bits(greatest[block] & kept_bits[block]));
            (chosen[block], factors[block]) =
                (if is_finite { scale } else { F::NAN_SCALE }, factor);
        }

        let (lift, lanes) = (format.lift(), lanes::<S, T>());
        let packed = codes
            .chunks_exact_mut(Self::BYTES_IN_STEP)
            .zip(scales.chunks_exact_mut(Self::BLOCKS_IN_STEP));
        let firsts = (0..TILE / Self::BLOCKS_IN_STEP).map(|step| step * Self::BLOCKS_IN_STEP);
        for ((step, (bytes, scales)), first) in steps.iter().zip(packed).zip(firsts) {
            scales.copy_from_slice(&chosen[first..][..Self::BLOCKS_IN_STEP]);
            for start in (0..STEP).step_by(lanes) {
                let mut values = widen(isa, &step[start..]);
                for (half, values) in values.iter_mut().enumerate() {
                    let block = first + Self::block_of::<S>(start, half);
                    *values = S::f32s::from_bits(values.to_bits() & kept_bits[block])
                        * lift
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
}

impl<F: Scaled, T: Dense> Task for Quantize<'_, F, T> {
    type Output = ();

    #[inline(always)]
    fn run<S: Isa>(self, isa: S) {
        let (steps, rest) = self.x.as_chunks();
        let (codes, last_codes) = self.codes.split_at_mut(steps.len() * Self::BYTES_IN_STEP);
        let (scales, last_scales) = self.scales.split_at_mut(steps.len() * Self::BLOCKS_IN_STEP);
        let steps_in_tile = TILE / Self::BLOCKS_IN_STEP;
        let packed =
            codes.chunks_mut(steps_in_tile * Self::BYTES_IN_STEP).zip(scales.chunks_mut(TILE));
        for (steps, (codes, scales)) in steps.chunks(steps_in_tile).zip(packed) {
            Self::tile(isa, self.format, steps, codes, scales);
        }
        if !rest.is_empty() {
            let (mut codes, mut scales) = ([0; STEP], [0; STEP]);
            Self::tile(isa, self.format, &[padded(isa, rest)], &mut codes, &mut scales);
            last_codes.copy_from_slice(&codes[..last_codes.len()]);
            last_scales.copy_from_slice(&scales[..last_scales.len()]);
        }
    }
}
