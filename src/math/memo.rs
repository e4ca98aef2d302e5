//! A table of a function's results that fills as they are asked for.

use core::sync::atomic::{AtomicU16, Ordering::Relaxed};

/// One entry for each code. An empty table is all zero bytes, so a `static` one takes no room
/// in the program, and memory only for the pages that are used.
///
/// Threads that race on an entry store the same value, so no order is needed between them.
pub struct Memo([AtomicU16; 1 << 16]);

impl Memo {
    /// The result that reads as an empty entry: a NaN with a payload in both 16-bit formats.
    /// Entries are stored xor this. An input that gives it is simply computed each time.
    const UNKNOWN: u16 = 0x7fa5;

    pub(crate) const fn new() -> Self {
        Self([const { AtomicU16::new(0) }; 1 << 16])
    }

    #[inline(always)]
    pub(crate) fn get_or_compute(&self, code: u16, compute: impl FnOnce(u16) -> u16) -> u16 {
        match self.0[usize::from(code)].load(Relaxed) {
            0 => self.fill(code, compute),
            entry => entry ^ Self::UNKNOWN,
        }
    }

    /// The results for `codes`, if all are known.
    #[inline(always)]
    pub(crate) fn get_eight(&self, codes: [u16; 8]) -> Option<[u16; 8]> {
        let entries = crate::arch::gather(&self.0, codes);
        (!entries.iter().fold(false, |any, &entry| any | (entry == 0)))
            .then(|| entries.map(|entry| entry ^ Self::UNKNOWN))
    }

    #[cold]
    fn fill(&self, code: u16, compute: impl FnOnce(u16) -> u16) -> u16 {
        let result = compute(code);
        self.0[usize::from(code)].store(result ^ Self::UNKNOWN, Relaxed);
        result
    }
}
