// The ways between bit patterns and numbers. Neighbouring lanes share a word, as in real buffers.

fn join_halves(x: vec4<u32>) -> vec2<u32> {
    return x.xz | (x.yw << vec2(16u));
}

fn split_halves(words: vec2<u32>) -> vec4<u32> {
    return (words.xxyy >> vec4(0u, 16u, 0u, 16u)) & vec4(0xffffu);
}

fn single_load(x: vec4<u32>) -> vec4<f32> {
    return bitcast<vec4<f32>>(x);
}

fn single_store(x: vec4<f32>) -> vec4<u32> {
    return bitcast<vec4<u32>>(x);
}

fn packed_load(x: vec4<u32>) -> vec4<f32> {
    let words = join_halves(x);
    return vec4(unpack2x16float(words.x), unpack2x16float(words.y));
}

fn packed_store(x: vec4<f32>) -> vec4<u32> {
    return split_halves(vec2(pack2x16float(x.xy), pack2x16float(x.zw)));
}

// bf16 is the top of an f32. It is rounded in integers, so any error is the f32 operation's.
fn shifted_load(x: vec4<u32>) -> vec4<f32> {
    return single_load(x << vec4(16u));
}

fn shifted_store(x: vec4<f32>) -> vec4<u32> {
    let bits = single_store(x);
    return vec4(
        bf16_from_f32_bits(bits.x),
        bf16_from_f32_bits(bits.y),
        bf16_from_f32_bits(bits.z),
        bf16_from_f32_bits(bits.w),
    );
}

// The f16 that equals `x`, or NaN: rounding here would cover for a device that did not.
fn quantized_bits(x: u32) -> u32 {
    let half = f16_from_f32_bits(x);
    return select(0x7e00u, half, f16_to_f32_bits(half) == x);
}

fn quantized_store(x: vec4<f32>) -> vec4<u32> {
    let bits = single_store(x);
    return vec4(
        quantized_bits(bits.x),
        quantized_bits(bits.y),
        quantized_bits(bits.z),
        quantized_bits(bits.w),
    );
}

