//! The operators on one value at a time.

use crate::DemiFloat;

/// `operation` on up to two values as `f32`, rounded. A NaN from it has no payload but an operand's.
#[inline(always)]
pub(crate) fn operate<T: DemiFloat, const N: usize>(
    operands: [T; N],
    operation: impl Fn([f32; N]) -> f32,
) -> T {
    #[cfg(all(target_feature = "sse2", any(feature = "std", target_feature = "f16c"), not(miri)))]
    if T::FORMAT == super::BINARY16 {
        return x86::operate_f16(operands, operation);
    }
    #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
    if T::FORMAT == super::BINARY16
        && let Some(neon) = fearless_simd::Level::baseline().as_neon()
    {
        use super::Isa;
        use fearless_simd::prelude::*;
        let result = operation(operands.map(|x| neon.widen_f16(x.code().simd_into(neon))[0][0]));
        return T::from_code(neon.narrow_f16([result.simd_into(neon); 2])[0]);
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

/// F16C in assembly. Its intrinsics would not be inlined into code that is built without F16C, and
/// the call would cost more than the conversion.
///
/// Each instruction counts: a loop of `a + b` has twelve, and with one more it takes half as long
/// again on Zen 5 whenever it happens to start a cache line.
#[cfg(all(target_feature = "sse2", any(feature = "std", target_feature = "f16c"), not(miri)))]
mod x86 {
    use core::arch::asm;
    #[cfg(target_arch = "x86")]
    use core::arch::x86::*;
    #[cfg(target_arch = "x86_64")]
    use core::arch::x86_64::*;

    use crate::DemiFloat;

    #[inline(always)]
    pub(super) fn operate_f16<T: DemiFloat, const N: usize>(
        operands: [T; N],
        operation: impl Fn([f32; N]) -> f32,
    ) -> T {
        const { assert!(N <= 2) };
        let code = |index: usize| operands.get(index).map_or(0, |x| x.code().into());
        // SAFETY: This module is built only for targets that have SSE2.
        let packed = unsafe { _mm_insert_epi16::<1>(_mm_cvtsi32_si128(code(0)), code(1)) };
        #[cfg(not(target_feature = "f16c"))]
        if !detection::has_found_f16c() {
            return detection::detect_and_operate(packed, operation);
        }

        let (mut widened, mut second) = (packed, 0.0);
        // SAFETY: The processor has F16C, and so AVX, and the instructions touch only these
        // registers. They are not `pure`, so that the compiler cannot move them ahead of the check.
        let first = unsafe {
            match N {
                0 => {}
                1 => asm!("vcvtph2ps {0}, {0}", inout(xmm_reg) widened, options(nomem, nostack)),
                _ => asm!(
                    "vcvtph2ps {0}, {0}",
                    "vmovshdup {1}, {0}",
                    inout(xmm_reg) widened,
                    out(xmm_reg) second,
                    options(nomem, nostack),
                ),
            }
            _mm_cvtss_f32(_mm_castsi128_ps(widened))
        };
        let mut result = operation(core::array::from_fn(|index| [first, second][index]));
        // SAFETY: As above.
        unsafe { asm!("vcvtps2ph {0}, {0}, 0", inout(xmm_reg) result, options(nomem, nostack)) };
        T::from_code(result.to_bits() as u16)
    }

    #[cfg(not(target_feature = "f16c"))]
    mod detection {
        use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

        use super::{__m128i, DemiFloat, asm};

        static FOUND: AtomicBool = AtomicBool::new(false);

        /// One fused instruction, where `std`'s check has three.
        #[inline(always)]
        pub(super) fn has_found_f16c() -> bool {
            // SAFETY: On x86, this read of a live byte is a relaxed atomic load.
            unsafe {
                asm!(
                    "cmp byte ptr [{}], 0",
                    "je {}",
                    in(reg) FOUND.as_ptr(),
                    label { return false },
                    options(readonly, nostack),
                );
            }
            true
        }

        /// Serves the first operator of a program, and all on a processor without F16C.
        #[cold]
        #[inline(never)]
        pub(super) fn detect_and_operate<T: DemiFloat, const N: usize>(
            packed: __m128i,
            operation: impl Fn([f32; N]) -> f32,
        ) -> T {
            if std::arch::is_x86_feature_detected!("f16c") {
                FOUND.store(true, Relaxed);
            }
            // SAFETY: Both types are 16 bytes of plain integers.
            let codes: [u16; 8] = unsafe { core::mem::transmute(packed) };
            let operands = core::array::from_fn(|index| T::from_code(codes[index]));
            super::super::in_software(operands, operation)
        }
    }
}
