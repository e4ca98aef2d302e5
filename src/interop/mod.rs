//! The optional dependencies, one to a file. `zerocopy` is a derive on the types themselves.

#[cfg(any(feature = "approx", feature = "approx-0_5"))]
mod approx;
#[cfg(feature = "arbitrary")]
mod arbitrary;
#[cfg(feature = "bytemuck")]
mod bytemuck;
#[cfg(feature = "cust")]
mod cust;
#[cfg(feature = "half")]
mod half;
#[cfg(feature = "num-traits")]
mod num_casts;
#[cfg(feature = "num-traits")]
mod num_traits;
#[cfg(feature = "rand")]
pub mod rand;
#[cfg(feature = "rkyv")]
pub mod rkyv;
#[cfg(feature = "serde")]
mod serde;
#[cfg(feature = "serde")]
pub mod serde_bits;
#[cfg(feature = "proptest")]
pub mod strategy;
