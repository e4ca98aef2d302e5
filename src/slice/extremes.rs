//! The reductions that compare. All are the greatest of some 16-bit key, so they need no
//! widening and no order.

use fearless_simd::prelude::*;

use super::element::{Half, format};
use super::order::Extreme;
use super::schedule::Schedule;
use crate::arch::{Isa, Packing, Task, lanes, load, load_short};

/// Elements that stay in the first-level cache, in case they need a second pass.
const CHUNK: usize = 8192;

/// The greatest `key` of `x`, which is not empty.
#[inline(always)]
fn greatest<S: Isa, T: Half>(isa: S, x: &[T], key: impl Fn(S::i16s) -> S::i16s) -> i16 {
    let lanes = lanes::<S, T>();
    let first = S::u16s::splat(isa, x[0].to_code());
    let mut best = key(load_short(isa, x, first, Packing::Any).cast_signed());
    if x.len() > lanes {
        // Seeing an element twice does no harm, so the aligned blocks overlap the two ends.
        let last = key(load(isa, &x[x.len() - lanes..]).cast_signed());
        let aligned = &x[lanes - x.as_ptr().addr() / size_of::<T>() % lanes..];
        let mut chains = [best, last, best, last];
        let mut steps = aligned.chunks_exact(chains.len() * lanes);
        for step in &mut steps {
            for (chain, block) in chains.iter_mut().zip(step.chunks_exact(lanes)) {
                *chain = chain.max(key(load(isa, block).cast_signed()));
            }
        }
        best = chains[0].max(chains[1]).max(chains[2].max(chains[3]));
        for block in steps.remainder().chunks_exact(lanes) {
            best = best.max(key(load(isa, block).cast_signed()));
        }
    }
    best.reduce_max()
}

#[inline(always)]
fn greatest_magnitude<S: Isa, T: Half>(isa: S, x: &[T]) -> u16 {
    greatest(
        isa,
        x,
        #[inline(always)]
        |codes| codes & format::<T>().magnitude_mask() as i16,
    ) as u16
}

#[inline(always)]
pub(super) fn all_zero<S: Isa, T: Half>(isa: S, x: &[T]) -> bool {
    greatest_magnitude(isa, x) == 0
}

/// An extreme value, and the chunk in which it first stands.
type Found<'a, T> = Option<(u16, &'a [T])>;

struct Search<'a, T, const GREATEST: bool, const KEEP_NAN: bool>(&'a [T]);

impl<'a, T: Half, const GREATEST: bool, const KEEP_NAN: bool> Search<'a, T, GREATEST, KEEP_NAN> {
    /// The sign of the numbers that beat all those of the other sign.
    const WINNING_SIGN: u16 = if GREATEST { 0 } else { format::<T>().sign_mask() };

    #[inline(always)]
    fn merge(first: Found<'a, T>, second: Found<'a, T>) -> Found<'a, T> {
        match (first, second) {
            (Some((a, _)), Some((b, _))) if Extreme::<GREATEST, KEEP_NAN>.pick::<T>(a, b) != a => {
                second
            }
            _ => first.or(second),
        }
    }

    /// Wrapping arithmetic moves the codes of one sign, without their NaNs, to the top of the
    /// keys. The losing sign needs its pass only while no number of the winning sign is known.
    #[inline(always)]
    fn in_chunk<S: Isa>(isa: S, chunk: &[T], losers_count: bool) -> Option<u16> {
        let infinity = format::<T>().overflow();
        if KEEP_NAN && greatest_magnitude(isa, chunk) > infinity {
            return Some(format::<T>().nan());
        }
        let least_key = i16::MAX - infinity as i16;
        let offset = least_key.wrapping_sub(Self::WINNING_SIGN as i16);
        let key = greatest(
            isa,
            chunk,
            #[inline(always)]
            |codes| codes + offset,
        );
        if key >= least_key {
            return Some(key.wrapping_sub(offset) as u16);
        }
        if !losers_count {
            return None;
        }
        let origin = i16::MAX.wrapping_add(format::<T>().negate(Self::WINNING_SIGN) as i16);
        let key = greatest(
            isa,
            chunk,
            #[inline(always)]
            |codes| S::i16s::splat(isa, origin) - codes,
        );
        (key >= least_key).then_some(origin.wrapping_sub(key) as u16)
    }
}

impl<'a, T: Half, const GREATEST: bool, const KEEP_NAN: bool> Task
    for Search<'a, T, GREATEST, KEEP_NAN>
{
    type Output = Found<'a, T>;

    #[inline(always)]
    fn run<S: Isa>(self, isa: S) -> Found<'a, T> {
        let mut found: Found<T> = None;
        for chunk in self.0.chunks(CHUNK) {
            let has_winner = matches!(found, Some((code, _)) if code & format::<T>().sign_mask() == Self::WINNING_SIGN);
            let code = Self::in_chunk(isa, chunk, !has_winner);
            found = Self::merge(found, code.map(|code| (code, chunk)));
        }
        found
    }
}

/// The index of the first element with this code, which must be there.
struct Position<'a, T>(&'a [T], u16);

impl<T: Half> Task for Position<'_, T> {
    type Output = usize;

    #[inline(always)]
    fn run<S: Isa>(self, isa: S) -> usize {
        let Self(x, code) = self;
        let lanes = lanes::<S, T>();
        let mut start = 0;
        for step in x.chunks_exact(4 * lanes) {
            let mut differences = S::u16s::splat(isa, u16::MAX);
            for block in step.chunks_exact(lanes) {
                differences = differences.min(load(isa, block) ^ code);
            }
            if differences.simd_eq(0).any_true() {
                break;
            }
            start += step.len();
        }
        loop {
            let block = load_short(isa, &x[start..], S::u16s::splat(isa, !code), Packing::InOrder);
            match block.simd_eq(code).to_bitmask() {
                0 => start += lanes,
                matches => return start + matches.trailing_zeros() as usize,
            }
        }
    }
}

impl<const GREATEST: bool, const KEEP_NAN: bool> Extreme<GREATEST, KEEP_NAN> {
    #[inline(always)]
    fn search<T: Half>(on: impl Schedule, x: &[T]) -> Found<'_, T> {
        on.in_any_parts(
            [x],
            #[inline(always)]
            move |[part]| on.level().run(Search::<T, GREATEST, KEEP_NAN>(part)),
            Search::<T, GREATEST, KEEP_NAN>::merge,
        )
    }

    #[inline(always)]
    pub(super) fn of<T: Half>(self, on: impl Schedule, x: &[T]) -> Option<T> {
        Self::search(on, x).map(|(code, _)| T::with_code(code))
    }
}

impl<const GREATEST: bool> Extreme<GREATEST, false> {
    #[inline(always)]
    pub(super) fn index_in<T: Half>(self, on: impl Schedule, x: &[T]) -> Option<usize> {
        let (code, chunk) = Self::search(on, x)?;
        let start = (chunk.as_ptr().addr() - x.as_ptr().addr()) / size_of::<T>();
        Some(start + on.level().run(Position(chunk, code)))
    }
}

struct AllFinite<'a, T>(&'a [T]);

impl<T: Half> Task for AllFinite<'_, T> {
    type Output = bool;

    #[inline(always)]
    fn run<S: Isa>(self, isa: S) -> bool {
        for chunk in self.0.chunks(CHUNK) {
            if greatest_magnitude(isa, chunk) > format::<T>().max_finite() {
                return false;
            }
        }
        true
    }
}

#[inline(always)]
pub(super) fn all_finite<T: Half>(on: impl Schedule, x: &[T]) -> bool {
    on.in_any_parts(
        [x],
        #[inline(always)]
        move |[part]| on.level().run(AllFinite(part)),
        |a, b| a && b,
    )
}
