// A sum of elements, or of products of two. A partial result is the sign, significand and exponent
// of a DemiNumber, which cannot overflow or underflow, and flags for the terms that are not finite.
//
// The error, in units of 2^-24 of the sum of the terms' magnitudes: products are exact. A leaf's
// 31 additions in f32 cost at most 62 in any order and rounding direction, and rounding the result
// 1. Each merge costs at most 1/16, and no term passes through as many as 1,000.

const PLUS_INFINITY = 1u;
const MINUS_INFINITY = 2u;
const NOT_A_NUMBER = PLUS_INFINITY | MINUS_INFINITY;

fn partial_of(x: DemiNumber, flags: u32) -> vec4<u32> {
    return vec4(u32(x.negative), x.significand, bitcast<u32>(x.exponent), flags);
}

fn number_of(x: vec4<u32>) -> DemiNumber {
    return DemiNumber(x.x != 0u, x.y, bitcast<i32>(x.z));
}

fn merge(x: vec4<u32>, y: vec4<u32>) -> vec4<u32> {
    let sum = demi_sum(number_of(x), number_of(y));
    // One bit less leaves room for the next carry.
    return partial_of(DemiNumber(sum.negative, sum.significand >> 1u, sum.exponent + 1), x.w | y.w);
}

// A plain sum multiplies by one, which the compiler removes.
fn factors(first: u32, i: u32, whole: bool) -> vec4<u32> {
    if ARRAY_ARITY == 1u {
        return vec4(demi_splat(FORMAT, demi_power_of_two(FORMAT, 0)));
    }
    return padded(1u, first, i, whole, 0u);
}

fn general_term(a: u32, b: u32) -> vec4<u32> {
    if demi_is_finite(FORMAT, a) && demi_is_finite(FORMAT, b) {
        return partial_of(demi_product(FORMAT, a, b), 0u);
    }
    let term = demi_general_mul(FORMAT, a, b);
    let infinity = select(PLUS_INFINITY, MINUS_INFINITY, demi_is_negative(FORMAT, term));
    return vec4(0u, 0u, 0u, select(infinity, NOT_A_NUMBER, demi_is_nan(FORMAT, term)));
}

fn general_leaf(first: u32) -> vec4<u32> {
    var total = vec4(0u);
    for (var i = 0u; i < ARRAY_UNROLL; i++) {
        var a = padded(0u, first, i, false, 0u);
        var b = factors(first, i, false);
        for (var word = 0u; word < 4u; word++) {
            let pair = merge(general_term(a.x, b.x), general_term(a.x >> 16u, b.x >> 16u));
            total = merge(total, pair);
            a = a.yzwx;
            b = b.yzwx;
        }
    }
    return total;
}

fn quick_pair(a: u32, b: u32) -> f32 {
    let high = demi_value(FORMAT, a >> 16u) * demi_value(FORMAT, b >> 16u);
    return demi_value(FORMAT, a) * demi_value(FORMAT, b) + high;
}

fn unusual_in(x: vec4<u32>) -> u32 {
    return demi_unusual(FORMAT, x.x) | demi_unusual(FORMAT, x.y)
        | demi_unusual(FORMAT, x.z) | demi_unusual(FORMAT, x.w);
}

// If an operand is not ordinary, the sum is indeterminate, and goes unused.
struct QuickSum {
    sum: f32,
    unusual: u32,
}

fn quick_vector(before: QuickSum, first: u32, i: u32, whole: bool) -> QuickSum {
    let a = padded(0u, first, i, whole, 0u);
    let b = factors(first, i, whole);
    let sum = quick_pair(a.x, b.x) + quick_pair(a.y, b.y)
        + quick_pair(a.z, b.z) + quick_pair(a.w, b.w);
    return QuickSum(before.sum + sum, before.unusual | unusual_in(a) | unusual_in(b));
}

fn leaf(first: u32, whole: bool) -> vec4<u32> {
    var quick = quick_vector(QuickSum(), first, 0u, whole);
    quick = quick_vector(quick, first, 1u, whole);
    quick = quick_vector(quick, first, 2u, whole);
    quick = quick_vector(quick, first, 3u, whole);
    if quick.unusual != 0u {
        return general_leaf(first);
    }
    return partial_of(demi_decode(DEMI_F32, bitcast<u32>(quick.sum)), 0u);
}

fn finish(total: vec4<u32>) -> u32 {
    let infinity = demi_with_sign(DEMI_F32, total.w == MINUS_INFINITY, demi_infinity(DEMI_F32));
    let other = select(infinity, demi_nan(DEMI_F32), total.w == NOT_A_NUMBER);
    return select(other, demi_round(DEMI_F32, number_of(total)), total.w == 0u);
}
