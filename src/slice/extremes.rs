//! The reductions that compare. All are the greatest of some 16-bit key, so they need no
//! widening and no order.

use fearless_simd::prelude::*;

use super::element::{Half, format};
use super::order::Extreme;
use super::schedule::Schedule;
use super::singles::is_nan;
use crate::arch::{Isa, Packing, Task, lanes, load, load_short};

/// Elements that stay in the first-level cache, in case they need a second pass.
const CHUNK: usize = 8192;

/// Keys of `x`, which is not empty, with the greatest among them.
#[inline(always)]
fn greatest<S: Isa, T: Half>(isa: S, x: &[T], key: impl Fn(S::i16s) -> S::i16s) -> S::i16s {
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
    best
}

#[inline(always)]
fn magnitudes<S: Isa, T: Half>(isa: S, x: &[T]) -> S::i16s {
    greatest(
        isa,
        x,
        #[inline(always)]
        |codes| codes & format::<T>().magnitude_mask() as i16,
    )
}

#[inline(always)]
pub(super) fn greatest_magnitude<S: Isa, T: Half>(isa: S, x: &[T]) -> u16 {
    magnitudes(isa, x).reduce_max() as u16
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
        if KEEP_NAN && magnitudes(isa, chunk).simd_gt(infinity as i16).any_true() {
            return Some(format::<T>().nan());
        }
        let least_key = i16::MAX - infinity as i16;
        let offset = least_key.wrapping_sub(Self::WINNING_SIGN as i16);
        let key = greatest(
            isa,
            chunk,
            #[inline(always)]
            |codes| codes + offset,
        )
        .reduce_max();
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
        )
        .reduce_max();
        (key >= least_key).then_some(origin.wrapping_sub(key) as u16)
    }
}

impl<'a, T: Half, const GREATEST: bool, const KEEP_NAN: bool> Task
    for Search<'a, T, GREATEST, KEEP_NAN>
{
    type Output = Found<'a, T>;

    #[inline(always)]
    fn start<S: Isa>(self, isa: S) -> Found<'a, T> {
        if self.0.len() < lanes::<S, T>() {
            isa.enter(Short::<T, GREATEST, KEEP_NAN, false>(self.0)).map(|code| (code, self.0))
        } else {
            isa.enter(self)
        }
    }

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

/// The extreme of fewer elements than a block, or its first index.
struct Short<'a, T, const GREATEST: bool, const KEEP_NAN: bool, const INDEX: bool>(&'a [T]);

impl<T: Half, const GREATEST: bool, const KEEP_NAN: bool, const INDEX: bool> Task
    for Short<'_, T, GREATEST, KEEP_NAN, INDEX>
{
    type Output = Option<u16>;

    #[inline(always)]
    fn run<S: Isa>(self, isa: S) -> Option<u16> {
        let packing = if INDEX { Packing::InOrder } else { Packing::Any };
        let first = self.0.first()?.to_code().simd_into(isa);
        let codes = load_short(isa, self.0, first, packing);
        // These keys sort as the numbers do, and the same steps turn a key back into its code.
        let flip = if GREATEST { 0 } else { i16::MIN };
        let turned = codes.cast_signed() ^ flip;
        let nan = S::i16s::splat(isa, if KEEP_NAN { i16::MAX } else { i16::MIN });
        let keys = is_nan::<S, T>(codes).select(nan, turned ^ (turned >> 15 & i16::MAX));
        let key = keys.reduce_max();
        let found = if INDEX {
            keys.simd_eq(key).to_bitmask().trailing_zeros() as u16
        } else {
            (key ^ (key >> 15 & i16::MAX) ^ flip) as u16
        };
        (key != i16::MIN).then_some(found)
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
            x,
            #[inline(always)]
            move |part| on.level().run(Search::<T, GREATEST, KEEP_NAN>(part)),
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
        if x.len() < on.level().lanes::<T>() {
            return on.level().run(Short::<T, GREATEST, false, true>(x)).map(usize::from);
        }
        let (code, chunk) = Self::search(on, x)?;
        let start = (chunk.as_ptr().addr() - x.as_ptr().addr()) / size_of::<T>();
        Some(start + on.level().run(Position(chunk, code)))
    }
}

struct AllFinite<'a, T, const SHORT: bool>(&'a [T]);

impl<T: Half, const SHORT: bool> Task for AllFinite<'_, T, SHORT> {
    type Output = bool;

    #[inline(always)]
    fn start<S: Isa>(self, isa: S) -> bool {
        if self.0.len() < lanes::<S, T>() {
            isa.enter(AllFinite::<T, true>(self.0))
        } else {
            isa.enter(self)
        }
    }

    #[inline(always)]
    fn run<S: Isa>(self, isa: S) -> bool {
        let first = load_short(isa, self.0, 0.simd_into(isa), Packing::Any);
        if any_exceeds_max::<S, T>((first & format::<T>().magnitude_mask()).cast_signed()) {
            return false;
        }
        for chunk in self.0.chunks(CHUNK).filter(|_| !SHORT) {
            if any_exceeds_max::<S, T>(magnitudes(isa, chunk)) {
                return false;
            }
        }
        true
    }
}

#[inline(always)]
pub(super) fn all_finite<T: Half>(on: impl Schedule, x: &[T]) -> bool {
    on.in_any_parts(
        x,
        #[inline(always)]
        move |part| on.level().run(AllFinite::<T, false>(part)),
        |a, b| a && b,
    )
}

#[inline(always)]
fn any_exceeds_max<S: Isa, T: Half>(magnitudes: S::i16s) -> bool {
    magnitudes.simd_gt(format::<T>().max_finite() as i16).any_true()
}
