//! The WGSL around a function.

use std::collections::HashSet;
use std::iter;

use anyhow::{Error, anyhow};

use crate::Signature;
use crate::device::{Entry, GROUP_SIZE, Language, POISON, Source};

const BINDINGS: &str = include_str!("../../../kernels/bindings.wgsl");
const PREPARE: &str = include_str!("../../../kernels/prepare.wgsl");
const HARNESS: &str = include_str!("../../../kernels/harness.wgsl");

/// The entry points that fill the buffers before a kernel runs.
pub fn preparation() -> String {
    let poison = u32::from_le_bytes([POISON; 4]);
    format!(
        "const HARNESS_GROUP_SIZE = {GROUP_SIZE}u;
        const HARNESS_POISON = {poison}u;
        {BINDINGS}{PREPARE}"
    )
}

/// `source` comes first, so that its directives are legal and errors carry its line numbers.
pub fn harnessed(source: &Source, entry: &Entry) -> String {
    let Entry { function, signature: Signature { input, arity, output }, width } = entry;
    let word = entry.word(Language::Wgsl);
    let operand = |column| {
        let lane = |lane| format!("harness_operand({column}u, i - i % {width}u + {lane}u),");
        format!("{word}({}),", (0..*width).map(lane).collect::<String>())
    };
    let operands: String = (0..*arity).map(operand).collect();
    let lane = if *width == 1 { String::new() } else { format!("[i % {width}u]") };
    let library = if calls_library(&source.text) { demifloat::wgsl::SOURCE } else { "" };
    format!(
        "{}
        const HARNESS_INPUT_BITS = {}u;
        const HARNESS_OUTPUT_BITS = {}u;
        const HARNESS_GROUP_SIZE = {GROUP_SIZE}u;
        fn harness_apply(i: u32) -> u32 {{ return {function}({operands}){lane}; }}
        {BINDINGS}{HARNESS}{library}",
        source.text,
        input.bits(),
        output.bits(),
    )
}

/// A file that does without the library may have a `bf16_mul` of its own.
fn calls_library(text: &str) -> bool {
    let foreign = &functions(demifloat::wgsl::SOURCE) - &functions(text);
    words(text).any(|word| foreign.contains(word))
}

fn functions(text: &str) -> HashSet<&str> {
    let pairs = words(text).zip(words(text).skip(1));
    pairs.filter_map(|(word, next)| (word == "fn").then_some(next)).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    // Block comments nest.
    let (mut rest, mut depth) = (text, 0_usize);
    iter::from_fn(move || {
        loop {
            let word = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
            let len = match (rest.get(..2), depth) {
                (Some("/*"), _) => {
                    depth += 1;
                    2
                }
                (Some("*/"), 1..) => {
                    depth -= 1;
                    2
                }
                (Some("//"), 0) => rest.find(['\n', '\r'])?,
                _ => word.max(rest.chars().next()?.len_utf8()),
            };
            let piece = &rest[..len];
            rest = &rest[len..];
            if word > 0 && depth == 0 {
                return Some(piece);
            }
        }
    })
}

/// Compile errors, in terms of the user's own file.
pub fn explain(source: &Source, entry: &Entry, errors: &[wgpu::CompilationMessage]) -> Error {
    let name = &source.name;
    let explain = |error: &wgpu::CompilationMessage| {
        let message = error.message.trim();
        if error.location.is_some_and(|at| at.offset as usize >= source.text.len()) {
            format!(
                "{}\nThe file must define `{}`, close its braces and comments, and leave names \
                that start with `harness` to the harness.",
                message.lines().next().unwrap_or_default(),
                entry.declaration(Language::Wgsl),
            )
        } else {
            message.replace("─ wgsl:", &format!("─ {name}:")).replace("─ :", &format!("─ {name}:"))
        }
    };
    anyhow!("{name} does not compile:\n{}", errors.iter().map(explain).collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_neither_call_nor_define() {
        for (text, calls) in [
            ("/* é /* */ f16_neg(a) */ // f16_neg(a)", false),
            ("/* fn f16_neg */ f16_neg(a)", true),
            ("/* // */ f16_neg(a)", true),
            ("// /*\nf16_neg(a)", true),
            ("fn /**/ f16_neg() {} f16_neg()", false),
        ] {
            assert_eq!(calls_library(text), calls, "{text}");
        }
    }
}
