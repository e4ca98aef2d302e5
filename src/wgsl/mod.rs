//! Exact `bf16` and `f16` arithmetic, and FP8, FP6 and FP4 conversion, for WGSL shaders, as text.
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
//! The narrow formats have conversions, with the name of the Rust type as the prefix, as in
//! `f8e4m3fn_from_bf16`:
//!
//! | Prefix | Functions |
//! |---|---|
//! | Any FP8, FP6 or FP4 | `from_f32_bits`, `from_f32`, `from_bf16`, `from_f16` |
//! | Any FP8, FP6 or FP4 | `to_f32_bits`, `to_f32`, `to_bf16`, `to_f16` |
//! | Any FP8 | `from_f32_bits_saturating`, `from_f32_bits_or_nan` |
//! | `mxfp4_` | `to_f32_bits(code, scale)`, `to_f32(code, scale)` |
//!
//! With `x4` in the prefix, as in `f4e2m1x4_to_f32`, each works on four codes that lie side by side
//! from bit 0, as [`block`](crate::block) packs them. Four `f32` or their bits are a `vec4`, and
//! four 16-bit values are a `vec2<u32>` of pairs.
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
    include_str!("narrow.wgsl"),
    four_lanes!("vec4<u32>" by "x" -> "u32" by "demi_join_four(f, y)":
        from_f32_bits from_f32_bits_saturating from_f32_bits_or_nan),
    four_lanes!("vec4<f32>" by "x" -> "u32" by "demi_join_four(f, y)": from_f32),
    four_lanes!("vec2<u32>" by "demi_split_pairs(x)" -> "u32" by "demi_join_four(f, y)":
        from_bf16 from_f16),
    four_lanes!("u32" by "demi_split_four(f, x)" -> "vec4<u32>" by "y": to_f32_bits),
    four_lanes!("u32" by "demi_split_four(f, x)" -> "vec4<f32>" by "y": to_f32),
    four_lanes!("u32" by "demi_split_four(f, x)"
        -> "vec2<u32>" by "vec2(demi_pack(y.x, y.y), demi_pack(y.z, y.w))": to_bf16 to_f16),
    functions_of_fp8!("f8e4m3fn", "DEMI_F8E4M3FN"),
    functions_of_fp8!("f8e5m2", "DEMI_F8E5M2"),
    functions_of_fp8!("f8e4m3fnuz", "DEMI_F8E4M3FNUZ"),
    functions_of_fp8!("f8e5m2fnuz", "DEMI_F8E5M2FNUZ"),
    functions_of_narrow!("f6e2m3", "DEMI_F6E2M3"),
    functions_of_narrow!("f6e3m2", "DEMI_F6E3M2"),
    functions_of_narrow!("f4e2m1", "DEMI_F4E2M1"),
);
