// Applies `op` to packed elements. The back end defines the HARNESS_ constants, and
// `harness_apply`, which calls `op` on the operands of one input.

struct HarnessLaunch {
    len: u32,
    // Words from one operand's column to the next.
    stride: u32,
    // The first input, where the device counts them out itself.
    first: u32,
}

@group(0) @binding(0) var<uniform> harness_launch: HarnessLaunch;
@group(0) @binding(1) var<storage, read_write> harness_operands: array<u32>;
@group(0) @binding(2) var<storage, read_write> harness_results: array<u32>;

fn harness_operand(column: u32, index: u32) -> u32 {
    const LANES = 32u / HARNESS_INPUT_BITS;
    let word = harness_operands[column * harness_launch.stride + index / LANES];
    return extractBits(word, index % LANES * HARNESS_INPUT_BITS, HARNESS_INPUT_BITS);
}

// One word of results for each invocation. Lanes past the end keep what they held.
@compute @workgroup_size(HARNESS_GROUP_SIZE)
fn harness_map(@builtin(global_invocation_id) id: vec3<u32>) {
    const LANES = 32u / HARNESS_OUTPUT_BITS;
    let start = id.x * LANES;
    if start >= harness_launch.len {
        return;
    }
    var word = harness_results[id.x];
    for (var lane = 0u; lane < min(LANES, harness_launch.len - start); lane++) {
        let result = harness_apply(start + lane);
        word = insertBits(word, result, lane * HARNESS_OUTPUT_BITS, HARNESS_OUTPUT_BITS);
    }
    harness_results[id.x] = word;
}

// Input i is the number first + i, and its operands are that number's digits, lowest first.
@compute @workgroup_size(HARNESS_GROUP_SIZE)
fn harness_count(@builtin(global_invocation_id) id: vec3<u32>) {
    const LANES = 32u / HARNESS_INPUT_BITS;
    if id.x >= harness_launch.stride {
        return;
    }
    for (var column = 0u; column < HARNESS_ARITY; column++) {
        var word = 0u;
        for (var lane = 0u; lane < LANES; lane++) {
            let number = harness_launch.first + id.x * LANES + lane;
            let digit = number >> (column * HARNESS_INPUT_BITS);
            word = insertBits(word, digit, lane * HARNESS_INPUT_BITS, HARNESS_INPUT_BITS);
        }
        harness_operands[column * harness_launch.stride + id.x] = word;
    }
}

@compute @workgroup_size(HARNESS_GROUP_SIZE)
fn harness_poison(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x < arrayLength(&harness_results) {
        harness_results[id.x] = HARNESS_POISON;
    }
}
