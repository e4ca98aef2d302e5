// The number significand * 2^exponent, with its sign.
//
// A result too long for the significand is cut short, and bit 0 is set if anything was lost
// ("rounded to odd"). While the significand has two more bits than the format keeps, all the
// format's values and midpoints are even here. The odd stand-in then lies between the same two of
// them as the exact result, and rounds as it would.
struct DemiNumber {
    negative: bool,
    significand: u32,
    exponent: i32,
}

// Exact for every finite `x`.
fn demi_decode(f: DemiFormat, x: u32) -> DemiNumber {
    let biased = demi_abs(f, x) >> f.fraction_bits;
    return DemiNumber(
        demi_is_negative(f, x),
        (x & demi_fraction_mask(f)) | (u32(biased != 0u) << f.fraction_bits),
        i32(max(biased, 1u)) - f.bias - i32(f.fraction_bits),
    );
}

// The same number with its leading one moved up to bit `top`, which must not be below it.
// Zero gets an exponent under that of any other number.
fn demi_normalize(x: DemiNumber, top: u32) -> DemiNumber {
    let shift = top - firstLeadingBit(x.significand | 1u);
    let exponent = select(x.exponent - i32(shift), -1000, x.significand == 0u);
    return DemiNumber(x.negative, x.significand << shift, exponent);
}

// x / 2^count, to nearest with ties to even. `x` must be below 2^31, and `count` from 1 to 31.
fn demi_shift_to_nearest(x: u32, count: u32) -> u32 {
    // Add just under half a unit, or half if that makes a tie even. At most 2^30, so the sum fits.
    return (x + (1u << (count - 1u)) - 1u + ((x >> count) & 1u)) >> count;
}

// To nearest, with ties to even. The significand must be below 2^31.
fn demi_round(f: DemiFormat, x: DemiNumber) -> u32 {
    return demi_round_normalized(f, demi_normalize(x, 30u));
}

fn demi_round_normalized(f: DemiFormat, x: DemiNumber) -> u32 {
    let biased = x.exponent + 30 + f.bias;
    // A subnormal keeps one bit fewer for each binade below the normal range.
    let dropped = 30u - f.fraction_bits + u32(max(1 - biased, 0));
    // With more than 31 bits to drop, the number is less than half of the smallest subnormal.
    let kept = select(demi_shift_to_nearest(x.significand, min(dropped, 31u)), 0u, dropped > 31u);
    // The leading one of `kept` adds one to the exponent field, and a carry out of it one more.
    // The clamp keeps the sum at or below the sign bit.
    let field = u32(clamp(biased, 1, 2 * f.bias + 1) - 1);
    return demi_with_sign(f, x.negative, min((field << f.fraction_bits) + kept, demi_infinity(f)));
}

