#[cfg(not(target_family = "wasm"))]
use proptest::prelude::*;

use crate::common::inputs;
use crate::{assert_identical, for_both_types};

for_both_types! {
    fn rounded(exact: f64) -> T {
        T::from_bits(ORACLE.nearest(exact))
    }

    /// `f64` has more than twice the bits, so its result rounds as the exact one does.
    #[test]
    fn operators_round_once() {
        for (a, b) in inputs::code_pairs(&ORACLE, 400_000) {
            let (x, y, u, v) = (T::from_bits(a), T::from_bits(b), ORACLE.value(a), ORACLE.value(b));
            assert_identical!(x + y, rounded(u + v), "{x} + {y}");
            assert_identical!(x - y, rounded(u - v), "{x} - {y}");
            assert_identical!(x * y, rounded(u * v), "{x} * {y}");
            assert_identical!(x / y, rounded(u / v), "{x} / {y}");
            assert_identical!(x % y, rounded(u % v), "{x} % {y}");
            assert_identical!(x.rem_euclid(y), rounded(u.rem_euclid(v)), "{x} {y}");
            assert_identical!(x.div_euclid(y), rounded(u.div_euclid(v)), "{x} {y}");
            assert_identical!(x.midpoint(y), rounded(u.midpoint(v)), "{x} {y}");
        }
    }

    #[test]
    fn exact_functions_of_every_value() {
        for bits in inputs::all_codes() {
            let (x, value) = (T::from_bits(bits), ORACLE.value(bits));
            macro_rules! check {
                ($($name:ident)*) => {$(
                    assert_identical!(x.$name(), rounded(value.$name()), "{x}.{}()", stringify!($name));
                )*};
            }
            check!(floor ceil round round_ties_even trunc fract sqrt recip);
            assert_identical!(x.square(), rounded(value * value), "{x}");
        }
    }

    #[test]
    #[allow(clippy::op_ref, reason = "the borrowed forms are under test")]
    fn every_form_of_an_operator_agrees() {
        let (x, y) = (T::from_f32(7.5), T::from_f32(2.0));
        macro_rules! check {
            ($($operator:tt $assign:tt)*) => {$(
                let expected = T::from_f32(7.5 $operator 2.0);
                let (mut owned, mut borrowed, mut wide) = (x, x, 7.501f32);
                owned $assign y;
                borrowed $assign &y;
                wide $assign y;
                assert_eq!([x $operator y, &x $operator y, x $operator &y, &x $operator &y, owned, borrowed], [expected; 6]);
                assert_eq!([7.501 $operator y, &7.501 $operator &y, wide], [7.501f32 $operator 2.0; 3]);
                assert_eq!([x $operator 2.001, &x $operator &2.001], [7.5f32 $operator 2.001; 2]);
            )*};
        }
        check!(+ += - -= * *= / /= % %=);
    }

    #[test]
    fn sums_and_products_survive_what_lies_between() {
        let tiny = T::MIN_POSITIVE_SUBNORMAL;
        assert_eq!([T::MAX, T::MAX, T::MIN].iter().sum::<T>(), T::MAX);
        assert_eq!([T::ONE, T::EPSILON / T::from_u8(2), T::from_f32(6e-8)].iter().sum::<T>(), T::ONE.next_up());
        assert_eq!([T::MAX, T::MIN, T::ONE, T::ONE, T::ONE].iter().sum::<T>().to_f32(), 3.0);
        assert_eq!([T::MAX; 2].iter().sum::<f64>(), 2.0 * T::MAX.to_f64());
        let two = T::from_u8(2);
        let there_and_back = std::iter::repeat_n(two, 5000).chain(std::iter::repeat_n(two.recip(), 4999));
        assert_eq!(there_and_back.clone().product::<T>(), two);
        assert_eq!(there_and_back.rev().product::<T>(), two);
        assert_eq!(std::iter::repeat_n(tiny, 500).product::<T>(), T::ZERO);
        assert_eq!(std::iter::repeat_n(T::MAX, 500).product::<T>(), T::INFINITY);
    }

    #[test]
    fn sums_and_products_of_special_values_are_those_of_f64() {
        assert_identical!(std::iter::empty::<T>().sum::<T>(), -0.0, "empty");
        assert_identical!(std::iter::empty::<T>().product::<T>(), 1.0, "empty");
        for (a, b) in inputs::code_pairs(&ORACLE, 1000) {
            let values = [a, b].map(T::from_bits);
            assert_identical!(values.iter().sum::<T>(), rounded(ORACLE.value(a) + ORACLE.value(b)), "{values:?}");
            assert_identical!(values.iter().product::<T>(), rounded(ORACLE.value(a) * ORACLE.value(b)), "{values:?}");
        }
    }

    #[cfg(not(target_family = "wasm"))]
    proptest! {
        #![proptest_config(inputs::seeded())]

        #[test]
        fn a_sum_is_rounded_at_its_end(values in prop::collection::vec(-200.0..200.0f64, 0..100)) {
            let values: Vec<T> = values.into_iter().map(rounded).collect();
            let exact: f64 = values.iter().map(|x| ORACLE.value(x.to_bits())).sum();
            prop_assert_eq!(values.into_iter().sum::<T>(), rounded(exact));
        }

        #[test]
        fn a_fused_operation_recovers_the_error_of_a_product(a in 1.0..100.0f64, b in 1.0..100.0f64) {
            let (a, b) = (rounded(a), rounded(b));
            prop_assert_eq!(a.mul_add(b, -(a * b)).to_f64(), a.to_f64() * b.to_f64() - (a * b).to_f64());
        }
    }
}
