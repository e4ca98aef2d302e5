//! Conversion from and to the formats of a byte or less.

use fearless_simd::prelude::*;

use super::Convert;
use super::conversion::{Adjustment, Converts, Doubles, grid, shorten};
use crate::arch::{Isa, Singles, lanewise};
use crate::format::NonFinite;
use crate::round::pow2_f32;
use crate::{DemiFloat, Format, f16};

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

/// The 16-bit codes of the same values, where a table of 128 bytes fits in two vectors.
#[inline(always)]
pub(super) fn look_up<S: Isa, N: DemiFloat, T: DemiFloat>(
    isa: S,
    codes: S::u16s,
) -> Option<S::u16s> {
    if S::u8s::LEN != 64 {
        return None;
    }
    let (format, tables) = (N::FORMAT, &const { byte_tables(N::FORMAT, T::FORMAT) });
    // The high byte of each lane is 0, and finds the 0 that stands for zero.
    let magnitudes: S::u8s = (codes & format.magnitude_mask()).bitcast();
    let mut bytes = [codes; 2];
    for (bytes, table) in bytes.iter_mut().zip(tables) {
        let (first, second) =
            (S::u8s::from_slice(isa, &table[..64]), S::u8s::from_slice(isa, &table[64..]));
        *bytes = first.concat_swizzle_dyn(second, magnitudes).bitcast();
    }
    let sign = (codes & format.sign_mask()) << (8 - format.bits());
    let result = (bytes[1] | sign) << 8 | bytes[0];
    Some(match format.non_finite {
        NonFinite::NanAtNegativeZero => {
            codes.simd_eq(format.nan()).select(S::u16s::splat(isa, T::FORMAT.nan()), result)
        }
        _ => result,
    })
}

/// The low and the high byte that each magnitude of `source` has in `target`.
const fn byte_tables(source: Format, target: Format) -> [[u8; 128]; 2] {
    let (mut tables, mut code) = ([[0; 128]; 2], 0);
    while code <= source.magnitude_mask() {
        let [low, high] = target.encode_f32(source.decode(code)).to_le_bytes();
        (tables[0][code as usize], tables[1][code as usize]) = (low, high);
        code += 1;
    }
    tables
}

#[inline(always)]
fn widen<S: Isa, N: DemiFloat, O: Converts, A: Adjustment<S>>(
    isa: S,
    codes: S::u16s,
    adjust: A,
) -> O::Block<S> {
    match O::look_up::<S, N>(isa, codes) {
        Some(block) if A::BY_DEFAULT => block,
        _ => O::block_from_f32(isa, decode::<S, N>(isa, codes), adjust),
    }
}

macro_rules! implement {
    ($t:ident, $bits:ident, $policy:ident) => {
        only_if!($bits is narrow {
            impl Convert for $t {}

            impl Converts for $t {
                const HAS_INFINITY: bool = Self::FORMAT.has_infinity();

                #[inline(always)]
                fn block_to<S: Isa, O: Converts>(isa: S, block: S::Bytes, adjust: impl Adjustment<S>) -> O::Block<S> {
                    let codes = lanewise::<S, Self, f16, 1>(isa, [block], #[inline(always)] |[x], _| f16::from_code(x.code()));
                    widen::<S, Self, O, _>(isa, codes, adjust)
                }

                #[inline(always)]
                fn block_from_f32<S: Isa>(isa: S, block: Singles<S>, adjust: impl Adjustment<S>) -> S::Bytes {
                    encode::<S, Self, _>(isa, adjust.singles(isa, block, const { grid(Self::FORMAT) }), adjust)
                }

                #[inline(always)]
                fn block_from_f64<S: Isa>(isa: S, block: Doubles<S>, adjust: impl Adjustment<S>) -> S::Bytes {
                    let block = adjust.doubles(isa, block, const { grid(Self::FORMAT) });
                    encode::<S, Self, _>(isa, shorten(isa, block, Self::FORMAT), adjust)
                }
            }
        });
    };
}
for_each_float!(implement);

#[inline(always)]
fn encode<S: Isa, T: DemiFloat + Converts, A: Adjustment<S>>(
    isa: S,
    block: Singles<S>,
    _: A,
) -> T::Block<S> {
    lanewise::<S, f32, T, 1>(
        isa,
        [block],
        #[inline(always)]
        |[x], _| {
            T::from_code(if A::BY_DEFAULT {
                T::FORMAT.convert_f32(x)
            } else {
                T::FORMAT.encode_f32(x)
            })
        },
    )
}
