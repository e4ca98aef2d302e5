//! PyTorch, in a Python process that waits while the others are timed.

use std::io::{BufRead, BufReader, Lines, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result};
use strum::IntoEnumIterator;
use tempfile::TempDir;

use crate::arrays::{Element, Placement};
use crate::data::Samples;
use crate::kernels::Kernel;

pub struct Pytorch {
    process: Child,
    replies: Lines<BufReader<ChildStdout>>,
    samples: TempDir,
    odd: bool,
    pub version: String,
}

impl Pytorch {
    pub fn start(python: &Path) -> Result<Self> {
        let mut command = Command::new(python);
        command
            .args(["-c", include_str!("../pytorch.py")])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let mut process =
            command.spawn().with_context(|| format!("cannot run {}", python.display()))?;
        let mut replies = BufReader::new(process.stdout.take().expect("piped")).lines();
        let version =
            replies.next().with_context(|| format!("{} has no torch", python.display()))??;
        Ok(Self { process, replies, samples: TempDir::new()?, odd: false, version })
    }

    pub fn share(&mut self, samples: &Samples, placement: Placement) -> Result<()> {
        (self.samples, self.odd) = (TempDir::new()?, placement == Placement::Odd);
        for element in Element::iter() {
            for index in 0..element.inputs() {
                std::fs::write(
                    self.samples.path().join(format!("{element}-{index}")),
                    samples.of(element, index),
                )?;
            }
        }
        Ok(())
    }

    /// The seconds that Python measured for so many calls.
    pub fn time(
        &mut self,
        expression: &str,
        kernel: &Kernel,
        len: usize,
        times: u64,
    ) -> Result<f64> {
        let [input, output] = [kernel.input, kernel.output].map(|element| element.to_string());
        let request = serde_json::json!([
            expression,
            self.samples.path(),
            input,
            output,
            len,
            self.odd,
            times
        ]);
        writeln!(self.process.stdin.as_ref().expect("piped"), "{request}")?;
        Ok(self
            .replies
            .next()
            .with_context(|| format!("PyTorch failed on {expression}"))??
            .parse()?)
    }
}
