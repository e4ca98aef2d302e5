// These functions return one of their operands or zero, so nothing is rounded.

// Magnitudes are ordered as their bit patterns are. This extends that to signs, with -0 below +0.
fn demi_rank(f: DemiFormat, x: u32) -> i32 {
    let magnitude = i32(demi_abs(f, x));
    return select(magnitude, ~magnitude, demi_is_negative(f, x));
}

// IEEE 754's `<`: false for NaN, and between zeros.
fn demi_less(f: DemiFormat, a: u32, b: u32) -> bool {
    let ordered = !demi_is_nan(f, a) && !demi_is_nan(f, b);
    return ordered && !demi_is_zero(f, a | b) && demi_rank(f, a) < demi_rank(f, b);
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

// A shader cannot panic: the caller sees to it that low <= high.
fn demi_clamp(f: DemiFormat, x: u32, low: u32, high: u32) -> u32 {
    return demi_trim(f, select(select(x, high, demi_less(f, high, x)), low, demi_less(f, x, low)));
}

fn demi_relu(f: DemiFormat, x: u32) -> u32 {
    return select(demi_trim(f, x), 0u, demi_is_negative(f, x) && !demi_is_nan(f, x));
}

fn i8_relu(x: u32) -> u32 {
    return select(x & 0x7fu, 0u, (x & 0x80u) != 0u);
}

