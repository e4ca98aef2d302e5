// An element-wise kernel, with one vector for each invocation. The back end defines `apply`, from
// operand vectors to a result vector, and `result_part`, which cuts a vec4 down to such a vector.

@compute @workgroup_size(ARRAY_GROUP_SIZE)
fn map(@builtin(global_invocation_id) id: vec3<u32>) {
    let vector = id.x;
    if vector * ARRAY_LANES >= launch.len {
        return;
    }
    // Operands past the arity repeat an earlier one, and go unused.
    let b = operand(1u % ARRAY_ARITY, vector);
    var value = apply(operand(0u, vector), b, operand(2u % ARRAY_ARITY, vector));
    if (vector + 1u) * ARRAY_LANES > launch.len {
        let mask = result_part(within(vector, ARRAY_RESULT_BITS));
        value = (value & mask) | (results[vector] & ~mask);
    }
    results[vector] = value;
}
