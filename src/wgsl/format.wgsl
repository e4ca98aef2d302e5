// demifloat's shader library: floating-point arithmetic on bit patterns.
//
// Why it is exact on every device. WGSL lets a floating-point operation round to either
// neighbour, flush subnormals (even inside a bitcast), ignore the sign of zero, be reassociated,
// and assume that NaN and infinity never occur. So no value in this library has a floating-point
// type. It uses bool, u32 and i32 alone, whose operations the specification defines to the bit,
// and it stays clear of their special cases:
// - `+`, `-` and `*` wrap modulo 2^32: comments give the bounds that keep them from wrapping;
// - a shift count is taken modulo 32: every count is below 32;
// - division by zero gives the dividend: zero divisors are dealt with first;
// - `firstLeadingBit(0u)` gives all ones: zero is dealt with first.

// An IEEE 754 layout. Arithmetic takes up to 10 fraction bits; everything else takes f32 too.
struct DemiFormat {
    exponent_bits: u32,
    fraction_bits: u32,
}

const DEMI_BF16 = DemiFormat(8u, 7u);
const DEMI_F16 = DemiFormat(5u, 10u);
const DEMI_F32 = DemiFormat(8u, 23u);

fn demi_bias(f: DemiFormat) -> i32 {
    return i32(1u << (f.exponent_bits - 1u)) - 1;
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
    return demi_with_sign(f, !demi_is_negative(f, x), demi_abs(f, x));
}

// `x` without the bits above its sign.
fn demi_trim(f: DemiFormat, x: u32) -> u32 {
    return (x & demi_sign_bit(f)) | demi_abs(f, x);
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

