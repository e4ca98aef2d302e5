//! How each block format chooses and reads its scales.

use core::marker::PhantomData;

use super::Dense;
use super::dense::GreatestFinite;
use crate::round::pow2_f32;
use crate::slice::Level;
use crate::{DemiFloat, Rounding, e8m0, f4e2m1, f6e2m3, f6e3m2, f8e4m3fn, f8e5m2};

/// The value of every code of a scale type.
macro_rules! table {
    ($scale:ident) => {{
        let (mut values, mut code) = ([0.0; 256], 0);
        while code < values.len() {
            values[code] = $scale::from_bits(code as u8).to_f32();
            code += 1;
        }
        values
    }};
}

/// Seals [`BlockFormat`].
pub trait Scaled: Copy {
    type Element: DemiFloat;
    const BLOCK: usize;
    const NAN_SCALE: u8;
    const SCALES: &[f32; 256];

    /// The scale of a block whose greatest magnitude is finite, and the factor that takes its
    /// lifted values to elements.
    fn choose_scale(self, greatest: f32) -> (u8, f32);

    /// A power of two that values are multiplied by first, where one factor would overflow.
    #[inline(always)]
    fn lift(self) -> f32 {
        1.0
    }

    /// An element times this is exact, even in bf16 for FP4, unless it overflows.
    #[inline(always)]
    fn read_scale(code: u8) -> f32 {
        Self::SCALES[usize::from(code)]
    }

    /// The scale of the whole tensor, if the format has one.
    fn tensor_scale(self) -> Option<f32>;
}

/// [`Mx`] or [`Nvfp4`].
pub trait BlockFormat: Scaled {
    /// The number of elements that share a scale.
    #[doc = example!("use block::BlockFormat;\nassert_eq!(block::MXFP4.block_len(), 32);")]
    #[inline]
    fn block_len(self) -> usize {
        Self::BLOCK
    }

    /// The bytes of codes for `len` elements. Bits that are left over are written as zero and never read.
    #[doc = example!("use block::BlockFormat;\nassert_eq!(block::MXFP6_E2M3.code_bytes(33), 25);")]
    #[inline]
    fn code_bytes(self, len: usize) -> usize {
        let bits = Self::Element::FORMAT.bits() as usize;
        len / 8 * bits + (len % 8 * bits).div_ceil(8)
    }

    /// The bytes of scales for `len` elements: one for each block.
    #[doc = example!("use block::BlockFormat;\nassert_eq!(block::MXFP6_E2M3.scale_bytes(33), 2);")]
    #[inline]
    fn scale_bytes(self, len: usize) -> usize {
        len.div_ceil(Self::BLOCK)
    }
}

/// An OCP microscaling format: 32 elements of `E`, and an [`e8m0`] scale.
///
/// The scale is that of the specification: the greatest magnitude's power of two over that of
/// `E::MAX`, so the greatest elements may be clipped. An all-zero block gets the smallest scale.
#[doc = example!("let mut scale = [0];\nblock::quantize(block::MXFP4, &[7f32], &mut [0], &mut scale);\nassert_eq!(e8m0::from_bits(scale[0]), e8m0::ONE);")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mx<E> {
    rounds_up: bool,
    element: PhantomData<E>,
}

macro_rules! formats {
    ($($name:ident $element:ident),*) => {$(
        #[doc = concat!("The [`Mx`] format with elements of [`", stringify!($element), "`].")]
        pub const $name: Mx<$element> = Mx { rounds_up: false, element: PhantomData };
    )*};
}
formats!(MXFP8_E4M3 f8e4m3fn, MXFP8_E5M2 f8e5m2, MXFP6_E2M3 f6e2m3, MXFP6_E3M2 f6e3m2, MXFP4 f4e2m1);

impl<E: DemiFloat> Mx<E> {
    /// Chooses scales as NVIDIA does, so that nothing is clipped: the greatest magnitude times
    /// `1 / E::MAX` in `f32`, rounded up to a power of two. Reading is the same for both rules.
    #[doc = example!("let mut scale = [0];\nblock::quantize(block::MXFP4.rounding_up(), &[7f32], &mut [0], &mut scale);\nassert_eq!(e8m0::from_bits(scale[0]).to_f32(), 2.0);")]
    #[must_use]
    pub const fn rounding_up(self) -> Self {
        Self { rounds_up: true, ..self }
    }
}

impl<E: DemiFloat> BlockFormat for Mx<E> {}

impl<E: DemiFloat> Scaled for Mx<E> {
    type Element = E;
    const BLOCK: usize = 32;
    const NAN_SCALE: u8 = e8m0::NAN.to_bits();
    const SCALES: &[f32; 256] = &table!(e8m0);

    #[inline(always)]
    fn choose_scale(self, greatest: f32) -> (u8, f32) {
        let scale = if self.rounds_up {
            e8m0::from_f32_with(greatest * E::MAX.to_f32().recip(), Rounding::TowardPositive)
                .to_bits()
        } else {
            let exponent_field = (greatest.to_bits() >> (f32::MANTISSA_DIGITS - 1)) as u8;
            exponent_field.saturating_sub(const { E::FORMAT.max_exponent() as u8 })
        };
        (scale, pow2_f32(i32::from(e8m0::ONE.to_bits()) - i32::from(scale)))
    }

    #[inline(always)]
    fn tensor_scale(self) -> Option<f32> {
        None
    }
}

/// NVIDIA's NVFP4: 16 elements of [`f4e2m1`], an [`f8e4m3fn`] scale, and one `f32` scale for the tensor.
///
/// A block's scale is its greatest magnitude over 6, over the tensor's scale, rounded to nearest.
/// It may be subnormal, and a block whose scale is zero has zeros for elements.
#[doc = example!("let weights = [0.001f32, -0.006];\nlet format = block::Nvfp4::for_tensor(&weights);\nlet (mut codes, mut scales, mut back) = ([0], [0], [0f32; 2]);\nblock::quantize(format, &weights, &mut codes, &mut scales);\nblock::dequantize(format, &codes, &scales, &mut back);\nassert!((back[1] - weights[1]).abs() < 1e-9);")]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Nvfp4 {
    scale: f32,
}

impl Nvfp4 {
    /// With the tensor scale of a checkpoint. `None` unless that is positive and finite.
    #[doc = example!("assert!(block::Nvfp4::new(0.5).is_some() && block::Nvfp4::new(0.0).is_none());")]
    pub const fn new(tensor_scale: f32) -> Option<Self> {
        if tensor_scale > 0.0 && tensor_scale.is_finite() {
            Some(Self { scale: tensor_scale })
        } else {
            None
        }
    }

    /// With the tensor scale that takes the greatest finite magnitude of `x` to 448 × 6, or 1 if
    /// that magnitude is zero.
    #[doc = example!("assert_eq!(block::Nvfp4::for_tensor(&[-5376.0, f32::NAN]).scale(), 2.0);")]
    pub fn for_tensor<T: Dense>(x: &[T]) -> Self {
        let greatest = Level::best().run(GreatestFinite(x));
        let scale = greatest / (f8e4m3fn::MAX.to_f32() * f4e2m1::MAX.to_f32());
        Self { scale: if greatest == 0.0 { 1.0 } else { scale.max(f32::from_bits(1)) } }
    }

    /// The tensor scale, which a checkpoint stores beside the codes and the block scales.
    #[doc = example!("assert_eq!(block::Nvfp4::new(0.5).unwrap().scale(), 0.5);")]
    pub const fn scale(self) -> f32 {
        self.scale
    }
}

impl BlockFormat for Nvfp4 {}

impl Scaled for Nvfp4 {
    type Element = f4e2m1;
    const BLOCK: usize = 16;
    const NAN_SCALE: u8 = f8e4m3fn::NAN.to_bits();
    const SCALES: &[f32; 256] = &table!(f8e4m3fn);

    #[inline(always)]
    fn choose_scale(self, greatest: f32) -> (u8, f32) {
        let tensor = self.scale * self.lift();
        let scale = f8e4m3fn::from_f32(greatest * self.lift() / f4e2m1::MAX.to_f32() / tensor);
        (scale.to_bits(), if scale.to_bits() == 0 { 0.0 } else { tensor.recip() / scale.to_f32() })
    }

    /// A tiny tensor scale has no reciprocal, so it and the values are lifted alike.
    #[inline(always)]
    fn lift(self) -> f32 {
        if self.scale < pow2_f32(-100) { pow2_f32(64) } else { 1.0 }
    }

    #[inline(always)]
    fn tensor_scale(self) -> Option<f32> {
        Some(self.scale)
    }
}
