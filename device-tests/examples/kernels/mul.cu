// bf16 multiplication, with NVIDIA's own instruction.
__device__ unsigned op(unsigned a, unsigned b) {
    return __bfloat16_as_ushort(__hmul(__ushort_as_bfloat16(a), __ushort_as_bfloat16(b)));
}
