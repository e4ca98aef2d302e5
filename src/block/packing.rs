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

#[inline(always)]
pub(super) fn pack<E: DemiFloat>(codes: &[u8; STEP], bytes: &mut [u8]) {
    let bytes = &mut bytes[..bytes_for::<E>(STEP)];
    match E::FORMAT.bits() {
        4 => {
            for (byte, &pair) in bytes.iter_mut().zip(codes.as_chunks().0) {
                let pair = u16::from_le_bytes(pair);
                *byte = (pair | pair >> 4) as u8;
            }
        }
        6 => {
            for (three, &four) in bytes.chunks_exact_mut(3).zip(codes.as_chunks().0) {
                let four = u32::from_le_bytes(four);
                let pairs = four & 0x003f_003f | four >> 2 & 0x0fc0_0fc0;
                three.copy_from_slice(&(pairs & 0xfff | pairs >> 4 & 0xff_f000).to_le_bytes()[..3]);
            }
        }
        _ => bytes.copy_from_slice(codes),
    }
}

/// The first codes of `bytes`, one in the low bits of each lane. Higher bits may be set.
#[inline(always)]
pub(super) fn unpack<S: Isa, E: DemiFloat>(isa: S, bytes: &[u8]) -> S::u16s {
    let bytes = &bytes[..bytes_for::<E>(S::u16s::LEN)];
    let mut codes = S::u16s::splat(isa, 0);
    match E::FORMAT.bits() {
        4 => {
            let mut pairs = S::u32s::splat(isa, 0);
            for (pair, &byte) in pairs.as_mut_slice().iter_mut().zip(bytes) {
                *pair = byte.into();
            }
            codes = if cfg!(target_endian = "little") {
                pairs | pairs << 12
            } else {
                pairs << 16 | pairs >> 4
            }
            .bitcast();
        }
        6 => {
            let mut fours = S::u64s::splat(isa, 0);
            for (four, &[a, b, c]) in fours.as_mut_slice().iter_mut().zip(bytes.as_chunks().0) {
                *four = u32::from_le_bytes([a, b, c, 0]).into();
            }
            let pairs = fours & 0xfff | (fours >> 12) << 32;
            let spread = pairs | (pairs >> 6 & 0x3f_0000_003f) << 16;
            codes = if cfg!(target_endian = "little") {
                spread.bitcast()
            } else {
                spread.swap_bytes().bitcast::<S::u16s>().swap_bytes()
            };
        }
        _ => {
            codes.as_mut_slice().iter_mut().zip(bytes).for_each(|(code, &byte)| *code = byte.into())
        }
    }
    codes
}
