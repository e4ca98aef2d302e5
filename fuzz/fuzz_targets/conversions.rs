//! Scalar conversions in every mode, against the oracle.
#![no_main]

use demifloat::{DemiFloat, Rounding, e8m0};
use demifloat_fuzz::{assert_identical, for_narrow_types, for_wide_types, rounding};

libfuzzer_sys::fuzz_target!(|input: (f32, f64, i64, u8, u32)| {
    let (single, double, integer, choice, random) = input;
    // Stochastic rounding reads 32 significant bits of its input, so it is exact with 20 random ones.
    let rounding = rounding(choice, random & 0xffff_f000);
    // Up to 53 significant bits, at any place of an `i128`.
    let integer = i128::from(integer >> 11) << (choice % 75);
    let magnitude = integer.unsigned_abs() << 1;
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
            (
                magnitude as f64,
                T::from_u128_with(magnitude, rounding),
                T::from_u128_saturating(magnitude, rounding),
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
        let clips = !T::FORMAT.has_infinity();
        for (actual, expected) in [
            (T::from_f32_with(single, rounding), oracle.round(single.into(), rounding, clips)),
            (T::from_f64_with(double, rounding), oracle.round(double, rounding, clips)),
            (T::from_f32_saturating(single, rounding), oracle.round(single.into(), rounding, true)),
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
    for_narrow_types!(T, oracle, {
        let actual = [T::from_f32_or_nan(single, rounding), T::from_f64_or_nan(double, rounding)];
        for (actual, value) in actual.into_iter().zip([single.into(), double]) {
            assert_identical!(actual, oracle.round(value, rounding, false), "{value} {rounding:?}");
        }
    }, f8e4m3fn f8e4m3fnuz f8e5m2fnuz);

    // A scale is one of the two powers of two around the magnitude, on the side that is asked for.
    let magnitude = f64::from(single.abs());
    if (e8m0::MIN.to_f64()..=e8m0::MAX.to_f64()).contains(&magnitude) {
        let ratio = e8m0::from_f32_or_nan(single, rounding).to_f64() / magnitude;
        let allowed = match rounding {
            Rounding::TowardPositive => 1.0..=2f64.next_down(),
            Rounding::TowardZero | Rounding::TowardNegative => 0.5f64.next_up()..=1.0,
            Rounding::TiesToEven | Rounding::TiesToAway => 2.0 / 3.0..=4.0 / 3.0,
            Rounding::Stochastic(_) => 0.5f64.next_up()..=2f64.next_down(),
        };
        assert!(allowed.contains(&ratio), "{single} {rounding:?}");
    }
});
