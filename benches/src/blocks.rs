//! The kernels of the block formats, which no peer has.

use std::hint::black_box;

use demifloat::bf16;
use demifloat::block::{BlockFormat, Dense, MXFP4, MXFP6_E2M3, MXFP8_E4M3, Nvfp4};
use demifloat::slice::Level;

use crate::arrays::{Arrays, Plain};
use crate::kernels::{Interface, Kernel, Shape, repeat};

#[derive(Clone, Copy)]
enum Job {
    Quantize,
    Dequantize,
    Dot,
}

fn run<T: Plain + Dense>(
    name: &'static str,
    format: impl BlockFormat,
    job: Job,
    arrays: &mut Arrays,
    times: u64,
    interface: Interface,
) {
    let level = if let Interface::Level(level) = interface { level } else { Level::best() };
    let known = arrays.packed.remove(name);
    let ([x, ..], out) = arrays.view::<T, T>();
    let [mut codes, mut scales] = known.unwrap_or_else(|| {
        let [mut codes, mut scales] =
            [format.code_bytes(x.len()), format.scale_bytes(x.len())].map(|len| vec![0; len]);
        level.quantize(format, x, &mut codes, &mut scales);
        [codes, scales]
    });
    for _ in 0..times {
        let (x, codes) = black_box((x, &mut codes[..]));
        match job {
            Job::Quantize => level.quantize(format, x, codes, &mut scales),
            Job::Dequantize => level.dequantize(format, codes, &scales, out),
            Job::Dot => _ = black_box(level.block_dot(format, codes, &scales, x)),
        }
    }
    arrays.packed.insert(name, [codes, scales]);
}

macro_rules! kernels {
    ($($name:literal $format:expr, $t:ty;)*) => {
        [$(
            kernels!(@one "quantize" Quantize $name $format, $t),
            kernels!(@one "dequantize" Dequantize $name $format, $t),
            kernels!(@one "dot" Dot $name $format, $t),
        )*]
    };
    (@one $verb:literal $job:ident $name:literal $format:expr, $t:ty) => {
        Kernel {
            name: format!("{} {} {}", $name, $verb, <$t>::ELEMENT),
            input: <$t>::ELEMENT,
            output: <$t>::ELEMENT,
            shape: Shape::Blocks,
            ours: |arrays, times, interface| run::<$t>($name, $format, Job::$job, arrays, times, interface),
            memcpy: |arrays, times| repeat::<$t, $t, _>(arrays, times, |[a, ..], out| out.copy_from_slice(a)),
            half: None,
            numkong: None,
            xnnpack: None,
            pytorch: None,
        }
    };
}

pub fn all() -> [Kernel; 15] {
    kernels! {
        "mxfp4" MXFP4, f32;
        "mxfp4" MXFP4, bf16;
        "mxfp6" MXFP6_E2M3, bf16;
        "mxfp8" MXFP8_E4M3, bf16;
        "nvfp4" Nvfp4::new(0.002).unwrap(), bf16;
    }
}
