//! The operators on one value at a time.

use crate::DemiFloat;
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
use neon::ScalarF16;
#[cfg(all(any(target_arch = "x86", target_arch = "x86_64"), target_feature = "sse2"))]
use x86::ScalarF16;

/// `operation` on the values as `f32`, rounded. A NaN from it has no payload but an operand's.
#[inline(always)]
pub(crate) fn operate<T: DemiFloat, const N: usize>(
    operands: [T; N],
    operation: impl Fn([f32; N]) -> f32,
) -> T {
    #[cfg(any(
        all(any(target_arch = "x86", target_arch = "x86_64"), target_feature = "sse2"),
        all(target_arch = "aarch64", target_feature = "neon"),
    ))]
    if T::FORMAT == crate::f16::FORMAT {
        if let Some(unit) = ScalarF16::known() {
            return T::from_code(unit.narrow(operation(unit.widen(operands.map(T::code)))));
        }
        #[cfg(all(feature = "std", not(target_arch = "aarch64")))]
        return x86::detect_and_operate(operands, operation);
    }
    in_software(operands, operation)
}

#[inline(always)]
fn in_software<T: DemiFloat, const N: usize>(
    operands: [T; N],
    operation: impl Fn([f32; N]) -> f32,
) -> T {
    T::from_code(T::FORMAT.encode_result(operation(operands.map(T::to_f32))))
}

#[cfg(all(any(target_arch = "x86", target_arch = "x86_64"), target_feature = "sse2"))]
mod x86 {
    use core::arch::asm;
    use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

    /// Set once F16C is found. It costs one branch for each operator, where `std`'s cache costs two.
    static DETECTED: AtomicBool = AtomicBool::new(false);

    /// Serves the first operator of a program, and all on a processor without F16C.
    #[cfg(feature = "std")]
    #[cold]
    #[inline(never)]
    pub(super) fn detect_and_operate<T: crate::DemiFloat, const N: usize>(
        operands: [T; N],
        operation: impl Fn([f32; N]) -> f32,
    ) -> T {
        if std::arch::is_x86_feature_detected!("f16c") {
            DETECTED.store(true, Relaxed);
        }
        super::in_software(operands, operation)
    }

    /// Proof of F16C, for one value at a time.
    ///
    /// Intrinsics would not be inlined into code that is built without F16C, and the call would
    /// cost more than the conversion. Assembly has no such limit.
    #[derive(Clone, Copy)]
    pub(super) struct ScalarF16(());

    impl ScalarF16 {
        #[inline(always)]
        pub(super) fn known() -> Option<Self> {
            let present =
                cfg!(target_feature = "f16c") || cfg!(feature = "std") && DETECTED.load(Relaxed);
            present.then_some(Self(()))
        }

        /// Up to two values share one conversion, and one move out of the integer registers.
        #[inline(always)]
        pub(super) fn widen<const N: usize>(self, codes: [u16; N]) -> [f32; N] {
            const { assert!(N <= 2) };
            let packed = codes.iter().rfold(0, |packed, &code| packed << 16 | u32::from(code));
            let mut values = [f32::from_bits(packed), 0.0];
            // SAFETY: `self` proves the instructions, which touch only these registers. They are
            // not marked `pure`, so that the compiler cannot move them ahead of the detection.
            unsafe {
                match N {
                    0 => {}
                    1 => {
                        asm!("vcvtph2ps {0}, {0}", inout(xmm_reg) values[0], options(nomem, nostack))
                    }
                    _ => asm!(
                        "vcvtph2ps {0}, {0}",
                        "vmovshdup {1}, {0}",
                        inout(xmm_reg) values[0],
                        out(xmm_reg) values[1],
                        options(nomem, nostack),
                    ),
                }
            }
            core::array::from_fn(|index| values[index])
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
        pub(super) fn known() -> Option<Self> {
            fearless_simd::Level::baseline().as_neon().map(Self)
        }

        #[inline(always)]
        pub(super) fn widen<const N: usize>(self, codes: [u16; N]) -> [f32; N] {
            codes.map(|code| self.0.widen_f16(code.simd_into(self.0))[0][0])
        }

        #[inline(always)]
        pub(super) fn narrow(self, value: f32) -> u16 {
            self.0.narrow_f16([value.simd_into(self.0); 2])[0]
        }
    }
}
