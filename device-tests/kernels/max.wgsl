// The greatest element. A partial result is its key: an unsigned number in the top half of a word
// that sorts as the element does, with -0 below +0 and every NaN below -Inf.

// Flipping bits puts the positive NaNs on top. This wraps them round to the bottom.
fn wrap() -> u32 {
    return demi_fraction_mask(FORMAT) << 16u;
}

// Of the element in the top half. The bottom half can only break ties.
fn keys(x: vec4<u32>) -> vec4<u32> {
    let flip = bitcast<vec4<u32>>(bitcast<vec4<i32>>(x) >> vec4(31u)) | vec4(0x80000000u);
    return (x ^ flip) + wrap();
}

fn best_keys(first: u32, i: u32, whole: bool) -> vec4<u32> {
    let pairs = padded(0u, first, i, whole, demi_splat(FORMAT, demi_nan(FORMAT)));
    return max(keys(pairs), keys(pairs << vec4(16u)));
}

fn leaf(first: u32, whole: bool) -> vec4<u32> {
    let early = max(best_keys(first, 0u, whole), best_keys(first, 1u, whole));
    let best = max(early, max(best_keys(first, 2u, whole), best_keys(first, 3u, whole)));
    return vec4(max(max(best.x, best.y), max(best.z, best.w)), 0u, 0u, 0u);
}

fn merge(x: vec4<u32>, y: vec4<u32>) -> vec4<u32> {
    return vec4(max(x.x, y.x), 0u, 0u, 0u);
}

fn finish(total: vec4<u32>) -> u32 {
    let flipped = total.x - wrap();
    let element = select(~flipped, flipped ^ 0x80000000u, flipped >= 0x80000000u) >> 16u;
    return demi_to_f32_bits(FORMAT, element);
}
