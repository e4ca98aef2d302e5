// A reduction in two dispatches, in an order that the length fixes. A partial result is a
// vec4<u32>, and zeros stand for no elements. Another file defines:
// - `leaf`, the partial result of one invocation's vectors of a tile;
// - `merge`, which joins two partial results;
// - `finish`, which turns one into the bits of an f32.

// The leaves write their vectors out, as drivers do not unroll a loop that has wgpu's counter in it.
const_assert ARRAY_UNROLL == 4u;

var<workgroup> partials: array<vec4<u32>, ARRAY_GROUP_SIZE>;

// Vector `i` of a leaf. Unless the tile is `whole`, elements past the end read as `padding`.
fn padded(column: u32, first: u32, i: u32, whole: bool, padding: u32) -> vec4<u32> {
    let vector = first + i * ARRAY_GROUP_SIZE;
    if whole {
        return operand(column, vector);
    }
    let mask = within(vector, 16u);
    let last = (launch.len - 1u) / ARRAY_LANES;
    return (operand(column, min(vector, last)) & mask) | (vec4(padding) & ~mask);
}

// The first invocation gets the workgroup's result.
fn merge_group(thread: u32, own: vec4<u32>) -> vec4<u32> {
    var total = own;
    for (var half = ARRAY_GROUP_SIZE / 2u; half > 0u; half /= 2u) {
        if thread >= half && thread < 2u * half {
            partials[thread] = total;
        }
        workgroupBarrier();
        if thread < half {
            total = merge(total, partials[thread + half]);
        }
    }
    return total;
}

@compute @workgroup_size(ARRAY_GROUP_SIZE)
fn reduce_tiles(
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(num_workgroups) groups: vec3<u32>,
    @builtin(local_invocation_index) thread: u32,
) {
    const VECTORS = ARRAY_GROUP_SIZE * ARRAY_UNROLL;
    const ELEMENTS = VECTORS * ARRAY_LANES;
    var total = vec4(0u);
    var tile = group.x;
    for (; tile < launch.len / ELEMENTS; tile += groups.x) {
        total = merge(total, leaf(tile * VECTORS + thread, true));
    }
    if tile * ELEMENTS < launch.len {
        total = merge(total, leaf(tile * VECTORS + thread, false));
    }
    total = merge_group(thread, total);
    if thread == 0u {
        results[launch.first + group.x] = total;
    }
}

// One workgroup, whose operands are the partial results.
@compute @workgroup_size(ARRAY_GROUP_SIZE)
fn reduce_partials(@builtin(local_invocation_index) thread: u32) {
    var total = vec4(0u);
    for (var i = thread; i < launch.len; i += ARRAY_GROUP_SIZE) {
        total = merge(total, operands[i]);
    }
    total = merge_group(thread, total);
    if thread == 0u {
        results[0].x = finish(total);
    }
}
