//! Codes, limits and conversions.

use demifloat::{Rounding, bf16, f16};

use crate::common::inputs::{DIRECTIONS, all_codes};
use crate::oracle::Beyond;
use crate::{assert_identical, for_types};

fn roundings() -> impl Iterator<Item = Rounding> {
    DIRECTIONS.into_iter().chain([0, 1 << 12, 1 << 31, 0xffff_f000].map(Rounding::Stochastic))
}

for_types! { all:
    #[test]
    fn every_byte_has_the_value_of_its_code() {
        for byte in 0..=u8::MAX {
            // SAFETY: Any byte is a value, as `bytemuck` and `zerocopy` are told.
            let cast = unsafe { std::mem::transmute::<u8, T>(byte) };
            let code = byte & ORACLE.codes().last().unwrap();
            let value = ORACLE.value(code);
            for x in [cast, T::from_bits(byte)] {
                assert_identical!(x, value, "{byte:#x}");
                assert_eq!((x.to_bits(), x.is_nan(), x.is_finite()), (code, value.is_nan(), value.is_finite()));
                assert_eq!(x == T::from_bits(code), !value.is_nan());
                assert_identical!(f16::from(x), value, "{byte:#x}");
                assert_identical!(bf16::from(x), value, "{byte:#x}");
                assert_eq!(x.to_i32(), value as i32);
            }
        }
    }

    #[test]
    fn limits() {
        assert_eq!([T::MAX, T::MIN, T::MIN_POSITIVE_SUBNORMAL].map(T::to_f64), [ORACLE.max(), -ORACLE.max(), ORACLE.value(1)]);
        assert_eq!(T::EPSILON.to_f64(), ORACLE.value(T::ONE.to_bits() + 1) - 1.0);
        let mut steps = ORACLE.codes().map(|code| ORACLE.value(code)).zip(ORACLE.codes().skip(1).map(|code| ORACLE.value(code)));
        // The gaps first grow at twice the least normal number.
        let least = steps.find(|(x, next)| next - x > ORACLE.value(1)).unwrap().0 / 2.0;
        assert_eq!(T::MIN_POSITIVE.to_f64(), least);
        let exponents = [least.log2() + 1.0, ORACLE.max().log2().floor() + 1.0, least.log10().ceil(), ORACLE.max().log10().floor()];
        assert_eq!([T::MIN_EXP, T::MAX_EXP, T::MIN_10_EXP, T::MAX_10_EXP].map(f64::from), exponents);
    }

    #[test]
    #[cfg_attr(target_family = "wasm", ignore = "too slow, and no argument reaches the program")]
    fn every_f32_rounds_as_the_oracle_says() {
        // Between two ties the result stands still, so the oracle is asked at the ties alone.
        let ties = ORACLE.ties().map(|tie| (tie as f32).to_bits());
        let mut starts: Vec<_> = ties.chain([f32::INFINITY.to_bits()]).flat_map(|bits| [bits, bits + 1]).collect();
        starts.insert(0, 0);
        starts.push(1 << 31);
        for (run, sign) in starts.windows(2).flat_map(|run| [(run, 0), (run, 1 << 31)]) {
            let first = f32::from_bits(run[0] | sign);
            let (code, expected) = (T::from_f32(first).to_bits(), ORACLE.convert(first.into()));
            assert_identical!(ORACLE.value(code), expected, "{first:e}");
            // E5M2 has one bit for a NaN's payload.
            let free = u8::from(first.is_nan() && ORACLE.beyond == Beyond::Infinity);
            let differences = (run[0]..run[1]).fold(0, |any, bits| any | (T::from_f32(f32::from_bits(bits | sign)).to_bits() ^ code));
            assert_eq!(differences & !free, 0, "from {first:e} on");
        }
    }

    #[test]
    fn every_mode_is_right_around_every_boundary() {
        let saturates = ORACLE.beyond != Beyond::Infinity;
        for rounding in roundings() {
            for x in ORACLE.hard_f64() {
                assert_identical!(T::from_f64(x), ORACLE.convert(x), "{x:e}");
                assert_identical!(T::from_f64_with(x, rounding), ORACLE.round(x, rounding, saturates), "{x:e} {rounding:?}");
                assert_identical!(T::from_f64_saturating(x, rounding), ORACLE.round(x, rounding, true), "{x:e} {rounding:?}");
            }
            for x in ORACLE.hard_f32() {
                assert_identical!(T::from_f32_with(x, rounding), ORACLE.round(x.into(), rounding, saturates), "{x:e} {rounding:?}");
            }
        }
    }

    #[test]
    fn from_16_bits_and_from_integers() {
        for code in all_codes() {
            let (half, brain, whole) = (f16::from_bits(code), bf16::from_bits(code), i64::from(code as i16) * 3);
            assert_identical!(T::from_f16(half), ORACLE.convert(half.into()), "{half}");
            assert_identical!(T::from_bf16(brain), ORACLE.convert(brain.into()), "{brain}");
            assert_identical!(T::from_i64(whole), ORACLE.convert(whole as f64), "{whole}");
            assert_identical!(T::from_u16(code), ORACLE.convert(code.into()), "{code}");
        }
    }
}

mod with_nan_and_no_infinity {
    use super::*;

    for_types!([f8e4m3fn f8e4m3fnuz f8e5m2fnuz] {
        #[test]
        fn overflow_can_give_nan() {
            for (x, rounding) in ORACLE.hard_f32().flat_map(|x| roundings().map(move |rounding| (x, rounding))) {
                assert_identical!(T::from_f32_or_nan(x, rounding), ORACLE.round(x.into(), rounding, false), "{x:e} {rounding:?}");
            }
        }
    });
}

mod without_nan {
    use super::*;

    for_types!([f6e2m3 f6e3m2 f4e2m1] {
        #[test]
        fn a_checked_conversion_refuses_nan_alone() {
            for x in ORACLE.hard_f32() {
                assert_eq!(T::checked_from_f32(x).map(T::to_f64), (!x.is_nan()).then(|| ORACLE.convert(x.into())));
            }
        }
    });
}

#[test]
fn what_other_libraries_get_wrong() {
    use demifloat::{f4e2m1, f8e4m3fn, f8e5m2};

    assert_eq!([f8e4m3fn::MAX.to_f32(), f8e5m2::MAX.to_f32()], [448.0, 57344.0]);
    assert!(f8e5m2::from_bits(0x7f).is_nan());
    assert_eq!(
        [f8e4m3fn::from_f32(464.0), f8e4m3fn::from_f32_or_nan(464.0, Rounding::TiesToEven)],
        [f8e4m3fn::MAX; 2]
    );
    assert_eq!([0.25, 1.25, 2.5, 5.0].map(|x| f4e2m1::from_f32(x).to_f32()), [0.0, 1.0, 2.0, 4.0]);
}
