// Comparisons, and functions that return one of their operands. Nothing is rounded.

// Magnitudes are ordered as their bit patterns are. This extends that to signs, with -0 below +0.
fn demi_rank(f: DemiFormat, x: u32) -> i32 {
    let magnitude = i32(demi_abs(f, x));
    return select(magnitude, ~magnitude, demi_is_negative(f, x));
}

fn demi_are_numbers(f: DemiFormat, a: u32, b: u32) -> bool {
    return max(demi_abs(f, a), demi_abs(f, b)) <= demi_infinity(f);
}

// As in IEEE 754, the zeros are equal, and NaN makes every comparison false but `ne`.
fn demi_eq(f: DemiFormat, a: u32, b: u32) -> bool {
    return demi_is_zero(f, a | b) || (demi_trim(f, a ^ b) == 0u && !demi_is_nan(f, a));
}

fn demi_lt(f: DemiFormat, a: u32, b: u32) -> bool {
    let zeros = demi_is_zero(f, a | b);
    return demi_are_numbers(f, a, b) && !zeros && demi_rank(f, a) < demi_rank(f, b);
}

fn demi_le(f: DemiFormat, a: u32, b: u32) -> bool {
    return demi_are_numbers(f, a, b) && !demi_lt(f, b, a);
}

fn demi_ne(f: DemiFormat, a: u32, b: u32) -> bool {
    return !demi_eq(f, a, b);
}

fn demi_gt(f: DemiFormat, a: u32, b: u32) -> bool {
    return demi_lt(f, b, a);
}

fn demi_ge(f: DemiFormat, a: u32, b: u32) -> bool {
    return demi_le(f, b, a);
}

// `b` if it is preferred and a number, or if `a` is NaN.
fn demi_choose_number(f: DemiFormat, a: u32, b: u32, prefer_b: bool) -> u32 {
    return demi_trim(f, select(a, b, demi_is_nan(f, a) || (prefer_b && !demi_is_nan(f, b))));
}

fn demi_max(f: DemiFormat, a: u32, b: u32) -> u32 {
    return demi_choose_number(f, a, b, demi_rank(f, b) > demi_rank(f, a));
}

fn demi_min(f: DemiFormat, a: u32, b: u32) -> u32 {
    return demi_choose_number(f, a, b, demi_rank(f, b) < demi_rank(f, a));
}

// `b` if it is NaN, or if it is preferred and `a` is a number.
fn demi_choose_nan(f: DemiFormat, a: u32, b: u32, prefer_b: bool) -> u32 {
    return demi_trim(f, select(a, b, demi_is_nan(f, b) || (prefer_b && !demi_is_nan(f, a))));
}

fn demi_maximum(f: DemiFormat, a: u32, b: u32) -> u32 {
    return demi_choose_nan(f, a, b, demi_rank(f, b) > demi_rank(f, a));
}

fn demi_minimum(f: DemiFormat, a: u32, b: u32) -> u32 {
    return demi_choose_nan(f, a, b, demi_rank(f, b) < demi_rank(f, a));
}

// A shader cannot panic: the caller sees to it that low <= high.
fn demi_clamp(f: DemiFormat, x: u32, low: u32, high: u32) -> u32 {
    return demi_trim(f, select(select(x, high, demi_lt(f, high, x)), low, demi_lt(f, x, low)));
}

