//! Conversion from and to the formats of a byte or less.

use fearless_simd::prelude::*;

use super::conversion::{Adjustment, Converts, Doubles, grid, shorten};
use super::{Convert, byte_tables, singles};
use crate::arch::{Isa, Singles, as_bytes, byte_lanes, lanewise};
use crate::format::NonFinite;
use crate::round::pow2_f32;
use crate::{DemiFloat, bf16, f16};

/// The values of codes in 16-bit lanes, whose higher bits are ignored.
///
/// Moved to the top of an f16's fraction, a code has the right value but for a power of two,
/// subnormal or not.
#[inline(always)]
pub(crate) fn decode<S: Isa, T: DemiFloat>(isa: S, codes: S::u16s) -> Singles<S> {
    let (format, half) = (T::FORMAT, f16::FORMAT);
    let at_top = codes << (16 - format.bits());
    let gap = half.exponent_bits - format.exponent_bits;
    let mut fields = (at_top.cast_signed() >> gap).cast_unsigned()
        & (half.sign_mask() | half.magnitude_mask() >> gap);
    let mut bias = format.bias;
    if gap == 0 && !format.has_infinity() {
        // The highest exponent is finite here, so the value is halved first.
        let magnitude = (fields & half.magnitude_mask()).cast_signed();
        fields = (magnitude - half.min_normal() as i16).max(magnitude >> 1).cast_unsigned()
            | fields & half.sign_mask();
        bias -= 1;
    }
    let nan = S::u16s::splat(isa, half.nan());
    let halves = match format.non_finite {
        NonFinite::Ieee | NonFinite::Absent => fields,
        NonFinite::NanAtAllOnes => (at_top | half.sign_mask())
            .simd_eq(u16::MAX << (16 - format.bits()))
            .select(nan, fields),
        NonFinite::NanAtNegativeZero => at_top.simd_eq(half.sign_mask()).select(nan, fields),
    };
    let ([first, second], scale) = (isa.widen_f16(halves), pow2_f32(half.bias - bias));
    [first * scale, second * scale]
}

/// Rounds bf16 codes to nearest even, into the high byte of
/// each lane. In 16-bit lanes, each instruction does twice the elements.
#[inline(always)]
pub(crate) fn encode<S: Isa, T: DemiFloat>(isa: S, source: S::u16s, saturate: bool) -> S::u16s {
    let (format, wide) = (T::FORMAT, bf16::FORMAT);
    let dropped = wide.fraction_bits - format.fraction_bits;
    let rebias = (wide.bias - format.bias) as u16 * wide.min_normal();
    let limit = if saturate { format.max_finite() } else { format.overflow() };
    let half_of_least = rebias - format.fraction_bits as u16 * wide.min_normal();

    // This becomes the code in 256ths, less a half. Up to the first normal binade, each binade has
    // twice the codes of the one before, so all that lies beyond each border counts double.
    let magnitude = source & wide.magnitude_mask();
    let mut fixed = magnitude.min((limit << dropped) + rebias).saturating_sub(half_of_least);
    let mut excess = 0;
    for binade in 0..format.fraction_bits + 1 {
        let border = (256 << binade) - 128 + excess;
        fixed += fixed.max(border);
        excess += border;
    }
    // That rounds ties down, and they go up again from an odd code.
    fixed -= excess.wrapping_sub(255);
    fixed += fixed >> 8 & 1;

    let is_nan = singles::is_nan::<S, bf16>(source);
    let (sign_mask, zero) = (format.sign_mask() << 8, S::u16s::splat(isa, 0));
    let nan = S::u16s::splat(isa, format.nan() << 8);
    let sign = source >> (8 - format.bits()) & sign_mask;
    match format.non_finite {
        NonFinite::Ieee => is_nan.select(nan | source << (8 - dropped) & !sign_mask, fixed) | sign,
        NonFinite::NanAtAllOnes => is_nan.select(nan, fixed) | sign,
        NonFinite::NanAtNegativeZero => {
            is_nan.select(nan, fixed | fixed.simd_lt(256).select(zero, sign))
        }
        NonFinite::Absent => is_nan.select(nan, fixed | sign),
    }
}

#[inline(always)]
fn encode_block<S: Isa, T: DemiFloat + Converts, A: Adjustment<S>>(
    isa: S,
    source: S::u16s,
    _: A,
) -> S::Bytes {
    let codes = encode::<S, T>(isa, source, A::BY_DEFAULT && !T::HAS_INFINITY);
    isa.high_bytes(codes)
}

#[inline(always)]
fn widen<S: Isa, N: DemiFloat + Converts, O: Converts, A: Adjustment<S>>(
    isa: S,
    block: N::Block<S>,
    adjust: A,
) -> O::Block<S> {
    match O::look_up::<S, N>(isa, [as_bytes::<S, N>(&block); 2]) {
        Some([block, _]) if A::BY_DEFAULT => block,
        _ => {
            let codes = lanewise::<S, N, f16, 1>(
                isa,
                [block],
                #[inline(always)]
                |[x], _| f16::from_code(x.code()),
            );
            let values = decode::<S, N>(isa, codes);
            if A::BY_DEFAULT {
                O::block_from_short_f32(isa, values)
            } else {
                O::block_from_f32(isa, values, adjust)
            }
        }
    }
}

macro_rules! implement {
    ($t:ident, $bits:ident, $policy:ident) => {
        only_if!($bits is narrow {
            byte_lanes!($t);
            impl Convert for $t {}

            impl Converts for $t {
                const HAS_INFINITY: bool = Self::FORMAT.has_infinity();

                #[inline(always)]
                fn block_to<S: Isa, O: Converts>(isa: S, block: S::Bytes, adjust: impl Adjustment<S>) -> O::Block<S> {
                    widen::<S, Self, O, _>(isa, block, adjust)
                }

                #[inline(always)]
                fn pair_to<S: Isa, O: Converts>(isa: S, [a, b]: [S::Bytes; 2], _: bool) -> Option<[O::Block<S>; 2]> {
                    O::look_up::<S, Self>(isa, [as_bytes::<S, Self>(&a), as_bytes::<S, Self>(&b)])
                }

                #[inline(always)]
                fn pair_by_table<S: Isa>(isa: S, pair: [S::u16s; 2], saturate: bool) -> Option<[S::Bytes; 2]> {
                    let codes = byte_tables::narrow::<S, Self>(isa, pair, saturate)?;
                    Some(isa.split_bytes(codes))
                }

                #[inline(always)]
                fn block_from_bf16<S: Isa, A: Adjustment<S>>(isa: S, block: S::u16s, adjust: A) -> S::Bytes {
                    if A::IS_NONE {
                        return encode_block::<S, Self, _>(isa, block, adjust);
                    }
                    Self::block_from_f32(isa, singles::widen::<S, bf16>(isa, block), adjust)
                }

                #[inline(always)]
                fn block_from_f32<S: Isa>(isa: S, block: Singles<S>, adjust: impl Adjustment<S>) -> S::Bytes {
                    let block = adjust.singles(isa, block, const { grid(Self::FORMAT) });
                    encode_block::<S, Self, _>(isa, singles::to_odd_bf16::<S>(block), adjust)
                }

                #[inline(always)]
                fn block_from_f64<S: Isa>(isa: S, block: Doubles<S>, adjust: impl Adjustment<S>) -> S::Bytes {
                    let block = adjust.doubles(isa, block, const { grid(Self::FORMAT) });
                    encode_block::<S, Self, _>(isa, singles::to_odd_bf16::<S>(shorten(isa, block, Self::FORMAT)), adjust)
                }
            }
        });
    };
}
for_each_float!(implement);
