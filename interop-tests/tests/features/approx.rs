use crate::common::inputs;
use crate::for_both_types;

/// `f64` has the comparisons that ours should agree with.
macro_rules! agrees_with_f64 {
    ($name:ident, $approx:ident) => {
        #[test]
        fn $name() {
            use ::$approx::{AbsDiffEq, RelativeEq, UlpsEq};
            for (a, b) in inputs::code_pairs(&ORACLE, 50_000) {
                let (x, y, u, v) =
                    (T::from_bits(a), T::from_bits(b), ORACLE.value(a), ORACLE.value(b));
                for tolerance in [0.0, 0.25, 1.0] {
                    let narrow = T::from_f64(tolerance);
                    assert_eq!(x.abs_diff_eq(&y, narrow), u.abs_diff_eq(&v, tolerance), "{x} {y}");
                    assert_eq!(
                        x.relative_eq(&y, narrow, T::ZERO),
                        u.relative_eq(&v, tolerance, 0.0),
                        "{x} {y}"
                    );
                    assert_eq!(
                        x.relative_eq(&y, T::ZERO, narrow),
                        u.relative_eq(&v, 0.0, tolerance),
                        "{x} {y}"
                    );
                    assert_eq!(x.ulps_eq(&y, narrow, 0), u.ulps_eq(&v, tolerance, 0), "{x} {y}");
                }
            }
            let steps = |count| (0..count).fold(T::PI, |x, _| x.next_up());
            ::$approx::assert_ulps_eq!(T::PI, steps(4));
            ::$approx::assert_ulps_ne!(T::PI, steps(5));
            ::$approx::assert_ulps_ne!(T::INFINITY, T::NAN, max_ulps = u32::MAX);
            ::$approx::assert_relative_eq!(T::PI, steps(1));
            ::$approx::assert_relative_ne!(T::PI, steps(2));
            ::$approx::assert_abs_diff_ne!(T::PI, steps(1));
        }
    };
}

for_both_types! {
    agrees_with_f64!(current_version, approx);
    agrees_with_f64!(version_0_5, approx_0_5);

    #[test]
    fn arrays_and_matrices_compare() {
        let (one, next) = (T::ONE, T::ONE.next_up());
        approx_0_5::assert_relative_eq!(ndarray::arr1(&[one, one]), ndarray::arr1(&[one, next]));
        approx_0_5::assert_ulps_ne!(nalgebra::Vector2::new(one, one), nalgebra::Vector2::new(one, -one));
    }
}
