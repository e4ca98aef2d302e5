//! Narrow formats by table, where 128 entries fit in two vectors and a look-up is one instruction.
//! Only x86 has vectors of that size, so low bytes come first. The scalar encoder fills the tables.

use fearless_simd::prelude::*;

use crate::arch::Isa;
use crate::format::NonFinite;
use crate::{DemiFloat, Format, bf16};

type Table = [u8; 128];

macro_rules! table {
    (|$index:ident| $entry:expr) => {{
        let (mut table, mut $index) = ([0; 128], 0u16);
        while $index < 128 {
            table[$index as usize] = $entry as u8;
            $index += 1;
        }
        table
    }};
}

#[inline(always)]
fn look_up<S: Isa>(isa: S, table: &Table, indices: S::u8s) -> S::u8s {
    let (first, second) =
        (S::u8s::from_slice(isa, &table[..64]), S::u8s::from_slice(isa, &table[64..]));
    first.concat_swizzle_dyn(second, indices & 0x7f)
}

/// The 16-bit codes of the values in two blocks.
#[inline(always)]
pub(super) fn widen<S: Isa, N: DemiFloat, T: DemiFloat>(
    isa: S,
    pair: [&[u8]; 2],
) -> Option<[S::u16s; 2]> {
    if S::u8s::LEN != 64 {
        return None;
    }
    const fn wide(source: Format, target: Format, byte: u16) -> u16 {
        target.encode_f32(source.decode(byte & source.code_mask()))
    }
    let mut codes = S::u8s::splat(isa, 0);
    codes.as_mut_slice()[..32].copy_from_slice(pair[0]);
    codes.as_mut_slice()[32..].copy_from_slice(pair[1]);
    // With a code of each block in each 16-bit lane, one exchange of bytes does the work of two shuffles.
    let order = &const { table!(|byte| byte / 2 + byte % 2 * 32) };
    let codes = codes.swizzle_dyn(S::u8s::from_slice(isa, &order[..64]));
    let mut low = look_up(isa, &const { table!(|byte| wide(N::FORMAT, T::FORMAT, byte)) }, codes);
    let mut high =
        look_up(isa, &const { table!(|byte| wide(N::FORMAT, T::FORMAT, byte) >> 8) }, codes);
    if N::FORMAT.bits() == 8 {
        high |= codes & 0x80;
    }
    if N::FORMAT.non_finite == NonFinite::NanAtNegativeZero {
        let (is_nan, nan) = (codes.simd_eq(N::FORMAT.nan() as u8), T::FORMAT.nan().to_le_bytes());
        low = is_nan.select(S::u8s::splat(isa, nan[0]), low);
        high = is_nan.select(S::u8s::splat(isa, nan[1]), high);
    }
    let (low, high): (S::u16s, S::u16s) = (low.bitcast(), high.bitcast());
    let exchange = (low >> 8 ^ high) & 0xff;
    Some([low ^ exchange << 8, high ^ exchange])
}

/// What the two bytes of a bf16 say of its FP8 code. The high byte picks a pair of binades, and the
/// low byte, less a bit, a place within them.
struct Narrowing {
    /// A normal code is a pair's part plus a place's.
    code_of_pair: Table,
    code_of_place: Table,
    /// So is a slot. The eight binades below the normal range have 16 slots each: the multiples
    /// of an eighth, which take in every tie, and the gaps between them.
    slot_of_pair: Table,
    slot_of_place: Table,
    code_of_slot: Table,
}

impl Narrowing {
    const NORMAL_SLOT: u8 = 128;
    /// The highest pair lies apart from the other normal ones, and all beyond its middle is NaN.
    const INFINITE_SLOT: u8 = Self::NORMAL_SLOT + 48;

    const fn new(format: Format) -> Self {
        const fn code(format: Format, wide: u16) -> u16 {
            format.encode_f32(bf16::FORMAT.decode(wide))
        }
        const fn slot(slot: u16) -> u16 {
            (slot >> 1) << 4 | slot & 1
        }
        const fn within(value: u16, low: u16, size: u16) -> u16 {
            if value < low + size { value.saturating_sub(low) } else { size }
        }
        const TWO: u16 = 0x4000;
        let (rebias, step) = ((bf16::FORMAT.bias - format.bias) as u16, format.min_normal());
        let lowest = rebias + 1 - 8;
        Self {
            code_of_pair: table!(|pair| within(2 * pair * step, rebias * step, 128)),
            code_of_place: table!(|place| code(format, TWO + 2 * place) - code(format, TWO)),
            slot_of_pair: table!(|pair| match pair {
                127 => Self::INFINITE_SLOT as u16 - 16,
                _ => within(2 * pair * 16, lowest * 16, Self::NORMAL_SLOT as u16),
            }),
            slot_of_place: table!(|place| 2 * (place / 8) + (place % 8 != 0) as u16),
            code_of_slot: table!(|index| code(format, (lowest << 7) + slot(index))),
        }
    }
}

/// The FP8 codes nearest to two vectors of bf16 codes.
#[inline(always)]
pub(super) fn narrow<S: Isa, T: DemiFloat>(
    isa: S,
    [first, second]: [S::u16s; 2],
    saturate: bool,
) -> Option<S::u8s> {
    let format = T::FORMAT;
    if S::u8s::LEN != 64 || format.bits() != 8 {
        return None;
    }
    let tables = &const { Narrowing::new(T::FORMAT) };
    let (low, pair) = first.bitcast::<S::u8s>().deinterleave(second.bitcast::<S::u8s>());
    let place = low >> 1 | low & 1;
    let limit = if saturate { format.max_finite() } else { format.overflow() };
    let normal =
        look_up(isa, &tables.code_of_pair, pair) + look_up(isa, &tables.code_of_place, place);
    let slot =
        look_up(isa, &tables.slot_of_pair, pair) + look_up(isa, &tables.slot_of_place, place);
    let subnormal = look_up(isa, &tables.code_of_slot, slot);
    let magnitude = slot.simd_lt(Narrowing::NORMAL_SLOT).select(subnormal, normal).min(limit as u8);

    let payload = if format.has_infinity() { low >> 5 & 1 } else { S::u8s::splat(isa, 0) };
    let magnitude =
        slot.simd_gt(Narrowing::INFINITE_SLOT).select(payload | format.nan() as u8, magnitude);
    let signed = magnitude | pair & 0x80;
    Some(match format.non_finite {
        NonFinite::NanAtNegativeZero => magnitude.simd_eq(0).select(magnitude, signed),
        _ => signed,
    })
}
