//! The kernels that `f32` and `i8` have too.

use fearless_simd::prelude::*;

use super::element::{Half, format};
use super::singles::{gather, spread};
use crate::arch::{Isa, Kernel, Lanes};

pub trait HasSign: Lanes {
    fn abs_block<S: Isa>(isa: S, x: Self::Block<S>) -> Self::Block<S>;
    fn neg_block<S: Isa>(isa: S, x: Self::Block<S>) -> Self::Block<S>;
    fn square_block<S: Isa>(isa: S, x: Self::Block<S>) -> Self::Block<S>;
}

impl<T: Half> HasSign for T {
    #[inline(always)]
    fn abs_block<S: Isa>(_: S, x: S::u16s) -> S::u16s {
        x & format::<T>().magnitude_mask()
    }

    #[inline(always)]
    fn neg_block<S: Isa>(_: S, x: S::u16s) -> S::u16s {
        x ^ format::<T>().sign_mask()
    }

    #[inline(always)]
    fn square_block<S: Isa>(isa: S, x: S::u16s) -> S::u16s {
        gather::<S, T>(isa, f32::square_block(isa, spread::<S, T>(isa, x)))
    }
}

impl HasSign for f32 {
    #[inline(always)]
    fn abs_block<S: Isa>(_: S, [x, y]: Self::Block<S>) -> Self::Block<S> {
        [x.abs(), y.abs()]
    }

    #[inline(always)]
    fn neg_block<S: Isa>(_: S, [x, y]: Self::Block<S>) -> Self::Block<S> {
        [-x, -y]
    }

    #[inline(always)]
    fn square_block<S: Isa>(_: S, [x, y]: Self::Block<S>) -> Self::Block<S> {
        [x * x, y * y]
    }
}

pub trait Rectifies: Lanes {
    fn relu_block<S: Isa>(isa: S, x: Self::Block<S>) -> Self::Block<S>;
}

/// As signed integers, the floats from -0 to -∞ are the lowest, and every NaN is above them.
#[inline(always)]
fn keep_above<S: Isa, V: SimdInt<S>>(bits: V, negative_infinity: V::Element) -> V {
    let zero = V::splat(bits.token(), V::Element::default());
    bits.simd_gt(negative_infinity).select(bits, zero)
}

impl<T: Half> Rectifies for T {
    #[inline(always)]
    fn relu_block<S: Isa>(_: S, x: S::u16s) -> S::u16s {
        let negative_infinity = format::<T>().negate(format::<T>().overflow());
        keep_above(x.cast_signed(), negative_infinity as i16).bitcast()
    }
}

impl Rectifies for f32 {
    #[inline(always)]
    fn relu_block<S: Isa>(_: S, [x, y]: Self::Block<S>) -> Self::Block<S> {
        let negative_infinity = f32::NEG_INFINITY.to_bits() as i32;
        [
            keep_above(x.bitcast::<S::i32s>(), negative_infinity).bitcast(),
            keep_above(y.bitcast::<S::i32s>(), negative_infinity).bitcast(),
        ]
    }
}

impl Rectifies for i8 {
    #[inline(always)]
    fn relu_block<S: Isa>(_: S, x: S::i8s) -> S::i8s {
        x.max(0)
    }
}

macro_rules! kernels {
    ($($kernel:ident is $trait:ident::$method:ident, trivial: $trivial:expr;)*) => {$(
        #[derive(Clone, Copy)]
        pub(super) struct $kernel;

        impl<T: $trait> Kernel<T, T, 1> for $kernel {
            const TRIVIAL: bool = $trivial;

            #[inline(always)]
            fn apply<S: Isa>(self, isa: S, [x]: [T::Block<S>; 1], _: usize) -> T::Block<S> {
                T::$method(isa, x)
            }
        }
    )*};
}

kernels! {
    Abs is HasSign::abs_block, trivial: true;
    Neg is HasSign::neg_block, trivial: true;
    Square is HasSign::square_block, trivial: size_of::<T>() == size_of::<f32>();
    Rectify is Rectifies::relu_block, trivial: true;
}
