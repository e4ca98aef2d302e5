//! `demifloat`'s conversions, on packed bit patterns.
//!
//! Each slice kernel is slow to compile. So of the conversions that do not involve
//! f32, only those between FP8 and bf16 have their own. The others go through f32, which is exact.

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use demifloat::block::{BlockFormat, MXFP4};
use demifloat::slice::{Convert, Level, Mode};
use demifloat::{
    DemiFloat, Rounding, bf16, e8m0, f4e2m1, f6e2m3, f6e3m2, f8e4m3fn, f8e4m3fnuz, f8e5m2,
    f8e5m2fnuz, f16,
};

use crate::op::Overflow;
use crate::{Element, Kernel, Op};

pub fn slices(level: Level, Kernel { format, op }: Kernel, x: &[u8], out: &mut [u8]) {
    let convert = match format {
        Element::Bf16 => with_modes::<bf16>,
        Element::F16 => with_modes::<f16>,
        Element::F8e4m3fn => fp8::<f8e4m3fn>,
        Element::F8e5m2 => fp8::<f8e5m2>,
        Element::F8e4m3fnuz => fp8::<f8e4m3fnuz>,
        Element::F8e5m2fnuz => fp8::<f8e5m2fnuz>,
        Element::F6e2m3 => all_finite::<f6e2m3>,
        Element::F6e3m2 => all_finite::<f6e3m2>,
        Element::F4e2m1 => all_finite::<f4e2m1>,
        Element::Mxfp4 => return dequantize(level, cast_slice(x), cast_slice_mut(out)),
        Element::E8m0 | Element::F32 | Element::I8 => unreachable!("{format} has no slice {op}"),
    };
    convert(level, op, x, out);
}

fn fp8<T: Convert + Pod>(level: Level, op: Op, x: &[u8], out: &mut [u8]) {
    match op {
        Op::FromBf16 => convert::<bf16, T>(level, x, out),
        Op::ToBf16 => convert::<T, bf16>(level, x, out),
        _ => with_modes::<T>(level, op, x, out),
    }
}

fn with_modes<T: Convert + Pod>(level: Level, op: Op, x: &[u8], out: &mut [u8]) {
    let mode = match (Mode::new(op.rounding()), op.overflow()) {
        (_, Overflow::Default) if op.rounding() == Rounding::TiesToEven => {
            return by_default::<T>(level, op, x, out);
        }
        (mode, Overflow::Default) => mode,
        (mode, Overflow::Saturating) => mode.saturating(),
        (mode, Overflow::OrNan) => mode.or_nan(),
    };
    level.convert_with::<f32, T>(cast_slice(x), cast_slice_mut(out), mode);
}

/// These overflow in one way only, and no suite rounds them in another direction.
fn all_finite<T: DemiFloat + Convert + Pod>(level: Level, op: Op, x: &[u8], out: &mut [u8]) {
    match op.rounding() {
        Rounding::TiesToEven => by_default::<T>(level, op, x, out),
        rounding => super::map(x, out, |x| T::from_f32_with(x, rounding)),
    }
}

fn by_default<T: Convert + Pod>(level: Level, op: Op, x: &[u8], out: &mut [u8]) {
    let function = match op {
        Op::FromBf16 => through_f32::<bf16, T>,
        Op::FromF16 => through_f32::<f16, T>,
        Op::ToBf16 => through_f32::<T, bf16>,
        Op::ToF16 => through_f32::<T, f16>,
        Op::ToF32 => convert::<T, f32>,
        _ => convert::<f32, T>,
    };
    function(level, x, out);
}

fn through_f32<I: Convert + Pod, O: Convert + Pod>(level: Level, x: &[u8], out: &mut [u8]) {
    let mut wide = vec![0_f32; x.len() / size_of::<I>()];
    convert::<I, f32>(level, x, cast_slice_mut(&mut wide));
    convert::<f32, O>(level, cast_slice(&wide), out);
}

fn convert<I: Convert + Pod, O: Convert + Pod>(level: Level, x: &[u8], out: &mut [u8]) {
    level.convert::<I, O>(cast_slice(x), cast_slice_mut(out));
}

/// Each element has a scale of its own, so it gets a block of its own, which is all its code.
fn dequantize(level: Level, elements: &[[u8; 2]], out: &mut [f32]) {
    let len = MXFP4.block_len();
    let block = |&[code, _]: &[u8; 2]| vec![(code & 0xf) * 0x11; MXFP4.code_bytes(len)];
    let codes: Vec<_> = elements.iter().flat_map(block).collect();
    let scales: Vec<_> = elements.iter().map(|&[_, scale]| scale).collect();
    let mut values = vec![0.0; len * elements.len()];
    level.dequantize(MXFP4, &codes, &scales, &mut values);
    for (index, (out, block)) in out.iter_mut().zip(values.chunks(len)).enumerate() {
        *out = block[index % len];
    }
}

/// E8M0 has scalars alone.
pub fn scales(op: Op, x: &[u8], out: &mut [u8]) {
    if op == Op::ToF32 {
        return super::map(x, out, |bits| e8m0::from_bits(bits).to_f32());
    }
    let rounding = op.rounding();
    match op.overflow() {
        Overflow::OrNan => super::map(x, out, |x| e8m0::from_f32_or_nan(x, rounding).to_bits()),
        _ => super::map(x, out, |x| e8m0::from_f32_with(x, rounding).to_bits()),
    }
}
