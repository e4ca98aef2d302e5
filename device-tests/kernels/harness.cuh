// Applies a function to arrays of elements. Each operand is a column of `operands`, and columns
// start `stride` words apart.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

template <auto op, int arity, class In, class Out>
__device__ void harness_map(const unsigned *operands, unsigned stride, Out *results, unsigned len) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= len) return;
    auto operand = [&](int column) {
        return reinterpret_cast<const In *>(operands + column * stride)[i];
    };
    if constexpr (arity == 1) results[i] = op(operand(0));
    if constexpr (arity == 2) results[i] = op(operand(0), operand(1));
    if constexpr (arity == 3) results[i] = op(operand(0), operand(1), operand(2));
}

#define HARNESS_KERNEL(name, op, arity, In, Out)                                                   \
    extern "C" __global__ void name(const unsigned *operands, unsigned stride, Out *results,       \
                                    unsigned len) {                                                \
        harness_map<op, arity, In>(operands, stride, results, len);                                \
    }

// Input i is the number first + i, and its operands are that number's digits, lowest first.
extern "C" __global__ void harness_count(unsigned *operands, unsigned stride, unsigned first,
                                         unsigned arity, unsigned bits) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= stride) return;
    unsigned lanes = 32 / bits, mask = ~0u >> (32 - bits);
    for (unsigned column = 0; column < arity; column++) {
        unsigned word = 0;
        for (unsigned lane = 0; lane < lanes; lane++)
            word |= ((first + i * lanes + lane) >> (column * bits) & mask) << (lane * bits);
        operands[column * stride + i] = word;
    }
}
