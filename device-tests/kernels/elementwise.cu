// The element-wise kernels, on NVIDIA's own types. Each is named TYPE_OPERATION.
#include "arrays.cuh"

namespace ops {

template <class T> __device__ T from_f32(float x) { return T(x); }
template <class T> __device__ float to_f32(T x) { return float(x); }

template <class T> __device__ T add(T a, T b) { return a + b; }
template <class T> __device__ T sub(T a, T b) { return a - b; }
template <class T> __device__ T mul(T a, T b) { return a * b; }
template <class T> __device__ T div(T a, T b) { return a / b; }
template <class T> __device__ T fma(T a, T b, T c) { return __hfma(a, b, c); }
template <class T> __device__ T sqrt(T x) { return hsqrt(x); }
template <class T> __device__ T square(T x) { return x * x; }

#if __CUDA_ARCH__ < 800
// NVIDIA has no bf16 fma here. Rounded to odd in f32, the result can be rounded again unharmed.
template <> __device__ __nv_bfloat16 fma(__nv_bfloat16 a, __nv_bfloat16 b, __nv_bfloat16 c) {
    bool inexact = __fmaf_rd(a, b, c) != __fmaf_ru(a, b, c);
    return __nv_bfloat16(__uint_as_float(__float_as_uint(__fmaf_rz(a, b, c)) | inexact));
}
#endif

template <class T> __device__ T add_assign(T a, T b) { return a += b; }
template <class T> __device__ T sub_assign(T a, T b) { return a -= b; }
template <class T> __device__ T mul_assign(T a, T b) { return a *= b; }
template <class T> __device__ T div_assign(T a, T b) { return a /= b; }
template <class T> __device__ T increment(T x) { return ++x; }
template <class T> __device__ T decrement(T x) { return --x; }

template <class T> __device__ T max(T a, T b) { return __hmax(a, b); }
template <class T> __device__ T min(T a, T b) { return __hmin(a, b); }
template <class T> __device__ T maximum(T a, T b) { return __hmax_nan(a, b); }
template <class T> __device__ T minimum(T a, T b) { return __hmin_nan(a, b); }
template <class T> __device__ T clamp(T x, T low, T high) {
    return x < low ? low : x > high ? high : x;
}
template <class T> __device__ T abs(T x) { return __habs(x); }
template <class T> __device__ T neg(T x) { return -x; }
// The comparison is false for NaN, which stays, and true for -0, which becomes +0.
template <class T> __device__ T relu(T x) { return x <= T(0) ? T(0) : x; }

template <class T> __device__ T equal(T a, T b) { return float(a == b); }
template <class T> __device__ T not_equal(T a, T b) { return float(a != b); }
template <class T> __device__ T less(T a, T b) { return float(a < b); }
template <class T> __device__ T less_or_equal(T a, T b) { return float(a <= b); }
template <class T> __device__ T greater(T a, T b) { return float(a > b); }
template <class T> __device__ T greater_or_equal(T a, T b) { return float(a >= b); }
template <class T> __device__ T is_nan(T x) { return float(__hisnan(x)); }

} // namespace ops

#define KERNEL(type, T, op, arity) MAP_KERNEL(type##_##op, ops::op<T>, arity, T, T)

#define HALF_KERNELS(type, T, nearest, toward_zero)                                                \
    MAP_KERNEL(type##_from_f32, ops::from_f32<T>, 1, float, T)                                     \
    MAP_KERNEL(type##_from_f32_ties_to_even, nearest, 1, float, T)                                 \
    MAP_KERNEL(type##_from_f32_toward_zero, toward_zero, 1, float, T)                              \
    MAP_KERNEL(type##_to_f32, ops::to_f32<T>, 1, T, float)                                         \
    KERNEL(type, T, add, 2) KERNEL(type, T, add_assign, 2) KERNEL(type, T, increment, 1)           \
    KERNEL(type, T, sub, 2) KERNEL(type, T, sub_assign, 2) KERNEL(type, T, decrement, 1)           \
    KERNEL(type, T, mul, 2) KERNEL(type, T, mul_assign, 2) KERNEL(type, T, square, 1)              \
    KERNEL(type, T, div, 2) KERNEL(type, T, div_assign, 2) KERNEL(type, T, sqrt, 1)                \
    KERNEL(type, T, max, 2) KERNEL(type, T, min, 2) KERNEL(type, T, clamp, 3)                      \
    KERNEL(type, T, abs, 1) KERNEL(type, T, neg, 1) KERNEL(type, T, relu, 1)                       \
    KERNEL(type, T, maximum, 2) KERNEL(type, T, minimum, 2) KERNEL(type, T, fma, 3)                \
    KERNEL(type, T, equal, 2) KERNEL(type, T, less, 2) KERNEL(type, T, less_or_equal, 2)           \
    KERNEL(type, T, not_equal, 2) KERNEL(type, T, greater, 2) KERNEL(type, T, greater_or_equal, 2) \
    KERNEL(type, T, is_nan, 1)

HALF_KERNELS(bf16, __nv_bfloat16, __float2bfloat16_rn, __float2bfloat16_rz)
HALF_KERNELS(f16, __half, __float2half_rn, __float2half_rz)

__device__ float magnitude(float x) { return fabsf(x); }
MAP_KERNEL(f32_abs, magnitude, 1, float, float)
KERNEL(f32, float, neg, 1)
KERNEL(f32, float, square, 1)
KERNEL(f32, float, relu, 1)

// One instruction for each byte: the general relu has too many to keep up with memory.
__device__ signed char byte_relu(signed char x) { return max(int(x), 0); }
MAP_KERNEL(i8_relu, byte_relu, 1, signed char, signed char)
