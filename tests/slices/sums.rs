//! Sums, means, dot products and norms.

use demifloat::slice::Level;

use crate::common::inputs::{rng, special_codes};
use crate::common::tolerance::identity;
use crate::fenced::{Fenced, Place};
use crate::harness::{LONGEST, in_every_shape};
use crate::{assert_identical, for_both_types};

/// The documented bound, as a share of the sum of the terms' magnitudes.
const BOUND: f64 = 40.0 / (1 << 24) as f64;

/// Adding these in `f64` is 2^29 times as exact as the bound asks, for each term.
#[track_caller]
fn assert_within_bound(actual: f32, terms: impl Iterator<Item = f64> + Clone) {
    let (sum, magnitudes): (f64, f64) = (terms.clone().sum(), terms.map(f64::abs).sum());
    let allowed = BOUND * magnitudes + f64::from(f32::from_bits(1)) / 2.0;
    if actual.is_infinite() {
        assert!(sum * f64::from(actual.signum()) + allowed > f32::MAX.into(), "{sum} overflowed");
    } else {
        assert!((f64::from(actual) - sum).abs() <= allowed, "{actual} is not {sum}");
    }
}

for_both_types! {
    fn sums(level: Level, a: &[T], b: &[T]) -> [f32; 4] {
        [level.sum(a), level.mean(a), level.dot(a, b), level.norm(a)]
    }

    /// The results, which must be the same at every level.
    fn agreed(a: &[T], b: &[T]) -> [f32; 4] {
        let best = sums(Level::best(), a, b);
        for level in Level::available() {
            let bits = |results: [f32; 4]| results.map(|x| identity(x.into()));
            assert_eq!(bits(sums(level, a, b)), bits(best), "{level} on {}", a.len());
        }
        best
    }

    fn check_accuracy(a: &[T], b: &[T]) {
        let [sum, mean, dot, norm] = agreed(a, b);
        let wide = a.iter().map(|x| x.to_f64());
        assert_within_bound(sum, wide.clone());
        assert_within_bound(mean, wide.clone().map(|x| x / a.len() as f64));
        assert_within_bound(dot, wide.clone().zip(b).map(|(a, b)| a * b.to_f64()));
        assert_within_bound(norm, [wide.map(|x| x * x).sum::<f64>().sqrt()].into_iter());
    }

    #[test]
    fn small_integers_are_exact_at_every_length_and_place() {
        let mut rng = rng();
        let [a, b] = [(); 2].map(|()| (0..LONGEST).map(|_| rng.i8(-99..99)).collect::<Vec<_>>());
        let products = |b: &[i8], len| a[..len].iter().zip(b).map(|(&a, &b)| f32::from(a) * f32::from(b)).sum::<f32>();
        let expected: Vec<_> = (0..=LONGEST).map(|len| [products(&[1; LONGEST], len), products(&b, len), products(&a, len).sqrt()]).collect();
        let [a, b] = [&a, &b].map(|x| x.iter().map(|&x| T::from(x)).collect::<Vec<_>>());
        let mut second = Fenced::new();
        in_every_shape(&a, |level, a| {
            let place = if a.as_ptr().addr() % 4 == 0 { Place::AtEnd } else { Place::AfterStart(0) };
            let [sum, _, dot, norm] = sums(level, a, second.hold(place, &b[..a.len()]));
            assert_eq!([sum, dot, norm], expected[a.len()], "{level} on {}", a.len());
        });
    }

    #[test]
    fn the_bits_do_not_depend_on_the_level_or_the_place() {
        let mut rng = rng();
        let values: Vec<_> = (0..LONGEST).map(|_| T::from_f32((rng.f32() - 0.5).powi(5) * 1000.0)).collect();
        let expected: Vec<_> = (0..=LONGEST).map(|len| agreed(&values[..len], &values[LONGEST - len..])).collect();
        in_every_shape(&values, |level, x| {
            for (actual, expected) in sums(level, x, &values[LONGEST - x.len()..]).into_iter().zip(expected[x.len()]) {
                assert_identical!(actual, expected, "{level} on {}", x.len());
            }
        });
    }

    #[test]
    fn the_error_is_within_its_bound_at_every_scale() {
        let (mut rng, infinity) = (rng(), ORACLE.infinity());
        let lengths = [1, 2, 7, 8, 9, 63, 64, 65, 1000, 2047, 2048, 2049, 4100, 65_536, 65_537, 200_003];
        let binades = [0..2, 0..0x200, 0x1000..0x1400, 0x1f00..0x2100, 0x3c00..0x4000, infinity - 0x200..infinity, 0..infinity];
        for len in lengths {
            for (range, signs) in binades.iter().flat_map(|range| [(range, 0), (range, 0x8000)]) {
                let mut draw = |range: &std::ops::Range<u16>| (0..len).map(|_| T::from_bits(rng.u16(range.clone()) | rng.u16(..) & signs)).collect::<Vec<_>>();
                let a = draw(range);
                check_accuracy(&a, &draw(range));
                check_accuracy(&a, &draw(&binades[len % binades.len()]));
            }
        }
    }

    #[test]
    fn special_values_give_what_f64_gives() {
        let specials: Vec<_> = special_codes(&ORACLE).into_iter().map(T::from_bits).collect();
        for (x, y) in specials.iter().flat_map(|&x| specials.iter().map(move |&y| (x, y))) {
            for len in [2, 70, 2100] {
                let (mut a, mut b) = (vec![T::NEG_ZERO; len], vec![T::ZERO; len]);
                (a[0], b[0], a[len - 1]) = (x, y, y);
                let [sum, _, dot, norm] = agreed(&a, &b);
                let (x, y) = (x.to_f64(), y.to_f64());
                assert_identical!(sum, (x + y) as f32, "{x} + {y}");
                assert_identical!(dot, (x * y + y * 0.0) as f32, "{x} * {y} among {len}");
                assert_eq!(norm.classify(), ((x * x + y * y).sqrt() as f32).classify(), "{x}, {y}");
            }
        }
    }

    #[test]
    fn a_dot_product_with_f32_keeps_all_its_bits() {
        let (mut rng, mut fenced) = (rng(), Fenced::new());
        for len in (0..=LONGEST).chain([4100, 70_001]) {
            for (codes, exponents) in [(0x3c00..0x4000, 120..130), (0..0x200, 0..30), (0x7000..0x7800, 230..255)] {
                let a: Vec<_> = (0..len).map(|_| T::from_bits(rng.u16(codes.clone()))).collect();
                let b: Vec<_> = (0..len).map(|_| f32::from_bits(rng.u32(exponents.clone()) << 23 | rng.u32(..) & 0x807f_ffff)).collect();
                let b = if len <= LONGEST { fenced.hold(Place::AtEnd, &b) } else { &b };
                let best = Level::best().dot_f32(&a, b);
                assert_within_bound(best, a.iter().zip(b).map(|(a, &b)| a.to_f64() * f64::from(b)));
                Level::available().for_each(|level| assert_identical!(level.dot_f32(&a, b), best, "{level} on {len}"));
            }
        }
        for (level, len) in Level::available().flat_map(|level| [(level, 2), (level, 4096)]) {
            let cancelling: Vec<_> = (0..len).map(|index| [f32::MAX, -f32::MAX][index % 2]).collect();
            assert_eq!(level.dot_f32(&vec![T::MAX; len], &cancelling), 0.0);
            assert!(level.dot_f32(&vec![T::ZERO; len], &vec![f32::INFINITY; len]).is_nan());
        }
    }

    #[test]
    fn nothing_stalls_overflows_or_underflows() {
        assert_eq!(agreed(&[T::ONE; 4096], &[T::ONE; 4096]), [4096.0, 1.0, 4096.0, 64.0]);
        let thousands = [T::from_f32(1000.0); 1000];
        assert_eq!(agreed(&thousands, &thousands)[1], 1000.0);
        for len in [1, 2, 3, 1000, 70_001] {
            for x in [T::MAX, T::MIN_POSITIVE_SUBNORMAL] {
                assert_eq!(agreed(&vec![x; len], &vec![x; len])[1], x.to_f32(), "the mean of {len}");
            }
        }
        for x in [T::MAX, T::from_f32(1e-30), T::MIN_POSITIVE_SUBNORMAL] {
            assert_eq!(agreed(&[x], &[x])[3], x.to_f32());
        }
    }

    #[test]
    fn no_elements() {
        let [sum, mean, dot, norm] = agreed(&[], &[]);
        assert_eq!([sum, dot, norm].map(f32::to_bits), [-0.0, -0.0, 0.0].map(f32::to_bits));
        assert!(mean.is_nan());
    }
}

#[test]
fn products_outside_the_range_of_f32_count() {
    let power = |exponent| demifloat::bf16::from_f64(2f64.powi(exponent));
    for level in Level::available() {
        for len in [2, 64, 130, 4096] {
            let signs: Vec<_> = (0..len)
                .map(|index| if index < len / 2 { power(100) } else { -power(100) })
                .collect();
            assert_eq!(level.dot(&signs, &vec![power(100); len]), 0.0, "{level}");
        }
        // Each product is a quarter of the smallest `f32`.
        assert_eq!(
            level.dot(&[power(-75); 4096], &[power(-76); 4096]),
            f32::from_bits(1024),
            "{level}"
        );
        assert_eq!(level.norm(&[power(120); 4096]), 2f32.powi(126), "{level}");
        assert_eq!(level.norm(&[power(-120); 4096]), 2f32.powi(-114), "{level}");
    }
}

/// Users compare these bits across machines, so which additions round is part of the result.
#[test]
fn terms_128_apart_are_added_in_f32() {
    let mut x = [0f32; 257];
    (x[0], x[128], x[256]) = (4096.0, 1.0, 1.0);
    let (halves, brains) = (x.map(demifloat::f16::from_f32), x.map(demifloat::bf16::from_f32));
    let squares = x.map(|x| demifloat::bf16::from_f32(x * x));
    for level in Level::available() {
        let sums = [level.dot(&halves, &halves), level.dot(&brains, &brains), level.sum(&squares)];
        assert_eq!(sums, [4096.0 * 4096.0; 3], "{level}");
    }
}
