// A common mistake: the f32 product is cut to 16 bits, and not rounded.
fn op(a: u32, b: u32) -> u32 {
    let product = bitcast<f32>(a << 16u) * bitcast<f32>(b << 16u);
    return bitcast<u32>(product) >> 16u;
}
