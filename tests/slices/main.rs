//! The slice kernels, at every vector level, against the scalars that `tests/scalar` checks.

#[path = "../common/mod.rs"]
mod common;

mod conversions;
mod elementwise;
mod extremes;
mod fenced;
mod harness;
mod large;
mod sums;
mod tables;
