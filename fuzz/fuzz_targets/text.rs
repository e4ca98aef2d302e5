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
    });
});
