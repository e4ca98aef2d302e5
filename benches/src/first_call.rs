//! The first call of a math function, whose table is still empty. It is the same at every level.

use std::hint::black_box;
use std::process::Command;

use anyhow::{Result, ensure};
use comfy_table::Table;

use crate::arrays::Arrays;
use crate::data::Scenario;
use crate::kernels::{Interface, Kernel};
use crate::race::seconds;
use crate::report::{figure, markdown};

const PROCESSES: usize = 5;

/// Prints the seconds of our first call and of half's. Each needs a new process.
pub fn print_one(kernel: &Kernel, arrays: &mut Arrays) {
    let half = kernel.half.expect("every math function has a plain loop");
    black_box(seconds(|| ()));
    let ours = seconds(|| (kernel.ours)(arrays, 1, Interface::Functions));
    println!("{}", serde_json::json!([ours, seconds(|| half(arrays, 1))]));
}

/// The microseconds of the first call of `kernel`, ours and then half's.
pub fn table(kernel: &Kernel, lengths: &[usize]) -> Result<Table> {
    let cell = |scenario: Scenario, len: &usize| {
        let mut best = [f64::MAX; 2];
        for _ in 0..PROCESSES {
            let (scenario, len) = (scenario.to_string(), len.to_string());
            let arguments = ["--first-call", "--data", &scenario, "--lengths", &len, &kernel.name];
            let output = Command::new(std::env::current_exe()?).args(arguments).output()?;
            ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
            let times: [f64; 2] = serde_json::from_slice(&output.stdout)?;
            best = [0, 1].map(|index| best[index].min(times[index]));
        }
        Ok(best.map(|seconds| figure(Some(seconds * 1e6))).join(" / "))
    };
    let row = |scenario: Scenario| {
        [Ok(scenario.to_string())]
            .into_iter()
            .chain(lengths.iter().map(|len| cell(scenario, len)))
            .collect()
    };
    let rows: Vec<_> =
        [Scenario::Normal, Scenario::AnyBits].into_iter().map(row).collect::<Result<_>>()?;
    Ok(markdown(["data".into()].into_iter().chain(lengths.iter().map(usize::to_string)), rows))
}
