use nalgebra::{DMatrix, Matrix2};
use num_traits::float::{FloatCore, TotalOrder};
use num_traits::{
    AsPrimitive, Bounded, Euclid, Float, FloatConst, FromBytes, FromPrimitive, Inv, MulAdd,
    MulAddAssign, Pow, Signed, ToBytes, ToPrimitive, Zero,
};

use crate::common::inputs;
use crate::{assert_identical, for_both_types};

#[test]
fn casts_round_once() {
    use demifloat::{bf16, f16};
    let past_a_tie = (257u64 << 55) + 1;
    let expected = bf16::from_f32(258.0 * 2f32.powi(55));
    assert_eq!(
        [num_traits::cast(past_a_tie), FromPrimitive::from_u64(past_a_tie), Some(past_a_tie.as_())],
        [Some(expected); 3]
    );
    assert_eq!(num_traits::cast(-i128::from(past_a_tie)), Some(-expected));
    assert_eq!(num_traits::cast(257.0001), Some(bf16::from_f32(258.0)));
    assert_eq!(num_traits::cast(-1e300), Some(bf16::NEG_INFINITY));
    assert_eq!(AsPrimitive::<bf16>::as_(f16::from_f32(259.0)).to_f32(), 260.0);
}

for_both_types! {
    #[test]
    fn ndarray_and_nalgebra_multiply() {
        let [one, two, three, four] = [1, 2, 3, 4].map(T::from_u8);
        let row = ndarray::arr1(&[one, two, three]);
        assert_eq!(row.dot(&row).to_f32(), 14.0);
        let square = ndarray::arr2(&[[one, two], [three, four]]);
        assert_eq!(square.dot(&square).map(|&x| x.to_f32()), ndarray::arr2(&[[7.0, 10.0], [15.0, 22.0]]));
        let matrix = Matrix2::new(one, two, three, four);
        assert_eq!((matrix * matrix).map(T::to_f32), Matrix2::new(7.0, 10.0, 15.0, 22.0));
        let large = DMatrix::from_element(9, 9, two);
        assert_eq!(&large * &large, DMatrix::from_element(9, 9, T::from_u8(36)));
    }

    #[test]
    fn trait_methods_are_the_inherent_ones() {
        macro_rules! same {
            ($trait:ident $arguments:tt: $($name:ident)*) => {$(
                assert_eq!(format!("{:?}", <T as $trait>::$name $arguments), format!("{:?}", T::$name $arguments), stringify!($name));
            )*};
        }
        for (a, b) in inputs::code_pairs(&ORACLE, 2000) {
            let (x, y) = (T::from_bits(a), T::from_bits(b));
            same!(FloatCore(x): floor ceil round trunc fract abs signum recip to_degrees to_radians classify is_nan is_infinite is_finite is_normal is_subnormal is_sign_negative is_sign_positive);
            same!(Float(x): floor recip to_degrees sqrt cbrt exp exp2 exp_m1 ln ln_1p log2 log10 sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh sin_cos);
            same!(Float(x, y): powf log hypot atan2 copysign min max);
            same!(FloatCore(x, 7): powi);
            same!(Float(x, y, x): mul_add);
            same!(MulAdd(x, y, x): mul_add);
            same!(TotalOrder(&x, &y): total_cmp);
            let mut fused = x;
            fused.mul_add_assign(y, T::PI);
            let through_traits = [fused, x.inv(), x.pow(y), x.pow(7), Euclid::div_euclid(&x, &y), Euclid::rem_euclid(&x, &y)];
            let inherent = [x.mul_add(y, T::PI), x.recip(), x.powf(y), x.powi(7), x.div_euclid(y), x.rem_euclid(y)];
            assert_eq!(format!("{through_traits:?}"), format!("{inherent:?}"));
            let (u, v) = (ORACLE.value(a), ORACLE.value(b));
            assert_identical!(Float::abs_sub(x, y), T::from_bits(ORACLE.nearest(Signed::abs_sub(&u, &v))), "{x} {y}");
        }
    }

    #[test]
    fn every_value_decodes_and_casts_as_f64_does() {
        for bits in inputs::all_codes() {
            let (x, value) = (T::from_bits(bits), ORACLE.value(bits));
            assert_eq!((Signed::is_negative(&x), Signed::is_positive(&x), x.is_zero()), (bits >= 0x8000, bits < 0x8000, value == 0.0));
            assert_eq!((ToPrimitive::to_i8(&x), ToPrimitive::to_u64(&x)), (value.to_i8(), value.to_u64()));
            assert_eq!(AsPrimitive::<i32>::as_(x), value as i32);
            assert_eq!((ToBytes::to_be_bytes(&x), ToBytes::to_le_bytes(&x)), (bits.to_be_bytes(), bits.to_le_bytes()));
            assert_eq!(<T as FromBytes>::from_be_bytes(&bits.to_be_bytes()).to_bits(), bits);
            if value.is_finite() {
                let (significand, exponent, sign) = Float::integer_decode(x);
                assert_identical!(significand as f64 * 2f64.powi(exponent.into()) * f64::from(sign), value, "{x}");
            }
        }
    }

    #[test]
    fn constants() {
        assert_eq!([<T as Float>::epsilon(), Float::min_positive_value(), Bounded::min_value(), Bounded::max_value()], [T::EPSILON, T::MIN_POSITIVE, T::MIN, T::MAX]);
        assert_eq!([<T as FloatConst>::PI(), FloatConst::TAU(), FloatConst::LOG2_10(), FloatConst::LOG10_2()], [T::PI, T::TAU, T::LOG2_10, T::LOG10_2]);
    }
}
