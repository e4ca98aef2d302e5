//! Loads from a table with an entry for each code.

use core::sync::atomic::AtomicU16;

/// The entries for eight codes, as if each were loaded with relaxed ordering.
#[cfg(not(all(target_arch = "x86_64", target_feature = "sse2", target_pointer_width = "64")))]
#[inline(always)]
pub(crate) fn gather(table: &[AtomicU16; 1 << 16], codes: [u16; 8]) -> [u16; 8] {
    codes.map(|code| table[usize::from(code)].load(core::sync::atomic::Ordering::Relaxed))
}

/// The entries for eight codes, as if each were loaded with relaxed ordering.
///
/// The compiler does not load an atomic straight into a lane, which is a third faster than by
/// way of a register, and than the gather instructions.
#[cfg(all(target_arch = "x86_64", target_feature = "sse2", target_pointer_width = "64"))]
#[inline(always)]
pub(crate) fn gather(table: &[AtomicU16; 1 << 16], codes: [u16; 8]) -> [u16; 8] {
    use core::arch::{asm, x86_64::__m128i};
    use core::mem::transmute;

    // SAFETY: Any bits are valid in these types. A 16-bit index stays within the table, and an
    // aligned load is atomic.
    unsafe {
        let pairs = transmute::<[u16; 8], [u32; 4]>(codes);
        let mut entries = transmute::<u128, __m128i>(0);
        macro_rules! load_pairs {
            ($($pair:literal)*) => {$(
                asm!(
                    "pinsrw {entries}, word ptr [{table} + 2 * {low}], {lane}",
                    "shr {pair:e}, 16",
                    "pinsrw {entries}, word ptr [{table} + 2 * {pair}], {lane} + 1",
                    entries = inout(xmm_reg) entries,
                    table = in(reg) table,
                    low = in(reg) usize::from(pairs[$pair] as u16),
                    pair = inout(reg) pairs[$pair] as usize => _,
                    lane = const 2 * $pair,
                    options(readonly, nostack),
                );
            )*};
        }
        load_pairs!(0 1 2 3);
        transmute::<__m128i, [u16; 8]>(entries)
    }
}
