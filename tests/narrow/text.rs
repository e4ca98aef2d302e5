//! Parsing and printing.

use crate::oracle::Beyond;
use crate::{assert_identical, for_types};

for_types! { all:
    #[test]
    fn every_value_prints_its_fewest_digits_and_parses_back() {
        for code in ORACLE.codes() {
            let (x, value) = (T::from_bits(code), ORACLE.value(code));
            for text in [format!("{x}"), format!("{x:?}"), format!("{x:e}")] {
                assert_identical!(text.parse::<T>().unwrap(), value, "{text}");
            }
            let printed: f64 = x.to_string().parse().unwrap();
            if value.fract() == 0.0 {
                assert_eq!(printed, value);
            } else if value.is_finite() {
                let digits = format!("{printed:e}").split('e').next().unwrap().matches(char::is_numeric).count();
                let shorter = digits.checked_sub(2).map(|places| format!("{value:.places$e}").parse().unwrap());
                // Saturation does not make a larger number a name for the largest.
                assert!(shorter.is_none_or(|shorter: f64| ORACLE.convert(shorter) != value || shorter.abs() > ORACLE.max()), "{printed}");
            }
        }
    }

    #[test]
    fn ties_and_their_neighbours_parse_to_the_right_side() {
        for x in ORACLE.hard_f64().filter(|x| !x.is_nan()) {
            let text = format!("{x:.90e}");
            assert_identical!(text.parse::<T>().unwrap(), ORACLE.convert(x), "{text}");
        }
    }

    #[test]
    fn nan_is_a_word_only_where_the_format_has_one() {
        for text in ["NaN", "-nan"] {
            assert_eq!(text.parse().map(T::is_nan).ok(), (ORACLE.beyond != Beyond::Nothing).then_some(true));
        }
    }

    #[cfg(feature = "serde")]
    #[test]
    fn every_code_comes_back_from_json() {
        for code in ORACLE.codes() {
            let json = serde_json::to_string(&T::from_bits(code)).unwrap();
            assert_eq!(serde_json::from_str::<T>(&json).unwrap().to_bits(), code, "{json}");
        }
        assert_eq!(serde_json::from_str::<T>("\"NaN\"").is_ok(), ORACLE.beyond != Beyond::Nothing);
    }
}
