//! Counting differences in vectors.
//!
//! An inaccurate operation differs on a billion pairs, nearly all of them routine: a truncation or
//! an inaccuracy of a few units that is no worse than one already seen. Those only add to the
//! counts. Any doubt makes a difference not routine, so the outcome is that of [`Tally::record`].

use std::hint::select_unpredictable;

use fearless_simd::{Level, dispatch};

use super::patterns::Patterns;
use super::profile::MAX_PROFILES;
use super::tally::hash;
use super::{Cause, Difference, Rules, Tally};
use crate::MAX_ARITY;
use crate::measure::TOLERANCE;

/// Few enough for each count to fit in a byte.
pub(super) const LANES: usize = 64;

/// Differences that lie in one cell of the plot, with an array for each field.
pub(super) struct Lanes {
    len: usize,
    positions: [u64; LANES],
    /// The expected results and the actual ones.
    bits: [[u32; LANES]; 2],
    results: [[f64; LANES]; 2],
    operands: [[f64; LANES]; MAX_ARITY],
    unrounded: [f64; LANES],
}

/// What a routine difference stays within.
struct Routine {
    /// The lowest and highest error.
    ulps: [f64; 2],
    /// The largest error of a truncation, of the other neighbour above, and of any other result.
    sizes: [f64; 3],
    /// The least magnitude of a result.
    floor: f64,
    /// For each limit, the size of error from which it is broken.
    thresholds: [f64; MAX_PROFILES],
}

impl Lanes {
    pub fn new() -> Self {
        let zeros = [0.0; LANES];
        Self {
            len: 0,
            positions: [0; LANES],
            bits: [[0; LANES]; 2],
            results: [zeros; 2],
            operands: [zeros; MAX_ARITY],
            unrounded: zeros,
        }
    }

    #[inline(always)]
    fn load(&mut self, rules: &Rules, patterns: &Patterns, indices: &[u16]) {
        self.len = indices.len();
        for (position, &index) in self.positions.iter_mut().zip(indices) {
            *position = patterns.start + u64::from(index);
        }
        let mut bits = [0; LANES];
        for column in 0..rules.signature.arity {
            gather(&patterns.operands[column], indices, &mut bits);
            rules.input.value_each(&bits, &mut self.operands[column]);
        }
        for side in 0..2 {
            gather(&patterns.results[side], indices, &mut self.bits[side]);
            rules.output.value_each(&self.bits[side], &mut self.results[side]);
        }
        rules
            .expected
            .unrounded_each(self.operands.each_ref().map(|x| &x[..]), &mut self.unrounded);
    }

    /// Which lanes are routine, their counts as bytes, and the sum of their hashes.
    #[inline(always)]
    fn sieve(&self, rules: &Rules, routine: &Routine) -> ([bool; LANES], u64, u64) {
        let (mut passed, mut counts, mut hashes) = ([false; LANES], 0_u64, 0_u64);
        let ([expected, actual], normal) = (&self.results, rules.input.smallest_normal());
        let (a, b) = (&self.operands[0], &self.operands[rules.signature.arity - 1]);
        for (lane, passed) in passed.iter_mut().enumerate() {
            let bits = [self.bits[0][lane], self.bits[1][lane]];
            let (operands, results) = ([a[lane], b[lane], 0.0], [expected[lane], actual[lane]]);
            let each = Difference::new(rules.output, operands, self.unrounded[lane], bits, results);
            let (size, truncates, [short, above, far]) =
                (each.ulps.abs(), each.truncates(), routine.sizes);
            let ceiling = select_unpredictable(each.is_other_neighbour, above, far);
            *passed = (lane < self.len)
                & rules.expected.kernel.op.admits(operands)
                & ((each.actual - each.expected).abs() < each.expected.abs() * TOLERANCE)
                & (size != 0.5)
                & (size <= select_unpredictable(truncates, short, ceiling))
                & (routine.ulps[0] <= each.ulps)
                & (each.ulps <= routine.ulps[1])
                & (each.actual.abs() >= routine.floor)
                & (truncates | ((a[lane].abs() >= normal) & (b[lane].abs() >= normal)));
            let mut count = select_unpredictable(truncates, 1, 1 << 8);
            for (index, &threshold) in routine.thresholds.iter().enumerate() {
                count |= u64::from(size > threshold) << (16 + 8 * index);
            }
            counts += select_unpredictable(*passed, count, 0);
            let hash = hash(self.positions[lane], bits[1]);
            hashes = hashes.wrapping_add(select_unpredictable(*passed, hash, 0));
        }
        (passed, counts, hashes)
    }
}

#[inline(always)]
fn gather<const N: usize>(from: &[u32; N], indices: &[u16], to: &mut [u32; LANES]) {
    for (to, &index) in to.iter_mut().zip(indices) {
        *to = from[usize::from(index).min(N - 1)];
    }
}

impl Tally {
    /// Counts the routine differences among `indices`, which share a cell of the plot, and calls
    /// `record` with each of the others.
    pub(super) fn count_routine(
        &mut self,
        rules: &Rules,
        patterns: &Patterns,
        indices: &[u16],
        lanes: &mut Lanes,
        mut record: impl FnMut(&mut Self, u16),
    ) {
        let [a, b, _] = patterns.sample(indices[0]).operands;
        let worthwhile = self.routine(rules, [a, b]).filter(|_| indices.len() >= LANES / 8);
        let (passed, counts, hashes) = worthwhile.map_or(([false; LANES], 0, 0), |routine| {
            dispatch!(Level::new(), _ => {
                lanes.load(rules, patterns, indices);
                lanes.sieve(rules, &routine)
            })
        });
        let [truncated, inaccurate, violations @ ..] = counts.to_le_bytes().map(u64::from);
        self.causes[Cause::Truncation as usize].count += truncated;
        self.causes[Cause::Inaccuracy as usize].count += inaccurate;
        for (worst, count) in self.violations.iter_mut().zip(violations) {
            worst.count += count;
        }
        self.fingerprint = self.fingerprint.wrapping_add(hashes);
        if truncated + inaccurate < indices.len() as u64 {
            let others = indices.iter().zip(passed).filter(|&(_, passed)| !passed);
            others.for_each(|(&index, _)| record(self, index));
        }
    }

    fn routine(&self, rules: &Rules, place: [u32; 2]) -> Option<Routine> {
        let [low, high] = self.plot.as_ref()?.cell(place).wrong.map(f64::from);
        let [lowest, highest] = self.ulps?;
        let worst = |cause: Cause| match self.causes[cause as usize] {
            worst if worst.count > 0 => worst.ulps.abs(),
            _ => -1.0,
        };
        let mut sizes = [Cause::Truncation, Cause::Inaccuracy, Cause::Inaccuracy].map(worst);
        let mut thresholds = [f64::INFINITY; MAX_PROFILES];
        for (threshold, (_, limit)) in thresholds.iter_mut().zip(&rules.limits) {
            if limit.wgsl.is_some() {
                sizes[2] = sizes[2].min(limit.ulps);
            } else if limit.flush {
                sizes = sizes.map(|size| size.min(limit.ulps));
            } else if !limit.relative {
                // The worst of the cause breaks it too, so its own worst cannot change.
                *threshold = limit.ulps;
            }
        }
        let floor =
            if self.kept.result { f64::MIN_POSITIVE } else { rules.output.smallest_normal() };
        Some(Routine { ulps: [low.max(lowest), high.min(highest)], sizes, floor, thresholds })
    }
}
