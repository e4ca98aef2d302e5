//! `proptest` and `arbitrary`.

use arbitrary::Unstructured;
use demifloat::strategy::{finite, range};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{TestError, TestRunner};

use crate::common::inputs;
use crate::for_both_types;

pub fn draws<S: Strategy>(strategy: S) -> Vec<S::Value> {
    let mut runner = TestRunner::new(inputs::seeded());
    (0..2000).map(|_| strategy.new_tree(&mut runner).expect("a value").current()).collect()
}

for_both_types! {
    #[test]
    fn a_short_run_meets_every_edge() {
        let drawn: Vec<u16> = draws(any::<T>()).into_iter().map(T::to_bits).collect();
        for edge in [T::ZERO, T::MIN_POSITIVE_SUBNORMAL, T::MAX_SUBNORMAL, T::MIN_POSITIVE, T::ONE, T::MAX, T::INFINITY, T::NAN] {
            assert!(drawn.contains(&edge.to_bits()) && drawn.contains(&(-edge).to_bits()), "{edge}");
        }
        assert!(drawn.iter().collect::<std::collections::HashSet<_>>().len() > 500);
    }

    #[test]
    fn ranges_are_kept_and_their_ends_reached() {
        assert!(draws(finite::<T>()).into_iter().all(T::is_finite));
        for (low, high) in [(T::E, T::PI), (-T::PI, T::NEG_ZERO), (T::ZERO, T::INFINITY), (T::INFINITY, T::INFINITY)] {
            let mut drawn = draws(range(low..=high));
            drawn.sort_by(T::total_cmp);
            assert_eq!([drawn[0], drawn[drawn.len() - 1]].map(T::to_bits), [low, high].map(T::to_bits));
        }
    }

    #[test]
    #[should_panic = "no value lies in 1.0..=NaN"]
    fn a_range_to_nan_is_refused() {
        let _ = range(T::ONE..=T::NAN);
    }

    #[test]
    fn a_failure_shrinks_toward_zero() {
        let result = TestRunner::new(inputs::seeded()).run(&finite::<T>(), |x| {
            prop_assert!(x.abs() < T::PI);
            Ok(())
        });
        assert!(matches!(result, Err(TestError::Fail(_, x)) if x.abs() == T::PI), "{result:?}");
    }

    #[test]
    fn arbitrary_bytes_give_every_pattern() {
        for bits in inputs::all_codes() {
            assert_eq!(Unstructured::new(&bits.to_le_bytes()).arbitrary().map(T::to_bits), Ok(bits));
        }
        assert_eq!(<T as arbitrary::Arbitrary>::size_hint(0), (2, Some(2)));
    }
}
