//! Memory with an inaccessible page on each side, so that a stray load stops the test.

use crate::harness::Number;

/// A multiple of every page size.
const BYTES: usize = 1 << 16;

pub struct Fenced<T: 'static>(pub &'static mut [T]);

#[cfg(unix)]
impl<T: Number> Fenced<T> {
    pub fn new() -> Self {
        use libc::{MAP_ANON, MAP_FAILED, MAP_PRIVATE, PROT_NONE, PROT_READ, PROT_WRITE};
        // SAFETY: The mapping is new, is never unmapped, and its zeros are valid numbers.
        unsafe {
            let pages = libc::mmap(
                std::ptr::null_mut(),
                3 * BYTES,
                PROT_NONE,
                MAP_PRIVATE | MAP_ANON,
                -1,
                0,
            );
            assert_ne!(pages, MAP_FAILED);
            let inside = pages.byte_add(BYTES);
            assert_eq!(libc::mprotect(inside, BYTES, PROT_READ | PROT_WRITE), 0);
            Self(std::slice::from_raw_parts_mut(inside.cast(), BYTES / size_of::<T>()))
        }
    }
}

/// Elsewhere only stray stores are caught, by the markers around each output.
#[cfg(not(unix))]
impl<T: Number> Fenced<T> {
    pub fn new() -> Self {
        Self(vec![T::with_bits(0); BYTES / size_of::<T>()].leak())
    }
}

/// How far a slice lies from a fence, in elements.
#[derive(Clone, Copy, Debug)]
pub enum Place {
    AfterStart(usize),
    AtEnd,
}

impl Place {
    /// Against each fence, and at every alignment that the widest vector of `T` can have.
    pub fn all<T>() -> impl Iterator<Item = Self> {
        (0..64 / size_of::<T>().min(2)).map(Self::AfterStart).chain([Self::AtEnd])
    }

    /// A place for another slice of the same call, which is aligned differently.
    pub fn of_input(self, index: usize) -> Self {
        match self {
            Self::AfterStart(offset) => Self::AfterStart(offset * (2 * index + 3) % 64),
            Self::AtEnd => self,
        }
    }
}

impl<T: Number> Fenced<T> {
    pub fn range(&self, place: Place, len: usize) -> std::ops::Range<usize> {
        match place {
            Place::AfterStart(offset) => offset..offset + len,
            Place::AtEnd => self.0.len() - len..self.0.len(),
        }
    }

    pub fn hold(&mut self, place: Place, values: &[T]) -> &[T] {
        let range = self.range(place, values.len());
        self.0[range.clone()].copy_from_slice(values);
        &self.0[range]
    }
}
