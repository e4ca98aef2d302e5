//! The loops. Each takes [`STEP`] elements at a time, and the last few through padded copies.

use fearless_simd::prelude::*;

use super::formats::Scaled;
use super::packing::{STEP, bytes_for, pack, unpack};
use super::{BlockFormat, Dense};
use crate::arch::{Isa, Singles, Task, as_elements, lanes, load};
use crate::round::pow2_f32;
use crate::slice::{Converts, NEAREST, decode, encode, to_odd_bf16};
use crate::{DemiFloat, bf16, f4e2m1};

const MAGNITUDE: u32 = u32::MAX >> 1;
/// The MX scale 2^-117, which takes the least element of all, 2^-16, to the least bf16.
const EXACT_IN_BF16: u8 = 10;

/// A step with the elements that there are, and zeros.
#[inline(always)]
fn padded<S: Isa, T: Dense>(isa: S, elements: &[T]) -> [T; STEP] {
    let zero =
        as_elements::<S, T>(&mut T::block_from_f32(isa, [0.0.simd_into(isa); 2], NEAREST))[0];
    let mut step = [zero; STEP];
    step[..elements.len()].copy_from_slice(elements);
    step
}

#[inline(always)]
fn padded_bytes(bytes: &[u8]) -> [u8; STEP] {
    let mut step = [0; STEP];
    step[..bytes.len()].copy_from_slice(bytes);
    step
}

#[inline(always)]
fn widen<S: Isa, T: Dense>(isa: S, elements: &[T]) -> Singles<S> {
    T::block_to::<S, f32>(isa, load(isa, elements), NEAREST)
}

#[inline(always)]
fn widen_step<S: Isa, T: Dense>(isa: S, step: &[T; STEP]) -> [f32; STEP] {
    let (mut values, lanes) = ([0.0; STEP], lanes::<S, T>());
    for (values, elements) in values.chunks_exact_mut(lanes).zip(step.chunks_exact(lanes)) {
        values.copy_from_slice(as_elements::<S, f32>(&mut widen(isa, elements)));
    }
    values
}

pub(super) struct GreatestFinite<'a, T>(pub(super) &'a [T]);

impl<T: Dense> Task for GreatestFinite<'_, T> {
    type Output = f32;

    #[inline(always)]
    fn run<S: Isa>(self, isa: S) -> f32 {
        let (steps, rest) = self.0.as_chunks();
        let mut greatest = [0; STEP];
        for step in steps.iter().chain([&padded(isa, rest)]) {
            for (greatest, value) in greatest.iter_mut().zip(widen_step(isa, step)) {
                *greatest = (*greatest).max(if value.is_finite() {
                    value.to_bits() & MAGNITUDE
                } else {
                    0
                });
            }
        }
        f32::from_bits(greatest.into_iter().fold(0, u32::max))
    }
}

pub(super) struct Quantize<'a, F, T> {
    pub(super) format: F,
    pub(super) x: &'a [T],
    pub(super) codes: &'a mut [u8],
    pub(super) scales: &'a mut [u8],
}

impl<F: Scaled, T: Dense> Quantize<'_, F, T> {
    #[inline(always)]
    fn step<S: Isa>(isa: S, format: F, x: &[T; STEP], bytes: &mut [u8], scales: &mut [u8]) {
        let mut values = widen_step(isa, x);
        for (values, scale) in values.chunks_exact_mut(F::BLOCK).zip(&mut scales[..STEP / F::BLOCK])
        {
            // As integers, infinity and NaN are greater than every number.
            let greatest =
                f32::from_bits(values.iter().map(|x| x.to_bits() & MAGNITUDE).fold(0, u32::max));
            if !greatest.is_finite() {
                *scale = F::NAN_SCALE;
                values.fill(0.0);
                continue;
            }
            let (code, [first, second]) = format.choose_scale(greatest);
            *scale = code;
            values.iter_mut().for_each(|value| *value = *value * first * second);
        }
        let lanes = lanes::<S, T>();
        for (index, values) in values.chunks_exact(lanes).enumerate() {
            let codes = encode::<S, F::Element>(isa, to_odd_bf16::<S>(load(isa, values)), true);
            pack::<S, F::Element>(
                isa,
                codes >> 8,
                &mut bytes[bytes_for::<F::Element>(index * lanes)..],
            );
        }
    }
}

impl<F: Scaled, T: Dense> Task for Quantize<'_, F, T> {
    type Output = ();

    #[inline(always)]
    fn run<S: Isa>(self, isa: S) {
        let (steps, rest) = self.x.as_chunks();
        let (codes, last_codes) =
            self.codes.split_at_mut(steps.len() * bytes_for::<F::Element>(STEP));
        let (scales, last_scales) = self.scales.split_at_mut(steps.len() * (STEP / F::BLOCK));
        let packed = codes
            .chunks_exact_mut(bytes_for::<F::Element>(STEP))
            .zip(scales.chunks_exact_mut(STEP / F::BLOCK));
        for (x, (codes, scales)) in steps.iter().zip(packed) {
            Self::step(isa, self.format, x, codes, scales);
        }
        if !rest.is_empty() {
            let (mut codes, mut scales) = ([0; STEP], [0; STEP]);
            Self::step(isa, self.format, &padded(isa, rest), &mut codes, &mut scales);
            last_codes.copy_from_slice(&codes[..last_codes.len()]);
            last_scales.copy_from_slice(&scales[..last_scales.len()]);
        }
    }
}

/// The codes and scales of each of the first `steps`, and then padded copies of what remains.
#[inline(always)]
fn split<'a, F: Scaled>(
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
type Step<'a> = (&'a [u8], &'a [u8]);

/// The elements from `start` on, times their block scales.
#[inline(always)]
fn scaled<S: Isa, F: Scaled>(isa: S, (codes, scales): Step, start: usize) -> Singles<S> {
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
fn scaled_fp4<S: Isa, F: Scaled>(isa: S, (codes, scales): Step, start: usize) -> Option<S::u16s> {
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
fn elements<S: Isa, F: Scaled>(isa: S, codes: &[u8], start: usize) -> Singles<S> {
    decode::<S, F::Element>(
        isa,
        unpack::<S, F::Element>(isa, &codes[bytes_for::<F::Element>(start)..]),
    )
}

pub(super) struct Dequantize<'a, F, T> {
    pub(super) format: F,
    pub(super) codes: &'a [u8],
    pub(super) scales: &'a [u8],
    pub(super) out: &'a mut [T],
}

impl<F: Scaled, T: Dense> Dequantize<'_, F, T> {
    #[inline(always)]
    fn step<S: Isa>(isa: S, format: F, step: Step, out: &mut [T; STEP]) {
        let lanes = lanes::<S, T>();
        for (index, out) in out.chunks_exact_mut(lanes).enumerate() {
            let mut block = Self::block(isa, format, step, index * lanes);
            out.copy_from_slice(as_elements::<S, T>(&mut block));
        }
    }

    #[inline(always)]
    fn block<S: Isa>(isa: S, format: F, step: Step, start: usize) -> T::Block<S> {
        let [first, second] = scaled::<S, F>(isa, step, start);
        let Some(scale) = format.tensor_scale() else {
            return match scaled_fp4::<S, F>(isa, step, start) {
                Some(block) => T::block_from_bf16(isa, block, NEAREST),
                None if step.1[0] >= EXACT_IN_BF16 => T::block_from_short_f32(isa, [first, second]),
                None => T::block_from_f32(isa, [first, second], NEAREST),
            };
        };
        if size_of::<T>() == size_of::<f32>() {
            return T::block_from_f32(isa, [first * scale, second * scale], NEAREST);
        }
        let (factor, nothing) = (scale.simd_into(isa), (-0.0).simd_into(isa));
        let products = (
            isa.mul_add_to_odd(first, factor, nothing),
            isa.mul_add_to_odd(second, factor, nothing),
        );
        if let (Some(first), Some(second)) = products {
            return T::block_from_f32(isa, [first, second], NEAREST);
        }
        // The product is exact in `f64`.
        let ([a, b, c, d], scale) =
            (f64::block_from_f32(isa, [first, second], NEAREST), f64::from(scale));
        T::block_from_f64(isa, [a * scale, b * scale, c * scale, d * scale], NEAREST)
    }
}

impl<F: Scaled, T: Dense> Task for Dequantize<'_, F, T> {
    type Output = ();

    #[inline(always)]
    fn run<S: Isa>(self, isa: S) {
        let (steps, rest) = self.out.as_chunks_mut();
        let (packed, [codes, scales]) = split::<F>(self.codes, self.scales, steps.len());
        for (out, step) in steps.iter_mut().zip(packed) {
            Self::step(isa, self.format, step, out);
        }
        if !rest.is_empty() {
            let mut out = padded(isa, &[]);
            Self::step(isa, self.format, (&codes, &scales), &mut out);
            rest.copy_from_slice(&out[..rest.len()]);
        }
    }
}

/// Terms that are added in `f32`, in [`STEP`] columns. Such leaves are added in `f64`.
const LEAF: usize = 32 * STEP;

pub(super) struct Dot<'a, F, T> {
    pub(super) format: F,
    pub(super) codes: &'a [u8],
    pub(super) scales: &'a [u8],
    pub(super) x: &'a [T],
}

impl<F: Scaled, T: Dense> Dot<'_, F, T> {
    /// The narrowest level has four blocks in a step.
    #[inline(always)]
    fn step<S: Isa>(isa: S, sums: &mut [Singles<S>; 4], step: Step, x: &[T; STEP]) {
        let lanes = lanes::<S, T>();
        for (index, (sum, x)) in sums.iter_mut().zip(x.chunks_exact(lanes)).enumerate() {
            let (weights, x) = (scaled::<S, F>(isa, step, index * lanes), widen(isa, x));
            *sum = [
                weights[0].mul_add_precise(x[0], sum[0]),
                weights[1].mul_add_precise(x[1], sum[1]),
            ];
        }
    }

    #[inline(always)]
    fn leaf<S: Isa>(&self, isa: S) -> f32 {
        let (steps, rest) = self.x.as_chunks();
        let (packed, [mut codes, scales]) = split::<F>(self.codes, self.scales, steps.len());
        let mut sums = [[0.0.simd_into(isa); 2]; 4];
        for (x, step) in steps.iter().zip(packed) {
            Self::step(isa, &mut sums, step, x);
        }
        if !rest.is_empty() {
            // A spare code could overflow with its scale, and so send the leaf through `f64`.
            let bits = rest.len() * F::Element::FORMAT.bits() as usize;
            codes[bits / 8] &= (1 << (bits % 8)) - 1;
            Self::step(isa, &mut sums, (&codes, &scales), &padded(isa, rest));
        }
        let mut columns = [0.0; STEP];
        for (columns, mut sum) in columns.chunks_exact_mut(lanes::<S, T>()).zip(sums) {
            columns.copy_from_slice(as_elements::<S, f32>(&mut sum));
        }
        macro_rules! halve {
            ($($half:literal)*) => {$((0..$half).for_each(|column| columns[column] += columns[column + $half]);)*};
        }
        halve!(16 8 4 2 1);
        columns[0]
    }

    /// Whether one side is all zeros, as padding and pruned rows are.
    #[inline(always)]
    fn has_only_zeros<S: Isa>(&self, isa: S) -> bool {
        self.codes.iter().fold(0, |any, code| any | code) == 0
            || GreatestFinite(self.x).run(isa) == 0.0
    }

    /// For a leaf that may have left the range of `f32`.
    #[inline(always)]
    fn leaf_in_f64<S: Isa>(&self, isa: S) -> f64 {
        let mut total = 0.0;
        for (index, x) in self.x.chunks(STEP).enumerate() {
            let bytes = self
                .codes
                .chunks(bytes_for::<F::Element>(STEP))
                .nth(index)
                .expect("codes for each step");
            let (codes, values) = (padded_bytes(bytes), widen_step(isa, &padded(isa, x)));
            let mut weights = [0.0; STEP];
            for (block, weights) in weights.chunks_exact_mut(lanes::<S, T>()).enumerate() {
                weights.copy_from_slice(as_elements::<S, f32>(&mut elements::<S, F>(
                    isa,
                    &codes,
                    block * weights.len(),
                )));
            }
            for lane in 0..x.len() {
                let scale = F::read_scale(self.scales[(index * STEP + lane) / F::BLOCK]);
                total += f64::from(weights[lane]) * f64::from(scale) * f64::from(values[lane]);
            }
        }
        total
    }
}

impl<F: BlockFormat, T: Dense> Task for Dot<'_, F, T> {
    type Output = f32;

    #[inline(always)]
    fn run<S: Isa>(self, isa: S) -> f32 {
        let format = self.format;
        let packed = self
            .codes
            .chunks(format.code_bytes(LEAF))
            .zip(self.scales.chunks(format.scale_bytes(LEAF)));
        let mut total = 0f64;
        for (x, (codes, scales)) in self.x.chunks(LEAF).zip(packed) {
            let leaf = Dot { format, codes, scales, x };
            let sum = leaf.leaf(isa);
            // Nothing finite comes of a NaN scale, so that common cause needs no second sum.
            if sum.is_nan() && scales.contains(&F::NAN_SCALE) {
                return sum;
            }
            total += if sum.is_finite() && (sum.abs() >= pow2_f32(-100) || leaf.has_only_zeros(isa))
            {
                sum.into()
            } else {
                leaf.leaf_in_f64(isa)
            };
            if total.is_nan() {
                break;
            }
        }
        (total * f64::from(format.tensor_scale().unwrap_or(1.0))) as f32
    }
}
