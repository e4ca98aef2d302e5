//! The target formats, and reading a source as `f64`, which holds every source exactly.

use bytemuck::{Pod, cast_slice, pod_collect_to_vec};
use demifloat::block::{self, BlockFormat, Nvfp4};
use demifloat::slice::{self, Convert};
use demifloat::{DemiFloat, bf16, f8e4m3fn, f8e4m3fnuz, f8e5m2, f8e5m2fnuz, f16};
use safetensors::Dtype;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Target {
    Bf16,
    F16,
    F8e4m3fn,
    F8e5m2,
    F8e4m3fnuz,
    F8e5m2fnuz,
    Mxfp8,
    Mxfp6,
    Mxfp4,
    Nvfp4,
}

type Read = fn(&[u8]) -> Vec<f64>;
type Encode = Box<dyn Fn(&[f64]) -> Encoded>;

/// How to read the bytes of a float type. They need not be aligned.
pub fn reader(dtype: Dtype) -> Option<Read> {
    fn read<T: Convert + Pod>(bytes: &[u8]) -> Vec<f64> {
        slice::to_vec(&pod_collect_to_vec::<u8, T>(bytes))
    }
    match dtype {
        Dtype::F64 => Some(read::<f64>),
        Dtype::F32 => Some(read::<f32>),
        Dtype::BF16 => Some(read::<bf16>),
        Dtype::F16 => Some(read::<f16>),
        _ => None,
    }
}

/// A piece of a tensor in the target format.
pub struct Encoded {
    pub codes: Vec<u8>,
    pub scales: Vec<u8>,
    /// What a reader gets back.
    pub values: Vec<f64>,
    /// For each value, the largest magnitude that it could have been given.
    pub limits: Vec<f64>,
}

pub enum Layout {
    Plain(Dtype),
    Blocks { name: &'static str, len: usize, code_bytes: usize, scale: Dtype },
}

pub struct Encoding {
    pub layout: Layout,
    pub encode: Encode,
}

impl Target {
    /// `tensor_scale` matters to NVFP4 alone.
    pub fn encoding(self, tensor_scale: Nvfp4) -> Encoding {
        match self {
            Self::Bf16 => plain::<bf16>(Dtype::BF16),
            Self::F16 => plain::<f16>(Dtype::F16),
            Self::F8e4m3fn => plain::<f8e4m3fn>(Dtype::F8_E4M3),
            Self::F8e5m2 => plain::<f8e5m2>(Dtype::F8_E5M2),
            Self::F8e4m3fnuz => plain::<f8e4m3fnuz>(Dtype::F8_E4M3FNUZ),
            Self::F8e5m2fnuz => plain::<f8e5m2fnuz>(Dtype::F8_E5M2FNUZ),
            Self::Mxfp8 => blocks("MXFP8_E4M3", block::MXFP8_E4M3, Dtype::U8),
            Self::Mxfp6 => blocks("MXFP6_E2M3", block::MXFP6_E2M3, Dtype::U8),
            Self::Mxfp4 => blocks("MXFP4", block::MXFP4, Dtype::U8),
            Self::Nvfp4 => blocks("NVFP4", tensor_scale, Dtype::F8_E4M3),
        }
    }
}

fn plain<T: DemiFloat + Convert + Pod>(dtype: Dtype) -> Encoding {
    let encode = |x: &[f64]| {
        let rounded: Vec<T> = slice::to_vec(x);
        Encoded {
            codes: cast_slice(&rounded).to_vec(),
            scales: Vec::new(),
            values: slice::to_vec(&rounded),
            limits: vec![T::MAX.to_f64(); x.len()],
        }
    };
    Encoding { layout: Layout::Plain(dtype), encode: Box::new(encode) }
}

fn blocks(name: &'static str, format: impl BlockFormat + 'static, scale: Dtype) -> Encoding {
    let quantize = move |x: &[f32]| {
        let (mut codes, mut scales) =
            (vec![0; format.code_bytes(x.len())], vec![0; format.scale_bytes(x.len())]);
        block::quantize(format, x, &mut codes, &mut scales);
        (codes, scales)
    };
    let len = format.block_len();
    let (largest_codes, _) = quantize(&vec![f32::MAX; len]);
    let encode = move |x: &[f64]| {
        let mut singles: Vec<_> = x.iter().copied().map(to_odd).collect();
        let (codes, scales) = quantize(&singles);
        let [values, limits] = [&codes, &largest_codes.repeat(scales.len())].map(|codes| {
            block::dequantize(format, codes, &scales, &mut singles);
            slice::to_vec(&singles)
        });
        Encoded { codes, scales, values, limits }
    };
    Encoding {
        layout: Layout::Blocks { name, len, code_bytes: format.code_bytes(len), scale },
        encode: Box::new(encode),
    }
}

/// An `f32` whose last bit stands for all that was cut off, so that it rounds as `x` would.
fn to_odd(x: f64) -> f32 {
    let nearest = x as f32;
    if f64::from(nearest) == x || !nearest.is_finite() {
        return nearest;
    }
    f32::from_bits((nearest.to_bits() - u32::from(f64::from(nearest).abs() > x.abs())) | 1)
}
