//! Kernels on slices, in the best vector instructions that the processor has.
//!
//! A function here means what the scalar method of the same name means, and gives its bits.
//! Slices of unequal length cause a panic that names both lengths, before anything is written.
//!
//! ```
//! use demifloat::{bf16, slice};
//!
//! let mut weights = [bf16::ZERO; 3];
//! slice::convert(&[3.0f32, -4.0, 12.0], &mut weights);
//! slice::relu_in_place(&mut weights);
//! assert_eq!(slice::dot(&weights, &weights), 153.0);
//! assert_eq!(slice::argmax(&weights), Some(2));
//! ```
//!
//! # Sums
//!
//! [`sum`], [`mean`], [`dot`], [`dot_f32`] and [`norm`] add in one fixed order, so every [`Level`]
//! and thread count gives the same bits. Products are exact, nothing overflows or underflows on
//! the way, and whatever the length, the error of a sum is at most 2^-24 × 40 × Σ|term|. A result
//! below the normal range of `f32` is also rounded to a subnormal.

mod arithmetic;
mod byte_tables;
mod conversion;
mod directed;
mod element;
mod extremes;
mod factor;
mod fused;
mod mode;
mod narrow;
mod order;
#[cfg(feature = "rayon")]
mod parallel;
mod polynomial;
mod schedule;
mod sign;
mod singles;
mod sums;
mod table;

/// Declares each kernel as a free function, and as a method of [`Level`] and of `Parallel`.
/// `$on` is the [`Schedule`](schedule::Schedule) that it runs on.
macro_rules! declare {
    ($(
        $(#[doc = $doc:expr])*
        $(#[cfg($condition:meta)])?
        fn $name:ident<$($t:ident: $bound:ident),*>($($argument:ident: $type:ty),*) $(-> $output:ty)? = |$on:ident| $body:expr;
    )*) => {$(
        $(#[doc = $doc])*
        $(#[cfg($condition)])?
        #[inline]
        #[track_caller]
        pub fn $name<$($t: $bound),*>($($argument: $type),*) $(-> $output)? {
            Level::best().$name($($argument),*)
        }

        $(#[cfg($condition)])?
        declare!(@method Level, $name<$($t: $bound),*>($($argument: $type),*) $(-> $output)? = |$on| $body);
        #[cfg(feature = "rayon")]
        declare!(@method super::Parallel, $name<$($t: $bound),*>($($argument: $type),*) $(-> $output)? = |$on| $body);
    )*};
    (@method $self:ty, $name:ident<$($t:ident: $bound:ident),*>($($argument:ident: $type:ty),*) $(-> $output:ty)? = |$on:ident| $body:expr) => {
        impl $self {
            #[doc = concat!("See [`slice::", stringify!($name), "`](fn@crate::slice::", stringify!($name), ").")]
            #[inline(always)]
            #[track_caller]
            pub fn $name<$($t: $bound),*>(self, $($argument: $type),*) $(-> $output)? {
                let $on = self;
                $body
            }
        }
    };
}

mod elementwise;
mod reductions;

pub use crate::arch::Level;
pub(crate) use conversion::{Converts, NEAREST};
#[cfg(feature = "half")]
pub(crate) use element::half;
pub use element::{Convert, Half, Relu, Signed};
pub use elementwise::*;
pub use mode::Mode;
pub(crate) use narrow::{decode, encode};
#[cfg(feature = "rayon")]
pub use parallel::{Parallel, parallel};
pub use reductions::*;
pub(crate) use singles::to_odd_bf16;
pub(crate) use sums::SAFE_FROM_UNDERFLOW;
pub use table::Table;
