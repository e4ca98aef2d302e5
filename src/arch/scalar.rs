//! The operators on one value at a time.

use crate::{DemiFloat, f16};

/// `operation` on two values, computed in `f32` and rounded.
#[inline(always)]
pub(crate) fn operate<T: DemiFloat>(a: T, b: T, operation: impl Fn(f32, f32) -> f32) -> T {
    #[cfg(any(
        all(any(target_arch = "x86", target_arch = "x86_64"), target_feature = "sse2"),
        all(target_arch = "aarch64", target_feature = "neon"),
    ))]
    if T::FORMAT == f16::FORMAT {
        #[cfg(target_arch = "aarch64")]
        use neon::ScalarF16;
        #[cfg(not(target_arch = "aarch64"))]
        use x86::ScalarF16;
        if let Some(unit) = ScalarF16::detect() {
            let result = operation(unit.widen(a.code()), unit.widen(b.code()));
            return T::from_code(unit.narrow(result));
        }
    }
    T::from_code(T::FORMAT.encode_result(operation(a.to_f32(), b.to_f32())))
}

#[cfg(all(any(target_arch = "x86", target_arch = "x86_64"), target_feature = "sse2"))]
mod x86 {
    use core::arch::asm;

    /// Proof of F16C, for one value at a time.
    ///
    /// Intrinsics would not be inlined into code that is built without F16C, and the call would
    /// cost more than the conversion. Assembly has no such limit.
    #[derive(Clone, Copy)]
    pub(super) struct ScalarF16(());

    impl ScalarF16 {
        #[inline(always)]
        pub(super) fn detect() -> Option<Self> {
            #[cfg(feature = "std")]
            let present = std::arch::is_x86_feature_detected!("f16c");
            #[cfg(not(feature = "std"))]
            let present = cfg!(target_feature = "f16c");
            present.then_some(Self(()))
        }

        #[inline(always)]
        pub(super) fn widen(self, code: u16) -> f32 {
            let mut value = f32::from_bits(code.into());
            // SAFETY: `self` proves the instruction, which touches one register. It is not marked
            // `pure`, so that the compiler cannot move it ahead of the detection.
            unsafe { asm!("vcvtph2ps {0}, {0}", inout(xmm_reg) value, options(nomem, nostack)) };
            value
        }

        #[inline(always)]
        pub(super) fn narrow(self, mut value: f32) -> u16 {
            // SAFETY: As in `widen`.
            unsafe { asm!("vcvtps2ph {0}, {0}, 0", inout(xmm_reg) value, options(nomem, nostack)) };
            value.to_bits() as u16
        }
    }
}

#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
mod neon {
    use fearless_simd::{Neon, prelude::*};

    use crate::arch::Isa;

    /// NEON's conversions, for one value at a time.
    #[derive(Clone, Copy)]
    pub(super) struct ScalarF16(Neon);

    impl ScalarF16 {
        #[inline(always)]
        pub(super) fn detect() -> Option<Self> {
            fearless_simd::Level::baseline().as_neon().map(Self)
        }

        #[inline(always)]
        pub(super) fn widen(self, code: u16) -> f32 {
            self.0.widen_f16(code.simd_into(self.0))[0][0]
        }

        #[inline(always)]
        pub(super) fn narrow(self, value: f32) -> u16 {
            self.0.narrow_f16([value.simd_into(self.0); 2])[0]
        }
    }
}
