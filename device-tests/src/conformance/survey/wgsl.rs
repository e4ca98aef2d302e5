//! WGSL's operators and built-in functions.

use super::{Method, Probe};
use crate::Element::{Bf16, F16};
use crate::Op::{self, *};
use crate::conformance::Expected;
use crate::conformance::plan::{Subject, Unit};
use crate::device::{Entry, Extension, Language, Source};
use crate::{Kernel, OPERAND_NAMES};

const CONVERSIONS: &str = include_str!("../../../kernels/survey/conversions.wgsl");
const NATIVE: &str = include_str!("../../../kernels/survey/native.wgsl");

/// `T` is the scalar or vector type that is computed in, and `I` its like in i32.
#[rustfmt::skip]
const EXPRESSIONS: &[(Op, &str)] = &[
    (Add, "a + b"), (Sub, "a - b"), (Mul, "a * b"), (Div, "a / b"), (Fmod, "a % b"),
    (Fma, "fma(a, b, c)"), (Recip, "1.0 / a"), (Sqrt, "sqrt(a)"), (Rsqrt, "inverseSqrt(a)"),
    (Neg, "-a"), (Abs, "abs(a)"), (Sign, "sign(a)"), (Max, "max(a, b)"), (Min, "min(a, b)"),
    (Clamp, "clamp(a, b, c)"), (Saturate, "saturate(a)"),
    (Floor, "floor(a)"), (Ceil, "ceil(a)"), (Trunc, "trunc(a)"), (Rint, "round(a)"),
    (Fract, "fract(a)"), (Modf, "modf(a).fract"), (Trunc, "modf(a).whole"),
    (Frexp, "frexp(a).fract"), (FrexpExponent, "frexp(a).exp"), (Ldexp, "ldexp(a, I(b))"),
    (Exp, "exp(a)"), (Exp2, "exp2(a)"), (Log, "log(a)"), (Log2, "log2(a)"), (Pow, "pow(a, b)"),
    (Sin, "sin(a)"), (Cos, "cos(a)"), (Tan, "tan(a)"),
    (Asin, "asin(a)"), (Acos, "acos(a)"), (Atan, "atan(a)"), (Atan2, "atan2(a, b)"),
    (Sinh, "sinh(a)"), (Cosh, "cosh(a)"), (Tanh, "tanh(a)"),
    (Asinh, "asinh(a)"), (Acosh, "acosh(a)"), (Atanh, "atanh(a)"),
    (Degrees, "degrees(a)"), (Radians, "radians(a)"),
    (Equal, "a == b"), (NotEqual, "a != b"), (Less, "a < b"), (LessOrEqual, "a <= b"),
    (Greater, "a > b"), (GreaterOrEqual, "a >= b"), (Step, "step(a, b)"),
];

/// How bits become numbers and numbers bits again: the prefixes of a `_load` and a `_store`
/// function in `kernels/survey`, and the scalar type between them.
type Path = (&'static str, &'static str, &'static str);

pub fn probes() -> Vec<Probe> {
    let mut probes = Vec::new();
    let mut add = |format, method, op, code: &str, expression: &str, path| {
        let widths = 1..=4;
        probes.extend(
            widths.map(|n| probe(Kernel { format, op }, method, code, expression, path, n)),
        );
    };
    let (native, wide) = (Method::Native, Method::ThroughF32);
    let families = [
        (F16, native, ("native", "f16", "native")),
        (F16, wide, ("packed", "f32", "packed")),
        (Bf16, wide, ("shifted", "f32", "shifted")),
    ];
    for (format, method, path) in families {
        let conversions: &[(_, _, _, Path)] = match (format, method) {
            (F16, Method::Native) => &[
                (FromF32, "f16(a)", "a", ("single", "f16", "native")),
                (ToF32, "f32(a)", "a", ("native", "f32", "single")),
            ],
            (F16, _) => &[
                (FromF32, "pack2x16float(a)", "a", ("single", "f32", "packed")),
                (FromF32, "quantizeToF16(a)", "quantizeToF16(a)", ("single", "f32", "quantized")),
                (ToF32, "unpack2x16float(a)", "a", ("packed", "f32", "single")),
            ],
            _ => &[],
        };
        for &(op, code, expression, path) in conversions {
            add(format, method, op, code, expression, path);
        }
        for &(op, expression) in EXPRESSIONS {
            add(format, method, op, expression, expression, path);
        }
    }
    probes
}

fn probe(
    kernel: Kernel,
    method: Method,
    code: &str,
    expression: &str,
    (load, scalar, store): Path,
    width: usize,
) -> Probe {
    let entry = Entry { width, ..Entry::op(kernel.signature()) };
    let of_width = |scalar: &str| match width {
        1 => scalar.to_owned(),
        _ => format!("vec{width}<{scalar}>"),
    };
    // The conversions work on four lanes, of which the last are idle.
    let (padding, lanes) = (", 0".repeat(4 - width), &"xyzw"[..width]);
    let names = &OPERAND_NAMES[..entry.signature.arity];
    let loaded = |name| format!("T({load}_load(vec4<u32>({name}{padding})).{lanes}),");
    let definition = format!(
        "alias T = {};
        alias I = {};
        fn compute({}: T) -> T {{ return T({expression}); }}
        {} {{ return {store}_store(vec4<{scalar}>(compute({}){padding})).{lanes}; }}\n",
        of_width(scalar),
        of_width("i32"),
        names.join(": T, "),
        entry.declaration(Language::Wgsl),
        names.iter().map(loaded).collect::<String>(),
    );
    let subject = Subject {
        entry,
        expected: Expected::op(kernel.format, kernel.op),
        method: method.to_string(),
        code: code.into(),
        through_f32: method == Method::ThroughF32,
    };
    let needs = (method == Method::Native).then_some(match kernel.op {
        Frexp | FrexpExponent => Extension::WgslF16Frexp,
        _ => Extension::WgslF16,
    });
    Probe { subject, method, definition, needs }
}

/// A shader for each function, so that the driver compiles it as it would a user's.
pub fn units(probes: Vec<Probe>) -> Vec<Unit> {
    let unit = |Probe { subject, method, definition, .. }| {
        let native = if method == Method::Native { NATIVE } else { "" };
        let text = format!("{native}{CONVERSIONS}{definition}");
        Unit { source: Source::new(&subject.code, Language::Wgsl, text), subjects: vec![subject] }
    };
    probes.into_iter().map(unit).collect()
}
