//! Block formats, in which a run of narrow elements shares one scale: MXFP8, MXFP6, MXFP4 and NVFP4.
//!
//! Codes and scales are two byte slices, as in a checkpoint, so a mapped file is used as it is.
//! Codes are packed from the low bits of each byte up. The last block may be short.
//!
//! ```
//! use demifloat::block::{self, BlockFormat, MXFP4};
//!
//! let weights = [0.5f32, -3.0, 12.0];
//! let (mut codes, mut scales) = (vec![0; MXFP4.code_bytes(3)], vec![0; MXFP4.scale_bytes(3)]);
//! block::quantize(MXFP4, &weights, &mut codes, &mut scales);
//!
//! let mut back = [0f32; 3];
//! block::dequantize(MXFP4, &codes, &scales, &mut back);
//! assert_eq!(back, [0.0, -3.0, 12.0]);
//! assert_eq!(block::dot(MXFP4, &codes, &scales, &[1f32; 3]), 9.0);
//! ```
//!
//! A block that holds a NaN or an infinity gets a NaN scale, and all of it comes back as NaN.
//! Slices of the wrong length cause a panic that names both lengths, before anything is written.

mod dense;
mod dequantize;
mod dot;
mod formats;
mod packing;
mod quantize;
mod scaled;

use dequantize::Dequantize;
use dot::Dot;
pub use formats::{BlockFormat, MXFP4, MXFP6_E2M3, MXFP6_E3M2, MXFP8_E4M3, MXFP8_E5M2, Mx, Nvfp4};
use quantize::Quantize;

use crate::slice::{Convert, Half, Level};

/// The values outside a block format: a [`Half`] or `f32`.
///
/// ```
/// # use demifloat::block::{self, MXFP4};
/// fn load<T: block::Dense>(codes: &[u8], scales: &[u8], out: &mut [T]) {
///     block::dequantize(MXFP4, codes, scales, out);
/// }
/// ```
pub trait Dense: Convert {}
impl<T: Half> Dense for T {}
impl Dense for f32 {}

/// Chooses a scale for each block of `x`, and rounds each element by it: to nearest, ties to even,
/// and to no more than the element's largest number.
#[doc = example!("let (mut codes, mut scales) = ([0], [0]);\nblock::quantize(block::MXFP4, &[1f32, -6.0], &mut codes, &mut scales);\nassert_eq!((codes, scales), ([0xf2], [127]));")]
#[inline]
#[track_caller]
pub fn quantize<T: Dense>(format: impl BlockFormat, x: &[T], codes: &mut [u8], scales: &mut [u8]) {
    Level::best().quantize(format, x, codes, scales);
}

/// Each element times its scale, rounded once to the type of `out`.
#[doc = example!("let mut out = [bf16::ZERO; 2];\nblock::dequantize(block::MXFP4, &[0xf2], &[128], &mut out);\nassert_eq!(out.map(bf16::to_f32), [2.0, -12.0]);")]
#[inline]
#[track_caller]
pub fn dequantize<T: Dense>(format: impl BlockFormat, codes: &[u8], scales: &[u8], out: &mut [T]) {
    Level::best().dequantize(format, codes, scales, out);
}

/// The dot product of the blocks with `x`, with nothing unpacked to memory. It has a fixed order,
/// and the range and the error bound of [`slice::dot`](crate::slice#sums).
#[doc = example!("assert_eq!(block::dot(block::MXFP4, &[0xf2], &[128], &[f16::ONE; 2]), -10.0);")]
#[inline]
#[track_caller]
pub fn dot<T: Dense>(format: impl BlockFormat, codes: &[u8], scales: &[u8], x: &[T]) -> f32 {
    Level::best().block_dot(format, codes, scales, x)
}

impl Level {
    /// See [`block::quantize`](quantize).
    #[inline]
    #[track_caller]
    pub fn quantize<T: Dense>(
        self,
        format: impl BlockFormat,
        x: &[T],
        codes: &mut [u8],
        scales: &mut [u8],
    ) {
        check_layout(format, x.len(), codes, scales);
        self.run(Quantize { format, x, codes, scales });
    }

    /// See [`block::dequantize`](dequantize).
    #[inline]
    #[track_caller]
    pub fn dequantize<T: Dense>(
        self,
        format: impl BlockFormat,
        codes: &[u8],
        scales: &[u8],
        out: &mut [T],
    ) {
        check_layout(format, out.len(), codes, scales);
        self.run(Dequantize { format, codes, scales, out });
    }

    /// See [`block::dot`](dot).
    #[inline]
    #[track_caller]
    pub fn block_dot<T: Dense>(
        self,
        format: impl BlockFormat,
        codes: &[u8],
        scales: &[u8],
        x: &[T],
    ) -> f32 {
        check_layout(format, x.len(), codes, scales);
        self.run(Dot { format, codes, scales, x })
    }
}

#[inline]
#[track_caller]
fn check_layout(format: impl BlockFormat, len: usize, codes: &[u8], scales: &[u8]) {
    for (name, needed, given) in [
        ("codes", format.code_bytes(len), codes.len()),
        ("scales", format.scale_bytes(len), scales.len()),
    ] {
        assert!(needed == given, "{len} elements have {needed} bytes of {name}, not {given}");
    }
}
