//! The stored forms for `serde`.
//!
//! The binary one is a tuple of the bytes and then `()`, which takes no room in bincode or postcard.
//! Under `flatten` and `untagged`, `serde` calls any format human-readable, so a reader has to tell
//! the forms by their shape. An integer would pass for a number, and bare bytes for a list.

use core::fmt;
use core::marker::PhantomData;

use serde::de::{Error, MapAccess, SeqAccess, Unexpected, Visitor};
use serde::ser::SerializeTuple;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{DemiFloat, text};

fn write_readable<T: DemiFloat, S: Serializer>(x: T, serializer: S) -> Result<S::Ok, S::Error> {
    let (format, code) = (T::FORMAT, x.code());
    let sign = if format.copysign(code, 0) != code { "-" } else { "" };
    if format.is_finite(code) {
        serializer.serialize_f64(text::printed_value(x))
    } else if format.is_infinite(code) {
        serializer.serialize_str(if sign.is_empty() { "inf" } else { "-inf" })
    } else if format.copysign(code, 0) == format.nan() {
        serializer.serialize_str(if sign.is_empty() { "NaN" } else { "-NaN" })
    } else {
        serializer.collect_str(&format_args!("{sign}NaN({:#x})", code & format.fraction_mask()))
    }
}

/// Reads `NaN(0x…)`, which holds the fraction field.
fn nan_with_payload<T: DemiFloat>(text: &str) -> Option<T> {
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let digits = unsigned.strip_prefix("NaN(0x")?.strip_suffix(')')?;
    let fraction = u16::from_str_radix(digits, 16).ok()?;
    let nan = T::from_code(T::FORMAT.overflow() | fraction);
    (T::FORMAT.has_infinity() && (1..=T::FORMAT.fraction_mask()).contains(&fraction))
        .then_some(if unsigned == text { nan } else { -nan })
}

/// With its `arbitrary_precision` feature, `serde_json` hands over a number as a map from this key
/// to the digits. Any crate of a build can turn that feature on.
const JSON_NUMBER: &str = "$serde_json::private::Number";

/// Reads only [`JSON_NUMBER`].
struct JsonNumberKey;

impl<'de> Deserialize<'de> for JsonNumberKey {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_identifier(Self)
    }
}

impl Visitor<'_> for JsonNumberKey {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(EXPECTED)
    }

    fn visit_str<E: Error>(self, key: &str) -> Result<Self, E> {
        if key == JSON_NUMBER { Ok(self) } else { Err(E::invalid_type(Unexpected::Map, &self)) }
    }
}

const EXPECTED: &str = "a number, \"inf\" or \"NaN\"";

/// Reads every form.
struct AnyForm<T> {
    readable: bool,
    value: PhantomData<T>,
}

macro_rules! numbers {
    ($($visit:ident $type:ident $from:ident),*) => {$(
        fn $visit<E: Error>(self, value: $type) -> Result<Self::Value, E> {
            if (value as f64).is_nan() && !Self::Value::FORMAT.has_nan() {
                return Err(E::invalid_value(Unexpected::Float(f64::NAN), &"a number, as the format has no NaN"));
            }
            Ok(Self::Value::$from(value))
        }
    )*};
}

macro_rules! implement {
    ($t:ident, $bits:ident, $policy:ident) => {
        /// In a human-readable format, the number that `Display` prints, or a string such as `"inf"`
        /// or `"NaN"`. In bincode and postcard, the bytes. Every bit pattern comes back.
        /// [`serde_bits`](crate::serde_bits) has `half`'s form.
        #[doc = example!("let values = [" $t "::from_f32(0.5), " $t "::NEG_ONE];\nassert_eq!(serde_json::to_string(&values).unwrap(), \"[0.5,-1.0]\");")]
        impl Serialize for $t {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                if serializer.is_human_readable() {
                    write_readable(*self, serializer)
                } else {
                    let mut tuple = serializer.serialize_tuple(size_of::<Self>() + 1)?;
                    self.to_le_bytes().iter().try_for_each(|byte| tuple.serialize_element(byte))?;
                    tuple.serialize_element(&())?;
                    tuple.end()
                }
            }
        }

        impl<'de> Deserialize<'de> for $t {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let readable = deserializer.is_human_readable();
                let visitor = AnyForm::<Self> { readable, value: PhantomData };
                if readable {
                    deserializer.deserialize_any(visitor)
                } else {
                    deserializer.deserialize_tuple(size_of::<Self>() + 1, visitor)
                }
            }
        }

        impl<'de> Visitor<'de> for AnyForm<$t> {
            type Value = $t;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(EXPECTED)
            }

            numbers!(
                visit_i64 i64 from_i64, visit_u64 u64 from_u64, visit_i128 i128 from_i128,
                visit_u128 u128 from_u128, visit_f32 f32 from_f32, visit_f64 f64 from_f64
            );

            fn visit_str<E: Error>(self, text: &str) -> Result<$t, E> {
                let value = text.parse().ok().or_else(|| nan_with_payload(text));
                value.ok_or_else(|| E::invalid_value(Unexpected::Str(text), &self))
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> Result<$t, A::Error> {
                let mut bytes = [0; size_of::<$t>()];
                let is_list = || Error::invalid_type(Unexpected::Seq, &self);
                for byte in &mut bytes {
                    *byte = sequence.next_element()?.ok_or_else(is_list)?;
                }
                // Some formats buffer `()` as `None`.
                let end = if self.readable {
                    sequence.next_element::<Option<()>>()?.map(drop)
                } else {
                    sequence.next_element::<()>()?
                };
                end.map(|()| $t::from_le_bytes(bytes)).ok_or_else(is_list)
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<$t, A::Error> {
                let entry = map.next_entry::<JsonNumberKey, $t>()?;
                Ok(entry.ok_or_else(|| Error::invalid_type(Unexpected::Map, &self))?.1)
            }
        }
    };
}
for_each_float!(implement);
