// The arrays have a byte for each narrow code, and the library's functions take four side by side.

// Any format of eight bits would do.
const BYTE = DEMI_F8E5M2;

fn from_bytes(f: DemiFormat, word: u32) -> u32 {
    return demi_join_four(f, demi_split_four(BYTE, word) & vec4(demi_trim(f, 0xffu)));
}

fn to_bytes(f: DemiFormat, codes: u32) -> u32 {
    // The last code keeps all that is above it, so that a stray bit shows.
    let mask = vec4(vec3(demi_trim(f, 0xffu)), 0xffu);
    return demi_join_four(BYTE, demi_split_four(f, codes) & mask);
}

// Bits 4 and 5 of an MXFP4 element choose its lane. The other lanes hold another code.
fn decode_in_lane(element: u32) -> u32 {
    let lane = (element >> 4u) & 3u;
    let codes = insertBits((~element & 0xfu) * 0x11111111u, element, 4u * lane, 4u);
    return mxfp4x4_to_f32_bits(codes, element >> 8u)[lane];
}

fn decode_in_lanes(pair: u32) -> vec2<u32> {
    return vec2(decode_in_lane(pair), decode_in_lane(pair >> 16u));
}
