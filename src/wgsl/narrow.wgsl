// Conversions for the formats of a byte or less, most of which lack infinity, NaN or -0. Only the
// codes that are not numbers need care here: the numbers take the same steps as those of f16.

fn demi_largest(f: DemiFormat) -> u32 {
    let all_ones = demi_sign_bit(f) - 1u;
    let finite = all_ones - u32(f.non_finite == DEMI_NAN_AT_ALL_ONES);
    return select(finite, demi_infinity(f) - 1u, f.non_finite == DEMI_IEEE);
}

// The code after the largest number, which is infinity or NaN. With neither, that number itself.
fn demi_overflow(f: DemiFormat) -> u32 {
    return demi_largest(f) + u32(f.non_finite != DEMI_ALL_FINITE);
}

fn demi_encode(f: DemiFormat, x: u32, limit: u32) -> u32 {
    let is_nan = demi_is_nan(DEMI_F32, x);
    let nan = select(demi_overflow(f), demi_narrow_nan(f, x), f.non_finite == DEMI_IEEE);
    let code = select(demi_round_limited(f, demi_abs(DEMI_F32, x), limit, false), nan, is_nan);
    let lacks_sign = (f.non_finite == DEMI_NAN_AT_NEGATIVE_ZERO && code == 0u)
        || (f.non_finite == DEMI_ALL_FINITE && is_nan);
    return code | select(demi_narrow_sign(f, x), 0u, lacks_sign);
}

fn demi_code_from_f32_bits_saturating(f: DemiFormat, x: u32) -> u32 {
    return demi_encode(f, x, demi_largest(f));
}

fn demi_code_from_f32_bits_or_nan(f: DemiFormat, x: u32) -> u32 {
    return demi_encode(f, x, demi_overflow(f));
}

fn demi_code_from_f32_bits(f: DemiFormat, x: u32) -> u32 {
    return demi_encode(f, x, demi_largest(f) + u32(f.non_finite == DEMI_IEEE));
}

fn demi_code_to_f32_bits(f: DemiFormat, x: u32) -> u32 {
    if f.non_finite == DEMI_IEEE {
        return demi_to_f32_bits(f, x);
    }
    let is_nan = demi_abs(f, x) > demi_largest(f)
        || (f.non_finite == DEMI_NAN_AT_NEGATIVE_ZERO && demi_trim(f, x) == demi_sign_bit(f));
    let number = demi_magnitude_bits(demi_magnitude(f, x));
    return demi_f32_sign(f, x) | select(number, demi_nan(DEMI_F32), is_nan);
}

// On the terms of `demi_from_f32`.
fn demi_code_from_f32(f: DemiFormat, x: f32) -> u32 {
    return demi_code_from_f32_bits(f, bitcast<u32>(x));
}

fn demi_code_to_f32(f: DemiFormat, x: u32) -> f32 {
    return bitcast<f32>(demi_code_to_f32_bits(f, x));
}

// Widening to f32 is exact, so these round once.
fn demi_code_from_bf16(f: DemiFormat, x: u32) -> u32 {
    return demi_code_from_f32_bits(f, demi_to_f32_bits(DEMI_BF16, x));
}

fn demi_code_from_f16(f: DemiFormat, x: u32) -> u32 {
    return demi_code_from_f32_bits(f, demi_to_f32_bits(DEMI_F16, x));
}

// Both 16-bit formats hold every value, so nothing is rounded.
fn demi_code_to_bf16(f: DemiFormat, x: u32) -> u32 {
    return demi_code_to_f32_bits(f, x) >> 16u;
}

fn demi_code_to_f16(f: DemiFormat, x: u32) -> u32 {
    return demi_from_f32_bits(DEMI_F16, demi_code_to_f32_bits(f, x));
}

// Four codes that lie side by side from bit 0. Each keeps those above it, which are ignored.
fn demi_split_four(f: DemiFormat, x: u32) -> vec4<u32> {
    return vec4(x) >> (vec4(0u, 1u, 2u, 3u) * demi_width(f));
}

fn demi_join_four(f: DemiFormat, codes: vec4<u32>) -> u32 {
    let placed = codes << (vec4(0u, 1u, 2u, 3u) * demi_width(f));
    return placed.x | placed.y | placed.z | placed.w;
}

// An E2M1 code times an E8M0 scale, which is 2^(scale - 127) or NaN. The least scale and the least
// products are subnormal in f32, and the greatest products overflow, so this keeps to integers.
fn mxfp4_to_f32_bits(code: u32, scale: u32) -> u32 {
    var x = demi_decode(DEMI_F4E2M1, code);
    x.exponent += i32(scale & 0xffu) - 127;
    return select(demi_round(DEMI_F32, x), demi_nan(DEMI_F32), (scale & 0xffu) == 0xffu);
}

fn mxfp4x4_to_f32_bits(codes: u32, scale: u32) -> vec4<u32> {
    let code = demi_split_four(DEMI_F4E2M1, codes);
    return vec4(
        mxfp4_to_f32_bits(code.x, scale),
        mxfp4_to_f32_bits(code.y, scale),
        mxfp4_to_f32_bits(code.z, scale),
        mxfp4_to_f32_bits(code.w, scale),
    );
}

fn mxfp4_to_f32(code: u32, scale: u32) -> f32 {
    return bitcast<f32>(mxfp4_to_f32_bits(code, scale));
}

fn mxfp4x4_to_f32(codes: u32, scale: u32) -> vec4<f32> {
    return bitcast<vec4<f32>>(mxfp4x4_to_f32_bits(codes, scale));
}

