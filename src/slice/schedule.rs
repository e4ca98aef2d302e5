//! Where a kernel runs: at which vector level, and on how many threads.

use super::Level;
use crate::arch::{Isa, Kernel, Lanes, Operands, Task};

/// Work on consecutive elements that can be done in parts.
pub(super) trait Divisible: Send + Sized {
    fn len(&self) -> usize;
    fn split_at(self, middle: usize) -> (Self, Self);
}

impl<T: Sync> Divisible for &[T] {
    #[inline(always)]
    fn len(&self) -> usize {
        <[T]>::len(self)
    }

    fn split_at(self, middle: usize) -> (Self, Self) {
        <[T]>::split_at(self, middle)
    }
}

impl<T: Sync, U: Sync> Divisible for (&[T], &[U]) {
    #[inline(always)]
    fn len(&self) -> usize {
        self.0.len()
    }

    fn split_at(self, middle: usize) -> (Self, Self) {
        ((&self.0[..middle], &self.1[..middle]), (&self.0[middle..], &self.1[middle..]))
    }
}

impl<I: Lanes, O: Lanes, const N: usize> Divisible for Operands<'_, I, O, N> {
    #[inline(always)]
    fn len(&self) -> usize {
        self.len()
    }

    fn split_at(self, middle: usize) -> (Self, Self) {
        self.split_at(middle)
    }
}

/// The most elements in one part. The order of a sum depends on it, and so do its bits.
pub(super) const PART: usize = 1 << 16;

pub(super) trait Schedule: Copy + Send + Sync {
    const THREADED: bool;

    fn level(self) -> Level;

    /// Runs two halves of a piece of work on `len` elements.
    fn join<R: Send>(
        self,
        len: usize,
        first: impl FnOnce() -> R + Send,
        second: impl FnOnce() -> R + Send,
    ) -> (R, R);

    /// Runs the parts and merges their results, in a tree that depends on the length alone.
    #[inline(always)]
    fn in_tree<W: Divisible, R: Send>(
        self,
        work: W,
        run: impl Fn(W) -> R + Copy + Send,
        merge: impl Fn(R, R) -> R + Copy + Send,
    ) -> R {
        if work.len() <= PART { run(work) } else { self.halve(work, run, merge) }
    }

    fn halve<W: Divisible, R: Send>(
        self,
        work: W,
        run: impl Fn(W) -> R + Copy + Send,
        merge: impl Fn(R, R) -> R + Copy + Send,
    ) -> R {
        let len = work.len();
        let (first, second) = work.split_at(len.div_ceil(PART) / 2 * PART);
        let (first, second) = self.join(
            len,
            move || self.in_tree(first, run, merge),
            move || self.in_tree(second, run, merge),
        );
        merge(first, second)
    }

    /// For work whose result is the same however it is divided.
    #[inline(always)]
    fn in_any_parts<W: Divisible, R: Send>(
        self,
        work: W,
        run: impl Fn(W) -> R + Copy + Send,
        merge: impl Fn(R, R) -> R + Copy + Send,
    ) -> R {
        if Self::THREADED { self.in_tree(work, run, merge) } else { run(work) }
    }

    #[inline(always)]
    fn apply<I: Lanes, O: Lanes, K: Kernel<I, O, N>, const N: usize>(
        self,
        operands: Operands<I, O, N>,
        kernel: K,
    ) {
        let Some(operands) =
            (if K::TRIVIAL { operands.map_if_few(kernel) } else { Some(operands) })
        else {
            return;
        };
        self.in_any_parts(
            operands,
            #[inline(always)]
            move |part| self.level().run(Map(part, kernel)),
            |(), ()| (),
        );
    }
}

struct Map<'a, I, O, K, const N: usize>(Operands<'a, I, O, N>, K);

impl<I: Lanes, O: Lanes, K: Kernel<I, O, N>, const N: usize> Task for Map<'_, I, O, K, N> {
    type Output = ();

    #[inline(always)]
    fn run<S: Isa>(self, isa: S) {
        self.0.map(isa, self.1);
    }
}

impl Schedule for Level {
    const THREADED: bool = false;

    #[inline(always)]
    fn level(self) -> Level {
        self
    }

    fn join<R>(self, _: usize, first: impl FnOnce() -> R, second: impl FnOnce() -> R) -> (R, R) {
        (first(), second())
    }
}
