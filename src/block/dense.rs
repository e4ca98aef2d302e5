//! Reading plain values. Each kernel takes [`STEP`] at a time, and the last few through padded copies.

use fearless_simd::prelude::*;

use super::Dense;
use super::packing::STEP;
use crate::arch::{Isa, Singles, Task, as_elements, lanes, load};
use crate::slice::NEAREST;

pub(super) const MAGNITUDE: u32 = u32::MAX >> 1;

/// A step with the elements that there are, and zeros.
#[inline(always)]
pub(super) fn padded<S: Isa, T: Dense>(isa: S, elements: &[T]) -> [T; STEP] {
    let zero =
        as_elements::<S, T>(&mut T::block_from_f32(isa, [0.0.simd_into(isa); 2], NEAREST))[0];
    let mut step = [zero; STEP];
    step[..elements.len()].copy_from_slice(elements);
    step
}

#[inline(always)]
pub(super) fn widen<S: Isa, T: Dense>(isa: S, elements: &[T]) -> Singles<S> {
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
