// Reductions in one launch, in an order that the length fixes. A leaf is one thread's part of a
// tile. Each block leaves a partial result, and the last to finish merges them.
#include <type_traits>

#include "arrays.cuh"

constexpr unsigned HALF_LANES = VECTOR_BYTES / 2, WARP = 32;

template <class T, int arity> using Leaf = Vector<T, HALF_LANES>[REDUCE_UNROLL][arity];

// The greatest element. Like __hmax and fmaxf, it skips NaN and puts -0 below +0.
template <class Element, class Pair> struct Greatest {
    using T = Element;
    using Partial = float;
    static constexpr int arity = 1;

    static __device__ float nothing() { return nanf(""); }
    static __device__ float merge(float x, float y) { return fmaxf(x, y); }

    static __device__ float of(const Leaf<T, 1> &leaf) {
        Pair best(leaf[0][0].lane[0], leaf[0][0].lane[1]);
#pragma unroll
        for (auto &[vector] : leaf)
#pragma unroll
            for (unsigned lane = 0; lane < HALF_LANES; lane += 2)
                best = __hmax2(best, Pair(vector.lane[lane], vector.lane[lane + 1]));
        return __hmax(best.x, best.y);
    }
};

// A sum of elements, or of products of two. A leaf's 32 terms are added in f32, and leaves in f64.
template <class Element, int factors> struct Sum {
    using T = Element;
    using Partial = double;
    static constexpr int arity = factors;

    static __device__ double nothing() { return 0; }
    static __device__ double merge(double x, double y) { return x + y; }

    template <class Wide> static __device__ Wide added_in(const Leaf<T, arity> &leaf) {
        Wide sum = 0;
#pragma unroll
        for (auto &vectors : leaf)
#pragma unroll
            for (unsigned lane = 0; lane < HALF_LANES; lane++) {
                Wide factor = arity == 2 ? float(vectors[arity - 1].lane[lane]) : 1;
                sum = fma(Wide(float(vectors[0].lane[lane])), factor, sum);
            }
        return sum;
    }

    static __device__ double of(const Leaf<T, arity> &leaf) {
        float sum = added_in<float>(leaf);
        // Only bf16 can leave the range of f32. Above 2^-100, underflow has cost next to nothing.
        bool in_range = isfinite(sum) && (arity == 1 || fabsf(sum) > 0x1p-100f);
        return std::is_same_v<T, __half> || in_range ? sum : added_in<double>(leaf);
    }
};

// The first thread gets the block's result.
template <class Fold> __device__ auto merge_block(typename Fold::Partial total) {
    __shared__ typename Fold::Partial warps[GROUP_SIZE / WARP];
    auto merge_lanes = [&](unsigned lanes) {
        for (unsigned half = lanes / 2; half > 0; half /= 2)
            total = Fold::merge(total, __shfl_down_sync(~0u, total, half));
    };
    merge_lanes(WARP);
    if (threadIdx.x % WARP == 0) warps[threadIdx.x / WARP] = total;
    __syncthreads();
    total = warps[threadIdx.x % (GROUP_SIZE / WARP)];
    merge_lanes(GROUP_SIZE / WARP);
    return total;
}

// `scratch` has room for a count and a partial result from each block. The count starts at zero,
// and each launch leaves it so.
template <class Fold>
__device__ void reduce(Columns<typename Fold::T> columns, float *result, unsigned len,
                       void *scratch) {
    using T = typename Fold::T;
    constexpr unsigned step = GROUP_SIZE * HALF_LANES, tile = step * REDUCE_UNROLL;
    auto leaf_of = [&](unsigned number, auto read) {
        unsigned start = number * tile + threadIdx.x * HALF_LANES;
        Leaf<T, Fold::arity> leaf;
#pragma unroll
        for (unsigned i = 0; i < REDUCE_UNROLL; i++)
#pragma unroll
            for (int column = 0; column < Fold::arity; column++)
                leaf[i][column] = read(columns[column], start + i * step);
        return Fold::of(leaf);
    };
    auto whole = [](const T *column, unsigned start) { return load<HALF_LANES>(column + start); };
    auto padded = [&](const T *column, unsigned start) {
        Vector<T, HALF_LANES> vector;
        T padding = float(Fold::nothing());
#pragma unroll
        for (unsigned lane = 0; lane < HALF_LANES; lane++)
            vector.lane[lane] = start + lane < len ? column[start + lane] : padding;
        return vector;
    };

    await_earlier_kernels();
    auto total = Fold::nothing();
    unsigned number = blockIdx.x;
#pragma unroll 1
    for (; number < len / tile; number += gridDim.x)
        total = Fold::merge(total, leaf_of(number, whole));
    if (number * tile < len) total = Fold::merge(total, leaf_of(number, padded));
    total = merge_block<Fold>(total);

    if (gridDim.x > 1) {
        auto partials = static_cast<volatile typename Fold::Partial *>(scratch) + 1;
        bool last = false;
        if (threadIdx.x == 0) {
            partials[blockIdx.x] = total;
            // The fences put each partial result before its count, and the count before the reads.
            __threadfence();
            last = atomicInc(static_cast<unsigned *>(scratch), gridDim.x - 1) == gridDim.x - 1;
            if (last) __threadfence();
        }
        if (!__syncthreads_or(last)) return;
        total = Fold::nothing();
#pragma unroll 4
        for (unsigned i = threadIdx.x; i < gridDim.x; i += GROUP_SIZE)
            total = Fold::merge(total, partials[i]);
        total = merge_block<Fold>(total);
    }
    if (threadIdx.x == 0) *result = total;
}

#define REDUCE_KERNEL(name, ...)                                                                   \
    extern "C" __global__ void __launch_bounds__(GROUP_SIZE)                                       \
        name(const unsigned *__restrict__ operands, unsigned stride, float *result, unsigned len,  \
             void *scratch) {                                                                      \
        reduce<__VA_ARGS__>({operands, stride}, result, len, scratch);                             \
    }

#define REDUCTIONS(type, T, Pair)                                                                  \
    REDUCE_KERNEL(type##_reduce_max, Greatest<T, Pair>)                                            \
    REDUCE_KERNEL(type##_reduce_sum, Sum<T, 1>)                                                    \
    REDUCE_KERNEL(type##_reduce_dot, Sum<T, 2>)

REDUCTIONS(bf16, __nv_bfloat16, __nv_bfloat162)
REDUCTIONS(f16, __half, __half2)
