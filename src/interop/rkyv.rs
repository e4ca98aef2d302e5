//! The archived form for `rkyv`: the bits, stored as `rkyv` stores an integer of that width.

use core::fmt::{self, Debug};

use rkyv::bytecheck::CheckBytes;
use rkyv::rancor::Fallible;
use rkyv::traits::{CopyOptimization, NoUndef};
use rkyv::{Archive, Deserialize, Place, Portable, Serialize};

use crate::DemiFloat;

/// A value in an archive.
///
/// ```
/// use demifloat::{f16, ArchivedFloat};
///
/// let archived: rkyv::Archived<f16> = ArchivedFloat::from(f16::PI);
/// assert_eq!(archived, f16::PI);
/// ```
#[repr(transparent)]
pub struct ArchivedFloat<T: DemiFloat<Bits: Archive>>(rkyv::Archived<T::Bits>);

macro_rules! implement {
    ($t:ident, $bits:ident, $policy:ident) => {
        impl ArchivedFloat<$t> {
            /// The value.
            #[doc = example!("let archived = ArchivedFloat::from(" $t "::PI);\nassert_eq!(archived.to_native(), " $t "::PI);")]
            #[inline]
            #[must_use]
            pub fn to_native(self) -> $t {
                $t::from_bits(self.0.into())
            }
        }

        impl From<$t> for ArchivedFloat<$t> {
            #[inline]
            fn from(value: $t) -> Self {
                Self(value.to_bits().into())
            }
        }

        impl From<ArchivedFloat<$t>> for $t {
            #[inline]
            fn from(archived: ArchivedFloat<$t>) -> Self {
                archived.to_native()
            }
        }

        impl Copy for ArchivedFloat<$t> {}

        impl Clone for ArchivedFloat<$t> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl Debug for ArchivedFloat<$t> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.to_native().fmt(f)
            }
        }

        impl PartialEq for ArchivedFloat<$t> {
            fn eq(&self, other: &Self) -> bool {
                self.to_native() == other.to_native()
            }
        }

        impl PartialEq<$t> for ArchivedFloat<$t> {
            fn eq(&self, other: &$t) -> bool {
                self.to_native() == *other
            }
        }

        // SAFETY: The type is transparent over an archived integer, which is portable.
        unsafe impl Portable for ArchivedFloat<$t> {}
        // SAFETY: The type is transparent over an archived integer, which has no padding.
        unsafe impl NoUndef for ArchivedFloat<$t> {}
        // SAFETY: Every bit pattern is a value, so there is nothing to check.
        unsafe impl<C: Fallible + ?Sized> CheckBytes<C> for ArchivedFloat<$t> {
            #[inline]
            unsafe fn check_bytes(_: *const Self, _: &mut C) -> Result<(), C::Error> {
                Ok(())
            }
        }

        impl Archive for $t {
            type Archived = ArchivedFloat<Self>;
            type Resolver = ();

            const COPY_OPTIMIZATION: CopyOptimization<Self> = {
                let bits_are_copied = <Self as DemiFloat>::Bits::COPY_OPTIMIZATION.is_enabled();
                // SAFETY: Both forms are transparent over those of the integer.
                unsafe { CopyOptimization::enable_if(bits_are_copied) }
            };

            #[inline]
            fn resolve(&self, (): (), out: Place<Self::Archived>) {
                out.write((*self).into());
            }
        }

        impl<S: Fallible + ?Sized> Serialize<S> for $t {
            #[inline]
            fn serialize(&self, _: &mut S) -> Result<(), S::Error> {
                Ok(())
            }
        }

        impl<D: Fallible + ?Sized> Deserialize<$t, D> for ArchivedFloat<$t> {
            #[inline]
            fn deserialize(&self, _: &mut D) -> Result<$t, D::Error> {
                Ok(self.to_native())
            }
        }
    };
}
for_each_float!(implement);
