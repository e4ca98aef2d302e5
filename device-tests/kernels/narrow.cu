// Conversions from and to NVIDIA's FP8, FP6, FP4 and E8M0 types, with one code in each byte. Each
// kernel is named TYPE_OPERATION. CUDA has no fnuz types, and toolkits before 12.8 get no kernels.
#if __has_include(<cuda_fp4.h>)
#include <type_traits>

#include "arrays.cuh"
#include <cuda_fp4.h>
#include <cuda_fp6.h>
#include <cuda_fp8.h>

namespace narrow {

// The constructors saturate, as __NV_SATFINITE does.
template <class From, class To> __device__ To cast(From x) { return To(x); }

template <__nv_fp8_interpretation_t format> __device__ uint8_t unsaturated(float x) {
    return __nv_cvt_float_to_fp8(x, __NV_NOSAT, format);
}

template <__nv_saturation_t saturation, cudaRoundMode direction> __device__ uint8_t scale(float x) {
    return __nv_cvt_float_to_e8m0(x, saturation, direction);
}

__device__ float2 widen(float2 x) { return x; }
__device__ float2 widen(__half2 x) { return __half22float2(x); }
__device__ float2 widen(__nv_bfloat162 x) { return __bfloat1622float2(x); }

// The host's default. E5M2 overflows to infinity, but __NV_NOSAT has no instruction and takes
// dozens. Infinity is the code after the largest number, and starts halfway to 65536.
template <class From, class Codes> __device__ Codes to_codes(From pair) {
    float2 x = widen(pair);
    Codes codes(x);
    if constexpr (std::is_same_v<Codes, __nv_fp8x2_e5m2>)
        codes.__x += (fabsf(x.x) >= 61440.0f ? 0x0001 : 0) | (fabsf(x.y) >= 61440.0f ? 0x0100 : 0);
    return codes;
}

template <class Codes> __device__ __nv_bfloat162 to_bf16(Codes codes) {
    return __float22bfloat162_rn(float2(codes));
}

// The FP8 instructions convert two elements at once. An odd last element is paired with zero.
template <auto op, class In, class Out>
__device__ void map_pairs(Columns<In> pairs, Out *results, unsigned len) {
    map<op, 1>(pairs, results, len / 2);
    if (len % 2 == 1 && blockIdx.x == 0 && threadIdx.x == 0) {
        In last{};
        memcpy(static_cast<void *>(&last), pairs[0] + len / 2, sizeof(In) / 2);
        Out result = op(last);
        // nvcc 13.0 makes a memcpy of one byte from a pair of codes store both.
        auto *target = reinterpret_cast<volatile uint8_t *>(results + len / 2);
        for (unsigned i = 0; i < sizeof(Out) / 2; i++)
            target[i] = reinterpret_cast<const uint8_t *>(&result)[i];
    }
}

} // namespace narrow

#define CAST_KERNEL(name, From, To) MAP_KERNEL(name, (narrow::cast<From, To>), 1, From, To)

#define PAIR_KERNEL(name, op, From, To)                                                            \
    ARRAY_KERNEL(name, To) { narrow::map_pairs<op>(Columns<From>{operands, stride}, results, len); }

#define FP8_KERNELS(type, T, Pair, format)                                                         \
    PAIR_KERNEL(type##_from_f32, (narrow::to_codes<float2, Pair>), float2, Pair)                   \
    PAIR_KERNEL(type##_from_bf16, (narrow::to_codes<__nv_bfloat162, Pair>), __nv_bfloat162, Pair)  \
    PAIR_KERNEL(type##_from_f16, (narrow::to_codes<__half2, Pair>), __half2, Pair)                 \
    PAIR_KERNEL(type##_to_f32, (narrow::cast<Pair, float2>), Pair, float2)                         \
    PAIR_KERNEL(type##_to_bf16, narrow::to_bf16<Pair>, Pair, __nv_bfloat162)                       \
    PAIR_KERNEL(type##_to_f16, (narrow::cast<Pair, __half2>), Pair, __half2)                       \
    CAST_KERNEL(type##_from_f32_saturating, float, T)                                              \
    MAP_KERNEL(type##_from_f32_or_nan, narrow::unsaturated<format>, 1, float, uint8_t)

FP8_KERNELS(f8e4m3fn, __nv_fp8_e4m3, __nv_fp8x2_e4m3, __NV_E4M3)
FP8_KERNELS(f8e5m2, __nv_fp8_e5m2, __nv_fp8x2_e5m2, __NV_E5M2)

#define FINITE_KERNELS(type, T)                                                                    \
    CAST_KERNEL(type##_from_f32, float, T) CAST_KERNEL(type##_to_f32, T, float)                    \
    CAST_KERNEL(type##_from_bf16, __nv_bfloat16, T) CAST_KERNEL(type##_to_bf16, T, __nv_bfloat16)  \
    CAST_KERNEL(type##_from_f16, __half, T) CAST_KERNEL(type##_to_f16, T, __half)

FINITE_KERNELS(f6e2m3, __nv_fp6_e2m3)
FINITE_KERNELS(f6e3m2, __nv_fp6_e3m2)
FINITE_KERNELS(f4e2m1, __nv_fp4_e2m1)

#define SCALE_KERNEL(operation, saturation, direction)                                             \
    MAP_KERNEL(e8m0_##operation, (narrow::scale<saturation, direction>), 1, float, uint8_t)

CAST_KERNEL(e8m0_to_f32, __nv_fp8_e8m0, float)
CAST_KERNEL(e8m0_from_f32_toward_positive, float, __nv_fp8_e8m0)
SCALE_KERNEL(from_f32_toward_zero, __NV_SATFINITE, cudaRoundZero)
SCALE_KERNEL(from_f32_toward_positive_or_nan, __NV_NOSAT, cudaRoundPosInf)
SCALE_KERNEL(from_f32_toward_zero_or_nan, __NV_NOSAT, cudaRoundZero)
#endif
