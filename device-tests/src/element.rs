//! The types that kernels read and write, as bit patterns.

use fearless_simd::{Level, dispatch};
use serde::{Deserialize, Serialize};

use crate::layout::{Layout, NonFinite, power_of_two};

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
    /// FP8 E4M3
    F8e4m3fn,
    /// FP8 E5M2
    F8e5m2,
    /// FP8 E4M3 with NaN in place of -0
    F8e4m3fnuz,
    /// FP8 E5M2 with NaN in place of -0
    F8e5m2fnuz,
    /// FP6 E2M3, in a byte
    F6e2m3,
    /// FP6 E3M2, in a byte
    F6e3m2,
    /// FP4 E2M1, in a byte
    F4e2m1,
    /// The scale of the MX formats
    E8m0,
    /// One element of MXFP4: its code in the low four bits, and its scale in the next byte
    Mxfp4,
}

impl Element {
    pub(crate) const HALVES: &[Self] = &[Self::Bf16, Self::F16];

    /// The width of one element in an array.
    pub const fn bits(self) -> u32 {
        match self {
            Self::F32 => 32,
            Self::Bf16 | Self::F16 | Self::Mxfp4 => 16,
            _ => 8,
        }
    }

    /// How many of those bits a value has: fewer in FP6 and FP4.
    pub fn code_bits(self) -> u32 {
        self.layout().map_or(self.bits(), Layout::bits)
    }

    /// Whether it is FP8, FP6 or FP4.
    pub(crate) fn is_narrow(self) -> bool {
        self.bits() == 8 && self.layout().is_some()
    }

    /// The size of one element.
    pub const fn bytes(self) -> usize {
        self.bits() as usize / 8
    }

    /// The 32-bit words that hold `len` elements.
    pub(crate) const fn words(self, len: usize) -> usize {
        (len * self.bytes()).div_ceil(4)
    }

    /// The number that a bit pattern stands for.
    pub fn value(self, bits: u32) -> f64 {
        match (self.layout(), self) {
            (Some(layout), _) => layout.value(bits),
            (_, Self::E8m0) if bits as u8 == u8::MAX => f64::NAN,
            (_, Self::E8m0) => power_of_two(i32::from(bits as u8) - 127),
            (_, Self::Mxfp4) => Self::F4e2m1.value(bits) * Self::E8m0.value(bits >> 8),
            _ => f64::from(bits as i8),
        }
    }

    /// Whether the bits are equal, or both are NaN.
    pub(crate) fn identical(self, a: u32, b: u32) -> bool {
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
        let (exponent_bits, fraction_bits, non_finite) = match self {
            Self::Bf16 => (8, 7, NonFinite::Ieee),
            Self::F16 => (5, 10, NonFinite::Ieee),
            Self::F32 => (8, 23, NonFinite::Ieee),
            Self::F8e4m3fn => (4, 3, NonFinite::LastCode),
            Self::F8e5m2 => (5, 2, NonFinite::Ieee),
            Self::F8e4m3fnuz => (4, 3, NonFinite::NegativeZero),
            Self::F8e5m2fnuz => (5, 2, NonFinite::NegativeZero),
            Self::F6e2m3 => (2, 3, NonFinite::Nothing),
            Self::F6e3m2 => (3, 2, NonFinite::Nothing),
            Self::F4e2m1 => (2, 1, NonFinite::Nothing),
            Self::I8 | Self::E8m0 | Self::Mxfp4 => return None,
        };
        Some(Layout { exponent_bits, fraction_bits, non_finite })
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
    use super::Element::*;

    #[test]
    fn decodes_known_patterns() {
        assert_eq!(F16.value(0x7bff), 65504.0);
        assert_eq!(F16.value(0x8001), -1.0 / 16_777_216.0);
        assert_eq!(Bf16.value(0x4049), 3.140625);
        assert_eq!(Bf16.value(0xff80), f64::NEG_INFINITY);
        assert_eq!(I8.value(0x80), -128.0);
        assert_eq!([E8m0.value(126), Mxfp4.value(0x810f)], [0.5, -24.0]);
        for (element, bits, value) in [
            (F8e4m3fn, 0xfe, -448.0),
            (F8e5m2, 0x7b, 57344.0),
            (F8e4m3fnuz, 0x7f, 240.0),
            (F8e5m2fnuz, 0x01, 1.0 / 131_072.0),
            (F6e2m3, 0x3f, -7.5),
            (F6e3m2, 0x1f, 28.0),
            (F4e2m1, 0x01, 0.5),
        ] {
            assert_eq!(element.value(bits), value, "{element}");
        }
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
            (F8e4m3fn, 0x7f, 0xff, true),
            (F8e4m3fn, 0x7e, 0x7f, false),
            (F8e5m2, 0x7d, 0xff, true),
            (F8e4m3fnuz, 0x7f, 0xff, false),
            (F8e4m3fnuz, 0x00, 0x80, false),
            (F4e2m1, 0x07, 0x0f, false),
        ] {
            assert_eq!(element.identical(a, b), identical, "{a:#x} {b:#x}");
            let (a, b) = (bytemuck::bytes_of::<u32>(&a), bytemuck::bytes_of::<u32>(&b));
            assert_eq!(element.all_identical(a, b), identical, "{a:?} {b:?}");
        }
    }
}
