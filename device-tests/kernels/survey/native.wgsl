enable f16;

fn native_load(x: vec4<u32>) -> vec4<f16> {
    return bitcast<vec4<f16>>(join_halves(x));
}

fn native_store(x: vec4<f16>) -> vec4<u32> {
    return split_halves(bitcast<vec2<u32>>(x));
}

