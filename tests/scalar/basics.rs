use std::num::FpCategory;

use crate::common::inputs;
use crate::common::oracle::SIGN;
use crate::{assert_identical, for_both_types};

#[test]
fn limits_are_those_of_the_standards() {
    macro_rules! limits {
        ($t:ty) => {
            (
                [
                    <$t>::MAX,
                    <$t>::MIN,
                    <$t>::MIN_POSITIVE,
                    <$t>::EPSILON,
                    <$t>::MAX_SUBNORMAL,
                    <$t>::NEG_INFINITY,
                    <$t>::NAN,
                ]
                .map(<$t>::to_bits),
                [<$t>::MANTISSA_DIGITS, <$t>::DIGITS],
                [<$t>::MIN_EXP, <$t>::MAX_EXP, <$t>::MIN_10_EXP, <$t>::MAX_10_EXP],
            )
        };
    }
    assert_eq!(
        limits!(demifloat::f16),
        ([0x7bff, 0xfbff, 0x0400, 0x1400, 0x03ff, 0xfc00, 0x7e00], [11, 3], [-13, 16, -4, 4])
    );
    assert_eq!(
        limits!(demifloat::bf16),
        ([0x7f7f, 0xff7f, 0x0080, 0x3c00, 0x007f, 0xff80, 0x7fc0], [8, 2], [-125, 128, -37, 38])
    );
}

for_both_types! {
    #[test]
    fn classes_and_signs_of_every_value() {
        for bits in inputs::all_codes() {
            let (x, value) = (T::from_bits(bits), ORACLE.value(bits));
            let tiny = value != 0.0 && value.abs() < f64::from(T::MIN_POSITIVE);
            let class = if tiny { FpCategory::Subnormal } else { value.classify() };
            assert_eq!((x.classify(), x.is_subnormal(), x.is_normal()), (class, tiny, class == FpCategory::Normal));
            assert_eq!((x.is_nan(), x.is_infinite(), x.is_finite()), (value.is_nan(), value.is_infinite(), value.is_finite()));
            assert_eq!((x.is_sign_negative(), x.is_sign_positive()), (bits >= SIGN, bits < SIGN));
            assert_eq!([x.abs(), -x, -&x, x.copysign(-T::NAN)].map(T::to_bits), [bits & !SIGN, bits ^ SIGN, bits ^ SIGN, bits | SIGN]);
            assert_identical!(x.signum(), value.signum(), "{x}");
            assert_identical!(x.relu(), if value <= 0.0 { 0.0 } else { value }, "{x}");
            assert_eq!((x.to_le_bytes(), x.to_be_bytes()), (bits.to_le_bytes(), bits.to_be_bytes()));
            assert_eq!(T::from_be_bytes(bits.to_be_bytes()).to_bits(), bits);
        }
    }

    #[test]
    fn neighbours_of_every_value() {
        use demifloat::Rounding::{TowardNegative, TowardPositive};
        for bits in inputs::all_codes() {
            let (x, value) = (T::from_bits(bits), ORACLE.value(bits));
            assert_identical!(x.next_up(), T::from_bits(ORACLE.round(value.next_up(), TowardPositive)), "{x}");
            assert_identical!(x.next_down(), T::from_bits(ORACLE.round(value.next_down(), TowardNegative)), "{x}");
        }
    }

    #[test]
    fn order_is_that_of_the_numbers() {
        for (a, b) in inputs::code_pairs(&ORACLE, 200_000) {
            let (x, y, u, v) = (T::from_bits(a), T::from_bits(b), ORACLE.value(a), ORACLE.value(b));
            assert_eq!([x == y, x != y, x < y, x <= y, x > y, x >= y], [u == v, u != v, u < v, u <= v, u > v, u >= v]);
            assert_eq!(x.partial_cmp(&y), u.partial_cmp(&v));
            let as_f32 = |bits: u16| f32::from_bits(u32::from(bits) << 16);
            assert_eq!(x.total_cmp(&y), as_f32(a).total_cmp(&as_f32(b)));

            let numbers = || [u, v].into_iter().filter(|value| !value.is_nan());
            let (max, min) = (numbers().max_by(f64::total_cmp), numbers().min_by(f64::total_cmp));
            assert_identical!(x.max(y), max.unwrap_or(f64::NAN), "{x} {y}");
            assert_identical!(x.min(y), min.unwrap_or(f64::NAN), "{x} {y}");
            let unless_nan = |number: Option<f64>| number.filter(|_| numbers().count() == 2).unwrap_or(f64::NAN);
            assert_identical!(x.maximum(y), unless_nan(max), "{x} {y}");
            assert_identical!(x.minimum(y), unless_nan(min), "{x} {y}");
            if v <= 3.0 {
                assert_identical!(x.clamp(y, T::from_u8(3)), u.clamp(v, 3.0), "{x} {y}");
            }
        }
    }

    #[test]
    #[should_panic = "min > max, or either was NaN"]
    fn clamp_refuses_a_nan_bound() {
        let _ = T::ONE.clamp(T::NAN, T::ONE);
    }
}
