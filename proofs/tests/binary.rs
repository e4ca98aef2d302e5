//! The part of the sweep of all pairs that is quick enough for every build.

use demifloat::{bf16, f16};
use demifloat_proofs::binary::{self, Function};
use demifloat_proofs::{BF16, F16, Grid, Interval, sweep};

fn assert_right(function: &Function, a: u16, b: u16) {
    let (actual, expected) = ((function.actual)(a, b), function.expected(a, b));
    let Function { grid, name, .. } = function;
    assert!(
        grid.same(actual, expected),
        "{} {name}({a:#06x}, {b:#06x}) gives {actual:#06x}, not {expected:#06x}",
        grid.name
    );
}

fn code(grid: &Grid, value: f64) -> u16 {
    grid.round(|bits| Interval::point(value, bits))
}

fn special_codes(grid: &Grid) -> Vec<u16> {
    let centres = [0.5, 1.0, 2.0, 3.0, f64::INFINITY].map(|value| code(grid, value));
    let positive = centres.into_iter().chain([1, 0x7ffe]).flat_map(|code| code - 1..=code + 1);
    positive.flat_map(|code| [code, code | 0x8000]).collect()
}

#[test]
fn the_hardest_pairs_of_the_sweep() {
    let (functions, mut checked) = (binary::all(), 0);
    for line in include_str!("../hard-cases.txt").lines().filter(|line| !line.starts_with('#')) {
        let [format, name, a, b] = line.split(' ').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let function = functions.iter().find(|f| (f.grid.name, f.name) == (format, name));
        let [a, b] = [a, b].map(|digits| u16::from_str_radix(digits, 16).expect("a code"));
        assert_right(function.expect("a function"), a, b);
        checked += 1;
    }
    assert!(checked > 0);
}

#[test]
fn the_recorded_sweep_is_whole_and_clean() {
    let counts: Vec<_> =
        include_str!("../hard-cases.txt").lines().filter(|line| line.starts_with('#')).collect();
    assert_eq!(counts.len(), binary::all().len());
    for (line, Function { grid, name, .. }) in counts.into_iter().zip(binary::all()) {
        let start = format!("# {} {name}: 4294967296 pairs,", grid.name);
        assert!(line.starts_with(&start) && line.ends_with(", 0 wrong"), "{line}");
    }
}

#[test]
fn special_and_random_pairs_by_mpfr_alone() {
    let mut rng = fastrand::Rng::with_seed(1);
    for function in binary::all() {
        let specials = special_codes(function.grid);
        for &a in &specials {
            specials.iter().for_each(|&b| assert_right(&function, a, b));
        }
        for _ in 0..5000 {
            assert_right(&function, rng.u16(..), rng.u16(..));
        }
    }
}

#[test]
fn whole_rows_of_the_sweep() {
    let mut rng = fastrand::Rng::with_seed(2);
    for function in binary::all() {
        let random = std::iter::repeat_with(|| rng.u16(..)).take(32);
        for a in special_codes(function.grid).into_iter().chain(random) {
            let found = sweep::row(&function, a);
            assert_eq!(found.wrong, 0, "{} {}: {found:04x?}", function.grid.name, function.name);
        }
    }
}

#[test]
fn the_sweep_catches_each_kind_of_fault() {
    let faults: [fn(f16, f16) -> f16; 5] = [
        |x, y| f16::from_f32_with(x.to_f32() * y.to_f32(), demifloat::Rounding::TiesToAway),
        |x, y| if (x * y).is_subnormal() { f16::ZERO.copysign(x * y) } else { x * y },
        |x, y| if (x * y).is_infinite() { f16::MAX.copysign(x * y) } else { x * y },
        |x, y| if y.is_nan() { f16::INFINITY } else { x * y },
        |x, y| x * y + f16::ZERO,
    ];
    let mul = binary::all().into_iter().find(|f| (f.grid.name, f.name) == ("f16", "mul"));
    let (mul, a) = (mul.expect("a function"), code(&F16, 1.5));
    for (index, fault) in faults.into_iter().enumerate() {
        let faulty = |a, b| fault(f16::from_bits(a), f16::from_bits(b)).to_bits();
        assert!(sweep::row_of(faulty, &mul, a).wrong > 0, "fault {index}");
    }
}

/// The sweep has the exponents of an `i16`. Beyond them only the neighbours of ±1 have powers
/// other than 0, 1 and ∞.
#[test]
fn large_whole_powers() {
    macro_rules! check {
        ($t:ident, $grid:ident) => {
            let near_one = [$t::ONE.next_down(), $t::ONE.next_up(), $t::NEG_ONE.next_up()];
            let slow = near_one.into_iter().flat_map(|x| (32768..36000).map(move |n| (x, n)));
            let ends = (0..=u16::MAX).map(|code| ($t::from_bits(code), i32::MAX));
            for (x, n) in slow.chain(ends).flat_map(|(x, n)| [(x, n), (x, !n)]) {
                let [base, power] = [$grid.value(x.to_bits()), n.into()];
                let expected = $grid.round(|bits| {
                    binary::pow(&Interval::point(base, bits), &Interval::point(power, bits))
                });
                assert!($grid.same(x.powi(n).to_bits(), expected), "{x}.powi({n})");
            }
        };
    }
    check!(f16, F16);
    check!(bf16, BF16);
}
