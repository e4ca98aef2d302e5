// (a + b) / 2 in bf16, with one rounding and no overflow on the way.
fn op(a: u32, b: u32) -> u32 {
    const HALF = 0x3f00u;
    // Halving is exact from the second binade on, and the fma rounds once.
    if bf16_abs(b) >= 0x0100u {
        return bf16_fma(a, HALF, bf16_mul(b, HALF));
    }
    if bf16_abs(a) >= 0x0100u {
        return bf16_fma(b, HALF, bf16_mul(a, HALF));
    }
    // Both are tiny. Their sum can need a ninth bit, which is only lost where halving is exact.
    return bf16_mul(bf16_add(a, b), HALF);
}
