//! The public reductions.

use super::{Half, Level, extremes, order, sums};

declare! {
    /// The greatest element. NaN is skipped and -0 is below +0. `None` if no number remains.
    #[doc = example!("assert_eq!(slice::max(&[f16::NAN, f16::ONE, f16::ZERO]), Some(f16::ONE));")]
    fn max<T: Half>(x: &[T]) -> Option<T> = |on| order::MAX.of(on, x);

    /// The least element. NaN is skipped and -0 is below +0. `None` if no number remains.
    #[doc = example!("assert_eq!(slice::min(&[f16::NAN]), None);")]
    fn min<T: Half>(x: &[T]) -> Option<T> = |on| order::MIN.of(on, x);

    /// The greatest element, or NaN if any is NaN. `None` for an empty slice.
    #[doc = example!("assert!(slice::maximum(&[f16::ONE, f16::NAN]).unwrap().is_nan());")]
    fn maximum<T: Half>(x: &[T]) -> Option<T> = |on| order::MAXIMUM.of(on, x);

    /// The least element, or NaN if any is NaN. `None` for an empty slice.
    #[doc = example!("assert_eq!(slice::minimum(&[f16::ONE, f16::MIN]), Some(f16::MIN));")]
    fn minimum<T: Half>(x: &[T]) -> Option<T> = |on| order::MINIMUM.of(on, x);

    /// The first index of what [`max`] finds.
    #[doc = example!("assert_eq!(slice::argmax(&[f16::NAN, f16::ONE, f16::ONE]), Some(1));")]
    fn argmax<T: Half>(x: &[T]) -> Option<usize> = |on| order::MAX.index_in(on, x);

    /// The first index of what [`min`] finds.
    #[doc = example!("assert_eq!(slice::argmin(&[f16::ZERO, f16::NEG_ZERO]), Some(1));")]
    fn argmin<T: Half>(x: &[T]) -> Option<usize> = |on| order::MIN.index_in(on, x);

    /// Whether no element is infinite or NaN.
    #[doc = example!("assert!(!slice::all_finite(&[bf16::ONE, bf16::INFINITY]));")]
    fn all_finite<T: Half>(x: &[T]) -> bool = |on| extremes::all_finite(on, x);

    /// The sum, [within a fixed error bound](super#sums). An empty slice gives -0, as for `f32`.
    #[doc = example!("assert_eq!(slice::sum(&[bf16::ONE; 1001]), 1001.0);")]
    fn sum<T: Half>(x: &[T]) -> f32 = |on| sums::sum(on, x) as f32;

    /// The mean, even where the [sum](super#sums) is too large for `f32`. An empty slice gives NaN.
    #[doc = example!("assert_eq!(slice::mean(&[bf16::MAX; 1000]), bf16::MAX.to_f32());")]
    fn mean<T: Half>(x: &[T]) -> f32 = |on| (sums::sum(on, x) / x.len() as f64) as f32;

    /// The [sum](super#sums) of the products.
    #[doc = example!("assert_eq!(slice::dot(&[f16::MAX; 2], &[f16::ONE; 2]), 131008.0);")]
    fn dot<T: Half>(a: &[T], b: &[T]) -> f32 = |on| sums::dot(on, a, b) as f32;

    /// [`dot`] with values that keep all the bits of `f32`.
    #[doc = example!("assert_eq!(slice::dot_f32(&[bf16::ONE; 2], &[257.0, 0.5]), 257.5);")]
    fn dot_f32<T: Half>(a: &[T], b: &[f32]) -> f32 = |on| sums::dot(on, a, b) as f32;

    /// The Euclidean norm, even where the [sum](super#sums) of squares is out of `f32`'s range.
    #[doc = example!("let tiny = bf16::from_f32(1e-30);\nassert_eq!(slice::norm(&[tiny]), tiny.to_f32());")]
    fn norm<T: Half>(x: &[T]) -> f32 = |on| sums::norm(on, x) as f32;
}
