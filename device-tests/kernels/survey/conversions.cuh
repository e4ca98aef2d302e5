// Between bit patterns and CUDA's types. Nothing here rounds.
#include <type_traits>

template <class T> __device__ T load(unsigned bits) {
    T value;
    memcpy(static_cast<void *>(&value), &bits, sizeof value);
    return value;
}

template <class Pair> __device__ Pair load(uint2 bits) {
    using Scalar = decltype(Pair::x);
    return {load<Scalar>(bits.x), load<Scalar>(bits.y)};
}

// A scalar test gives an integer, which becomes 1 or 0 of `Format` as a pair's test does.
template <class Format, class T> __device__ auto store(T value) {
    if constexpr (std::is_integral_v<T>) {
        return store<Format>(Format(value != 0 ? 1.0f : 0.0f));
    } else if constexpr (std::is_same_v<T, Format> || std::is_same_v<T, float>) {
        unsigned bits = 0;
        memcpy(&bits, &value, sizeof value);
        return bits;
    } else {
        return make_uint2(store<Format>(value.x), store<Format>(value.y));
    }
}

