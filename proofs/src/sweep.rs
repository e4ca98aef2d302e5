//! Whole rows of pairs. The quick reference passes a result that is clear of the ties on both
//! sides, and MPFR judges the rest.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use crate::binary::{Function, Quick};

/// The relative distance from a tie within which a close `f64` is not trusted.
const MARGIN: f64 = 1.0 / (1u64 << 32) as f64;
/// How many pairs of each kind are kept.
const KEPT: usize = 8;

/// The codes of two arguments.
pub type Pair = (u16, u16);

/// What a sweep found.
#[derive(Debug, Default)]
pub struct Findings {
    /// How many pairs were checked.
    pub pairs: u64,
    /// How many of them by MPFR.
    pub by_mpfr: u64,
    /// How many results were wrong.
    pub wrong: u64,
    /// Some of the wrong ones.
    pub examples: Vec<Pair>,
    /// The nearest to a tie, with their distance.
    near_ties: Vec<(f64, Pair)>,
    /// A fixed sample of those that `f64` puts on a tie.
    ties: Vec<Pair>,
}

impl Findings {
    /// Joins the findings of two parts.
    pub fn merge(mut self, other: Self) -> Self {
        self.pairs += other.pairs;
        self.by_mpfr += other.by_mpfr;
        self.wrong += other.wrong;
        self.examples.extend(other.examples);
        self.examples.truncate(KEPT);
        self.near_ties.extend(other.near_ties);
        self.near_ties.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        // Signs and scales repeat one case many times.
        self.near_ties.dedup_by_key(|(distance, _)| *distance);
        self.near_ties.truncate(KEPT);
        self.ties.extend(other.ties);
        self.ties.sort_by_key(|pair| BuildHasherDefault::<DefaultHasher>::new().hash_one(pair));
        self.ties.truncate(KEPT);
        self
    }

    /// The pairs that are hardest to round.
    pub fn hard_cases(&self) -> impl Iterator<Item = Pair> {
        self.near_ties.iter().map(|&(_, pair)| pair).chain(self.ties.iter().copied())
    }
}

/// Checks `a` with every second argument.
pub fn row(function: &Function, a: u16) -> Findings {
    row_of(function.actual, function, a)
}

/// As [`row`], for another implementation of the function.
pub fn row_of(implementation: impl Fn(u16, u16) -> u16, function: &Function, a: u16) -> Findings {
    let (grid, mut found) = (function.grid, Findings::default());
    for b in 0..=u16::MAX {
        found.pairs += 1;
        let (actual, (x, y)) = (implementation(a, b), function.arguments(a, b));
        let (quick, margin) = match (function.quick)(x, y) {
            Quick::Sure(value) => (value, 0.0),
            Quick::Close(value) => (value, MARGIN),
        };
        let (value, magnitude) = (grid.value(actual), quick.abs());
        if value.is_nan() && quick.is_nan() {
            continue;
        }
        let [below, above] = grid.ties_around(actual);
        let is_even = actual % 2 == 0;
        let in_order = |low: f64, high: f64| {
            low * (1.0 + margin) < high || margin == 0.0 && is_even && low == high
        };
        let passes = !value.is_nan()
            && value.is_sign_negative() == quick.is_sign_negative()
            && below.is_none_or(|tie| in_order(tie, magnitude))
            && above.is_none_or(|tie| in_order(magnitude, tie));
        if passes {
            continue;
        }

        found.by_mpfr += 1;
        if !grid.same(actual, function.expected(a, b)) {
            found.wrong += 1;
            found.examples.push((a, b));
        }
        let distances = below.into_iter().chain(above).map(|tie| ((magnitude - tie) / tie).abs());
        match distances.fold(f64::INFINITY, f64::min) {
            0.0 => found.ties.push((a, b)),
            distance => found.near_ties.push((distance, (a, b))),
        }
    }
    Findings::default().merge(found)
}
