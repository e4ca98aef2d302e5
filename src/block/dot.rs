//! The dot product of blocks with plain values.

use fearless_simd::prelude::*;

use super::dense::{GreatestFinite, padded, widen};
use super::formats::Scaled;
use super::packing::STEP;
use super::scaled::{Step, elements, scaled, split};
use super::{BlockFormat, Dense};
use crate::DemiFloat;
use crate::arch::{Isa, Singles, Task, as_elements, lanes};
use crate::slice::SAFE_FROM_UNDERFLOW;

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
        let (steps, rest) = self.x.as_chunks();
        let (packed, [codes, scales]) = split::<F>(self.codes, self.scales, steps.len());
        let mut columns = [0.0; STEP];
        for (x, step) in steps.iter().zip(packed) {
            let terms = Self::terms_in_f64(isa, step, x);
            columns.iter_mut().zip(terms).for_each(|(column, term)| *column += term);
        }
        let last = Self::terms_in_f64(isa, (&codes, &scales), &padded(isa, rest));
        columns.iter().chain(&last[..rest.len()]).sum()
    }

    #[inline(always)]
    fn terms_in_f64<S: Isa>(isa: S, (codes, scales): Step, x: &[T; STEP]) -> [f64; STEP] {
        let (mut terms, lanes) = ([0.0; STEP], lanes::<S, T>());
        for (index, terms) in terms.chunks_exact_mut(lanes).enumerate() {
            let start = index * lanes;
            let (mut weights, mut x) =
                (elements::<S, F>(isa, codes, start), widen(isa, &x[start..]));
            let (weights, x) = (as_elements::<S, f32>(&mut weights), as_elements::<S, f32>(&mut x));
            for (lane, term) in terms.iter_mut().enumerate() {
                let scale = F::read_scale(scales[(start + lane) / F::BLOCK]);
                *term = f64::from(weights[lane]) * f64::from(scale) * f64::from(x[lane]);
            }
        }
        terms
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
        let mut total = -0f64;
        for (x, (codes, scales)) in self.x.chunks(LEAF).zip(packed) {
            let leaf = Dot { format, codes, scales, x };
            let sum = leaf.leaf(isa);
            // Nothing finite comes of a NaN scale, so that common cause needs no second sum.
            if sum.is_nan() && scales.contains(&F::NAN_SCALE) {
                return sum;
            }
            total += if sum.is_finite()
                && (sum.abs() >= SAFE_FROM_UNDERFLOW || leaf.has_only_zeros(isa))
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
