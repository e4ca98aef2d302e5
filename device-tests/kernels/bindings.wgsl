struct HarnessLaunch {
    len: u32,
    // Words from one operand's column to the next.
    stride: u32,
    // The first input, where the device counts them out itself.
    first: u32,
    arity: u32,
    input_bits: u32,
}

@group(0) @binding(0) var<uniform> harness_launch: HarnessLaunch;
@group(0) @binding(1) var<storage, read_write> harness_operands: array<u32>;
@group(0) @binding(2) var<storage, read_write> harness_results: array<u32>;
