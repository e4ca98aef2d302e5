//! Reads and writes what `half` does: the bit pattern as an integer.
//!
//! ```
//! use demifloat::f16;
//!
//! #[derive(serde::Serialize, serde::Deserialize)]
//! struct Layer {
//!     #[serde(with = "demifloat::serde_bits")]
//!     weights: Vec<f16>,
//! }
//!
//! let layer: Layer = serde_json::from_str(r#"{"weights":[15360]}"#)?;
//! assert_eq!(layer.weights, [f16::ONE]);
//! # Ok::<(), serde_json::Error>(())
//! ```

#[cfg(feature = "alloc")]
use alloc::{boxed::Box, vec::Vec};
use core::fmt;
use core::marker::PhantomData;

use serde::de::Visitor;
use serde::ser::SerializeTuple;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{bf16, f16};

/// Writes `value` in `half`'s form.
///
/// ```
/// # use demifloat::{f16, serde_bits};
/// assert_eq!(serde_bits::serialize(&f16::ONE, serde_json::value::Serializer)?, 15360);
/// # Ok::<(), serde_json::Error>(())
/// ```
pub fn serialize<T: Floats, S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error> {
    value.write(serializer)
}

/// Reads `half`'s form.
///
/// ```
/// # use demifloat::{f16, serde_bits};
/// let value: Option<f16> = serde_bits::deserialize(serde_json::json!(15360))?;
/// assert_eq!(value, Some(f16::ONE));
/// # Ok::<(), serde_json::Error>(())
/// ```
pub fn deserialize<'de, T: Floats, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    T::read(deserializer)
}

/// Stores its content in `half`'s form, where an attribute cannot reach.
///
/// ```
/// use std::collections::HashMap;
/// use demifloat::{f16, serde_bits::Bits};
///
/// let scales: HashMap<String, Bits<f16>> = serde_json::from_str(r#"{"q":15360}"#)?;
/// assert_eq!(scales["q"].0, f16::ONE);
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Bits<T>(pub T);

/// What the adapter takes: a float, and any nesting of `Option`, `Vec`, boxed slices and arrays of
/// up to 32 around one.
///
/// ```
/// use demifloat::serde_bits::{Bits, Floats};
///
/// fn old_json(value: impl Floats) -> serde_json::Result<String> {
///     serde_json::to_string(&Bits(value))
/// }
/// assert_eq!(old_json([Some(demifloat::f16::ONE), None])?, "[15360,null]");
/// # Ok::<(), serde_json::Error>(())
/// ```
pub trait Floats: sealed::Adapted {}
impl<T: sealed::Adapted> Floats for T {}

mod sealed {
    use serde::{Deserializer, Serializer};

    pub trait Adapted: Sized {
        fn write<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error>;
        fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error>;
    }
}
use sealed::Adapted;

struct Borrowed<'a, T>(&'a T);

impl<T: Floats> Serialize for Borrowed<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.write(serializer)
    }
}

impl<T: Floats> Serialize for Bits<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.write(serializer)
    }
}

impl<'de, T: Floats> Deserialize<'de> for Bits<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        T::read(deserializer).map(Self)
    }
}

impl<T: Floats> Adapted for Option<T> {
    fn write<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.as_ref().map(Borrowed).serialize(serializer)
    }

    fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Option::deserialize(deserializer)?.map(|Bits(value)| value))
    }
}

impl<T: Floats, const N: usize> Adapted for [T; N]
where
    [Bits<T>; N]: serde::de::DeserializeOwned,
{
    fn write<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut tuple = serializer.serialize_tuple(N)?;
        self.iter().try_for_each(|value| tuple.serialize_element(&Borrowed(value)))?;
        tuple.end()
    }

    fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(<[Bits<T>; N]>::deserialize(deserializer)?.map(|Bits(value)| value))
    }
}

macro_rules! sequences {
    ($($sequence:ty),*) => {$(
        #[cfg(feature = "alloc")]
        impl<T: Floats> Adapted for $sequence {
            fn write<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_seq(self.iter().map(Borrowed))
            }

            fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                Ok(Vec::deserialize(deserializer)?.into_iter().map(|Bits(value)| value).collect())
            }
        }
    )*};
}
sequences!(Vec<T>, Box<[T]>);

/// `half` stores a newtype struct that is named as the type is.
struct Newtype<B>(PhantomData<B>);

impl<'de, B: Deserialize<'de>> Visitor<'de> for Newtype<B> {
    type Value = B;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the bits of a float as an integer")
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, deserializer: D) -> Result<B, D::Error> {
        B::deserialize(deserializer)
    }
}

macro_rules! implement {
    ($t:ident) => {
        impl Adapted for $t {
            fn write<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_newtype_struct(stringify!($t), &self.to_bits())
            }

            fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let visitor = Newtype(PhantomData);
                deserializer
                    .deserialize_newtype_struct(stringify!($t), visitor)
                    .map(Self::from_bits)
            }
        }
    };
}
implement!(f16);
implement!(bf16);
