//! Every pair under each operator. `f64` holds each sum and product exactly, and a quotient well enough.

use crate::common::oracle::sum_to_odd;
use crate::oracle::{Beyond, Narrow};
use crate::{assert_identical, for_types};

fn pairs(oracle: &Narrow) -> impl Iterator<Item = [u8; 2]> {
    oracle.codes().flat_map(|a| oracle.codes().map(move |b| [a, b]))
}

for_types! { all:
    #[test]
    fn operators_and_order() {
        for codes in pairs(&ORACLE) {
            let ([a, b], [x, y]) = (codes.map(T::from_bits), codes.map(|code| ORACLE.value(code)));
            assert_identical!(a + b, ORACLE.result(x + y), "{x} + {y}");
            assert_identical!(a - b, ORACLE.result(x - y), "{x} - {y}");
            assert_identical!(a * b, ORACLE.result(x * y), "{x} * {y}");
            assert_identical!(a.midpoint(b), ORACLE.result((x + y) / 2.0), "between {x} and {y}");
            assert_identical!([a, b].iter().sum::<T>(), ORACLE.result(x + y), "the sum of {x} and {y}");
            assert_identical!([a, b].iter().product::<T>(), ORACLE.result(x * y), "the product of {x} and {y}");
            assert_eq!((a.partial_cmp(&b), a == b, a < b), (x.partial_cmp(&y), x == y, x < y));
            if x != y {
                assert_identical!(a.max(b), x.max(y), "{x}, {y}");
                assert_identical!(a.min(b), x.min(y), "{x}, {y}");
            }
            if x.is_nan() && !y.is_nan() {
                assert_eq!(a.total_cmp(&b).is_lt(), a.is_sign_negative());
                assert!(a.maximum(b).is_nan() && b.minimum(a).is_nan());
            }
        }
    }

    #[test]
    fn mul_add_rounds_once() {
        for ([a, b], c) in pairs(&ORACLE).flat_map(|pair| ORACLE.codes().skip(usize::from(pair[0] % 5)).step_by(5).map(move |c| (pair, c))) {
            let exact = sum_to_odd(ORACLE.value(a) * ORACLE.value(b), ORACLE.value(c));
            assert_identical!(T::from_bits(a).mul_add(T::from_bits(b), T::from_bits(c)), ORACLE.result(exact), "{a} {b} {c}");
        }
    }

    #[test]
    fn functions_of_one_value() {
        for code in ORACLE.codes() {
            let (a, x) = (T::from_bits(code), ORACLE.value(code));
            let results = [(-a, -x), (a.abs(), x.abs()), (a.floor(), x.floor()), (a.ceil(), x.ceil()), (a.round(), x.round()), (a.to_degrees(), x.to_degrees()), (a.to_radians(), x.to_radians())];
            for (actual, exact) in results.into_iter().chain([(a.relu(), if x <= 0.0 { 0.0 } else { x })]) {
                assert_identical!(actual, ORACLE.result(exact), "of {x}");
            }
            if x < ORACLE.max() {
                let next = ORACLE.codes().map(|code| ORACLE.value(code)).filter(|&y| y > x).fold(f64::MAX, f64::min);
                assert_eq!(a.next_up().to_f64(), next);
            }
            if ORACLE.beyond == Beyond::UnsignedNan && code & 0x7f == 0 {
                assert_eq!([(-a).to_bits(), a.abs().to_bits()], [code; 2]);
            }
        }
    }
}

mod with_nan {
    use super::*;

    for_types!([f8e4m3fn f8e5m2 f8e4m3fnuz f8e5m2fnuz] {
        #[test]
        fn division() {
            for codes in pairs(&ORACLE) {
                let ([a, b], [x, y]) = (codes.map(T::from_bits), codes.map(|code| ORACLE.value(code)));
                assert_identical!(a / b, ORACLE.result(x / y), "{x} / {y}");
                assert_identical!(a % b, ORACLE.result(x % y), "{x} % {y}");
                assert_identical!(a.recip(), ORACLE.result(1.0 / x), "1 / {x}");
                assert_identical!(a.sqrt(), ORACLE.result(x.sqrt()), "the root of {x}");
            }
        }
    });
}

mod with_infinity {
    use super::*;

    for_types!([f8e5m2] {
        /// With three bits, a result is a tie or so far from one that the system's `f64` decides.
        #[test]
        fn math() {
            for codes in pairs(&ORACLE) {
                let ([a, b], [x, y]) = (codes.map(T::from_bits), codes.map(|code| ORACLE.value(code)));
                // A tiny angle is a little less than the quotient, which can be a tie.
                let angle = x.atan2(y) * (1.0 - 1e-13);
                let n = i32::from(codes[1] as i8);
                let results = [(a.powf(b), x.powf(y)), (a.hypot(b), x.hypot(y)), (a.atan2(b), angle), (a.powi(n), x.powf(n.into())), (a.exp(), x.exp()), (a.ln(), x.ln()), (a.tanh(), x.tanh()), (a.cos(), x.cos())];
                for (index, (actual, exact)) in results.into_iter().enumerate() {
                    assert_identical!(actual, ORACLE.result(exact), "function {index} of {x}, {y}");
                }
            }
        }
    });
}
