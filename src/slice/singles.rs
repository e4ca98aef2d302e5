//! Vectors of 16-bit floats to `f32` and back.

use fearless_simd::prelude::*;

use super::element::{Half, format};
use crate::arch::{Isa, Singles};
use crate::round::NAN_PAYLOADS_COME_FROM_OPERANDS;

const HIGH_HALF: u32 = 0xffff_0000;

/// The values in order.
#[inline(always)]
pub(super) fn widen<S: Isa, T: Half>(isa: S, codes: S::u16s) -> Singles<S> {
    if !format::<T>().is_truncated_f32() {
        return isa.widen_f16(codes);
    }
    let (first, second) = codes.widen();
    [(first << 16).bitcast(), (second << 16).bitcast()]
}

/// Rounds any values, in order.
#[inline(always)]
pub(super) fn narrow<S: Isa, T: Half>(isa: S, [first, second]: Singles<S>) -> S::u16s {
    if !format::<T>().is_truncated_f32() {
        return isa.narrow_f16([first, second]);
    }
    let (high, low) = halves::<S>([first, second]);
    round_any::<S, T>(high, low)
}

/// bf16 codes that round to a narrower format as the values do: a low bit is set if any follows.
#[inline(always)]
pub(crate) fn to_odd_bf16<S: Isa>(singles: Singles<S>) -> S::u16s {
    let (high, low) = halves::<S>(singles);
    // The compiler makes three instructions of `min(1)`.
    high | low.min(3)
}

/// The high and the low 16 bits of each value, in order.
#[inline(always)]
pub(super) fn halves<S: Isa>([first, second]: Singles<S>) -> (S::u16s, S::u16s) {
    let (even, odd) = first.bitcast::<S::u16s>().deinterleave(second.bitcast::<S::u16s>());
    if cfg!(target_endian = "little") { (odd, even) } else { (even, odd) }
}

/// The values in the order that is quickest, for [`gather`] to undo: in order for f16, and
/// for bf16 every other one, which takes no shuffle.
#[inline(always)]
pub(super) fn spread<S: Isa, T: Half>(isa: S, codes: S::u16s) -> Singles<S> {
    if !format::<T>().is_truncated_f32() {
        return isa.widen_f16(codes);
    }
    let pairs: S::u32s = codes.bitcast();
    [(pairs << 16).bitcast(), (pairs & HIGH_HALF).bitcast()]
}

/// Rounds the results of operations on what [`spread`] gave.
#[inline(always)]
pub(super) fn gather<S: Isa, T: Half>(isa: S, [first, second]: Singles<S>) -> S::u16s {
    if !format::<T>().is_truncated_f32() {
        return isa.narrow_f16([first, second]);
    }
    let (first, second) = (first.to_bits(), second.to_bits());
    let high = (first >> 16 | second & HIGH_HALF).bitcast();
    let low = (first & !HIGH_HALF | second << 16).bitcast();
    if NAN_PAYLOADS_COME_FROM_OPERANDS {
        round::<S>(high, low)
    } else {
        round_any::<S, T>(high, low)
    }
}

/// The bf16 nearest to each `f32` with these halves. With the halves apart, each instruction
/// does twice the elements.
#[inline(always)]
fn round<S: Isa>(high: S::u16s, low: S::u16s) -> S::u16s {
    high + (low.saturating_sub(!high & 1) >> 15)
}

/// [`round`] for values that may be NaN with a payload in the low half.
#[inline(always)]
fn round_any<S: Isa, T: Half>(high: S::u16s, low: S::u16s) -> S::u16s {
    let quiet = high | format::<T>().nan_fraction(0) as u16;
    is_nan::<S, T>(high | low.min(1)).select(quiet, round::<S>(high, low))
}

#[inline(always)]
pub(super) fn quieted<S: Isa, T: Half>(codes: S::u16s) -> S::u16s {
    is_nan::<S, T>(codes).select(codes | format::<T>().nan_fraction(0) as u16, codes)
}

#[inline(always)]
pub(super) fn is_nan<S: Isa, T: Half>(codes: S::u16s) -> S::mask16s {
    let magnitude = (codes & format::<T>().magnitude_mask()).cast_signed();
    magnitude.simd_gt(format::<T>().overflow() as i16)
}
