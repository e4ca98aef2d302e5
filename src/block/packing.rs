//! Codes of 4, 6 or 8 bits in bytes, from the low bits up.

use fearless_simd::prelude::*;

use crate::DemiFloat;
use crate::arch::Isa;

/// The elements that the kernels take in one step. They fill whole bytes and whole blocks.
pub(super) const STEP: usize = 32;

#[inline(always)]
pub(super) const fn bytes_for<E: DemiFloat>(elements: usize) -> usize {
    elements * E::FORMAT.bits() as usize / 8
}

/// Writes the codes, one in each lane, to the start of `bytes`.
#[inline(always)]
pub(super) fn pack<S: Isa, E: DemiFloat>(isa: S, codes: S::u16s, bytes: &mut [u8]) {
    let (layout, len) = (
        &const { Layout::new(E::FORMAT.bits() as usize, S::u16s::LEN) },
        bytes_for::<E>(S::u16s::LEN),
    );
    let placed: S::u8s = (codes * vector::<S, S::u16s>(isa, &layout.up_to_place)).bitcast();
    let mut packed = placed.swizzle_dyn(vector::<S, S::u8s>(isa, &layout.first_parts));
    if E::FORMAT.bits() < 8 {
        packed |= placed.swizzle_dyn(vector::<S, S::u8s>(isa, &layout.second_parts));
    }
    bytes[..len].copy_from_slice(&packed.as_slice()[..len]);
}

/// The first codes of `bytes`, one in the low bits of each lane. Higher bits may be set.
#[inline(always)]
pub(super) fn unpack<S: Isa, E: DemiFloat>(isa: S, bytes: &[u8]) -> S::u16s {
    let (layout, len) = (
        &const { Layout::new(E::FORMAT.bits() as usize, S::u16s::LEN) },
        bytes_for::<E>(S::u16s::LEN),
    );
    let (mut packed, piece) = (S::u8s::splat(isa, 0), 1 << len.ilog2());
    packed.as_mut_slice()[..piece].copy_from_slice(&bytes[..piece]);
    if piece < len {
        packed.as_mut_slice()[piece..2 * piece].copy_from_slice(&bytes[len - piece..len]);
    }
    let windows: S::u8s = vector::<S, S::u16s>(isa, &layout.windows).bitcast();
    (packed.swizzle_dyn(windows).bitcast::<S::u16s>()
        * vector::<S, S::u16s>(isa, &layout.up_to_high_byte))
        >> 8
}

#[inline(always)]
fn vector<S: Isa, V: SimdBase<S>>(isa: S, lanes: &[V::Element]) -> V {
    V::from_slice(isa, &lanes[..V::LEN])
}

/// How the 16-bit lanes of a step map to its bytes.
struct Layout {
    /// For each code, the power of two that moves it to the bit of its first byte where it starts.
    /// AVX2 has no shift of 16-bit lanes by amounts of their own.
    up_to_place: [u16; STEP],
    /// The one that moves it on from there to the next byte.
    up_to_high_byte: [u16; STEP],
    /// For each code, the index of its first byte, and above it that of its last, among two
    /// pieces that overlap: a load of 6, 12 or 24 bytes would go through memory.
    windows: [u16; STEP],
    /// For each packed byte, the byte of the shifted lanes that holds its low bits.
    first_parts: [u8; 2 * STEP],
    /// The same for its high bits, which belong to the next code.
    second_parts: [u8; 2 * STEP],
}

impl Layout {
    const fn new(bits: usize, lanes: usize) -> Self {
        const LOW: usize = cfg!(target_endian = "big") as usize;
        let (mut up_to_place, mut up_to_high_byte, mut windows) = ([0; STEP], [0; STEP], [0; STEP]);
        let (mut first_parts, mut second_parts) = ([0; 2 * STEP], [0; 2 * STEP]);
        let (len, mut lane) = (lanes * bits / 8, 0);
        let piece = 1 << len.ilog2();
        while lane < lanes {
            let (start, first, last) = (lane * bits, lane * bits / 8, (lane * bits + bits - 1) / 8);
            (up_to_place[lane], up_to_high_byte[lane]) = (1 << (start % 8), 256 >> (start % 8));
            let overlap = if last < piece { 0 } else { 2 * piece - len };
            windows[lane] = ((last + overlap) << 8 | (first + overlap)) as u16;
            let low_byte = (2 * lane + LOW) as u8;
            if start % 8 == 0 {
                first_parts[first] = low_byte;
            } else {
                second_parts[first] = low_byte;
            }
            if last > first {
                first_parts[last] = low_byte ^ 1;
            }
            lane += 1;
        }
        Self { up_to_place, up_to_high_byte, windows, first_parts, second_parts }
    }
}
