// Kernels on whole arrays. Each operand is a column of `operands`, and columns start `stride` words
// apart. A thread moves vectors of 16 bytes.
#pragma once
#include "harness.cuh"

// The back end sizes its grids by these.
constexpr unsigned GROUP_SIZE = 256, REDUCE_UNROLL = 4, VECTOR_BYTES = 16;

template <class T, unsigned lanes> struct alignas(sizeof(T) * lanes) Vector {
    T lane[lanes];
};

// Copied as plain words, since the compiler splits a copy of __half elements into small ones.
template <unsigned bytes> struct Words;
template <> struct Words<4> { using Type = unsigned; };
template <> struct Words<8> { using Type = uint2; };
template <> struct Words<16> { using Type = uint4; };

template <unsigned lanes, class T> __device__ Vector<T, lanes> load(const T *elements) {
    auto words = *reinterpret_cast<const typename Words<sizeof(T) * lanes>::Type *>(elements);
    Vector<T, lanes> vector;
    memcpy(&vector, &words, sizeof vector);
    return vector;
}

template <unsigned lanes, class T> __device__ void store(T *elements, Vector<T, lanes> vector) {
    typename Words<sizeof vector>::Type words;
    memcpy(&words, &vector, sizeof vector);
    *reinterpret_cast<decltype(words) *>(elements) = words;
}

// The back end may let a launch start while the one before it ends.
__device__ inline void await_earlier_kernels() {
#if __CUDA_ARCH__ >= 900
    cudaGridDependencySynchronize();
#endif
}

template <class T> struct Columns {
    const unsigned *operands;
    unsigned stride;

    __device__ const T *operator[](size_t column) const {
        return reinterpret_cast<const T *>(operands + column * stride);
    }
};

template <auto op, int arity, class In, class Out>
__device__ void map(Columns<In> columns, Out *results, unsigned len) {
    constexpr unsigned lanes = VECTOR_BYTES / (sizeof(In) > sizeof(Out) ? sizeof(In) : sizeof(Out));
    unsigned start = (blockIdx.x * GROUP_SIZE + threadIdx.x) * lanes;
    await_earlier_kernels();
    if (start + lanes <= len) {
        Vector<In, lanes> in[arity];
        Vector<Out, lanes> out;
#pragma unroll
        for (int column = 0; column < arity; column++)
            in[column] = load<lanes>(columns[column] + start);
#pragma unroll
        for (unsigned lane = 0; lane < lanes; lane++)
            out.lane[lane] = harness_call<arity>(op, [&](int at) { return in[at].lane[lane]; });
        store(results + start, out);
    } else {
#pragma unroll 1
        for (unsigned i = start; i < len; i++)
            results[i] = harness_call<arity>(op, [&](int at) { return columns[at][i]; });
    }
}

#define ARRAY_KERNEL(name, Out)                                                                    \
    extern "C" __global__ void __launch_bounds__(GROUP_SIZE)                                       \
        name(const unsigned *__restrict__ operands, unsigned stride, Out *__restrict__ results,    \
             unsigned len)

#define MAP_KERNEL(name, op, arity, In, Out)                                                       \
    ARRAY_KERNEL(name, Out) { map<op, arity>(Columns<In>{operands, stride}, results, len); }
