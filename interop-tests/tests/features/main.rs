//! Each optional feature, with the library that it is for.
#![allow(unused_imports, reason = "`for_both_types!` offers an oracle that some tests do without")]

#[path = "../../../tests/common/mod.rs"]
mod common;

mod approx;
mod generators;
mod half;
mod memory;
mod narrow;
mod num_traits;
mod rand;
mod serde;
