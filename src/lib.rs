//! Low-precision floats that round once, run at the hardware's limit, and give the same bits
//! as the GPU.
//!
//! - The types: [`f16`](struct@f16) and [`bf16`]; [`f8e4m3fn`], [`f8e5m2`] and the narrower ones.
//! - [`slice`](mod@slice): conversion, arithmetic, math and reductions in vector instructions.
//! - [`block`]: the MX and NVFP4 block formats.
//! - [`wgsl`]: the same arithmetic for shaders.
//!
//! ```
//! use demifloat::{bf16, slice};
//!
//! let x = bf16::from_f64(257.00001); // By way of `f32` this would be 256.
//! assert_eq!((x + bf16::ONE).to_string(), "260");
//! assert_eq!(slice::sum(&[x; 1000]), 258_000.0);
//! ```
#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

/// A documentation example from pieces of text and the names between them.
macro_rules! example {
    (@ $text:literal) => { $text };
    (@ $name:ident) => { stringify!($name) };
    ($($piece:tt)+) => {
        concat!("\n```\n# use demifloat::*;\n", $(example!(@ $piece),)+ "\n```")
    };
}

/// Trait methods that call the inherent method of the same name.
macro_rules! forward {
    ($(fn $($name:ident)|+ ($($arguments:tt)*) -> $output:ty;)*) => {
        $(forward!(@each [$($name)+] ($($arguments)*) -> $output);)*
    };
    (@each [$($name:ident)+] $arguments:tt -> $output:ty) => {
        $(forward!(@one $name $arguments -> $output);)+
    };
    (@one $name:ident($($argument:ident: $type:ty),*) -> $output:ty) => {
        #[inline]
        fn $name($($argument: $type),*) -> $output {
            Self::$name($($argument),*)
        }
    };
}

#[macro_use]
mod formats;

mod arch;
pub mod block;
mod float;
mod format;
mod interop;
mod math;
mod round;
mod scalar;
mod scale;
pub mod slice;
mod text;
pub mod wgsl;

pub use float::DemiFloat;
pub use format::Format;
#[cfg(feature = "rand")]
pub use interop::rand::UniformFloat;
#[cfg(feature = "rkyv")]
pub use interop::rkyv::ArchivedFloat;
#[cfg(feature = "serde")]
pub use interop::serde_bits;
#[cfg(feature = "proptest")]
pub use interop::strategy;
pub use round::Rounding;
pub use scalar::types::*;
pub use scale::e8m0;
