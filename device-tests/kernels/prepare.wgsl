// Fills the buffers before a kernel runs.

// Input i is the number first + i, and its operands are that number's digits, lowest first.
@compute @workgroup_size(HARNESS_GROUP_SIZE)
fn harness_count(@builtin(global_invocation_id) id: vec3<u32>) {
    let bits = harness_launch.input_bits;
    let lanes = 32u / bits;
    if id.x >= harness_launch.stride {
        return;
    }
    for (var column = 0u; column < harness_launch.arity; column++) {
        var word = 0u;
        for (var lane = 0u; lane < lanes; lane++) {
            let number = harness_launch.first + id.x * lanes + lane;
            let digit = number >> (column * bits);
            word = insertBits(word, digit, lane * bits, bits);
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
