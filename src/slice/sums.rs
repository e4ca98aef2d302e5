//! Sums, in one order for every vector level and thread count.
//!
//! A leaf of [`LEAF`] terms is added in [`COLUMNS`] `f32` accumulators, term `i` in column
//! `i % COLUMNS`, and the columns are added pairwise. Leaves are added in `f64`: in sequence
//! within a part of the schedule, and the parts in its tree.

use fearless_simd::prelude::*;

use super::arithmetic::fused;
use super::element::{Half, format};
use super::extremes::all_zero;
use super::schedule::Schedule;
use super::singles::spread;
use crate::DemiFloat;
use crate::arch::{Isa, Packing, Singles, Task, lanes, load, load_short};
use crate::round::pow2_f32;

const LEAF: usize = 2048;
const COLUMNS: usize = 64;
/// The narrowest level has 8 elements in a block.
const MOST_BLOCKS: usize = COLUMNS / 8;

/// Above this, what a leaf's products lost to underflow is under 2^-38 of the leaf.
const SAFE_FROM_UNDERFLOW: f32 = pow2_f32(-100);

/// The terms of a sum: the elements of one slice, their squares, or products from two slices.
#[derive(Clone, Copy)]
struct Terms<'a, T, const N: usize, const SQUARE: bool>([&'a [T]; N]);

impl<T: Half, const N: usize, const SQUARE: bool> Terms<'_, T, N, SQUARE> {
    const MULTIPLY: bool = SQUARE || N == 2;

    #[inline(always)]
    fn add<S: Isa>(isa: S, sum: &mut Singles<S>, a: S::u16s, b: S::u16s) {
        let (a, b) = (spread::<S, T>(isa, a), spread::<S, T>(isa, if SQUARE { a } else { b }));
        for half in 0..2 {
            sum[half] = if Self::MULTIPLY {
                fused::<S, T>(a[half], b[half], sum[half])
            } else {
                sum[half] + a[half]
            };
        }
    }

    #[inline(always)]
    fn leaf<S: Isa>(isa: S, a: &[T], b: &[T]) -> f32 {
        let lanes = lanes::<S, T>();
        // -0 is the one value whose addition changes nothing, so it is also the padding.
        let mut sums = [[S::f32s::splat(isa, -0.0); 2]; MOST_BLOCKS];
        let ((rows_a, rest_a), (rows_b, rest_b)) =
            (a.as_chunks::<COLUMNS>(), b.as_chunks::<COLUMNS>());
        for (a, b) in rows_a.iter().zip(rows_b) {
            for (block, sum) in sums[..COLUMNS / lanes].iter_mut().enumerate() {
                Self::add(isa, sum, load(isa, &a[block * lanes..]), load(isa, &b[block * lanes..]));
            }
        }
        for (block, sum) in sums[..COLUMNS / lanes].iter_mut().enumerate() {
            if block * lanes < rest_a.len() {
                let negative_zero = format::<T>().sign_mask().simd_into(isa);
                let a = load_short(isa, &rest_a[block * lanes..], negative_zero, Packing::InOrder);
                let b =
                    load_short(isa, &rest_b[block * lanes..], 0.simd_into(isa), Packing::InOrder);
                Self::add(isa, sum, a, b);
            }
        }
        add_columns::<S, T>(sums)
    }

    /// For a leaf that left the range of `f32`. In `f64` no product or sum can.
    #[inline(always)]
    fn leaf_in_f64(a: &[T], b: &[T]) -> f64 {
        let term = |a: &T, b: &T| {
            a.to_own().to_f64() * if Self::MULTIPLY { b.to_own().to_f64() } else { 1.0 }
        };
        let mut sums = [-0.0; 16];
        let ((rows_a, rest_a), (rows_b, rest_b)) = (a.as_chunks::<16>(), b.as_chunks::<16>());
        for (a, b) in rows_a.iter().zip(rows_b) {
            for column in 0..sums.len() {
                sums[column] += term(&a[column], &b[column]);
            }
        }
        rest_a.iter().zip(rest_b).map(|(a, b)| term(a, b)).chain(sums).sum()
    }
}

impl<T: Half, const N: usize, const SQUARE: bool> Task for Terms<'_, T, N, SQUARE> {
    type Output = f64;

    #[inline(always)]
    fn run<S: Isa>(self, isa: S) -> f64 {
        let (a, b) = (self.0[0], &self.0[N - 1][..self.0[0].len()]);
        let mut total = -0.0f64;
        let mut start = 0;
        while start < a.len() {
            let end = a.len().min(start + LEAF);
            let (a, b) = (&a[start..end], &b[start..end]);
            let leaf = Self::leaf(isa, a, b);
            // The sums and products of f16 are all well within the range of `f32`.
            let left_range = format::<T>().is_truncated_f32()
                && (!leaf.is_finite()
                    || Self::MULTIPLY
                        && leaf.abs() < SAFE_FROM_UNDERFLOW
                        && !all_zero(isa, a)
                        && !all_zero(isa, b));
            if !left_range {
                total += f64::from(leaf);
            } else if !total.is_nan() {
                total += Self::leaf_in_f64(a, b);
            }
            start = end;
        }
        total
    }
}

/// Adds column `i` to column `i + n/2` of `n`, until one is left. For bf16, whose blocks hold
/// even and odd columns apart, neighbours are added first.
#[inline(always)]
fn add_columns<S: Isa, T: Half>(mut sums: [Singles<S>; MOST_BLOCKS]) -> f32 {
    let neighbours_first = format::<T>().is_truncated_f32();
    let blocks = COLUMNS / lanes::<S, T>();
    if neighbours_first {
        for [even, odd] in &mut sums[..blocks] {
            *even += *odd;
        }
    }
    for half in [4, 2, 1] {
        for block in 0..if half < blocks { half } else { 0 } {
            sums[block] =
                [sums[block][0] + sums[block + half][0], sums[block][1] + sums[block + half][1]];
        }
    }
    let mut sum = if neighbours_first { sums[0][0] } else { sums[0][0] + sums[0][1] };
    if S::f32s::LEN > 8 {
        sum += sum.rotate_elements_left::<8>();
    }
    if S::f32s::LEN > 4 {
        sum += sum.rotate_elements_left::<4>();
    }
    (sum[0] + sum[2]) + (sum[1] + sum[3])
}

#[inline(always)]
fn total<T: Half, const N: usize, const SQUARE: bool>(on: impl Schedule, slices: [&[T]; N]) -> f64 {
    on.in_tree(
        slices,
        #[inline(always)]
        move |part| on.level().run(Terms::<T, N, SQUARE>(part)),
        |a, b| a + b,
    )
}

#[inline(always)]
pub(super) fn sum<T: Half>(on: impl Schedule, x: &[T]) -> f64 {
    total::<T, 1, false>(on, [x])
}

#[inline(always)]
pub(super) fn norm<T: Half>(on: impl Schedule, x: &[T]) -> f64 {
    libm::sqrt(total::<T, 1, true>(on, [x]).abs())
}

#[inline(always)]
#[track_caller]
pub(super) fn dot<T: Half>(on: impl Schedule, a: &[T], b: &[T]) -> f64 {
    super::check_lengths(a.len(), b.len());
    total::<T, 2, false>(on, [a, b])
}
