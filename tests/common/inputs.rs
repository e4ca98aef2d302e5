//! Inputs: whole domains where they are small, and otherwise the hard places and seeded samples.

use demifloat::Rounding;

use super::oracle::{Oracle, SIGN};

pub const DIRECTIONS: [Rounding; 5] = [
    Rounding::TiesToEven,
    Rounding::TiesToAway,
    Rounding::TowardZero,
    Rounding::TowardPositive,
    Rounding::TowardNegative,
];

pub fn rng() -> fastrand::Rng {
    fastrand::Rng::with_seed(0x5eed)
}

#[cfg(not(target_family = "wasm"))]
pub fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};

    Config {
        cases: 2000,
        rng_seed: RngSeed::Fixed(0x5eed),
        failure_persistence: None,
        ..Config::default()
    }
}

pub fn all_codes() -> std::ops::RangeInclusive<u16> {
    0..=u16::MAX
}

/// Both signs of zero, the ends of the subnormals and normals, 1, 3, infinity, NaN, and neighbours.
pub fn special_codes(oracle: &Oracle) -> Vec<u16> {
    let min_normal = oracle.nearest(2.0) - oracle.nearest(1.0);
    let centres =
        [1, min_normal, oracle.nearest(1.0), oracle.nearest(3.0), oracle.infinity(), 0x7ffe];
    let positive = centres.into_iter().flat_map(|code| code - 1..=code + 1);
    positive.flat_map(|code| [code, code | SIGN]).collect()
}

/// All pairs of special values, then pairs of any codes, then pairs of like size.
pub fn code_pairs(oracle: &Oracle, samples: usize) -> Vec<(u16, u16)> {
    let (specials, mut rng) = (special_codes(oracle), rng());
    let mut pairs: Vec<_> =
        specials.iter().flat_map(|&a| specials.iter().map(move |&b| (a, b))).collect();
    for _ in 0..samples / 2 {
        let a = rng.u16(..);
        pairs.extend([(a, rng.u16(..)), (a, a ^ rng.u16(..) & 0x87ff)]);
    }
    pairs
}

/// Every number and every tie of the format, in both signs, then values beyond its range.
pub fn boundaries(oracle: &Oracle) -> impl Iterator<Item = f64> {
    let inside =
        (0..oracle.infinity()).flat_map(|code| [oracle.value(code), oracle.tie_above(code)]);
    let beyond = [
        oracle.magnitudes[oracle.magnitudes.len() - 1],
        1e-300,
        1e-43,
        1e300,
        f64::INFINITY,
        f64::NAN,
    ];
    inside.chain(beyond).flat_map(|x| [x, -x])
}

pub fn f32_near_boundaries(oracle: &Oracle) -> impl Iterator<Item = f32> {
    boundaries(oracle).map(|x| x as f32).flat_map(|x| [x.next_down(), x, x.next_up()])
}

pub fn f64_near_boundaries(oracle: &Oracle) -> impl Iterator<Item = f64> {
    boundaries(oracle)
        .flat_map(|x| [x.next_down(), x, x.next_up(), x * (1.0 + 2e-9), x * (1.0 - 2e-6)])
}
