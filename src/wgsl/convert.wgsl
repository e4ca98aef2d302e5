// To and from f32. A format with f32's exponent needs integers alone. In a narrower one every
// nonzero value is a normal f32, so f32 operations can deal with its subnormals, with no branch.

// |x|, exactly. `x` must be finite, and if its format has f32's exponent, not subnormal.
fn demi_magnitude(f: DemiFormat, x: u32) -> f32 {
    let fields = demi_abs(f, x) << (23u - f.fraction_bits);
    if demi_is_truncated_f32(f) {
        return bitcast<f32>(fields);
    }
    // This is |x| if that is normal. A subnormal gains a leading one: (|x| + least) / 2.
    let rebiased = bitcast<f32>(fields + demi_power_of_two(DEMI_F32, -f.bias));
    let least = bitcast<f32>(demi_power_of_two(DEMI_F32, 1 - f.bias));
    // For a subnormal the second argument is the smaller, and exact in any order of evaluation.
    // For a normal number it is at least the first, and no rounding can take it below that.
    return min(rebiased, 2.0 * rebiased - least);
}

fn demi_magnitude_bits(x: f32) -> u32 {
    return demi_abs(DEMI_F32, bitcast<u32>(x));
}

// The sign of `x`, where f32 has it.
fn demi_f32_sign(f: DemiFormat, x: u32) -> u32 {
    return (x << (31u - f.exponent_bits - f.fraction_bits)) & demi_sign_bit(DEMI_F32);
}

// `x` itself, on the terms of `demi_magnitude`. A zero may lose its sign.
fn demi_value(f: DemiFormat, x: u32) -> f32 {
    return bitcast<f32>(bitcast<u32>(demi_magnitude(f, x)) | demi_f32_sign(f, x));
}

// The sign of an f32's bits, where the format has it.
fn demi_narrow_sign(f: DemiFormat, x: u32) -> u32 {
    return (x >> (31u - f.exponent_bits - f.fraction_bits)) & demi_sign_bit(f);
}

// Rounds the bits of an f32 that has no sign, to nearest even or toward zero, for a format with a
// narrower exponent. The code `limit` is read as a normal number, and nothing gets a higher one.
fn demi_round_limited(f: DemiFormat, magnitude: u32, limit: u32, toward_zero: bool) -> u32 {
    let dropped = 23u - f.fraction_bits;
    // Rounding keeps order, so the limit can come first. It keeps infinity and NaN out of f32.
    let limited = min(magnitude, (limit << dropped) + demi_power_of_two(DEMI_F32, -f.bias));
    let least = demi_power_of_two(DEMI_F32, 1 - f.bias);
    let binade = max(limited & demi_infinity(DEMI_F32), least);
    // Scaling by a power of two is exact, and counts the format's units in this binade. A
    // subnormal f32 gives far less than one unit, flushed or not.
    let scale = bitcast<f32>(((254u + f.fraction_bits) << 23u) - binade);
    let units = bitcast<f32>(limited) * scale;
    // The specification defines `round` to break ties to even. Adding 2^23 to the whole number is
    // exact, and leaves it in the fraction bits.
    let whole = select(round(units), trunc(units), toward_zero);
    let kept = bitcast<u32>(whole + 8388608.0) - demi_power_of_two(DEMI_F32, 23);
    // The leading one of `kept` adds one to the exponent field, and a carry out of it one more.
    return ((binade - least) >> dropped) + kept;
}

// Rounds the bits of an f32 that has no sign and is not NaN: to nearest even, or toward zero.
fn demi_narrow(f: DemiFormat, magnitude: u32, toward_zero: bool) -> u32 {
    let dropped = 23u - f.fraction_bits;
    if demi_is_truncated_f32(f) {
        return select(demi_shift_to_nearest(magnitude, dropped), magnitude >> dropped, toward_zero);
    }
    let bits = demi_round_limited(f, magnitude, demi_infinity(f), toward_zero);
    let overflowed = bits == demi_infinity(f) && demi_is_finite(DEMI_F32, magnitude);
    return bits - u32(toward_zero && overflowed);
}

// NaN keeps the top of its payload, and becomes quiet.
fn demi_narrow_nan(f: DemiFormat, x: u32) -> u32 {
    return demi_nan(f) | demi_abs(f, x >> (23u - f.fraction_bits));
}

fn demi_convert(f: DemiFormat, x: u32, toward_zero: bool) -> u32 {
    let magnitude = demi_abs(DEMI_F32, x);
    let number = demi_narrow(f, min(magnitude, demi_infinity(DEMI_F32)), toward_zero);
    return demi_narrow_sign(f, x) | select(number, demi_narrow_nan(f, x), demi_is_nan(DEMI_F32, x));
}

fn demi_from_f32_bits(f: DemiFormat, x: u32) -> u32 {
    return demi_convert(f, x, false);
}

fn demi_from_f32_bits_toward_zero(f: DemiFormat, x: u32) -> u32 {
    return demi_convert(f, x, true);
}

fn demi_to_f32_bits(f: DemiFormat, x: u32) -> u32 {
    let shift = 23u - f.fraction_bits;
    if demi_is_truncated_f32(f) {
        return x << shift;
    }
    // Given an infinity or NaN of a narrower format, `demi_magnitude` is finite, and goes unused.
    let finite = demi_magnitude_bits(demi_magnitude(f, x));
    let other = demi_infinity(DEMI_F32) | (demi_abs(f, x) << shift);
    return demi_f32_sign(f, x) | select(other, finite, demi_is_finite(f, x));
}

// A value of type f32 is only certain to survive a bitcast if it is normal.
fn demi_from_f32(f: DemiFormat, x: f32) -> u32 {
    return demi_from_f32_bits(f, bitcast<u32>(x));
}

fn demi_to_f32(f: DemiFormat, x: u32) -> f32 {
    return bitcast<f32>(demi_to_f32_bits(f, x));
}

