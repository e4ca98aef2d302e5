use crate::common::inputs::{self, DIRECTIONS};
use crate::common::oracle::Oracle;
use crate::for_both_types;

/// Whole numbers at and beside each boundary, and at the ends of the integer types.
fn magnitudes(oracle: &Oracle) -> impl Iterator<Item = u128> {
    let ends = (0..=128).map(|bits| u128::MAX.unbounded_shr(bits));
    let centres = inputs::boundaries(oracle).filter(|&x| x >= 1.0).map(|x| x as u128).chain(ends);
    centres.flat_map(|n| [n.saturating_sub(1), n, n.saturating_add(1)])
}

/// An `f64` on the same side of every boundary as `n`: boundaries have at most 12 bits.
fn stand_in(n: u128) -> f64 {
    let unit = 1 << (128 - n.leading_zeros()).saturating_sub(20);
    (n - n % unit) as f64 + if n.is_multiple_of(unit) { 0.0 } else { unit as f64 / 2.0 }
}

macro_rules! each_integer {
    ($check:ident) => {
        $check!(i8 from_i8 to_i8 checked_to_i8);
        $check!(i16 from_i16 to_i16 checked_to_i16);
        $check!(i32 from_i32 to_i32 checked_to_i32);
        $check!(i64 from_i64 to_i64 checked_to_i64);
        $check!(i128 from_i128 to_i128 checked_to_i128);
        $check!(isize from_isize to_isize checked_to_isize);
        $check!(u8 from_u8 to_u8 checked_to_u8);
        $check!(u16 from_u16 to_u16 checked_to_u16);
        $check!(u32 from_u32 to_u32 checked_to_u32);
        $check!(u64 from_u64 to_u64 checked_to_u64);
        $check!(u128 from_u128 to_u128 checked_to_u128);
        $check!(usize from_usize to_usize checked_to_usize);
    };
}

for_both_types! {
    #[test]
    fn every_integer_type_rounds_once() {
        for n in magnitudes(&ORACLE) {
            let negative = 0i128.checked_sub_unsigned(n).filter(|&value| value < 0);
            macro_rules! check {
                ($int:ident $from:ident $to:ident $checked:ident) => {
                    if let Some(Ok(value)) = Some(n).map($int::try_from) {
                        assert_eq!(T::$from(value).to_bits(), ORACLE.nearest(stand_in(n)), "{value}");
                    }
                    if let Some(Ok(value)) = negative.map($int::try_from) {
                        assert_eq!(T::$from(value).to_bits(), ORACLE.nearest(-stand_in(n)), "{value}");
                    }
                };
            }
            each_integer!(check);
            for rounding in DIRECTIONS {
                let bits = ORACLE.round(stand_in(n), rounding);
                assert_eq!(T::from_u128_with(n, rounding).to_bits(), bits, "{n}");
                assert_eq!(T::from_u128_saturating(n, rounding).to_bits(), ORACLE.saturate(bits), "{n}");
                if let Some(value) = negative {
                    let bits = ORACLE.round(-stand_in(n), rounding);
                    assert_eq!(T::from_i128_with(value, rounding).to_bits(), bits, "{value}");
                    assert_eq!(T::from_i128_saturating(value, rounding).to_bits(), ORACLE.saturate(bits), "{value}");
                }
            }
        }
    }

    #[test]
    fn integers_come_out_as_by_a_cast_or_not_at_all() {
        for bits in inputs::all_codes() {
            let (x, value) = (T::from_bits(bits), ORACLE.value(bits));
            let digits = format!("{:.0}", value.trunc() + 0.0);
            macro_rules! check {
                ($int:ident $from:ident $to:ident $checked:ident) => {
                    assert_eq!(x.$to(), value as $int);
                    assert_eq!(x.$checked(), digits.parse().ok(), "{digits}");
                };
            }
            each_integer!(check);
        }
    }

    #[test]
    fn from_loses_nothing() {
        for byte in 0..=u8::MAX {
            assert_eq!(f32::from(T::from(byte)), f32::from(byte));
            assert_eq!(f64::from(T::from(byte as i8)), f64::from(byte as i8));
        }
        assert_eq!([false, true].map(T::from), [T::ZERO, T::ONE]);
    }
}
