//! The element-wise kernels that compare. They work on the codes, with no widening.

use core::cmp::Ordering;

use fearless_simd::prelude::*;

use super::element::{Half, format};
use super::singles::is_nan;
use crate::arch::{Isa, Kernel};
use crate::format::Nan;

/// One of the four kinds of maximum and minimum.
#[derive(Clone, Copy)]
pub(super) struct Extreme<const GREATEST: bool, const KEEP_NAN: bool>;

pub(super) const MAX: Extreme<true, false> = Extreme;
pub(super) const MIN: Extreme<false, false> = Extreme;
pub(super) const MAXIMUM: Extreme<true, true> = Extreme;
pub(super) const MINIMUM: Extreme<false, true> = Extreme;

impl<const GREATEST: bool, const KEEP_NAN: bool> Extreme<GREATEST, KEEP_NAN> {
    #[inline(always)]
    pub(super) fn pick<T: Half>(self, a: u16, b: u16) -> u16 {
        let side = if GREATEST { Ordering::Greater } else { Ordering::Less };
        format::<T>().pick(a, b, side, if KEEP_NAN { Nan::Keep } else { Nan::Skip })
    }
}

impl<T: Half, const GREATEST: bool, const KEEP_NAN: bool> Kernel<T, T, 2>
    for Extreme<GREATEST, KEEP_NAN>
{
    #[inline(always)]
    fn apply<S: Isa>(self, _: S, [a, b]: [S::u16s; 2], _: usize) -> S::u16s {
        // Codes sort as signed integers do, but the other way round if both are negative.
        let flip = (a & b).cast_signed() >> 15;
        let (key_a, key_b) = (a.cast_signed() ^ flip, b.cast_signed() ^ flip);
        let key = if GREATEST { key_a.max(key_b) } else { key_a.min(key_b) };
        let (if_a_is_nan, if_b_is_nan) = if KEEP_NAN { (a, b) } else { (b, a) };
        let unless_a = is_nan::<S, T>(b).select(if_b_is_nan, (key ^ flip).cast_unsigned());
        is_nan::<S, T>(a).select(if_a_is_nan, unless_a)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Clamp {
    low: u16,
    high: u16,
}

impl Clamp {
    #[inline]
    #[track_caller]
    pub(super) fn new<T: Half>(low: T, high: T) -> Self {
        let (low, high) = (low.to_code(), high.to_code());
        format::<T>().check_bounds(low, high);
        Self { low, high }
    }
}

impl<T: Half> Kernel<T, T, 1> for Clamp {
    #[inline(always)]
    fn apply<S: Isa>(self, isa: S, [x]: [S::u16s; 1], _: usize) -> S::u16s {
        let format = format::<T>();
        let negative = x.cast_signed() >> 15;
        let value = ((x & format.magnitude_mask()).cast_signed() ^ negative) - negative;
        let raised = value
            .simd_lt(format.signed_magnitude(self.low))
            .select(S::u16s::splat(isa, self.low), x);
        let lowered = value
            .simd_gt(format.signed_magnitude(self.high))
            .select(S::u16s::splat(isa, self.high), raised);
        is_nan::<S, T>(x).select(x, lowered)
    }
}
