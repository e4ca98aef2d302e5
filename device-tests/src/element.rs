//! The types that kernels read and write, as bit patterns.

use fearless_simd::{Level, dispatch};
use serde::{Deserialize, Serialize};

use crate::layout::Layout;

/// The type of one operand or result.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, clap::ValueEnum, strum::Display,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Element {
    /// bfloat16
    Bf16,
    /// IEEE 754 binary16
    F16,
    /// IEEE 754 binary32
    F32,
    /// A signed byte
    I8,
}

impl Element {
    /// The width of one element.
    pub const fn bits(self) -> u32 {
        match self {
            Self::Bf16 | Self::F16 => 16,
            Self::F32 => 32,
            Self::I8 => 8,
        }
    }

    /// The size of one element.
    pub const fn bytes(self) -> usize {
        self.bits() as usize / 8
    }

    /// The 32-bit words that hold `len` elements.
    pub const fn words(self, len: usize) -> usize {
        (len * self.bytes()).div_ceil(4)
    }

    /// The number that a bit pattern stands for.
    pub fn value(self, bits: u32) -> f64 {
        match self.layout() {
            Some(layout) => layout.value(bits),
            None => f64::from(bits as i8),
        }
    }

    /// Whether the bits are equal, or both are NaN.
    pub fn identical(self, a: u32, b: u32) -> bool {
        self.layout().map_or(a == b, |layout| layout.identical(a, b))
    }

    /// The bits of element `index` of a packed array.
    #[inline]
    pub fn read(self, array: &[u8], index: usize) -> u32 {
        match self.bytes() {
            1 => array[index].into(),
            2 => u16::from_le_bytes(array.as_chunks().0[index]).into(),
            _ => u32::from_le_bytes(array.as_chunks().0[index]),
        }
    }

    pub(crate) const fn layout(self) -> Option<Layout> {
        let (exponent_bits, fraction_bits) = match self {
            Self::Bf16 => (8, 7),
            Self::F16 => (5, 10),
            Self::F32 => (8, 23),
            Self::I8 => return None,
        };
        Some(Layout { exponent_bits, fraction_bits })
    }

    /// A bit pattern in hexadecimal, with all its digits.
    pub(crate) fn hex(self, bits: u32) -> String {
        format!("{bits:#0width$x}", width = 2 + 2 * self.bytes())
    }

    /// Packs bit patterns into `array`, which must be aligned for the element.
    pub(crate) fn pack(self, patterns: impl Iterator<Item = u32>, array: &mut [u8]) {
        fn fill<T: bytemuck::Pod>(array: &mut [u8], values: impl Iterator<Item = T>) {
            let slots = bytemuck::cast_slice_mut(array).iter_mut();
            slots.zip(values).for_each(|(slot, value)| *slot = value);
        }
        match self.bytes() {
            1 => fill(array, patterns.map(|bits| bits as u8)),
            2 => fill(array, patterns.map(|bits| bits as u16)),
            _ => fill(array, patterns),
        }
    }

    /// The reverse of [`Self::pack`].
    pub(crate) fn unpack(self, array: &[u8], patterns: &mut [u32]) {
        fn widen<T: bytemuck::Pod + Into<u32>>(array: &[u8], patterns: &mut [u32]) {
            let values = bytemuck::cast_slice::<u8, T>(array);
            dispatch!(Level::new(), _ => for (slot, &value) in patterns.iter_mut().zip(values) {
                *slot = value.into();
            });
        }
        match self.bytes() {
            1 => widen::<u8>(array, patterns),
            2 => widen::<u16>(array, patterns),
            _ => widen::<u32>(array, patterns),
        }
    }

    /// [`Self::identical`] over two aligned arrays, at the speed of memory where they are equal.
    pub(crate) fn all_identical(self, a: &[u8], b: &[u8]) -> bool {
        fn all<T: bytemuck::Pod + Into<u32>>(layout: Layout, a: &[u8], b: &[u8]) -> bool {
            let [a, b] = [a, b].map(|array| bytemuck::cast_slice::<_, T>(array).chunks(512));
            // No early exit within a chunk, so that the loop is vectorized.
            a.zip(b).all(|(a, b)| {
                dispatch!(Level::new(), _ => {
                    let pairs = a.iter().zip(b);
                    pairs.fold(true, |all, (&a, &b)| all & layout.identical(a.into(), b.into()))
                })
            })
        }
        a == b
            || self.layout().is_some_and(|layout| match self.bytes() {
                1 => all::<u8>(layout, a, b),
                2 => all::<u16>(layout, a, b),
                _ => all::<u32>(layout, a, b),
            })
    }
}

#[cfg(test)]
mod tests {
    use super::Element::{Bf16, F16, F32, I8};

    #[test]
    fn decodes_known_patterns() {
        assert_eq!(F16.value(0x7bff), 65504.0);
        assert_eq!(F16.value(0x8001), -1.0 / 16_777_216.0);
        assert_eq!(Bf16.value(0x4049), 3.140625);
        assert_eq!(Bf16.value(0xff80), f64::NEG_INFINITY);
        assert_eq!(I8.value(0x80), -128.0);
        for bits in (0..=u32::MAX).step_by(65_521) {
            let (ours, native) = (F32.value(bits), f64::from(f32::from_bits(bits)));
            assert!(ours.to_bits() == native.to_bits() || (ours.is_nan() && native.is_nan()));
        }
    }

    #[test]
    fn only_nans_may_differ() {
        for (element, a, b, identical) in [
            (F16, 0x7c01, 0xffff, true),
            (F16, 0x7c00, 0x7c01, false),
            (F16, 0x0000, 0x8000, false),
            (Bf16, 0x7c01, 0xffff, false),
            (Bf16, 0x7f81, 0xffff, true),
            (F32, 0x7f80_0001, 0xffc0_0000, true),
            (F32, 0x7fc0_0000, 0x7f80_0000, false),
            (I8, 0x7f, 0xff, false),
        ] {
            assert_eq!(element.identical(a, b), identical, "{a:#x} {b:#x}");
            let (a, b) = (bytemuck::bytes_of::<u32>(&a), bytemuck::bytes_of::<u32>(&b));
            assert_eq!(element.all_identical(a, b), identical, "{a:?} {b:?}");
        }
    }
}
