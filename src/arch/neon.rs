//! NEON, whose baseline converts f16.

use core::arch::aarch64::*;

use fearless_simd::{Neon, prelude::*};

use super::{Isa, Singles};

impl Isa for Neon {
    type Bytes = [u8; 8];

    const FUSES: bool = true;
    const NARROWING_KEEPS_NAN: bool = true;

    #[inline(always)]
    fn widen_f16(self, halves: Self::u16s) -> Singles<Self> {
        // SAFETY: This module is built only for targets that have NEON.
        let (low, high) = unsafe {
            let halves = vreinterpretq_f16_u16(halves.into());
            (vcvt_f32_f16(vget_low_f16(halves)), vcvt_high_f32_f16(halves))
        };
        [low.simd_into(self), high.simd_into(self)]
    }

    #[inline(always)]
    fn narrow_f16(self, [low, high]: Singles<Self>) -> Self::u16s {
        // SAFETY: This module is built only for targets that have NEON.
        unsafe { vreinterpretq_u16_f16(vcvt_high_f16_f32(vcvt_f16_f32(low.into()), high.into())) }
            .simd_into(self)
    }
}
