// Applies a function to packed elements. The back end defines the HARNESS_ constants, and
// `harness_apply`, which gives the function's result for one input.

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
