//! The scalar types against the oracle, `f64`, `half` and known hard cases.

#[path = "../common/mod.rs"]
mod common;

mod arithmetic;
mod basics;
mod conversions;
mod hard_cases;
mod integers;
mod peer;
#[cfg(feature = "num-traits")]
mod radix;
mod text;
