//! The loops, written once for both libraries as a user would write them.

use std::fmt::{Display, Write};
use std::hint::black_box;
use std::iter::{Product, Sum};
use std::str::FromStr;

use num_traits::{AsPrimitive, Float};

pub trait Scalar: Float + Sum + Product + Display + FromStr + AsPrimitive<f32> {
    fn from_f32(value: f32) -> Self;
    fn from_f64(value: f64) -> Self;
}

macro_rules! scalar {
    ($($t:ty),*) => {$(
        impl Scalar for $t {
            #[inline]
            fn from_f32(value: f32) -> Self {
                Self::from_f32(value)
            }

            #[inline]
            fn from_f64(value: f64) -> Self {
                Self::from_f64(value)
            }
        }
    )*};
}
scalar!(demifloat::f16, demifloat::bf16, half::f16, half::bf16);

/// Inputs and room for results. Both libraries get the same numbers.
pub struct Data<T> {
    a: Vec<T>,
    b: Vec<T>,
    positive: Vec<T>,
    near_one: Vec<T>,
    out: Vec<T>,
    singles: Vec<f32>,
    doubles: Vec<f64>,
    texts: Vec<String>,
}

/// Slow loops take no more elements than this.
const SLOW_LEN: usize = 1 << 14;

impl<T: Scalar> Data<T> {
    pub fn new(len: usize) -> Self {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut bell = || -> Vec<f32> {
            (0..len).map(|_| (0..3).map(|_| rng.f32() * 2.0 - 1.0).sum()).collect()
        };
        let rounded = |values: Vec<f32>| values.into_iter().map(T::from_f32).collect::<Vec<_>>();
        let (a, b, singles) = (rounded(bell()), rounded(bell()), bell());
        Self {
            positive: rounded(bell().into_iter().map(f32::abs).collect()),
            near_one: rounded(bell().into_iter().map(|x| (x / 64.0).exp()).collect()),
            out: a.clone(),
            doubles: singles.iter().map(|&x| f64::from(x) * 1.1).collect(),
            texts: singles.iter().take(SLOW_LEN).map(|x| format!("{x:.4}")).collect(),
            a,
            b,
            singles,
        }
    }
}

#[inline(never)]
fn map<A: Copy, B>(input: &[A], out: &mut [B], f: impl Fn(A) -> B) -> usize {
    for (out, &x) in out.iter_mut().zip(input) {
        *out = f(x);
    }
    input.len()
}

#[inline(never)]
fn zip<T: Copy>(a: &[T], b: &[T], out: &mut [T], f: impl Fn(T, T) -> T) -> usize {
    for ((out, &a), &b) in out.iter_mut().zip(a).zip(b) {
        *out = f(a, b);
    }
    a.len()
}

#[inline(never)]
fn reduce<T, R>(input: &[T], f: impl Fn(&[T]) -> R) -> usize {
    black_box(f(input));
    input.len()
}

#[inline(never)]
fn parse<T: Scalar>(texts: &[String]) -> usize {
    for text in texts {
        black_box(text.parse::<T>().ok());
    }
    texts.len()
}

#[inline(never)]
fn print<T: Scalar>(values: &[T], write: impl Fn(&mut String, T) -> std::fmt::Result) -> usize {
    let (values, mut text) = (&values[..values.len().min(SLOW_LEN)], String::new());
    for &x in values {
        text.clear();
        write(&mut text, x).expect("a String takes any text");
        black_box(&text);
    }
    values.len()
}

/// A name, and a loop that returns how many elements it took.
pub type Loop<T> = (&'static str, fn(&mut Data<T>) -> usize);

pub fn all<T: Scalar>() -> Vec<Loop<T>> {
    vec![
        ("a + b", |d| zip(&d.a, &d.b, &mut d.out, |a, b| a + b)),
        ("a - b", |d| zip(&d.a, &d.b, &mut d.out, |a, b| a - b)),
        ("a * b", |d| zip(&d.a, &d.b, &mut d.out, |a, b| a * b)),
        ("a / b", |d| zip(&d.a, &d.b, &mut d.out, |a, b| a / b)),
        ("a * b + a", |d| zip(&d.a, &d.b, &mut d.out, |a, b| a * b + a)),
        ("a % b", |d| zip(&d.a, &d.b, &mut d.out, |a, b| a % b)),
        ("sum", |d| reduce(&d.a, |a| a.iter().copied().sum::<T>())),
        ("product", |d| reduce(&d.near_one, |a| a.iter().copied().product::<T>())),
        ("from_f32", |d| map(&d.singles, &mut d.out, T::from_f32)),
        ("to_f32", |d| map(&d.a, &mut d.singles, T::as_)),
        ("from_f64", |d| map(&d.doubles, &mut d.out, T::from_f64)),
        ("chain s + a", |d| reduce(&d.a, |a| a.iter().fold(T::zero(), |s, &a| s + a))),
        ("chain s * k + a", |d| {
            let k = black_box(T::from_f32(0.75));
            reduce(&d.a, |a| a.iter().fold(T::zero(), |s, &a| s * k + a))
        }),
        ("parse", |d| parse::<T>(&d.texts)),
        ("print {}", |d| print(&d.a, |text, x| write!(text, "{x}"))),
        ("print {:.2}", |d| print(&d.a, |text, x| write!(text, "{x:.2}"))),
        ("max", |d| zip(&d.a, &d.b, &mut d.out, T::max)),
        ("floor", |d| map(&d.a, &mut d.out, T::floor)),
        ("round", |d| map(&d.a, &mut d.out, T::round)),
        ("recip", |d| map(&d.a, &mut d.out, T::recip)),
        ("sqrt", |d| map(&d.positive, &mut d.out, T::sqrt)),
        ("mul_add", |d| zip(&d.a, &d.b, &mut d.out, |a, b| a.mul_add(b, a))),
        ("exp", |d| map(&d.a, &mut d.out, T::exp)),
        ("ln", |d| map(&d.positive, &mut d.out, T::ln)),
        ("sin", |d| map(&d.a, &mut d.out, T::sin)),
        ("tanh", |d| map(&d.a, &mut d.out, T::tanh)),
        ("powi(3)", |d| map(&d.a, &mut d.out, |a| a.powi(3))),
        ("powi(n)", |d| {
            let n = black_box(-5);
            map(&d.a, &mut d.out, |a| a.powi(n))
        }),
        ("powf", |d| zip(&d.positive, &d.b, &mut d.out, T::powf)),
        ("log", |d| zip(&d.positive, &d.near_one, &mut d.out, T::log)),
        ("hypot", |d| zip(&d.a, &d.b, &mut d.out, T::hypot)),
        ("atan2", |d| zip(&d.a, &d.b, &mut d.out, T::atan2)),
    ]
}
