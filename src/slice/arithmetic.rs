//! The kernels that compute in `f32` and round.

use fearless_simd::prelude::*;

use super::element::{Half, format};
use super::singles::{gather, spread};
use crate::arch::{Isa, Kernel, lanewise};
use crate::math::add_to_odd;
use crate::scalar::{Coded, DemiFloat};

/// Declares kernels by their formula on vectors of `f32`.
macro_rules! in_f32 {
    ($($kernel:ident<$t:ident, $s:ident, $inputs:literal>($($x:ident),*) = $formula:expr;)*) => {$(
        #[derive(Clone, Copy)]
        pub(super) struct $kernel;

        impl<$t: Half> Kernel<$t, $t, $inputs> for $kernel {
            #[inline(always)]
            fn apply<$s: Isa>(self, isa: $s, [$($x),*]: [$s::u16s; $inputs], _: usize) -> $s::u16s {
                $(let $x = spread::<$s, $t>(isa, $x);)*
                let first = { $(let $x = $x[0];)* $formula };
                let second = { $(let $x = $x[1];)* $formula };
                gather::<$s, $t>(isa, [first, second])
            }
        }
    )*};
}

in_f32! {
    Add<T, S, 2>(a, b) = a + b;
    Sub<T, S, 2>(a, b) = a - b;
    Mul<T, S, 2>(a, b) = a * b;
    Div<T, S, 2>(a, b) = a / b;
    Sqrt<T, S, 1>(x) = x.sqrt();
    MulAdd<T, S, 3>(a, b, c) = mul_add_to_odd::<S, T>(a, b, c);
}

/// `a * b + c` rounded once to `f32`. It takes a fused instruction only if the product may be
/// out of range: it is never too long.
#[inline(always)]
pub(super) fn fused<S: Isa, T: Half>(a: S::f32s, b: S::f32s, c: S::f32s) -> S::f32s {
    if format::<T>().is_truncated_f32() { a.mul_add_precise(b, c) } else { a.mul_add(b, c) }
}

/// An `f32` that rounds to the format as the exact `a * b + c` does.
///
/// The fused result misleads only if it is a tie and inexact, so its error need only be found
/// then. Taking the result from the larger term first leaves exactly that error; the other way
/// round leaves zero or something of the same sign. A product of two bf16 is too short to
/// make a false tie as the smaller term.
#[inline(always)]
fn mul_add_to_odd<S: Isa, T: Half>(a: S::f32s, b: S::f32s, c: S::f32s) -> S::f32s {
    let result = fused::<S, T>(a, b, c);
    let mut error = fused::<S, T>(a, b, -result) + c;
    if !format::<T>().is_truncated_f32() {
        error += fused::<S, T>(a, b, c - result);
    }
    let bits = result.to_bits();
    let truncated = bits - ((bits ^ error.to_bits()) >> 31);
    // An infinite or NaN result has an error that is NaN, or at worst steps back to `f32::MAX`.
    error.abs().simd_gt(0.0).select(truncated | 1, bits).bitcast()
}

/// `y + alpha * x`, with `y` as the first input.
#[derive(Clone, Copy)]
pub(super) struct Axpy(pub(super) f32);

impl<T: Half> Kernel<T, T, 2> for Axpy {
    const UNROLL: bool = false;

    #[inline(always)]
    fn apply<S: Isa>(self, isa: S, inputs: [S::u16s; 2], _: usize) -> S::u16s {
        let (y, x) = (spread::<S, T>(isa, inputs[0]), spread::<S, T>(isa, inputs[1]));
        let result = [x[0].mul_add_precise(self.0, y[0]), x[1].mul_add_precise(self.0, y[1])];
        // The product is too long to find the error cheaply, but ties are rare.
        if (may_be_tie::<S, T>(result[0]) | may_be_tie::<S, T>(result[1])).any_true() {
            lanewise::<S, T, T, 2>(
                isa,
                inputs,
                #[inline(always)]
                |[y, x], _| {
                    let product = f64::from(self.0) * x.to_own().to_f64();
                    T::with_code(T::Own::from_f64(add_to_odd(product, y.to_own().to_f64())).code())
                },
            )
        } else {
            gather::<S, T>(isa, result)
        }
    }
}

#[inline(always)]
fn may_be_tie<S: Isa, T: Half>(value: S::f32s) -> S::mask32s {
    let format = format::<T>();
    let half = 1 << (f32::MANTISSA_DIGITS - format.fraction_bits - 2);
    let mut magnitude = value;
    if !format.is_truncated_f32() {
        // Lifted into the lowest binade, a subnormal has its last place where a normal has.
        let (value, min_normal) = (value.abs(), format.decode(format.min_normal()));
        magnitude = value.simd_lt(min_normal).select(value + min_normal, value);
    }
    (magnitude.to_bits() & (2 * half - 1)).simd_eq(half)
}

/// [`Axpy`] for a factor that the format can hold, such as 1 or 0.5, with which ties are common.
#[derive(Clone, Copy)]
pub(super) struct ShortAxpy<T>(pub(super) T);

impl<T: Half> Kernel<T, T, 2> for ShortAxpy<T> {
    #[inline(always)]
    fn apply<S: Isa>(self, isa: S, [y, x]: [S::u16s; 2], index: usize) -> S::u16s {
        let alpha = self.0.to_code().simd_into(isa);
        Kernel::<T, T, 3>::apply(MulAdd, isa, [alpha, x, y], index)
    }
}

/// A binary kernel with a fixed second operand.
#[derive(Clone, Copy)]
pub(super) struct WithScalar<K, T>(pub(super) K, pub(super) T);

impl<T: Half, K: Kernel<T, T, 2>> Kernel<T, T, 1> for WithScalar<K, T> {
    #[inline(always)]
    fn apply<S: Isa>(self, isa: S, [x]: [S::u16s; 1], index: usize) -> S::u16s {
        self.0.apply(isa, [x, self.1.to_code().simd_into(isa)], index)
    }
}
