//! Reading codes with their scales.

use fearless_simd::prelude::*;

use super::formats::Scaled;
use super::packing::{STEP, bytes_for, unpack};
use crate::arch::{Isa, Singles};
use crate::slice::{Converts, NEAREST, decode};
use crate::{DemiFloat, bf16, f4e2m1};

#[inline(always)]
fn padded_bytes(bytes: &[u8]) -> [u8; STEP] {
    let mut step = [0; STEP];
    step[..bytes.len()].copy_from_slice(bytes);
    step
}

/// The codes and scales of each of the first `steps`, and then padded copies of what remains.
#[inline(always)]
pub(super) fn split<'a, F: Scaled>(
    codes: &'a [u8],
    scales: &'a [u8],
    steps: usize,
) -> (impl Iterator<Item = Step<'a>>, [[u8; STEP]; 2]) {
    let (code_bytes, scale_bytes) = (bytes_for::<F::Element>(STEP), STEP / F::BLOCK);
    let ((codes, last_codes), (scales, last_scales)) =
        (codes.split_at(steps * code_bytes), scales.split_at(steps * scale_bytes));
    let whole = codes.chunks_exact(code_bytes).zip(scales.chunks_exact(scale_bytes));
    (
        whole,
        if last_codes.is_empty() {
            [[0; STEP]; 2]
        } else {
            [padded_bytes(last_codes), padded_bytes(last_scales)]
        },
    )
}

/// The codes and the scales of one step.
pub(super) type Step<'a> = (&'a [u8], &'a [u8]);

/// The elements from `start` on, times their block scales.
#[inline(always)]
pub(super) fn scaled<S: Isa, F: Scaled>(isa: S, (codes, scales): Step, start: usize) -> Singles<S> {
    if let Some(block) = scaled_fp4::<S, F>(isa, (codes, scales), start) {
        return f32::block_from_bf16(isa, block, NEAREST);
    }
    let [first, second] = elements::<S, F>(isa, codes, start);
    let middle = start + S::f32s::LEN;
    [
        first * F::read_scale(scales[start / F::BLOCK]),
        second * F::read_scale(scales[middle / F::BLOCK]),
    ]
}

/// [`scaled`] as bf16 codes, if the elements are FP4: a row of eight products is one shuffle's table.
#[inline(always)]
pub(super) fn scaled_fp4<S: Isa, F: Scaled>(
    isa: S,
    (codes, scales): Step,
    start: usize,
) -> Option<S::u16s> {
    if F::Element::FORMAT != f4e2m1::FORMAT {
        return None;
    }
    let (rows, mut table) = (&const { fp4_products(F::SCALES) }, S::u16s::splat(isa, 0));
    for (index, row) in table.as_mut_slice().as_chunks_mut().0.iter_mut().enumerate() {
        *row = rows[usize::from(scales[(start + 8 * index) / F::BLOCK])];
    }
    let codes = unpack::<S, F::Element>(isa, &codes[bytes_for::<F::Element>(start)..]);
    let indices: S::u8s = (((codes & 7) * 0x0202) | u16::from_ne_bytes([0, 1])).bitcast();
    Some(table.swizzle_dyn_within_blocks(indices) ^ (codes << 12 & bf16::FORMAT.sign_mask()))
}

const fn fp4_products(scales: &[f32; 256]) -> [[u16; 8]; 256] {
    let (mut rows, mut code) = ([[0; 8]; 256], 0);
    while code < 8 {
        let (element, mut scale) = (f4e2m1::from_bits(code as u8).to_f32(), 0);
        while scale < scales.len() {
            rows[scale][code] = bf16::from_f32(element * scales[scale]).to_bits();
            scale += 1;
        }
        code += 1;
    }
    rows
}

#[inline(always)]
pub(super) fn elements<S: Isa, F: Scaled>(isa: S, codes: &[u8], start: usize) -> Singles<S> {
    decode::<S, F::Element>(
        isa,
        unpack::<S, F::Element>(isa, &codes[bytes_for::<F::Element>(start)..]),
    )
}
