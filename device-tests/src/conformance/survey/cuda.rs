//! CUDA's intrinsics for `__half` and `__nv_bfloat16`.

use super::{Method, Probe, cuda_narrow};
use crate::Op::{self, *};
use crate::conformance::Expected;
use crate::conformance::plan::{Subject, Unit};
use crate::device::{Entry, Extension, Language, Source};
use crate::{Element, Kernel, OPERAND_NAMES};

const CONVERSIONS: &str = include_str!("../../../kernels/survey/conversions.cuh");

/// Each intrinsic for scalars, then for pairs if there is one. `@` is `half` or `bfloat16`.
#[rustfmt::skip]
const INTRINSICS: &[(Op, &[&str])] = &[
    (FromF32, &["__float2@_rn", "__float22@2_rn"]), (FromF32TowardZero, &["__float2@_rz"]),
    (FromF32TowardPositive, &["__float2@_ru"]), (FromF32TowardNegative, &["__float2@_rd"]),
    (ToF32, &["__@2float", "__@22float2"]),
    (Add, &["__hadd", "__hadd2"]), (Sub, &["__hsub", "__hsub2"]), (Mul, &["__hmul", "__hmul2"]),
    (Div, &["__hdiv", "__h2div"]), (Fma, &["__hfma", "__hfma2"]), (Recip, &["hrcp", "h2rcp"]),
    (Sqrt, &["hsqrt", "h2sqrt"]), (Rsqrt, &["hrsqrt", "h2rsqrt"]),
    (Neg, &["__hneg", "__hneg2"]), (Abs, &["__habs", "__habs2"]),
    (Max, &["__hmax", "__hmax2"]), (Maximum, &["__hmax_nan", "__hmax2_nan"]),
    (Min, &["__hmin", "__hmin2"]), (Minimum, &["__hmin_nan", "__hmin2_nan"]),
    (Floor, &["hfloor", "h2floor"]), (Ceil, &["hceil", "h2ceil"]),
    (Trunc, &["htrunc", "h2trunc"]), (Rint, &["hrint", "h2rint"]),
    (Exp, &["hexp", "h2exp"]), (Exp2, &["hexp2", "h2exp2"]), (Exp10, &["hexp10", "h2exp10"]),
    (Log, &["hlog", "h2log"]), (Log2, &["hlog2", "h2log2"]), (Log10, &["hlog10", "h2log10"]),
    (Sin, &["hsin", "h2sin"]), (Cos, &["hcos", "h2cos"]),
    (Tanh, &["htanh", "h2tanh"]), (Tanh, &["htanh_approx", "h2tanh_approx"]),
    (Equal, &["__heq", "__heq2"]), (NotEqual, &["__hneu", "__hneu2"]),
    (Less, &["__hlt", "__hlt2"]), (LessOrEqual, &["__hle", "__hle2"]),
    (Greater, &["__hgt", "__hgt2"]), (GreaterOrEqual, &["__hge", "__hge2"]),
    (IsNan, &["__hisnan", "__hisnan2"]), (IsInf, &["__hisinf"]),
];

pub fn probes() -> Vec<Probe> {
    let mut probes = Vec::new();
    for method in [Method::Native, Method::FastMath] {
        for &format in Element::HALVES {
            for &(op, names) in INTRINSICS {
                let numbered = (1..).zip(names);
                probes.extend(
                    numbered.map(|(n, name)| probe(Kernel { format, op }, method, name, n)),
                );
            }
        }
    }
    probes.extend(cuda_narrow::probes());
    probes
}

fn probe(kernel: Kernel, method: Method, name: &str, width: usize) -> Probe {
    let (word, scalar) = match kernel.format {
        Element::Bf16 => ("bfloat16", "__nv_bfloat16"),
        _ => ("half", "__half"),
    };
    let (code, signature) = (name.replace('@', word), kernel.signature());
    let entry = Entry { function: format!("probe_{code}"), signature, width };
    let input = if signature.input == Element::F32 { "float" } else { scalar };
    let pair = if width == 2 { "2" } else { "" };
    let loaded = |name| format!("load<{input}{pair}>({name})");
    let operands: Vec<_> = OPERAND_NAMES[..signature.arity].iter().map(loaded).collect();
    let definition = format!(
        "{} {{ return store<{scalar}>({code}({})); }}\n",
        entry.declaration(Language::Cuda),
        operands.join(", "),
    );
    let needs =
        (kernel.op == Fma && kernel.format == Element::Bf16).then_some(Extension::CudaBf16Fma);
    let expected = Expected::op(kernel.format, kernel.op);
    let subject = Subject { entry, expected, method: method.to_string(), code, through_f32: false };
    Probe { subject, method, definition, needs }
}

/// A file for each 16-bit type and set of flags, and one for the narrow types: nvcc is slow to
/// start, and these compile side by side.
pub fn units(probes: Vec<Probe>) -> Vec<Unit> {
    let mut units: Vec<Unit> = Vec::new();
    for Probe { subject, method, definition, .. } in probes {
        let (name, helpers) = match subject.expected.kernel.format {
            format if format.is_narrow() => ("narrow types".into(), cuda_narrow::HELPERS),
            format => (format!("{format} {method}"), ""),
        };
        if units.last().is_none_or(|unit| unit.source.name != name) {
            let fast_math = method == Method::FastMath;
            let text = format!("{CONVERSIONS}{helpers}");
            let source = Source { fast_math, ..Source::new(name, Language::Cuda, text) };
            units.push(Unit { source, subjects: Vec::new() });
        }
        let unit = units.last_mut().expect("there is one by now");
        unit.source.text += &definition;
        unit.subjects.push(subject);
    }
    units
}

#[cfg(all(test, feature = "cuda"))]
mod tests {
    use super::*;

    /// It needs nvcc and no GPU. Before compute capability 8.0, the headers emulate most of bf16.
    #[test]
    fn every_probe_compiles() {
        for architecture in [75, 90] {
            let mut probes = probes();
            probes.retain(|probe| probe.method == Method::Native);
            probes
                .retain(|probe| probe.needs != Some(Extension::CudaBf16Fma) || architecture >= 80);
            for Unit { source, subjects } in units(probes) {
                let entries: Vec<_> = subjects.into_iter().map(|subject| subject.entry).collect();
                let cubin = crate::device::nvcc::compile(&source, &entries, architecture);
                assert!(!cubin.unwrap().is_empty());
            }
        }
    }
}
