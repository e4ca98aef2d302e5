//! From blocks to plain values.

use fearless_simd::prelude::*;

use super::Dense;
use super::dense::padded;
use super::formats::Scaled;
use super::packing::STEP;
use super::scaled::{Step, scaled, scaled_fp4, split};
use crate::arch::{Isa, Task, as_elements, lanes};
use crate::slice::{Converts, NEAREST};

/// The MX scale 2^-117, which takes the least element of all, 2^-16, to the least bf16.
const EXACT_IN_BF16: u8 = 10;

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
