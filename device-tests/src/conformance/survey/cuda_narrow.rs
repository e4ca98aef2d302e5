//! CUDA's conversions for FP8, FP6 and FP4.

use super::{Method, Probe};
use crate::Element::{self, *};
use crate::Kernel;
use crate::Op::{self, *};
use crate::conformance::Expected;
use crate::conformance::plan::Subject;
use crate::device::{Entry, Extension, Language};

pub const HELPERS: &str = include_str!("../../../kernels/survey/narrow.cuh");

/// Each format with CUDA's name for it.
const FORMATS: [(Element, &str); 5] = [
    (F8e4m3fn, "__NV_E4M3"),
    (F8e5m2, "__NV_E5M2"),
    (F6e2m3, "__NV_E2M3"),
    (F6e3m2, "__NV_E3M2"),
    (F4e2m1, "__NV_E2M1"),
];

/// Each operation with the argument that chooses its mode. The first is the host's default.
fn modes(format: Element) -> [(Op, &'static str); 2] {
    match format {
        F8e4m3fn => [(FromF32, "__NV_SATFINITE"), (FromF32OrNan, "__NV_NOSAT")],
        F8e5m2 => [(FromF32, "__NV_NOSAT"), (FromF32Saturating, "__NV_SATFINITE")],
        _ => [(FromF32, "cudaRoundNearest"), (FromF32TowardZero, "cudaRoundZero")],
    }
}

pub fn probes() -> Vec<Probe> {
    let mut probes = Vec::new();
    for (format, name) in FORMATS {
        let [default @ (_, mode), other] = modes(format);
        for (op, mode) in [default, other, (FromBf16, mode), (FromF16, mode), (ToF16, "")] {
            probes.extend([1, 2].map(|width| probe(Kernel { format, op }, name, mode, width)));
        }
    }
    probes
}

fn probe(kernel: Kernel, name: &str, mode: &str, width: usize) -> Probe {
    let (signature, bits) = (kernel.signature(), kernel.format.code_bits());
    let (two, x2) = if width == 2 { ("2", "x2") } else { ("", "") };
    // A pair of FP6 codes has a byte for each.
    let shift = bits.next_power_of_two();
    let (code, body) = if kernel.op == ToF16 {
        let code = format!("__nv_cvt_fp{bits}{x2}_to_halfraw{two}");
        let body = format!("store<__half>(__half{two}({code}(join<{shift}>(a), {name})))");
        (code, body)
    } else {
        let (word, scalar) = match signature.input {
            Bf16 => ("bfloat16raw", "__nv_bfloat16"),
            F16 => ("halfraw", "__half"),
            _ => ("float", "float"),
        };
        let function = format!("__nv_cvt_{word}{two}_to_fp{bits}{x2}");
        let [first, second] = if bits == 8 { [mode, name] } else { [name, mode] };
        let call = format!("{function}(load<{scalar}{two}>(a), {first}, {second})");
        let body = if width == 2 { format!("split<{shift}>({call})") } else { call };
        (format!("{function}({mode})"), body)
    };
    let entry = Entry { function: format!("probe_{kernel}_{width}"), signature, width };
    let definition = format!("{} {{ return {body}; }}\n", entry.declaration(Language::Cuda));
    let (expected, method) = (Expected::op(kernel.format, kernel.op), Method::Native);
    let subject = Subject { entry, expected, method: method.to_string(), code, through_f32: false };
    Probe { subject, method, definition, needs: Some(Extension::CudaNarrowTypes) }
}
