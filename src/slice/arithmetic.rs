//! The kernels that compute in `f32` and round.

use fearless_simd::prelude::*;

use super::element::{Half, format};
use super::fused::mul_add_to_odd;
use super::singles::{gather, is_nan, spread};
use crate::arch::{Isa, Kernel};
use crate::round::pow2_f32;

/// `$formula` on vectors of `f32`, for blocks with the names that it uses.
macro_rules! in_f32 {
    ($isa:ident, $($x:ident),* => $formula:expr) => {{
        $(let $x = spread::<S, T>($isa, $x);)*
        let first = { $(let $x = $x[0];)* $formula };
        let second = { $(let $x = $x[1];)* $formula };
        gather::<S, T>($isa, [first, second])
    }};
}

macro_rules! kernels {
    ($($kernel:ident<$inputs:literal>($isa:ident, $($x:ident),*) = $result:expr;)*) => {$(
        #[derive(Clone, Copy)]
        pub(super) struct $kernel;

        impl<T: Half> Kernel<T, T, $inputs> for $kernel {
            #[inline(always)]
            fn apply<S: Isa>(self, $isa: S, [$($x),*]: [S::u16s; $inputs], _: usize) -> S::u16s {
                $result
            }
        }
    )*};
}

kernels! {
    Add<2>(isa, a, b) = in_f32!(isa, a, b => a + b);
    Sub<2>(isa, a, b) = in_f32!(isa, a, b => a - b);
    Mul<2>(isa, a, b) = in_f32!(isa, a, b => a * b);
    MulAdd<3>(isa, a, b, c) = in_f32!(isa, a, b, c => mul_add_to_odd::<S, T>(isa, a, b, c));
    Floor<1>(isa, x) = in_f32!(isa, x => x.floor());
    Ceil<1>(isa, x) = in_f32!(isa, x => x.ceil());
    Round<1>(isa, x) = in_f32!(isa, x => x.round());
    RoundTiesEven<1>(isa, x) = in_f32!(isa, x => x.round_ties_even());
    Trunc<1>(isa, x) = in_f32!(isa, x => x.trunc());
    Fract<1>(isa, x) = in_f32!(isa, x => x - x.trunc());
    // No product lies so near a tie that these round twice; the tests try them all.
    ToDegrees<1>(isa, x) = in_f32!(isa, x => x * 1f32.to_degrees());
    ToRadians<1>(isa, x) = in_f32!(isa, x => x * 1f32.to_radians());
    Signum<1>(isa, x) = is_nan::<S, T>(x).select(x, x & format::<T>().sign_mask() | one::<S, T>(isa));
    Recip<1>(isa, x) = Kernel::<T, T, 2>::apply(Div, isa, [one::<S, T>(isa), x], 0);
    Div<2>(isa, a, b) = if any_is_subnormal_in_f32::<S, T>(a, b) {
        in_f32!(isa, a, b => {
            let ((a, lower), (b, lift)) = (lifted::<S>(a, 1.0 / LIFT), lifted::<S>(b, LIFT));
            a / b * (lower * lift)
        })
    } else {
        in_f32!(isa, a, b => a / b)
    };
    Sqrt<1>(isa, x) = if any_is_subnormal_in_f32::<S, T>(x, x) {
        in_f32!(isa, x => {
            let (x, lower) = lifted::<S>(x, ROOT_OF_LIFT.recip());
            x.sqrt() * lower
        })
    } else {
        in_f32!(isa, x => x.sqrt())
    };
}

/// Dividers take three times as long for subnormals, which only bf16 brings to them.
#[inline(always)]
fn any_is_subnormal_in_f32<S: Isa, T: Half>(a: S::u16s, b: S::u16s) -> bool {
    // Doubling drops the sign, and zero wraps to the top.
    format::<T>().is_truncated_f32()
        && (a + a - 1).min(b + b - 1).simd_lt(2 * format::<T>().fraction_mask()).any_true()
}

const ROOT_OF_LIFT: f32 = pow2_f32(32);
const LIFT: f32 = ROOT_OF_LIFT * ROOT_OF_LIFT;

/// A small `x` times [`LIFT`], and `correction`; or any other `x`, and 1.
#[inline(always)]
fn lifted<S: Isa>(x: S::f32s, correction: f32) -> (S::f32s, S::f32s) {
    let is_small = x.abs().simd_lt(1.0 / LIFT);
    let [correction, one] = [correction.simd_into(x.token()), 1.0.simd_into(x.token())];
    (is_small.select(x * LIFT, x), is_small.select(correction, one))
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

/// A binary kernel with its operands the other way round.
#[derive(Clone, Copy)]
pub(super) struct Swapped<K>(pub(super) K);

impl<T: Half, K: Kernel<T, T, 2>> Kernel<T, T, 2> for Swapped<K> {
    #[inline(always)]
    fn apply<S: Isa>(self, isa: S, [a, b]: [S::u16s; 2], index: usize) -> S::u16s {
        self.0.apply(isa, [b, a], index)
    }
}

#[inline(always)]
fn one<S: Isa, T: Half>(isa: S) -> S::u16s {
    S::u16s::splat(isa, const { format::<T>().encode_f32(1.0) })
}
