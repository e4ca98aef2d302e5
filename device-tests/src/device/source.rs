//! The text of a kernel, and the functions to run from it.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

use crate::{OPERAND_NAMES, Signature};

const MAX_FILE_MIB: u64 = 4;

/// The language of a device's kernels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "UPPERCASE")]
pub enum Language {
    /// WGSL, through wgpu.
    Wgsl,
    /// CUDA C++, through nvcc and cust.
    Cuda,
}

/// Device code.
#[derive(Clone, Debug)]
pub struct Source {
    /// What reports and compile errors call it.
    pub name: String,
    /// What it is written in.
    pub language: Language,
    /// The code.
    pub text: String,
    /// Where CUDA's `#include` also looks.
    pub folder: Option<PathBuf>,
    /// Whether nvcc gets `--use_fast_math`.
    pub fast_math: bool,
}

impl Source {
    /// Code that is not in a file of its own.
    pub fn new(name: impl Into<String>, language: Language, text: impl Into<String>) -> Self {
        Self { name: name.into(), language, text: text.into(), folder: None, fast_math: false }
    }

    /// A `.wgsl`, `.cu` or `.cuh` file of at most 4 MiB.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let name = path.display().to_string();
        let language = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("wgsl") => Language::Wgsl,
            Some("cu" | "cuh") => Language::Cuda,
            _ => bail!("cannot tell the language of {name}: it must end in .wgsl, .cu or .cuh"),
        };
        let text = crate::text_file::read(path, MAX_FILE_MIB)?;
        let folder = std::path::absolute(path)?.parent().map(Path::to_owned);
        Ok(Self { folder, ..Self::new(name, language, text) })
    }
}

/// A function on bit patterns, with a parameter for each operand.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Its name.
    pub function: String,
    /// What the bit patterns are.
    pub signature: Signature,
    /// How many inputs it takes in one call, from 1 to 4.
    pub width: usize,
}

impl Entry {
    /// The scalar function `op`.
    pub fn op(signature: Signature) -> Self {
        Self { function: "op".into(), signature, width: 1 }
    }

    /// The type of each parameter and of the result.
    pub(crate) fn word(&self, language: Language) -> String {
        match (language, self.width) {
            (Language::Wgsl, 1) => "u32".into(),
            (Language::Wgsl, width) => format!("vec{width}<u32>"),
            (Language::Cuda, 1) => "unsigned".into(),
            (Language::Cuda, width) => format!("uint{width}"),
        }
    }

    /// How the function's definition starts, such as `fn op(a: u32, b: u32) -> u32`.
    pub fn declaration(&self, language: Language) -> String {
        let (function, word) = (&self.function, self.word(language));
        let names = &OPERAND_NAMES[..self.signature.arity];
        match language {
            Language::Wgsl => {
                format!("fn {function}({}: {word}) -> {word}", names.join(&format!(": {word}, ")))
            }
            Language::Cuda => {
                format!(
                    "__device__ {word} {function}({word} {})",
                    names.join(&format!(", {word} "))
                )
            }
        }
    }
}
