//! Scalar conversions in every mode, against the oracle.
#![no_main]

use demifloat_fuzz::{assert_identical, for_narrow_types, for_wide_types, rounding};

libfuzzer_sys::fuzz_target!(|input: (f32, f64, i64, u8, u32)| {
    let (single, double, integer, choice, random) = input;
    // Stochastic rounding reads 32 significant bits of its input, so it is exact with 20 random ones.
    let rounding = rounding(choice, random & 0xffff_f000);
    // Up to 53 significant bits, at any place of an `i128`.
    let integer = i128::from(integer >> 11) << (choice % 75);
    for_wide_types!(T, oracle, {
        for (value, plain, saturated) in [
            (
                single.into(),
                T::from_f32_with(single, rounding),
                T::from_f32_saturating(single, rounding),
            ),
            (double, T::from_f64_with(double, rounding), T::from_f64_saturating(double, rounding)),
            (
                integer as f64,
                T::from_i128_with(integer, rounding),
                T::from_i128_saturating(integer, rounding),
            ),
        ] {
            let expected = oracle.round(value, rounding);
            assert_identical!(plain, oracle.value(expected), "{value} {rounding:?}");
            assert_identical!(
                saturated,
                oracle.value(oracle.saturate(expected)),
                "{value} {rounding:?}"
            );
        }
        assert_identical!(
            T::from_f32(single),
            oracle.value(oracle.nearest(single.into())),
            "{single}"
        );
        assert_identical!(T::from_f64(double), oracle.value(oracle.nearest(double)), "{double}");
    });
    for_narrow_types!(T, oracle, {
        for (actual, expected) in [
            (T::from_f32(single), oracle.convert(single.into())),
            (T::from_f64(double), oracle.convert(double)),
            (T::from_i128(integer), oracle.convert(integer as f64)),
            (T::from_f64_saturating(double, rounding), oracle.round(double, rounding, true)),
        ] {
            assert_identical!(
                actual.to_f64(),
                expected,
                "{single} {double} {integer} {rounding:?}"
            );
        }
    });
});
