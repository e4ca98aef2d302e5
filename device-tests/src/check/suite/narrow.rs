//! The conversions of the formats of a byte or less, at every host level, against the device.

use crate::Element::{self, *};
use crate::Kernel;
use crate::Op::{self, *};
use crate::kernel::each_pairing;

const CONVERSIONS: &[Op] = &[FromF32, ToF32, FromBf16, ToBf16, FromF16, ToF16];

/// Without NaN there is only one way to overflow.
const OVERFLOW_MODES: &[Op] = &[FromF32Saturating, FromF32OrNan];

/// CUDA rounds a scale in these two directions alone.
#[rustfmt::skip]
const SCALE_CONVERSIONS: &[Op] = &[
    FromF32TowardZero, FromF32TowardZeroOrNan, FromF32TowardPositive, FromF32TowardPositiveOrNan,
    ToF32,
];

const FP8: &[Element] = &[F8e4m3fn, F8e5m2, F8e4m3fnuz, F8e5m2fnuz];

pub fn kernels() -> impl Iterator<Item = Kernel> {
    FP8.chunks(1)
        .flat_map(|format| {
            each_pairing(format, CONVERSIONS).chain(each_pairing(format, OVERFLOW_MODES))
        })
        .chain(each_pairing(&[F6e2m3, F6e3m2, F4e2m1], CONVERSIONS))
        .chain(each_pairing(&[E8m0], SCALE_CONVERSIONS))
        .chain(each_pairing(&[Mxfp4], &[ToF32]))
}
