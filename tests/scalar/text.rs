#[cfg(not(target_family = "wasm"))]
use proptest::prelude::*;

use crate::common::inputs;
use crate::common::oracle::{Oracle, SIGN};
use crate::{assert_identical, for_both_types};

/// The digits that a positive number should print with, by trying each length in turn.
fn expected_digits(oracle: &Oracle, code: u16) -> f64 {
    let value = oracle.value(code);
    if value.fract() == 0.0 && value < 16_777_216.0 {
        return value;
    }
    let parses_back = (0..5).find_map(|precision| {
        let nearest = format!("{value:.precision$e}").replace('.', "");
        let (digits, exponent) = nearest.split_once('e')?;
        let (digits, exponent): (i32, i32) = (digits.parse().ok()?, exponent.parse().ok()?);
        let candidates = [digits, digits + 1, digits - 1]
            .map(|digits| format!("{digits}e{}", exponent - precision as i32));
        candidates
            .iter()
            .filter_map(|text| text.parse().ok())
            .find(|&number| oracle.nearest(number) == code)
    });
    parses_back.expect("five digits suffice")
}

/// The exact digits of `value`, then the same with one more or one less in a far place.
fn exact_and_beside(value: f64) -> [String; 3] {
    let exact = format!("{value:.140}");
    let last = exact.rfind(|c| !matches!(c, '0' | '.')).expect("not zero");
    let lowered = char::from(exact.as_bytes()[last] - 1);
    let below = format!("{}{lowered}{}", &exact[..last], exact[last + 1..].replace('0', "9"));
    [below, format!("{exact}1"), exact]
}

for_both_types! {
    fn parsed(text: &str) -> u16 {
        text.parse::<T>().expect("a number").to_bits()
    }

    #[test]
    fn every_value_prints_its_shortest_nearest_digits_and_parses_back() {
        for code in 0..ORACLE.infinity() {
            let digits = expected_digits(&ORACLE, code);
            for (bits, digits) in [(code, digits), (code | SIGN, -digits)] {
                let x = T::from_bits(bits);
                let printed = format!("{x} {x:?} {x:e} {x:E}");
                assert_eq!(printed, format!("{digits} {digits:?} {digits:e} {digits:E}"));
                assert!(printed.split(' ').all(|text| parsed(text) == bits), "{printed}");
            }
        }
    }

    #[test]
    fn every_tie_and_its_neighbours_parse_to_the_right_side() {
        for code in 0..ORACLE.infinity() {
            let tie = ORACLE.tie_above(code);
            assert_eq!(exact_and_beside(tie).map(|text| parsed(&text)), [code, code + 1, code + code % 2], "{tie:e}");
            assert_eq!(parsed(&format!("-{tie:.110e}")), SIGN | (code + code % 2));
        }
    }

    #[test]
    fn a_precision_rounds_the_exact_value() {
        for bits in inputs::all_codes() {
            let (x, value) = (T::from_bits(bits), ORACLE.value(bits));
            for places in [0, 1, 2, 5, 12, 13] {
                assert_eq!(format!("{x:.places$}"), format!("{value:.places$}"));
            }
        }
    }

    #[test]
    fn flags_work_as_for_f32() {
        for value in [0.0, -0.0, 1.5, -0.25, 1024.0, f32::INFINITY, f32::NEG_INFINITY, f32::NAN, -f32::NAN] {
            let x = T::from_f32(value);
            macro_rules! check {
                ($($format:literal),*) => {$(assert_eq!(format!($format, x), format!($format, value), "{}", $format);)*};
            }
            check!("{:9}", "{:<9}", "{:é^9}", "{:+}", "{:+09}", "{:<09}", "{:#}", "{:.0}", "{:9.3}", "{:#?}", "{:+09?}");
            check!("{:.2?}", "{:12e}", "{:+012E}", "{:*<12.1e}", "{:.3E}");
        }
        assert_eq!(format!("{:.20}", T::from_f32(0.1)), format!("{:.20}", ORACLE.value(ORACLE.nearest(0.1))));
        assert_eq!(format!("{0:#06x} {0:X} {0:b} {0:o}", T::from_bits(0xab)), "0x00ab AB 10101011 253");
    }

    #[test]
    fn any_number_of_digits_and_any_exponent() {
        let zeros = "0".repeat(10_000_000);
        let one = T::ONE.to_bits();
        assert_eq!(parsed(&format!("0.{zeros}1e10000001")), one);
        assert_eq!(parsed(&format!("{zeros}1{zeros}e-{zeros}10000000")), one);
        assert_eq!(parsed(&format!("{}{zeros}", ORACLE.tie_above(one))), one);
        assert_eq!(parsed(&format!("{}{zeros}1", ORACLE.tie_above(one))), one + 1);
        let huge = "9".repeat(40);
        let extremes = [format!("1e{huge}"), format!("0e{huge}"), format!("{huge}.5e-{huge}"), format!("-{huge}")];
        assert_eq!(extremes.map(|text| parsed(&text)), [ORACLE.infinity(), 0, 0, SIGN | ORACLE.infinity()]);
    }

    fn agrees_with_f64(text: &str) {
        assert_eq!(text.parse::<T>().err(), text.parse::<f32>().err(), "{text:?}");
        if let (Ok(x), Ok(value)) = (text.parse::<T>(), text.parse()) {
            assert_identical!(x, T::from_bits(ORACLE.nearest(value)), "{text:?}");
        }
    }

    #[test]
    fn the_grammar_is_that_of_f32() {
        let pieces = ["", "+", "-", ".", "0", "7", "e", "E", " ", "_", "inf", "INFINITY", "NaN", "٣"];
        for mut index in 0..pieces.len().pow(5) {
            let mut text = String::new();
            for _ in 0..5 {
                text += pieces[index % pieces.len()];
                index /= pieces.len();
            }
            agrees_with_f64(&text);
        }
    }

    #[cfg(not(target_family = "wasm"))]
    proptest! {
        #![proptest_config(inputs::seeded())]

        #[test]
        fn any_decimal_parses_to_the_nearest(text in "[+-]?[0-9]{0,22}\\.?[0-9]{0,22}([eE][+-]?[0-9]{1,2})?") {
            agrees_with_f64(&text);
        }
    }
}
