// Between bit patterns and the codes that CUDA's FP8, FP6 and FP4 conversions take and give.
#include <cuda_fp4.h>
#include <cuda_fp6.h>
#include <cuda_fp8.h>

// In a pair, the second code starts at bit `shift`.
template <int shift> __device__ unsigned join(unsigned code) { return code; }
template <int shift> __device__ unsigned join(uint2 codes) { return codes.x | codes.y << shift; }

template <int shift> __device__ uint2 split(unsigned codes) {
    return make_uint2(codes & ((1u << shift) - 1), codes >> shift);
}
