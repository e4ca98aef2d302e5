// Applies a function to arrays of elements. Each operand is a column of `operands`, and columns
// start `stride` words apart.
#pragma once
#include <cstdint>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

template <int arity, class Op, class Operand>
__device__ auto harness_call(Op op, Operand operand) {
    if constexpr (arity == 1) return op(operand(0));
    if constexpr (arity == 2) return op(operand(0), operand(1));
    if constexpr (arity == 3) return op(operand(0), operand(1), operand(2));
}

// One result for each thread. A function on pairs gets the pair that the thread's input is in.
template <int arity, int width, class In, class Out, class Op>
__device__ void harness_map(Op op, const unsigned *operands, unsigned stride, Out *results,
                            unsigned len) {
    static_assert(width == 1 || width == 2, "CUDA has scalars and pairs");
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= len) return;
    auto array = [&](int column) {
        return reinterpret_cast<const In *>(operands + column * stride);
    };
    if constexpr (width == 1) {
        results[i] = harness_call<arity>(op, [&](int column) { return array(column)[i]; });
    } else {
        uint2 pair = harness_call<arity>(op, [&](int column) {
            return make_uint2(array(column)[i & ~1u], array(column)[min(i | 1u, len - 1)]);
        });
        results[i] = i & 1 ? pair.y : pair.x;
    }
}

#define HARNESS_VECTOR_KERNEL(name, function, arity, width, In, Out)                               \
    extern "C" __global__ void name(const unsigned *harness_operands, unsigned harness_stride,     \
                                    Out *harness_results, unsigned harness_len) {                  \
        harness_map<arity, width, In>([](auto... harness_x) { return function(harness_x...); },    \
                                      harness_operands, harness_stride, harness_results,           \
                                      harness_len);                                                \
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
