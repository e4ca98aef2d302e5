//! The operators and `mul_add`, against `f64` and the oracle.
#![no_main]

use demifloat_fuzz::{assert_identical, for_narrow_types, for_wide_types, oracle::sum_to_odd};

libfuzzer_sys::fuzz_target!(|codes: [u16; 3]| {
    for_wide_types!(T, oracle, {
        let ([a, b, c], [x, y, z]) =
            (codes.map(T::from_bits), codes.map(|code| oracle.value(code)));
        for (name, actual, exact) in [
            ("+", a + b, x + y),
            ("-", a - b, x - y),
            ("*", a * b, x * y),
            ("/", a / b, x / y),
            ("%", a % b, x % y),
            ("sqrt", a.sqrt(), x.sqrt()),
            ("mul_add", a.mul_add(b, c), sum_to_odd(x * y, z)),
        ] {
            assert_identical!(actual, oracle.value(oracle.nearest(exact)), "{name} of {codes:x?}");
        }
        assert_eq!(a.partial_cmp(&b), x.partial_cmp(&y));
    });
    let codes = codes.map(|code| code as u8);
    for_narrow_types!(T, oracle, {
        let ([a, b, c], [x, y, z]) =
            (codes.map(T::from_bits), codes.map(|code| oracle.value(code)));
        for (name, actual, exact) in [
            ("+", a + b, x + y),
            ("-", a - b, x - y),
            ("*", a * b, x * y),
            ("mul_add", a.mul_add(b, c), sum_to_odd(x * y, z)),
        ] {
            assert_identical!(actual.to_f64(), oracle.result(exact), "{name} of {codes:x?}");
        }
    });
    for_narrow_types!(T, oracle, {
        let ([a, b, _], [x, y, _]) = (codes.map(T::from_bits), codes.map(|code| oracle.value(code)));
        assert_identical!(a / b, oracle.result(x / y), "/ of {codes:x?}");
        assert_identical!(a % b, oracle.result(x % y), "% of {codes:x?}");
    }, f8e4m3fn f8e5m2 f8e4m3fnuz f8e5m2fnuz);
});
