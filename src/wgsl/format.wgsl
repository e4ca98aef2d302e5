// demifloat's shader library: floating-point arithmetic on bit patterns.
//
// Why it is exact on every device. Most of it uses bool, u32 and i32, whose operations the WGSL
// specification defines to the bit, and it stays clear of their special cases:
// - `+`, `-` and `*` wrap modulo 2^32: comments give the bounds that keep them from wrapping;
// - a shift count is taken modulo 32: every count is below 32;
// - division by zero gives the dividend: zero divisors are dealt with first;
// - `firstLeadingBit(0u)` gives all ones: it is never given zero.
//
// The rest uses f32. The specification's section "Floating Point Evaluation" lets a device:
// - assume that NaN, infinity and overflow never occur. Integer tests keep them out of f32;
// - flush subnormals, even inside a bitcast. No f32 that decides a result is subnormal;
// - ignore the sign of zero. The sign of a result is worked out in integers;
// - round to either neighbour. But a "correctly rounded" result that f32 can hold must be exact.
//   Where one may be inexact, a comment shows that both neighbours lead to the same bits;
// - reassociate and fuse. Wherever one f32 operation feeds another, a comment covers it.
// Nothing here uses f16, or the built-ins that pack to it.

// Arithmetic takes up to 10 fraction bits; everything else takes f32 too. All but the conversions
// of narrow formats take infinity and NaN to be where IEEE 754 has them.
struct DemiFormat {
    exponent_bits: u32,
    fraction_bits: u32,
    bias: i32,
    non_finite: u32,
}

const DEMI_IEEE = 0u;
const DEMI_NAN_AT_ALL_ONES = 1u;
const DEMI_NAN_AT_NEGATIVE_ZERO = 2u;
const DEMI_ALL_FINITE = 3u;

const DEMI_F32 = DemiFormat(8u, 23u, 127, DEMI_IEEE);
const DEMI_BF16 = DemiFormat(8u, 7u, 127, DEMI_IEEE);
const DEMI_F16 = DemiFormat(5u, 10u, 15, DEMI_IEEE);
const DEMI_F8E4M3FN = DemiFormat(4u, 3u, 7, DEMI_NAN_AT_ALL_ONES);
const DEMI_F8E5M2 = DemiFormat(5u, 2u, 15, DEMI_IEEE);
const DEMI_F8E4M3FNUZ = DemiFormat(4u, 3u, 8, DEMI_NAN_AT_NEGATIVE_ZERO);
const DEMI_F8E5M2FNUZ = DemiFormat(5u, 2u, 16, DEMI_NAN_AT_NEGATIVE_ZERO);
const DEMI_F6E2M3 = DemiFormat(2u, 3u, 1, DEMI_ALL_FINITE);
const DEMI_F6E3M2 = DemiFormat(3u, 2u, 3, DEMI_ALL_FINITE);
const DEMI_F4E2M1 = DemiFormat(2u, 1u, 1, DEMI_ALL_FINITE);

fn demi_width(f: DemiFormat) -> u32 {
    return 1u + f.exponent_bits + f.fraction_bits;
}

// Whether a value's bits are the top bits of the equal f32.
fn demi_is_truncated_f32(f: DemiFormat) -> bool {
    return f.exponent_bits == DEMI_F32.exponent_bits;
}

fn demi_sign_bit(f: DemiFormat) -> u32 {
    return 1u << (f.exponent_bits + f.fraction_bits);
}

fn demi_fraction_mask(f: DemiFormat) -> u32 {
    return (1u << f.fraction_bits) - 1u;
}

fn demi_infinity(f: DemiFormat) -> u32 {
    return ((1u << f.exponent_bits) - 1u) << f.fraction_bits;
}

fn demi_nan(f: DemiFormat) -> u32 {
    return demi_infinity(f) | (1u << (f.fraction_bits - 1u));
}

// The bits of 2^exponent, which must be normal.
fn demi_power_of_two(f: DemiFormat, exponent: i32) -> u32 {
    return u32(exponent + f.bias) << f.fraction_bits;
}

fn demi_with_sign(f: DemiFormat, negative: bool, magnitude: u32) -> u32 {
    return select(0u, demi_sign_bit(f), negative) | magnitude;
}

fn demi_is_negative(f: DemiFormat, x: u32) -> bool {
    return (x & demi_sign_bit(f)) != 0u;
}

fn demi_abs(f: DemiFormat, x: u32) -> u32 {
    return x & (demi_sign_bit(f) - 1u);
}

fn demi_neg(f: DemiFormat, x: u32) -> u32 {
    return demi_trim(f, x ^ demi_sign_bit(f));
}

// `x` without the bits above its sign.
fn demi_trim(f: DemiFormat, x: u32) -> u32 {
    return x & (demi_sign_bit(f) | (demi_sign_bit(f) - 1u));
}

fn demi_is_zero(f: DemiFormat, x: u32) -> bool {
    return demi_abs(f, x) == 0u;
}

fn demi_is_finite(f: DemiFormat, x: u32) -> bool {
    return demi_abs(f, x) < demi_infinity(f);
}

fn demi_is_nan(f: DemiFormat, x: u32) -> bool {
    return demi_abs(f, x) > demi_infinity(f);
}

