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
//! Every argument and result is a bit pattern in the low bits of a `u32`. Higher bits are ignored
//! in arguments and zero in results. Each function means what the Rust method of its name means.
//!
//! | Prefix | Functions |
//! |---|---|
//! | `bf16_`, `f16_` | `from_f32_bits`, `from_f32_bits_toward_zero`, `to_f32_bits` |
//! | `bf16_`, `f16_` | `add`, `sub`, `mul`, `div`, `fma` (Rust's `mul_add`), `sqrt` |
//! | `bf16_`, `f16_` | `max`, `min`, `clamp` |
//! | `bf16_`, `f16_`, `f32_` | `abs`, `neg`, `square`, `relu` |
//! | `i8_` | `relu` |
//!
//! Names that begin with `demi`, in any case, are reserved for the library's own use.

/// WGSL has no generics, so a format's functions are wrappers that pass its layout along.
macro_rules! functions_of {
    ($name:literal, $layout:literal) => {
        functions_of!($name, $layout;
            from_f32_bits(x) from_f32_bits_toward_zero(x) to_f32_bits(x)
            add(a, b) sub(a, b) mul(a, b) div(a, b) fma(a, b, c) sqrt(x) square(x)
            max(a, b) min(a, b) clamp(x, low, high) abs(x) neg(x) relu(x))
    };
    ($name:literal, $layout:literal; $($function:ident($($operand:ident),+))+) => {
        concat!($(
            "fn ", $name, "_", stringify!($function), "(",
            $(stringify!($operand), ": u32,",)+
            ") -> u32 { return demi_", stringify!($function), "(", $layout,
            $(", ", stringify!($operand),)+
            "); }\n",
        )+)
    };
}

/// The shader library: plain WGSL with no bindings and no entry point.
pub const SOURCE: &str = concat!(
    include_str!("format.wgsl"),
    include_str!("round.wgsl"),
    include_str!("arithmetic.wgsl"),
    include_str!("order.wgsl"),
    functions_of!("bf16", "DEMI_BF16"),
    functions_of!("f16", "DEMI_F16"),
    functions_of!("f32", "DEMI_F32"; abs(x) neg(x) relu(x)),
);
