//! Sums, in one order for every vector level and thread count.
//!
//! A leaf of [`LEAF`] terms is added in [`COLUMNS`] `f32` accumulators, term `i` in column
//! `i % COLUMNS`, and the columns are added pairwise. Leaves are added in `f64`: in sequence
//! within a part of the schedule, and the parts in its tree.

use fearless_simd::{f32x4, prelude::*};

use super::element::{Half, format};
use super::extremes::greatest_magnitude;
use super::factor::{Factor, Sides};
use super::schedule::Schedule;
use super::singles::{is_nan, spread};
use crate::DemiFloat;
use crate::arch::{Isa, Packing, Singles, Task, check_lengths, lanes, load, load_short, zeroed};
use crate::round::pow2_f32;

const LEAF: usize = 4096;
const COLUMNS: usize = 128;
/// The narrowest level has 8 elements in a block.
const MOST_BLOCKS: usize = COLUMNS / 8;
/// The blocks whose sums fit in the registers of any level. A leaf has a pass for each group.
const GROUP: usize = 4;

/// In elements.
const CACHE_LINE: usize = 32;

/// Above this, what a leaf's products lost to underflow is under 2^-37 of the leaf.
pub(crate) const SAFE_FROM_UNDERFLOW: f32 = pow2_f32(-100);

/// The terms of a sum: the elements of one slice, their squares, or products from two slices.
#[derive(Clone, Copy)]
struct Terms<P, const SQUARE: bool>(P);

impl<T: Half, U: Factor<T>, P: Sides<First = T, Second = U>, const SQUARE: bool> Terms<P, SQUARE> {
    const MULTIPLY: bool = SQUARE || P::ARE_TWO;

    #[inline(always)]
    fn add<S: Isa>(isa: S, sum: &mut Singles<S>, a: S::u16s, b: U::Block<S>) {
        let a = spread::<S, T>(isa, a);
        let b = if SQUARE { a } else { U::spread(isa, b) };
        for half in 0..2 {
            sum[half] = if Self::MULTIPLY {
                U::fused::<S>(a[half], b[half], sum[half])
            } else {
                sum[half] + a[half]
            };
        }
    }

    /// The first block, if need be filled up with terms of -0.
    #[inline(always)]
    fn padded<S: Isa>(isa: S, a: &[T], b: &[U]) -> (S::u16s, U::Block<S>) {
        // A square of -0 is +0, as is any other sum of squares that is zero.
        let negative_zero = format::<T>().sign_mask().simd_into(isa);
        (
            load_short(isa, a, negative_zero, Packing::InOrder),
            load_short(isa, &b[..a.len()], zeroed::<S, U>(isa), Packing::InOrder),
        )
    }

    /// The sums of the [`GROUP`] blocks of columns from `first` on. Meanwhile this pass fetches
    /// its share of the elements that lie so far `ahead`, in order.
    #[inline(always)]
    fn group<S: Isa>(isa: S, a: &[T], b: &[U], first: usize, ahead: usize) -> [Singles<S>; GROUP] {
        let lanes = lanes::<S, T>();
        let mut sums = [nothing(isa); GROUP];
        let ((rows_a, rest_a), (rows_b, rest_b)) =
            (a.as_chunks::<COLUMNS>(), b.as_chunks::<COLUMNS>());
        let mut next = ahead + first * rows_a.len();
        let (start_a, start_b) = (a.as_ptr(), b.as_ptr());
        for (a, b) in rows_a.iter().zip(rows_b) {
            for (block, sum) in sums.iter_mut().enumerate() {
                let column = first + block * lanes;
                if (block * lanes).is_multiple_of(CACHE_LINE) {
                    isa.prefetch(start_a.wrapping_add(next));
                    for line in 0..usize::from(P::ARE_TWO) * size_of::<U>() / size_of::<T>() {
                        isa.prefetch(start_b.wrapping_add(next + line * CACHE_LINE / 2));
                    }
                    next += CACHE_LINE;
                }
                Self::add(isa, sum, load(isa, &a[column..]), load(isa, &b[column..]));
            }
        }
        let rest_b = &rest_b[..rest_a.len()];
        for (block, sum) in sums.iter_mut().enumerate() {
            let column = first + block * lanes;
            if column >= rest_a.len() {
                break;
            }
            let (a, b) = Self::padded(isa, &rest_a[column..], &rest_b[column..]);
            Self::add(isa, sum, a, b);
        }
        sums
    }

    #[inline(always)]
    fn leaf<S: Isa>(isa: S, a: &[T], b: &[U], ahead: usize) -> f32 {
        let mut sums = [[nothing(isa); GROUP]; MOST_BLOCKS / GROUP];
        let width = GROUP * lanes::<S, T>();
        for (group, sums) in sums[..COLUMNS / width].iter_mut().enumerate() {
            *sums = Self::group(isa, a, b, group * width, ahead);
        }
        add_columns::<S, T>(isa, sums.as_flattened_mut())
    }

    /// Whether nothing overflowed or underflowed on the way to `leaf`, as with f16 alone it never does.
    #[inline(always)]
    fn stayed_in_range(leaf: f32) -> bool {
        !U::IS_WIDE || leaf.is_finite() && (!Self::MULTIPLY || leaf.abs() >= SAFE_FROM_UNDERFLOW)
    }

    /// For a leaf that left the range of `f32`. In `f64` no product or sum can.
    #[inline(always)]
    fn leaf_in_f64(a: &[T], b: &[U]) -> f64 {
        let term =
            |a: &T, b: &U| a.to_own().to_f64() * if Self::MULTIPLY { b.value() } else { 1.0 };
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

impl<T: Half, U: Factor<T>, P: Sides<First = T, Second = U>, const SQUARE: bool> Task
    for Terms<P, SQUARE>
{
    type Output = f64;

    #[inline(always)]
    fn start<S: Isa>(self, isa: S) -> f64 {
        let short = match self.0.len() {
            len if len < lanes::<S, T>() => isa.enter(Short::<P, SQUARE, false>(self.0)),
            ..=COLUMNS => isa.enter(Short::<P, SQUARE, true>(self.0)),
            _ => None,
        };
        short.map_or_else(|| isa.enter(self), f64::from)
    }

    #[inline(always)]
    fn run<S: Isa>(self, isa: S) -> f64 {
        let (mut rest_a, mut rest_b) = self.0.both();
        let mut total = -0.0f64;
        while !rest_a.is_empty() {
            let (len, a, b) = (rest_a.len().min(LEAF), rest_a, rest_b);
            let ((a, after_a), (b, after_b)) = (a.split_at(len), b.split_at(len));
            (rest_a, rest_b) = (after_a, after_b);
            let leaf = Self::leaf(isa, a, b, rest_a.len().min(LEAF));
            if Self::stayed_in_range(leaf) {
                total += f64::from(leaf);
                continue;
            }
            // The usual causes, a NaN or nothing but zeros, need no second sum.
            let (most_a, most_b) =
                (greatest_magnitude(isa, a), if P::ARE_TWO { U::greatest_code(isa, b) } else { 1 });
            if format::<T>().is_nan(most_a.max(most_b)) {
                return f64::NAN;
            }
            total += if most_a.min(most_b) == 0 { leaf.into() } else { Self::leaf_in_f64(a, b) };
        }
        total
    }
}

/// Fewer terms than a block, or up to one `ROW` of the columns. Gives up if they leave the range of `f32`.
struct Short<P, const SQUARE: bool, const ROW: bool>(P);

impl<T: Half, U: Factor<T>, P: Sides<First = T, Second = U>, const SQUARE: bool, const ROW: bool>
    Task for Short<P, SQUARE, ROW>
{
    type Output = Option<f32>;

    #[inline(always)]
    fn run<S: Isa>(self, isa: S) -> Option<f32> {
        let (a, b) = self.0.both();
        let first = Terms::<P, SQUARE>::padded(isa, a, b);
        let (mut sums, lanes) = ([nothing(isa); MOST_BLOCKS], lanes::<S, T>());
        Terms::<P, SQUARE>::add(isa, &mut sums[0], first.0, first.1);
        for block in 1..if ROW { COLUMNS / lanes } else { 1 } {
            if block * lanes >= a.len() {
                break;
            }
            let (a, b) = Terms::<P, SQUARE>::padded(isa, &a[block * lanes..], &b[block * lanes..]);
            Terms::<P, SQUARE>::add(isa, &mut sums[block], a, b);
        }
        let sum = add_columns::<S, T>(isa, &mut sums);
        let is_final = Terms::<P, SQUARE>::stayed_in_range(sum)
            || if ROW {
                format::<T>().is_nan(greatest_magnitude(isa, a))
                    || P::ARE_TWO && format::<T>().is_nan(U::greatest_code(isa, b))
            } else {
                is_nan::<S, T>(first.0).any_true() || U::shows_nan::<S>(first.1)
            };
        is_final.then_some(sum)
    }
}

/// -0 is the one value whose addition changes nothing.
#[inline(always)]
fn nothing<S: Isa>(isa: S) -> Singles<S> {
    [S::f32s::splat(isa, -0.0); 2]
}

/// Adds column `i` to column `i + n/2` of `n`, until one is left. For bf16, whose blocks hold
/// even and odd columns apart, neighbours are added first.
#[inline(always)]
fn add_columns<S: Isa, T: Half>(isa: S, sums: &mut [Singles<S>]) -> f32 {
    let neighbours_first = format::<T>().is_truncated_f32();
    let blocks = COLUMNS / lanes::<S, T>();
    if neighbours_first {
        for [even, odd] in &mut sums[..blocks] {
            *even += *odd;
        }
    }
    macro_rules! halve {
        ($($half:literal)*) => {$(
            for block in 0..if $half < blocks { $half } else { 0 } {
                let (low, high) = (sums[block], sums[block + $half]);
                sums[block] = [low[0] + high[0], low[1] + high[1]];
            }
        )*};
    }
    halve!(8 4 2 1);
    let sum = if neighbours_first { sums[0][0] } else { sums[0][0] + sums[0][1] };
    let four = match S::f32s::LEN {
        4 => four_at(isa, sum, 0),
        8 => four_at(isa, sum, 0) + four_at(isa, sum, 4),
        _ => {
            (four_at(isa, sum, 0) + four_at(isa, sum, 8))
                + (four_at(isa, sum, 4) + four_at(isa, sum, 12))
        }
    };
    (four[0] + four[2]) + (four[1] + four[3])
}

#[inline(always)]
fn four_at<S: Isa>(isa: S, vector: S::f32s, lane: usize) -> f32x4<S> {
    f32x4::from_slice(isa, &vector.as_slice()[lane..][..4])
}

#[inline(always)]
fn total<P: Sides, const SQUARE: bool>(on: impl Schedule, sides: P) -> f64 {
    on.in_tree(
        sides,
        #[inline(always)]
        move |part| on.level().run(Terms::<P, SQUARE>(part)),
        |a, b| a + b,
    )
}

#[inline(always)]
pub(super) fn sum<T: Half>(on: impl Schedule, x: &[T]) -> f64 {
    total::<_, false>(on, x)
}

#[inline(always)]
pub(super) fn norm<T: Half>(on: impl Schedule, x: &[T]) -> f64 {
    libm::sqrt(total::<_, true>(on, x).abs())
}

#[inline(always)]
#[track_caller]
pub(super) fn dot<T: Half, U: Factor<T>>(on: impl Schedule, a: &[T], b: &[U]) -> f64 {
    check_lengths(a.len(), b.len());
    total::<_, false>(on, (a, b))
}
