//! Exact `bf16` and `f16` arithmetic for WGSL shaders, as text.
//!
//! Put [`SOURCE`] in front of your own shader. It needs no extension, and gives the host's bits
//! on any conforming device, NaN payloads aside.
//!
//! ```
//! let mine = "fn lerp(a: u32, b: u32, t: u32) -> u32 { return bf16_fma(bf16_sub(b, a), t, a); }";
//! let shader = format!("{}{mine}", demifloat::wgsl::SOURCE);
//! # assert!(shader.contains("fn bf16_fma("));
//! ```
//!
//! A number is a bit pattern in the low bits of a `u32`. Higher bits are ignored in arguments and
//! zero in results. Each function means what the Rust method of its name means.
//!
//! | Prefix | Functions | Result |
//! |---|---|---|
//! | `bf16_`, `f16_` | `from_f32_bits`, `from_f32_bits_toward_zero`, `to_f32_bits` | `u32` |
//! | `bf16_`, `f16_` | `add`, `sub`, `mul`, `div`, `fma` (Rust's `mul_add`), `sqrt` | `u32` |
//! | `bf16_`, `f16_` | `max`, `min`, `maximum`, `minimum`, `clamp` | `u32` |
//! | `bf16_`, `f16_` | `eq`, `ne`, `lt`, `le`, `gt`, `ge`, `is_nan` | `bool` |
//! | `bf16_`, `f16_` | `from_f32`, which takes an `f32`, and `to_f32` | `u32`, `f32` |
//! | `bf16_`, `f16_`, `f32_` | `abs`, `neg`, `square`, `relu` | `u32` |
//! | `i8_`, `i8x4_` | `relu` | `u32` |
//!
//! With the prefix `bf16x2_` or `f16x2_`, each function works on a packed pair, whose first element
//! is the low half of the `u32`. Pairs of anything else are a `vec2`: `bf16x2_lt` gives a
//! `vec2<bool>`, and `bf16x2_from_f32_bits` takes a `vec2<u32>`.
//!
//! WGSL may change a value of type `f32` that is not normal and finite, so `from_f32` and `to_f32`
//! promise the host's bits only where it is. Their `_bits` forms have no such limit.
//!
//! Names that begin with `demi`, in any case, are reserved for the library's own use.

#[macro_use]
mod generate;

/// The shader library: plain WGSL with no bindings and no entry point.
pub const SOURCE: &str = concat!(
    include_str!("format.wgsl"),
    include_str!("lanes.wgsl"),
    include_str!("convert.wgsl"),
    include_str!("round.wgsl"),
    include_str!("arithmetic.wgsl"),
    include_str!("operators.wgsl"),
    operator!("add", "demi_unusual"),
    operator!("mul", "demi_unusual"),
    operator!("div", "demi_unusual_divisor"),
    include_str!("order.wgsl"),
    functions_of_half!("bf16", "DEMI_BF16"),
    functions_of_half!("f16", "DEMI_F16"),
    with_layout!("f32_", "demi_", "DEMI_F32", "u32" -> "u32": abs(x) neg(x) relu(x)),
);
