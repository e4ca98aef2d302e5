// Work on all the elements that are packed in a word at once.

// Both halves must be below 2^16.
fn demi_pack(low: u32, high: u32) -> u32 {
    return low | (high << 16u);
}

// Four 16-bit values. The first of each pair keeps the second above it, which is ignored.
fn demi_split_pairs(pairs: vec2<u32>) -> vec4<u32> {
    return pairs.xxyy >> vec4(0u, 16u, 0u, 16u);
}

// `x` in every lane.
fn demi_splat(f: DemiFormat, x: u32) -> u32 {
    return x * (0xffffffffu / demi_trim(f, 0xffffffffu));
}

fn demi_packed_abs(f: DemiFormat, x: u32) -> u32 {
    return x & ~demi_splat(f, demi_sign_bit(f));
}

fn demi_packed_neg(f: DemiFormat, x: u32) -> u32 {
    return x ^ demi_splat(f, demi_sign_bit(f));
}

// A sign bit in each lane whose magnitude is at least `limit`. No sum carries out of its lane.
fn demi_lanes_from(f: DemiFormat, x: u32, limit: u32) -> u32 {
    let sums = demi_packed_abs(f, x) + demi_splat(f, demi_sign_bit(f) - limit);
    return sums & demi_splat(f, demi_sign_bit(f));
}

// A sign bit in each lane whose magnitude is less than `limit`.
fn demi_lanes_below(f: DemiFormat, x: u32, limit: u32) -> u32 {
    return demi_packed_neg(f, demi_lanes_from(f, x, limit));
}

// `x` with zero in each lane where `signs` has its one bit, `top` places up.
fn demi_clear_lanes(x: u32, signs: u32, top: u32) -> u32 {
    return x & ~(signs | (signs - (signs >> top)));
}

fn demi_packed_relu(f: DemiFormat, x: u32) -> u32 {
    let negative_numbers = x & demi_lanes_below(f, x, demi_infinity(f) + 1u);
    return demi_clear_lanes(x, negative_numbers, f.exponent_bits + f.fraction_bits);
}

fn demi_relu(f: DemiFormat, x: u32) -> u32 {
    return demi_trim(f, demi_packed_relu(f, x));
}

fn i8x4_relu(x: u32) -> u32 {
    return demi_clear_lanes(x, x & 0x80808080u, 7u);
}

fn i8_relu(x: u32) -> u32 {
    return i8x4_relu(x) & 0xffu;
}

