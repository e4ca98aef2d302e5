//! The versions that results depend on. CUDA's API tells only its own.

use std::fs;
use std::process::Command;
use std::sync::LazyLock;

use cust::CudaApiVersion;

/// Such as `NVIDIA 580.178.04, CUDA 13.0, nvcc 13.0.88`.
pub fn describe(api: CudaApiVersion) -> String {
    let [driver, nvcc] = [driver(), nvcc()].map(|version| version.unwrap_or("unknown".into()));
    format!("NVIDIA {driver}, CUDA {}.{}, nvcc {nvcc}", api.major(), api.minor())
}

/// The file is faster to ask, but only Linux has it.
fn driver() -> Option<String> {
    let file = fs::read_to_string("/proc/driver/nvidia/version").unwrap_or_default();
    let query = ["--query-gpu=driver_version", "--format=csv,noheader"];
    version_in(&file, "").or_else(|| version_in(&output_of("nvidia-smi", &query)?, ""))
}

fn nvcc() -> Option<String> {
    static VERSION: LazyLock<Option<String>> =
        LazyLock::new(|| version_in(&output_of("nvcc", &["--version"])?, "V"));
    VERSION.clone()
}

/// A missing nvcc is not taken for an old one: compiling gives the better message.
pub fn nvcc_is_before(release: [u32; 2]) -> bool {
    nvcc().is_some_and(|version| version.split('.').flat_map(str::parse::<u32>).lt(release))
}

fn output_of(program: &str, arguments: &[&str]) -> Option<String> {
    let output = Command::new(program).args(arguments).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into())
}

/// The first word that is `prefix` and then numbers with dots between them.
fn version_in(text: &str, prefix: &str) -> Option<String> {
    let is_version =
        |word: &&str| word.contains('.') && word.split('.').all(|part| part.parse::<u32>().is_ok());
    let mut words = text.split_whitespace().filter_map(|word| word.strip_prefix(prefix));
    words.find(is_version).map(String::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// It needs nvcc, and no GPU.
    #[test]
    fn versions_are_found_among_other_words() {
        let file =
            "NVRM version: NVIDIA UNIX x86_64 Kernel Module  580.178.04\nGCC version: 12.2.0";
        assert_eq!(version_in(file, "").unwrap(), "580.178.04");
        assert_eq!(version_in("No devices were found.", ""), None);
        assert_eq!(nvcc().unwrap().split('.').count(), 3);
        assert!(nvcc_is_before([100, 0]) && !nvcc_is_before([9, 9]));
    }
}
