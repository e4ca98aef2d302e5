//! What a sum reads: 16-bit values, and for a dot product more of the same, or `f32`.

use fearless_simd::prelude::*;

use super::element::{Half, format};
use super::extremes::greatest_magnitude;
use super::fused::fused;
use super::schedule::Divisible;
use super::singles::{is_nan, spread};
use crate::DemiFloat;
use crate::arch::{Isa, Lanes, Singles};

/// One slice, which is its own second side, or two of the same length.
pub(super) trait Sides: Divisible + Copy {
    type First: Half;
    type Second: Factor<Self::First>;
    const ARE_TWO: bool;

    fn both(&self) -> (&[Self::First], &[Self::Second]);
}

impl<T: Half> Sides for &[T] {
    type First = T;
    type Second = T;
    const ARE_TWO: bool = false;

    #[inline(always)]
    fn both(&self) -> (&[T], &[T]) {
        (self, self)
    }
}

impl<T: Half, U: Factor<T>> Sides for (&[T], &[U]) {
    type First = T;
    type Second = U;
    const ARE_TWO: bool = true;

    #[inline(always)]
    fn both(&self) -> (&[T], &[U]) {
        (self.0, &self.1[..self.0.len()])
    }
}

/// What a `T` can be multiplied by.
pub(super) trait Factor<T: Half>: Lanes {
    /// Whether a product with a `T` can leave the range of `f32`.
    const IS_WIDE: bool;

    fn value(self) -> f64;

    /// The values in the order in which [`spread`] gives those of a `T`.
    fn spread<S: Isa>(isa: S, block: Self::Block<S>) -> Singles<S>;

    /// `a * b + sum`, rounded once.
    fn fused<S: Isa>(a: S::f32s, b: S::f32s, sum: S::f32s) -> S::f32s;

    /// A shortcut, which may overlook a NaN.
    #[inline(always)]
    fn shows_nan<S: Isa>(_: Self::Block<S>) -> bool {
        false
    }

    /// A shortcut: the code of the greatest magnitude, or of any number but zero.
    fn greatest_code<S: Isa>(isa: S, x: &[Self]) -> u16;
}

impl<T: Half> Factor<T> for T {
    const IS_WIDE: bool = format::<T>().is_truncated_f32();

    #[inline(always)]
    fn value(self) -> f64 {
        self.to_own().to_f64()
    }

    #[inline(always)]
    fn spread<S: Isa>(isa: S, block: S::u16s) -> Singles<S> {
        spread::<S, T>(isa, block)
    }

    #[inline(always)]
    fn fused<S: Isa>(a: S::f32s, b: S::f32s, sum: S::f32s) -> S::f32s {
        fused::<S, T>(a, b, sum)
    }

    #[inline(always)]
    fn shows_nan<S: Isa>(block: S::u16s) -> bool {
        is_nan::<S, T>(block).any_true()
    }

    #[inline(always)]
    fn greatest_code<S: Isa>(isa: S, x: &[T]) -> u16 {
        greatest_magnitude(isa, x)
    }
}

impl<T: Half> Factor<T> for f32 {
    const IS_WIDE: bool = true;

    #[inline(always)]
    fn value(self) -> f64 {
        self.into()
    }

    #[inline(always)]
    fn spread<S: Isa>(_: S, [first, second]: Singles<S>) -> Singles<S> {
        if !format::<T>().is_truncated_f32() {
            return [first, second];
        }
        let (even, odd) = first.deinterleave(second);
        if cfg!(target_endian = "little") { [even, odd] } else { [odd, even] }
    }

    #[inline(always)]
    fn fused<S: Isa>(a: S::f32s, b: S::f32s, sum: S::f32s) -> S::f32s {
        a.mul_add_precise(b, sum)
    }

    #[inline(always)]
    fn greatest_code<S: Isa>(_: S, x: &[f32]) -> u16 {
        let any_bits = |x: &[f32]| x.iter().fold(0, |any, x| any | x.to_bits()) << 1 != 0;
        u16::from(x.chunks(256).any(any_bits))
    }
}
