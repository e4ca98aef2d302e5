// Arithmetic on the fields of a number, which is right for every input.

// x + y, rounded to odd. Each significand has at most 22 bits.
//
// With both at bit 29 their low 8 bits are zero, so aligning loses bits only in a shift by more
// than 8. The larger term is then even, which keeps the sum odd, and the sum keeps at least
// 29 bits. It is always below 2^31. With significands of up to 30 bits it is still within one
// unit of bit 0.
fn demi_sum(x: DemiNumber, y: DemiNumber) -> DemiNumber {
    var large = demi_normalize(x, 29u);
    var small = demi_normalize(y, 29u);
    if small.exponent > large.exponent {
        let larger = small;
        small = large;
        large = larger;
    }
    let shift = u32(min(large.exponent - small.exponent, 31));
    let cut = small.significand >> shift;
    let aligned = i32(cut | u32((cut << shift) != small.significand));
    let total = i32(large.significand) + select(-aligned, aligned, x.negative == y.negative);
    // An exact zero is negative only if both terms are.
    let negative = select(large.negative != (total < 0), x.negative && y.negative, total == 0);
    return DemiNumber(negative, u32(abs(total)), large.exponent);
}

// Exact: two significands of at most 11 bits give at most 22.
fn demi_product(f: DemiFormat, a: u32, b: u32) -> DemiNumber {
    let x = demi_decode(f, a);
    let y = demi_decode(f, b);
    let significand = x.significand * y.significand;
    return DemiNumber(x.negative != y.negative, significand, x.exponent + y.exponent);
}

fn demi_general_add(f: DemiFormat, a: u32, b: u32) -> u32 {
    if demi_is_finite(f, a) && demi_is_finite(f, b) {
        return demi_round(f, demi_sum(demi_decode(f, a), demi_decode(f, b)));
    }
    if demi_is_nan(f, a) || demi_is_nan(f, b) || demi_trim(f, a) == demi_neg(f, b) {
        return demi_nan(f);
    }
    return demi_trim(f, select(a, b, demi_is_finite(f, a)));
}

fn demi_general_mul(f: DemiFormat, a: u32, b: u32) -> u32 {
    if demi_is_finite(f, a) && demi_is_finite(f, b) {
        return demi_round(f, demi_product(f, a, b));
    }
    if demi_is_nan(f, a) || demi_is_nan(f, b) || demi_is_zero(f, a) || demi_is_zero(f, b) {
        return demi_nan(f);
    }
    return demi_with_sign(f, demi_is_negative(f, a ^ b), demi_infinity(f));
}

fn demi_fma(f: DemiFormat, a: u32, b: u32, c: u32) -> u32 {
    if !demi_is_finite(f, a) || !demi_is_finite(f, b) {
        return demi_general_add(f, demi_general_mul(f, a, b), c);
    }
    if !demi_is_finite(f, c) {
        // The exact product is finite, however large, so it changes nothing.
        return demi_general_add(f, 0u, c);
    }
    return demi_round(f, demi_sum(demi_product(f, a, b), demi_decode(f, c)));
}

fn demi_general_div(f: DemiFormat, a: u32, b: u32) -> u32 {
    let negative = demi_is_negative(f, a ^ b);
    if !demi_is_finite(f, a) || !demi_is_finite(f, b) || demi_is_zero(f, b) {
        // Equal magnitudes are 0 / 0 or infinity / infinity here.
        if demi_is_nan(f, a) || demi_is_nan(f, b) || demi_abs(f, a) == demi_abs(f, b) {
            return demi_nan(f);
        }
        return demi_with_sign(f, negative, select(0u, demi_infinity(f), demi_is_finite(f, b)));
    }
    // 31 bits over at most 11 leave a quotient of at least 20, rounded to odd by its remainder.
    let x = demi_normalize(demi_decode(f, a), 30u);
    let y = demi_decode(f, b);
    let quotient = x.significand / y.significand;
    let inexact = u32(quotient * y.significand != x.significand);
    return demi_round(f, DemiNumber(negative, quotient | inexact, x.exponent - y.exponent));
}

fn demi_sqrt(f: DemiFormat, a: u32) -> u32 {
    if demi_is_zero(f, a) || demi_trim(f, a) == demi_infinity(f) {
        return demi_trim(f, a);
    }
    if demi_is_nan(f, a) || demi_is_negative(f, a) {
        return demi_nan(f);
    }
    // With an even exponent the radicand is in 2^28..2^30. It has at most 11 significant bits, so
    // f32 holds it. `sqrt` is within 2 ULP and 2.5 more, which is under 1/64 here, so the exact
    // root is less than 1 from `near`, however the half is added.
    let x = demi_normalize(demi_decode(f, a), 28u);
    let radicand = x.significand << u32(x.exponent & 1);
    let near = u32(sqrt(f32(radicand)) + 0.5);
    let twice = 2u * near + u32(near * near < radicand) - u32(near * near > radicand);
    return demi_round(f, DemiNumber(false, twice, (x.exponent >> 1u) - 1));
}

// From the top 29 or 30 bits of the 48-bit square, rounded to odd. Every operand is read as a
// normal number: a subnormal's square still rounds to zero, and an infinity's overflows.
fn f32_square(a: u32) -> u32 {
    let high = ((a >> 9u) & 0x3fffu) | 0x4000u;
    let low = a & 0x1ffu;
    let top = high * high + ((2u * high * low + ((low * low) >> 9u)) >> 9u);
    let shift = 2u - (top >> 29u);
    // The other 18 bits are zero only if `low` is.
    let significand = (top << shift) | min(low, 1u);
    let exponent = 2 * (i32((a >> 23u) & 0xffu) - 150) + 18 - i32(shift);
    let square = demi_round_normalized(DEMI_F32, DemiNumber(false, significand, exponent));
    return select(square, demi_nan(DEMI_F32), demi_is_nan(DEMI_F32, a));
}

