//! Which types each kernel takes.

use crate::arch::Stored;
use crate::math::Memoized;
use crate::{DemiFloat, bf16, f16};

/// A 16-bit float: [`f16`](struct@f16), [`bf16`], and with the `half` feature those of that crate.
///
/// ```
/// use demifloat::{bf16, slice};
///
/// fn rms<T: slice::Half>(x: &[T]) -> f32 {
///     slice::norm(x) / (x.len() as f32).sqrt()
/// }
/// assert_eq!(rms(&[bf16::ONE; 4]), 1.0);
/// ```
pub trait Half: Stored<Own: Memoized> {}

/// An element of [`convert`](super::convert): a [`Half`], a narrower float, `f32` or `f64`.
///
/// ```
/// # use demifloat::{f16, slice};
/// fn load<T: slice::Convert>(stored: &[f16], out: &mut [T]) {
///     slice::convert(stored, out);
/// }
/// ```
pub trait Convert: super::conversion::Converts {}

/// An element of [`abs`](super::abs), [`neg`](super::neg) and [`square`](super::square):
/// a [`Half`] or `f32`.
///
/// ```
/// # use demifloat::slice;
/// fn make_negative<T: slice::Signed>(x: &mut [T]) {
///     slice::abs_in_place(x);
///     slice::neg_in_place(x);
/// }
/// ```
pub trait Signed: super::sign::HasSign {}

/// An element of [`relu`](super::relu): a [`Half`], `f32` or `i8`.
///
/// ```
/// # use demifloat::slice;
/// fn activate<T: slice::Relu>(x: &mut [T]) {
///     slice::relu_in_place(x);
/// }
/// ```
pub trait Relu: super::sign::Rectifies {}

impl<T: Half> Convert for T {}
impl Convert for f32 {}
impl Convert for f64 {}
impl<T: Half> Signed for T {}
impl Signed for f32 {}
impl<T: Half> Relu for T {}
impl Relu for f32 {}
impl Relu for i8 {}

macro_rules! half {
    ($($type:ty => $own:ty),*) => {$(
        impl crate::slice::Half for $type {}

        impl crate::arch::Stored for $type {
            type Own = $own;

            #[inline(always)]
            fn to_code(self) -> u16 {
                self.to_bits()
            }

            #[inline(always)]
            fn with_code(code: u16) -> Self {
                Self::from_bits(code)
            }
        }
    )*};
}
#[cfg(feature = "half")]
pub(crate) use half;

half!(f16 => f16, bf16 => bf16);

#[inline(always)]
pub(super) const fn format<T: Half>() -> crate::Format {
    T::Own::FORMAT
}
