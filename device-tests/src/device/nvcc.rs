//! Compiling CUDA C++ with the harness around it.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, bail};

use crate::Signature;
use crate::device::{Entry, Language, Source};

const HARNESS: &str = include_str!("../../kernels/harness.cuh");

const OWN_FILES: [(&str, &str); 4] = [
    ("arrays.cuh", include_str!("../../kernels/arrays.cuh")),
    ("elementwise.cu", include_str!("../../kernels/elementwise.cu")),
    ("narrow.cu", include_str!("../../kernels/narrow.cu")),
    ("reduce.cu", include_str!("../../kernels/reduce.cu")),
];

/// nvcc passes file names through a shell, so it never sees the user's.
const STAND_IN: &str = "harness_source.cu";
const ENTRIES: &str = "harness_entries.cu";

/// The name of the kernel that calls `entry`.
pub fn kernel_of(entry: &Entry) -> String {
    format!("harness_kernel_{}", entry.function)
}

/// All our own kernels.
pub fn compile_own(architecture: i32) -> Result<Vec<u8>> {
    let folder = tempfile::tempdir().context("cannot make a folder for nvcc")?;
    for (name, text) in OWN_FILES {
        fs::write(folder.path().join(name), text)?;
    }
    let text = "#include \"elementwise.cu\"\n#include \"narrow.cu\"\n#include \"reduce.cu\"\n";
    let source = Source::new("demifloat's CUDA code", Language::Cuda, text);
    compile(&Source { folder: Some(folder.path().into()), ..source }, &[], architecture)
}

/// Machine code, unlike PTX, also loads on a driver a little older than the toolkit.
pub fn compile(source: &Source, entries: &[Entry], architecture: i32) -> Result<Vec<u8>> {
    let folder = tempfile::tempdir().context("cannot make a folder for nvcc")?;
    let path = |name| folder.path().join(name);
    let kernels: String = entries.iter().map(kernel).collect();
    fs::write(path("harness.cuh"), HARNESS)?;
    fs::write(path(STAND_IN), &source.text)?;
    fs::write(
        path(ENTRIES),
        format!("#include \"harness.cuh\"\n#include \"{STAND_IN}\"\n{kernels}"),
    )?;
    let output = Command::new("nvcc")
        .args(["-std=c++17", "-cubin", "-I.", &format!("-arch=sm_{architecture}")])
        .args(source.fast_math.then_some("--use_fast_math"))
        .arg("-I")
        .arg(folder.path())
        .arg("-o")
        .args([path("kernel.cubin"), path(ENTRIES)])
        .current_dir(source.folder.as_deref().unwrap_or(folder.path()))
        .output()
        .context("cannot run nvcc: install the CUDA toolkit and put its bin folder on PATH")?;
    if !output.status.success() {
        let diagnostics = String::from_utf8_lossy(&output.stderr);
        let diagnostics = diagnostics.replace(&*path(STAND_IN).to_string_lossy(), &source.name);
        bail!("{} does not compile:\n{}", source.name, own_errors(&diagnostics, entries));
    }
    Ok(fs::read(path("kernel.cubin"))?)
}

fn kernel(entry: &Entry) -> String {
    let Entry { function, signature: Signature { input, arity, output }, width } = entry;
    let word = entry.word(Language::Cuda);
    // C++ would convert the bits to the parameters of a function on numbers, and say nothing.
    format!(
        "using harness_type_{function} = {word} (*)({});
        static_assert(sizeof(static_cast<harness_type_{function}>({function})));
        HARNESS_VECTOR_KERNEL({}, {function}, {arity}, {width}, uint{}_t, uint{}_t)\n",
        vec![&*word; *arity].join(", "),
        kernel_of(entry),
        input.bits(),
        output.bits(),
    )
}

/// What follows the errors in the user's file is about our calls to it, and only confuses.
fn own_errors(diagnostics: &str, entries: &[Entry]) -> String {
    let own =
        diagnostics.lines().take_while(|line| !line.contains(ENTRIES) || line.starts_with("In "));
    let own: String =
        own.filter(|line| !line.contains(ENTRIES)).flat_map(|line| [line, "\n"]).collect();
    match entries {
        [entry] if !own.contains("error") => format!(
            "{own}The file must define `{}`, and close its braces.",
            entry.declaration(Language::Cuda)
        ),
        [_] => own,
        _ => diagnostics.into(),
    }
}

/// These need nvcc, and no GPU.
#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Element, Kernel, Op};

    const NAME: &str = "mon noyau é.cu";

    /// Compiles `text` from a folder whose name a shell would expand, beside a header.
    fn compile_file(text: &str) -> Result<Vec<u8>> {
        let folder = tempfile::Builder::new().prefix("$HOME `é` ").tempdir()?;
        fs::write(folder.path().join("sign.cuh"), "#define SIGN 0x8000\n")?;
        fs::write(folder.path().join(NAME), text)?;
        let entry = Entry::op(Kernel { format: Element::F16, op: Op::Neg }.signature());
        compile(&Source::read(folder.path().join(NAME))?, &[entry], 90)
    }

    #[test]
    fn a_file_from_windows_compiles_and_finds_its_header() {
        let text = "\u{feff}#include \"sign.cuh\"\r\n\
            __device__ unsigned op(unsigned a) { return a ^ SIGN; } // Négation";
        assert!(!compile_file(text).unwrap().is_empty());
    }

    #[test]
    fn errors_are_about_the_users_file() {
        let advice = "must define `__device__ unsigned op(unsigned a)`";
        for (text, part) in [
            ("\n\n__device__ unsigned op(unsigned a) { return b; }", &*format!("{NAME}(3): error")),
            ("\n#include \"absent.h\"", &format!("{NAME}:2:10: fatal error")),
            ("__device__ float op(float a) { return -a; }", advice),
            ("unsigned op(unsigned a) { return a; }", advice),
        ] {
            let error = compile_file(text).unwrap_err().to_string();
            assert!(error.contains(part) && !error.contains("harness"), "{error}");
        }
    }

    #[test]
    fn our_own_kernels_compile_with_the_harness() {
        assert!(!compile_own(90).unwrap().is_empty());
    }
}
