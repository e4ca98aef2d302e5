//! Compiling CUDA C++ with the harness around it.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, bail};

use crate::Signature;
use crate::device::{Entry, Language, Source};

const HARNESS: &str = include_str!("../../kernels/harness.cuh");

/// nvcc passes file names through a shell, so it never sees the user's.
const STAND_IN: &str = "harness_source.cu";
const ENTRIES: &str = "harness_entries.cu";

/// The name of the kernel that calls `entry`.
pub fn kernel_of(entry: &Entry) -> String {
    format!("harness_kernel_{}", entry.function)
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
