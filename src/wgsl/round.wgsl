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
        i32(max(biased, 1u)) - demi_bias(f) - i32(f.fraction_bits),
    );
}

// The same number with its leading one moved up to bit `top`, which must not be below it.
// Zero gets an exponent under that of any other number.
fn demi_normalize(x: DemiNumber, top: u32) -> DemiNumber {
    if x.significand == 0u {
        return DemiNumber(x.negative, 0u, -1000);
    }
    let shift = top - firstLeadingBit(x.significand);
    return DemiNumber(x.negative, x.significand << shift, x.exponent - i32(shift));
}

// The library's only rounding. The significand must be below 2^31.
fn demi_encode(f: DemiFormat, number: DemiNumber, toward_zero: bool) -> u32 {
    let x = demi_normalize(number, 30u);
    let biased = x.exponent + 30 + demi_bias(f);
    // A subnormal keeps one bit fewer for each binade below the normal range.
    let dropped = 30u - f.fraction_bits + u32(max(1 - biased, 0));
    if dropped > 31u {
        // Less than half of the smallest subnormal.
        return demi_with_sign(f, x.negative, 0u);
    }
    // Just under half a unit, or half if that makes a tie even. At most 2^30, so the sum fits.
    let to_nearest = (1u << (dropped - 1u)) - 1u + ((x.significand >> dropped) & 1u);
    let kept = (x.significand + select(to_nearest, 0u, toward_zero)) >> dropped;
    // The leading one of `kept` adds one to the exponent field, and a carry out of it one more.
    // The clamp keeps the sum at or below the sign bit.
    let field = u32(clamp(biased, 1, 2 * demi_bias(f) + 1) - 1);
    let largest = demi_infinity(f) - u32(toward_zero);
    return demi_with_sign(f, x.negative, min((field << f.fraction_bits) + kept, largest));
}

fn demi_round(f: DemiFormat, x: DemiNumber) -> u32 {
    return demi_encode(f, x, false);
}

fn demi_convert(old: DemiFormat, f: DemiFormat, x: u32, toward_zero: bool) -> u32 {
    if demi_is_finite(old, x) {
        return demi_encode(f, demi_decode(old, x), toward_zero);
    }
    // NaN keeps its sign and the top of its payload, and becomes quiet.
    let payload = (x << (32u - old.fraction_bits)) >> (32u - f.fraction_bits);
    let magnitude = select(demi_infinity(f), demi_nan(f) | payload, demi_is_nan(old, x));
    return demi_with_sign(f, demi_is_negative(old, x), magnitude);
}

fn demi_from_f32_bits(f: DemiFormat, x: u32) -> u32 {
    return demi_convert(DEMI_F32, f, x, false);
}

fn demi_from_f32_bits_toward_zero(f: DemiFormat, x: u32) -> u32 {
    return demi_convert(DEMI_F32, f, x, true);
}

fn demi_to_f32_bits(f: DemiFormat, x: u32) -> u32 {
    return demi_convert(f, DEMI_F32, x, false);
}

