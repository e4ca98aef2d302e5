// The four operators. Ordinary operands take a quick way through f32, and the others the general
// one. Every finite f16 is ordinary. A bf16 is ordinary if it is zero or from 2^-56 up to 2^56.
// So ordinary values have at most 11 bits, and are multiples of 2^-63: their sums, products and
// quotients, and short sums of their products, are zero or normal in f32.

// A sign bit in each lane that is not ordinary.
fn demi_unusual(f: DemiFormat, x: u32) -> u32 {
    if !demi_is_truncated_f32(f) {
        return demi_lanes_from(f, x, demi_infinity(f));
    }
    let tiny = demi_lanes_from(f, x, 1u) & demi_lanes_below(f, x, demi_power_of_two(f, -56));
    return tiny | demi_lanes_from(f, x, demi_power_of_two(f, 56));
}

fn demi_unusual_divisor(f: DemiFormat, x: u32) -> u32 {
    return demi_unusual(f, x) | demi_lanes_below(f, x, 1u);
}

// With exponents at most 13 apart the sum is exact. Otherwise the small term is under an eighth of
// the large one's last place. Both f32 neighbours of the sum are then within that eighth, and
// round to the large term, as the sum does.
fn demi_quick_add(f: DemiFormat, a: u32, b: u32) -> u32 {
    let sum = demi_value(f, a) + demi_value(f, b);
    // An exact zero is negative only if both terms are.
    let sign = select(a & b, ~0u, sum < 0.0) & demi_sign_bit(f);
    return sign | demi_narrow(f, demi_magnitude_bits(sum), false);
}

// The product has at most 22 bits, so it is exact.
fn demi_quick_mul(f: DemiFormat, a: u32, b: u32) -> u32 {
    let product = demi_magnitude(f, a) * demi_magnitude(f, b);
    return ((a ^ b) & demi_sign_bit(f)) | demi_narrow(f, demi_magnitude_bits(product), false);
}

// The format's values and midpoints lie on a grid of numbers with one bit more, whose step is at
// least 4096 ULP of f32. Division errs by at most 2.5 ULP, so the exact quotient is less than a
// step from `near`, the grid point nearest to the estimate. Multiplying back takes at most 23
// bits, so it is exact and tells the side. The next f32 on that side rounds as the quotient does.
// A zero dividend is set apart: an ULP at zero may be 2^-126, which bf16 does not round away.
fn demi_quick_div(f: DemiFormat, a: u32, b: u32) -> u32 {
    let x = demi_magnitude(f, a);
    let y = demi_magnitude(f, b);
    let step = 1u << (22u - f.fraction_bits);
    let near = (demi_magnitude_bits(x / y) + step / 2u) & ~(step - 1u);
    let back = bitcast<f32>(near) * y;
    let quotient = select(near + u32(back < x) - u32(back > x), 0u, x == 0.0);
    return ((a ^ b) & demi_sign_bit(f)) | demi_narrow(f, quotient, false);
}

fn demi_sub(f: DemiFormat, a: u32, b: u32) -> u32 {
    return demi_add(f, a, demi_neg(f, b));
}

fn demi_packed_sub(f: DemiFormat, a: u32, b: u32) -> u32 {
    return demi_packed_add(f, a, demi_packed_neg(f, b));
}

fn demi_square(f: DemiFormat, x: u32) -> u32 {
    return demi_mul(f, x, x);
}

fn demi_packed_square(f: DemiFormat, x: u32) -> u32 {
    return demi_packed_mul(f, x, x);
}

