//! The WGSL of our own kernels, on the shader library's functions for packed words.

use anyhow::{Result, anyhow};
use wgpu::ComputePipeline;

use super::launch::Launcher;
use crate::device::GROUP_SIZE;
use crate::device::arrays::{lanes, unroll};
use crate::{Element, Fold, Kernel, OPERAND_NAMES, Op, Reduction, Routine};

const ARRAYS: &str = include_str!("../../../kernels/arrays.wgsl");
const MAP: &str = include_str!("../../../kernels/map.wgsl");
const NARROW: &str = include_str!("../../../kernels/narrow.wgsl");
const REDUCE: &str = include_str!("../../../kernels/reduce.wgsl");
const MAX: &str = include_str!("../../../kernels/max.wgsl");
const SUM: &str = include_str!("../../../kernels/sum.wgsl");

/// The routine's dispatches, in their order.
pub fn pipelines(launcher: &Launcher, routine: Routine) -> Result<Vec<ComputePipeline>> {
    let (body, entries): (_, &[_]) = match routine {
        // A driver may give `copy_buffer_to_buffer` to an engine far slower than a kernel.
        Routine::Copy => (map(routine, |operands| operands[0].clone()), &["map"]),
        Routine::Map(kernel) if kernel.format.is_narrow() || kernel.format == Element::Mxfp4 => {
            (map(routine, |operands| on_codes(kernel, &operands[0])) + NARROW, &["map"])
        }
        Routine::Map(kernel) => (map(routine, |operands| on_words(kernel, operands)), &["map"]),
        Routine::Reduce(reduction) => (reduce(reduction), &["reduce_tiles", "reduce_partials"]),
    };
    let signature = routine.signature();
    let operand_words = signature.input.words(lanes(routine));
    let text = format!(
        "const ARRAY_GROUP_SIZE = {GROUP_SIZE}u;
        const ARRAY_UNROLL = {}u;
        const ARRAY_LANES = {}u;
        const ARRAY_ARITY = {}u;
        const ARRAY_OPERAND_WORDS = {operand_words}u;
        alias OperandVector = {};
        {body}{ARRAYS}{}",
        unroll(routine),
        lanes(routine),
        signature.arity,
        vector(operand_words),
        demifloat::wgsl::SOURCE,
    );
    let module = launcher.gpu.module(&text).map_err(|errors| anyhow!("{errors:?}"))?;
    entries.iter().map(|entry| launcher.pipeline(&module, entry)).collect()
}

/// The type of this many words.
fn vector(words: usize) -> String {
    if words == 1 { "u32".into() } else { format!("vec{words}<u32>") }
}

fn layout(format: Element) -> String {
    format!("DEMI_{}", format.to_string().to_uppercase())
}

fn reduce(Reduction { format, fold }: Reduction) -> String {
    let layout = layout(format);
    let fold = if fold == Fold::Max { MAX } else { SUM };
    format!("const FORMAT = {layout};\nalias ResultVector = vec4<u32>;\n{REDUCE}{fold}")
}

/// `function` gives the expression for some words of results, from those for the operands' words.
fn map(routine: Routine, function: impl Fn(&[String]) -> String) -> String {
    let (signature, lanes) = (routine.signature(), lanes(routine));
    let (operand_words, result_words) =
        (signature.input.words(lanes), signature.output.words(lanes));
    // Each call takes the fewest whole words that give whole words.
    let step = operand_words / operand_words.min(result_words);
    let call = |word: usize| {
        let operand = |name: &str| match operand_words {
            1 => name.into(),
            _ => format!("{name}.{}", &"xyzw"[word..word + step]),
        };
        function(&OPERAND_NAMES.map(operand)[..signature.arity])
    };
    let calls: Vec<_> = (0..operand_words).step_by(step).map(call).collect();
    format!(
        "const ARRAY_RESULT_BITS = {}u;
        alias ResultVector = {};
        fn result_part(x: vec4<u32>) -> ResultVector {{ return x.{}; }}
        fn apply(a: OperandVector, b: OperandVector, c: OperandVector) -> ResultVector {{
            return ResultVector({});
        }}
        {MAP}",
        signature.output.bits(),
        vector(result_words),
        &"xyzw"[..result_words],
        calls.join(", "),
    )
}

/// The call of the library's conversion of four narrow codes, or of two elements of MXFP4.
fn on_codes(Kernel { format, op }: Kernel, operand: &str) -> String {
    if format == Element::Mxfp4 {
        return format!("decode_in_lanes({operand})");
    }
    let function = format!("{format}x4_{}", op.to_string().replace("f32", "f32_bits"));
    let layout = layout(format);
    match (format.code_bits(), op.source()) {
        (8, _) => format!("{function}({operand})"),
        (_, Some(_)) => format!("to_bytes({layout}, {function}({operand}))"),
        (_, None) => format!("{function}(from_bytes({layout}, {operand}))"),
    }
}

/// The call of the library's function on packed `operands`.
fn on_words(Kernel { format, op }: Kernel, operands: &[String]) -> String {
    let prefix = match format {
        Element::F32 => format.to_string(),
        _ => format!("{format}x{}", 32 / format.bits()),
    };
    let operands = operands.join(", ");
    let one = format!("vec2({}u)", 1_f32.to_bits());
    let ones = format!("{prefix}_from_f32_bits({one})");
    let test = |name| {
        format!("{prefix}_from_f32_bits(select(vec2(0u), {one}, {prefix}_{name}({operands})))")
    };
    // WGSL cannot overload operators, so `x += y` and `x = x + y` are one function there.
    match op.plain() {
        Op::FromF32 => format!("{prefix}_from_f32_bits({operands})"),
        Op::FromF32TowardZero => format!("{prefix}_from_f32_bits_toward_zero({operands})"),
        Op::ToF32 => format!("{prefix}_to_f32_bits({operands})"),
        Op::Increment => format!("{prefix}_add({operands}, {ones})"),
        Op::Decrement => format!("{prefix}_sub({operands}, {ones})"),
        Op::Equal => test("eq"),
        Op::NotEqual => test("ne"),
        Op::Less => test("lt"),
        Op::LessOrEqual => test("le"),
        Op::Greater => test("gt"),
        Op::GreaterOrEqual => test("ge"),
        Op::IsNan => test("is_nan"),
        op => format!("{prefix}_{op}({operands})"),
    }
}
