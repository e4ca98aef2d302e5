//! The public element-wise kernels.

use super::arithmetic::*;
use super::conversion::{self, NEAREST};
use super::fused::{Axpy, Scale};
use super::order::{Clamp, MAX, MAXIMUM, MIN, MINIMUM};
use super::schedule::Schedule;
use super::sign::{Abs, Neg, Rectify, Square};
use super::{Convert, Half, Level, Mode, Relu, Signed, Table, table};
use crate::arch::Operands;
use crate::math::{Unary, with_unary_functions};

declare! {
    /// Converts each element, with one rounding to nearest, ties to even.
    #[doc = example!("let mut out = [f16::ZERO; 2];\nslice::convert(&[1.0f32, 65519.0], &mut out);\nassert_eq!(out, [f16::ONE, f16::MAX]);")]
    fn convert<I: Convert, O: Convert>(src: &[I], dst: &mut [O]) = |on| on.apply(Operands::new([src], dst), NEAREST);

    /// Converts each element as a [`Mode`] or a [`Rounding`](crate::Rounding) says.
    #[doc = example!("let mut out = [f16::ZERO];\nslice::convert_with(&[1e9f32], &mut out, Rounding::TowardZero);\nassert_eq!(out, [f16::MAX]);")]
    fn convert_with<I: Convert, O: Convert>(src: &[I], dst: &mut [O], mode: impl Into<Mode>) =
        |on| conversion::convert(on, Operands::new([src], dst), mode.into());

    /// [`convert`] into a new vector, which is not zeroed first.
    #[doc = example!("let wide: Vec<f32> = slice::to_vec(&[bf16::ONE; 2]);\nassert_eq!(wide, [1.0; 2]);")]
    #[cfg(feature = "alloc")]
    fn to_vec<I: Convert, O: Convert>(src: &[I]) -> alloc::vec::Vec<O> = |on| conversion::to_vec(on, src, None);

    /// [`convert_with`] into a new vector, which is not zeroed first.
    #[doc = example!("let short: Vec<f16> = slice::to_vec_with(&[1e9f32], Rounding::TowardZero);\nassert_eq!(short, [f16::MAX]);")]
    #[cfg(feature = "alloc")]
    fn to_vec_with<I: Convert, O: Convert>(src: &[I], mode: impl Into<Mode>) -> alloc::vec::Vec<O> =
        |on| conversion::to_vec(on, src, Some(mode.into()));

    /// `out[i] = a[i] * b[i] + c[i]`, rounded once.
    #[doc = example!("let mut out = [f16::ZERO];\nslice::mul_add(&[f16::MAX], &[f16::from_f32(2.0)], &[f16::MIN], &mut out);\nassert_eq!(out, [f16::MAX]);")]
    fn mul_add<T: Half>(a: &[T], b: &[T], c: &[T], out: &mut [T]) = |on| on.apply(Operands::new([a, b, c], out), MulAdd);

    /// `a[i] = a[i] * b[i] + c[i]`, rounded once.
    #[doc = example!("let mut a = [f16::MAX];\nslice::mul_add_in_place(&mut a, &[f16::from_f32(2.0)], &[f16::MIN]);\nassert_eq!(a, [f16::MAX]);")]
    fn mul_add_in_place<T: Half>(a: &mut [T], b: &[T], c: &[T]) = |on| on.apply(Operands::in_place(a, [b, c]), MulAdd);

    /// `out[i] = alpha * x[i] + y[i]`, rounded once, with all the bits of `alpha`.
    #[doc = example!("let mut out = [f16::ZERO];\nslice::axpy(1e5, &[f16::ONE], &[f16::MIN], &mut out);\nassert_eq!(out[0].to_f32(), 34496.0);")]
    fn axpy<T: Half>(alpha: f32, x: &[T], y: &[T], out: &mut [T]) = |on| on.apply(Operands::new([y, x], out), Axpy::new(alpha));

    /// `y[i] = alpha * x[i] + y[i]`, rounded once, with all the bits of `alpha`.
    #[doc = example!("let mut y = [f16::MIN];\nslice::axpy_in_place(1e5, &[f16::ONE], &mut y);\nassert_eq!(y[0].to_f32(), 34496.0);")]
    fn axpy_in_place<T: Half>(alpha: f32, x: &[T], y: &mut [T]) = |on| on.apply(Operands::in_place(y, [x]), Axpy::new(alpha));

    /// `out[i] = alpha * x[i]`, rounded once, with all the bits of `alpha`.
    #[doc = example!("let mut out = [f16::ZERO];\nslice::scale(1e5, &[f16::from_f32(0.5)], &mut out);\nassert_eq!(out[0].to_f32(), 49984.0);")]
    fn scale<T: Half>(alpha: f32, x: &[T], out: &mut [T]) = |on| on.apply(Operands::new([x], out), Scale(Axpy::new(alpha)));

    /// `x[i] = alpha * x[i]`, rounded once, with all the bits of `alpha`.
    #[doc = example!("let mut x = [f16::from_f32(0.5)];\nslice::scale_in_place(1e5, &mut x);\nassert_eq!(x[0].to_f32(), 49984.0);")]
    fn scale_in_place<T: Half>(alpha: f32, x: &mut [T]) = |on| on.apply(Operands::in_place(x, []), Scale(Axpy::new(alpha)));

    /// `out[i] = a - b[i]`.
    #[doc = example!("let mut out = [f16::ZERO];\nslice::scalar_sub(f16::ZERO, &[f16::PI], &mut out);\nassert_eq!(out, [-f16::PI]);")]
    fn scalar_sub<T: Half>(a: T, b: &[T], out: &mut [T]) = |on| on.apply(Operands::new([b], out), WithScalar(Swapped(Sub), a));

    /// `b[i] = a - b[i]`.
    #[doc = example!("let mut b = [f16::PI];\nslice::scalar_sub_in_place(f16::ZERO, &mut b);\nassert_eq!(b, [-f16::PI]);")]
    fn scalar_sub_in_place<T: Half>(a: T, b: &mut [T]) = |on| on.apply(Operands::in_place(b, []), WithScalar(Swapped(Sub), a));

    /// `out[i] = a / b[i]`.
    #[doc = example!("let mut out = [f16::ZERO];\nslice::scalar_div(f16::ONE, &[f16::ZERO], &mut out);\nassert_eq!(out, [f16::INFINITY]);")]
    fn scalar_div<T: Half>(a: T, b: &[T], out: &mut [T]) = |on| on.apply(Operands::new([b], out), WithScalar(Swapped(Div), a));

    /// `b[i] = a / b[i]`.
    #[doc = example!("let mut b = [f16::ZERO];\nslice::scalar_div_in_place(f16::ONE, &mut b);\nassert_eq!(b, [f16::INFINITY]);")]
    fn scalar_div_in_place<T: Half>(a: T, b: &mut [T]) = |on| on.apply(Operands::in_place(b, []), WithScalar(Swapped(Div), a));

    /// `out[i] = x[i].clamp(min, max)`.
    ///
    /// # Panics
    ///
    /// If `min > max`, or either is NaN.
    #[doc = example!("let mut out = [f16::ZERO];\nslice::clamp(&[f16::MAX], f16::ZERO, f16::ONE, &mut out);\nassert_eq!(out, [f16::ONE]);")]
    fn clamp<T: Half>(x: &[T], min: T, max: T, out: &mut [T]) = |on| on.apply(Operands::new([x], out), Clamp::new(min, max));

    /// [`clamp`] in place.
    #[doc = example!("let mut x = [f16::MAX];\nslice::clamp_in_place(&mut x, f16::ZERO, f16::ONE);\nassert_eq!(x, [f16::ONE]);")]
    fn clamp_in_place<T: Half>(x: &mut [T], min: T, max: T) = |on| on.apply(Operands::in_place(x, []), Clamp::new(min, max));

    /// `out[i] = table.get(x[i])`: your own function, at the speed of a look-up.
    #[doc = example!("let mut out = [f16::ZERO];\nslice::map(&slice::Table::new(f16::floor), &[f16::SQRT_2], &mut out);\nassert_eq!(out, [f16::ONE]);")]
    fn map<T: Half>(table: &Table<T, impl Fn(T) -> T + Sync>, x: &[T], out: &mut [T]) = |on| table.map(on, Operands::new([x], out));

    /// [`map`] in place.
    #[doc = example!("let mut x = [f16::SQRT_2];\nslice::map_in_place(&slice::Table::new(f16::floor), &mut x);\nassert_eq!(x, [f16::ONE]);")]
    fn map_in_place<T: Half>(table: &Table<T, impl Fn(T) -> T + Sync>, x: &mut [T]) = |on| table.map(on, Operands::in_place(x, []));
}

/// Declares the two forms of a kernel with one input. `$run` gets the schedule and the operands.
macro_rules! unary {
    ($($name:ident $in_place:ident: $bound:ident, $doc:expr, $input:literal => $output:literal, |$on:ident, $operands:ident| $run:expr;)*) => {
        declare! {$(
            #[doc = $doc]
            #[doc = example!("let mut out = [f16::ZERO];\nslice::" $name "(&[f16::from_f32(" $input ")], &mut out);\nassert_eq!(format!(\"{:.1}\", out[0]), \"" $output "\");")]
            fn $name<T: $bound>(x: &[T], out: &mut [T]) = |$on| {
                let $operands = Operands::new([x], out);
                $run
            };

            #[doc = concat!("[`", stringify!($name), "`] in place.")]
            #[doc = example!("let mut x = [f16::from_f32(" $input ")];\nslice::" $in_place "(&mut x);\nassert_eq!(format!(\"{:.1}\", x[0]), \"" $output "\");")]
            fn $in_place<T: $bound>(x: &mut [T]) = |$on| {
                let $operands = Operands::in_place(x, []);
                $run
            };
        )*}
    };
}

unary! {
    abs abs_in_place: Signed, "Clears each sign bit.", "-2.0" => "2.0", |on, x| on.apply(x, Abs);
    neg neg_in_place: Signed, "Flips each sign bit.", "2.0" => "-2.0", |on, x| on.apply(x, Neg);
    square square_in_place: Signed, "`out[i] = x[i] * x[i]`.", "-3.0" => "9.0", |on, x| on.apply(x, Square);
    sqrt sqrt_in_place: Half, "The square root of each element.", "9.0" => "3.0", |on, x| on.apply(x, Sqrt);
    recip recip_in_place: Half, "`out[i] = 1 / x[i]`.", "2.0" => "0.5", |on, x| on.apply(x, Recip);
    floor floor_in_place: Half, "Rounds each element down to a whole number.", "-2.5" => "-3.0", |on, x| on.apply(x, Floor);
    ceil ceil_in_place: Half, "Rounds each element up to a whole number.", "2.5" => "3.0", |on, x| on.apply(x, Ceil);
    round round_in_place: Half, "The nearest whole numbers; a tie goes away from zero.", "2.5" => "3.0", |on, x| on.apply(x, Round);
    round_ties_even round_ties_even_in_place: Half, "The nearest whole numbers; a tie goes to the even one.", "2.5" => "2.0", |on, x| on.apply(x, RoundTiesEven);
    trunc trunc_in_place: Half, "The whole part of each element.", "-2.5" => "-2.0", |on, x| on.apply(x, Trunc);
    fract fract_in_place: Half, "Each element less its whole part.", "-2.5" => "-0.5", |on, x| on.apply(x, Fract);
    signum signum_in_place: Half, "One with the sign of each element, or NaN for NaN.", "-2.5" => "-1.0", |on, x| on.apply(x, Signum);
    to_degrees to_degrees_in_place: Half, "Radians to degrees.", "0.0625" => "3.6", |on, x| on.apply(x, ToDegrees);
    to_radians to_radians_in_place: Half, "Degrees to radians.", "180.0" => "3.1", |on, x| on.apply(x, ToRadians);
    relu relu_in_place: Relu, "Turns negative numbers and -0 into +0, and keeps NaN.", "-2.0" => "0.0", |on, x| on.apply(x, Rectify);
}

macro_rules! math {
    ($bound:ident; $($($name:ident $in_place:ident $compute:expr, $doc:literal, $input:literal => $output:literal;)*),*) => {
        unary! {$($(
            $name $in_place: $bound, concat!("For each element: ", $doc), $input => $output, |on, x| table::unary(on, x, Unary::$name);
        )*)*}
    };
}
with_unary_functions!(math, Half);

/// Declares the two forms of a kernel with two inputs, and if they are named, the two whose
/// second input is a scalar. The examples work on 6 and 3.
macro_rules! binary {
    ($($name:ident $in_place:ident $(or $scalar:ident $scalar_in_place:ident)? = $kernel:ident, $doc:literal, $output:literal;)*) => {
        declare! {$(
            #[doc = concat!("`out[i] = ", $doc, "`.")]
            #[doc = example!("let (a, b, mut out) = ([f16::from_u8(6)], [f16::from_u8(3)], [f16::ZERO]);\nslice::" $name "(&a, &b, &mut out);\nassert_eq!(out[0].to_u8(), " $output ");")]
            fn $name<T: Half>(a: &[T], b: &[T], out: &mut [T]) = |on| on.apply(Operands::new([a, b], out), $kernel);

            #[doc = concat!("`a[i] = ", $doc, "`.")]
            #[doc = example!("let mut a = [f16::from_u8(6)];\nslice::" $in_place "(&mut a, &[f16::from_u8(3)]);\nassert_eq!(a[0].to_u8(), " $output ");")]
            fn $in_place<T: Half>(a: &mut [T], b: &[T]) = |on| on.apply(Operands::in_place(a, [b]), $kernel);

            $(
                #[doc = concat!("[`", stringify!($name), "`] with one `b` for all elements.")]
                #[doc = example!("let mut out = [f16::ZERO];\nslice::" $scalar "(&[f16::from_u8(6)], f16::from_u8(3), &mut out);\nassert_eq!(out[0].to_u8(), " $output ");")]
                fn $scalar<T: Half>(a: &[T], b: T, out: &mut [T]) = |on| on.apply(Operands::new([a], out), WithScalar($kernel, b));

                #[doc = concat!("[`", stringify!($in_place), "`] with one `b` for all elements.")]
                #[doc = example!("let mut a = [f16::from_u8(6)];\nslice::" $scalar_in_place "(&mut a, f16::from_u8(3));\nassert_eq!(a[0].to_u8(), " $output ");")]
                fn $scalar_in_place<T: Half>(a: &mut [T], b: T) = |on| on.apply(Operands::in_place(a, []), WithScalar($kernel, b));
            )?
        )*}
    };
}

binary! {
    add add_in_place or add_scalar add_scalar_in_place = Add, "a[i] + b[i]", "9";
    sub sub_in_place or sub_scalar sub_scalar_in_place = Sub, "a[i] - b[i]", "3";
    mul mul_in_place or mul_scalar mul_scalar_in_place = Mul, "a[i] * b[i]", "18";
    div div_in_place or div_scalar div_scalar_in_place = Div, "a[i] / b[i]", "2";
    max_each max_each_in_place = MAX, "a[i].max(b[i])", "6";
    min_each min_each_in_place = MIN, "a[i].min(b[i])", "3";
    maximum_each maximum_each_in_place = MAXIMUM, "a[i].maximum(b[i])", "6";
    minimum_each minimum_each_in_place = MINIMUM, "a[i].minimum(b[i])", "3";
}
