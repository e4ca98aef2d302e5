//! The stored forms for `serde`, and an adapter for that of `half`.
//!
//! | Format | A finite value | Others |
//! |---|---|---|
//! | Human-readable | The number that `Display` prints | `"inf"`, `"-inf"`, `"NaN"`, `"-NaN"`, `"NaN(0x1)"` |
//! | Binary | A tuple of the two bytes, low one first | The same |
//!
//! Every bit pattern comes back. The forms cannot be mistaken for each other, so this holds under
//! `flatten` and `untagged` too, where `serde` calls any format human-readable.
//!
//! ```
//! use demifloat::f16;
//!
//! let values = [f16::from_f32(0.1), f16::INFINITY];
//! assert_eq!(serde_json::to_string(&values)?, r#"[0.1,"inf"]"#);
//! assert_eq!(serde_json::from_str::<f16>("1")?, f16::ONE);
//! # Ok::<(), serde_json::Error>(())
//! ```

pub mod bits;

use core::fmt;
use core::marker::PhantomData;

use serde::de::{Error, MapAccess, SeqAccess, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{DemiFloat, text};

fn write_readable<T: DemiFloat, S: Serializer>(x: T, serializer: S) -> Result<S::Ok, S::Error> {
    let (format, code) = (T::FORMAT, x.code());
    let sign = if format.is_negative(code) { "-" } else { "" };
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
    (1..=T::FORMAT.fraction_mask()).contains(&fraction).then_some(if unsigned == text {
        nan
    } else {
        -nan
    })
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

const EXPECTED: &str = "a number, \"inf\", \"NaN\", or the bytes of a float";

/// Reads every form.
struct AnyForm<T>(PhantomData<T>);

macro_rules! numbers {
    ($($visit:ident $type:ident $from:ident),*) => {$(
        fn $visit<E>(self, value: $type) -> Result<Self::Value, E> {
            Ok(Self::Value::$from(value))
        }
    )*};
}

macro_rules! implement {
    ($t:ident) => {
        impl Serialize for $t {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                if serializer.is_human_readable() {
                    write_readable(*self, serializer)
                } else {
                    self.to_le_bytes().serialize(serializer)
                }
            }
        }

        impl<'de> Deserialize<'de> for $t {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let visitor = AnyForm::<Self>(PhantomData);
                if deserializer.is_human_readable() {
                    deserializer.deserialize_any(visitor)
                } else {
                    deserializer.deserialize_tuple(size_of::<Self>(), visitor)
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
                for (index, byte) in bytes.iter_mut().enumerate() {
                    let next = sequence.next_element()?;
                    *byte = next.ok_or_else(|| Error::invalid_length(index, &self))?;
                }
                Ok($t::from_le_bytes(bytes))
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<$t, A::Error> {
                let entry = map.next_entry::<JsonNumberKey, $t>()?;
                Ok(entry.ok_or_else(|| Error::invalid_type(Unexpected::Map, &self))?.1)
            }
        }
    };
}
for_each_float!(implement);
