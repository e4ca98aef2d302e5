// What the kernels on whole arrays share. They move vectors of several elements. The back end
// defines the ARRAY_ constants and the vector types, and pads each array to a whole vector.

struct ArrayLaunch {
    len: u32,
    // Words from one operand's column to the next.
    stride: u32,
    // Where a reduction's partial results go.
    first: u32,
}

@group(0) @binding(0) var<uniform> launch: ArrayLaunch;
@group(0) @binding(1) var<storage, read_write> operands: array<OperandVector>;
@group(0) @binding(2) var<storage, read_write> results: array<ResultVector>;

fn operand(column: u32, vector: u32) -> OperandVector {
    return operands[column * (launch.stride / ARRAY_OPERAND_WORDS) + vector];
}

// Ones in the elements of a vector that are within the array, if each has this many bits.
fn within(vector: u32, bits: u32) -> vec4<u32> {
    let elements = min(launch.len - min(launch.len, vector * ARRAY_LANES), ARRAY_LANES);
    let left = vec4(i32(elements * bits)) - vec4(0, 32, 64, 96);
    let partial = (vec4(1u) << vec4<u32>(clamp(left, vec4(0), vec4(31)))) - 1u;
    return select(partial, vec4(~0u), left >= vec4(32));
}
