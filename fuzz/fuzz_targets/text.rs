//! Parsing against `f64` and the oracle, and printing against parsing and `f32`.
#![no_main]

use demifloat::DemiFloat;
use demifloat_fuzz::{assert_identical, for_narrow_types, for_wide_types};

libfuzzer_sys::fuzz_target!(|input: (u16, u8, u8, &str)| {
    let (code, width, precision, text) = input;
    let (width, precision) = (usize::from(width), usize::from(precision));
    for_wide_types!(T, oracle, {
        match (text.parse::<T>(), text.parse::<f64>()) {
            // The neighbours of the `f64` round alike unless it is a tie, which may go either way.
            (Ok(actual), Ok(wide)) => {
                let [low, high] =
                    [wide.next_down(), wide.next_up()].map(|x| oracle.value(oracle.nearest(x)));
                assert!(
                    actual.is_nan() && wide.is_nan() || [low, high].contains(&actual.into()),
                    "{text}"
                );
                assert_eq!(actual.is_sign_negative(), wide.is_sign_negative(), "{text}");
            }
            (actual, wide) => assert_eq!(actual.err(), wide.err(), "{text}"),
        }

        // A digit too far down for `f64` to see still decides a tie.
        let below = code % oracle.infinity();
        let tie = oracle.tie_above(below);
        for (text, expected) in
            around(tie, width).into_iter().zip([below, oracle.nearest(tie), below + 1])
        {
            assert_eq!(text.parse::<T>().unwrap().to_bits(), expected, "{text}");
        }

        let (x, exact) = (T::from_bits(code), oracle.value(code));
        for printed in [format!("{x}"), format!("{x:?}"), format!("{x:+E}"), format!("{x:^width$}")]
        {
            assert_identical!(printed.trim().parse::<T>().unwrap(), exact, "{printed}");
        }
        assert_eq!(format!("{x:+0width$.precision$}"), format!("{exact:+0width$.precision$}"));
        assert_eq!(format!("{x:<width$.precision$e}"), format!("{exact:<width$.precision$e}"));
    });
    for_narrow_types!(T, oracle, {
        let wide = text.parse::<f64>().ok().filter(|x| !x.is_nan() || T::FORMAT.has_nan());
        assert_eq!(text.parse::<T>().is_ok(), wide.is_some(), "{text}");
        if let (Ok(actual), Some(wide)) = (text.parse::<T>(), wide) {
            let sides = [wide.next_down(), wide, wide.next_up()].map(|x| oracle.convert(x));
            assert!(actual.is_nan() && wide.is_nan() || sides.contains(&actual.into()), "{text}");
        }
        let (x, exact) = (T::from_bits(code as u8), oracle.value(code as u8));
        assert_identical!(format!("{x:+e}").parse::<T>().unwrap(), exact, "{x}");
        assert_eq!(format!("{x:width$.precision$}"), format!("{exact:width$.precision$}"));
    });
});

/// A little less than `x`, then `x`, then a little more, with `padding` more digits than it needs.
fn around(x: f64, padding: usize) -> [String; 3] {
    let exact = format!("{x:.*e}", 120 + padding);
    let (digits, exponent) = exact.split_once('e').unwrap();
    let last = digits.rfind(|digit| !matches!(digit, '0' | '.')).unwrap();
    let (lowered, nines) = (digits.as_bytes()[last] - b'1', digits[last + 1..].replace('0', "9"));
    [
        format!("{}{lowered}{nines}e{exponent}", &digits[..last]),
        exact.clone(),
        format!("{digits}1e{exponent}"),
    ]
}
