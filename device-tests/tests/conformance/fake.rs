//! A device that runs a Rust function, for faults that no driver has on demand.

use anyhow::{Result, bail};
use bytemuck::cast_slice;
use demifloat_parity::conformance::{Expected, Findings, Report, Settings, check_kernel};
use demifloat_parity::device::{
    ArrayProgram, Device, Entry, Extension, Info, Language, Program, Source,
};
use demifloat_parity::{Batch, Kernel, Operands, ProgressBar, Routine, Signature};

pub type Function = fn(Operands) -> Result<u32>;

#[derive(Clone)]
pub struct Fake {
    pub info: Info,
    pub has_extensions: bool,
    pub on_compile: fn(),
    function: Function,
}

impl Fake {
    pub fn new(function: Function) -> Self {
        let info = Info {
            id: "fake:0".into(),
            name: "Fake".into(),
            driver: "1.0".into(),
            software: true,
            language: Language::Wgsl,
        };
        Self { info, has_extensions: false, on_compile: || (), function }
    }

    pub fn leaked(&self) -> &'static dyn Device {
        Box::leak(Box::new(self.clone()))
    }

    pub fn check(&self, expected: &Expected, settings: impl Into<Settings>) -> Result<Report> {
        let source = Source::new("mine.wgsl", Language::Wgsl, "");
        check_kernel(&[self.leaked()], &source, expected, &settings.into(), &ProgressBar::hidden())
    }
}

pub fn findings(report: &Report) -> &Findings {
    &report.runs[0].rows[0].findings
}

impl Device for Fake {
    fn info(&self) -> &Info {
        &self.info
    }

    fn has(&self, _: Extension) -> bool {
        self.has_extensions
    }

    fn load(&self, _: Kernel) -> Result<Box<dyn Program>> {
        bail!("it has no kernels of its own")
    }

    fn prepare(&self, _: Routine) -> Result<Box<dyn ArrayProgram>> {
        bail!("it has no kernels of its own")
    }

    fn compile(&self, _: &Source, entries: &[Entry]) -> Result<Vec<Box<dyn Program>>> {
        (self.on_compile)();
        let program = |entry: &Entry| Box::new(FakeProgram(entry.signature, self.function)) as _;
        Ok(entries.iter().map(program).collect())
    }
}

struct FakeProgram(Signature, Function);

impl Program for FakeProgram {
    fn run(&self, batch: &Batch, inspect: &mut dyn FnMut(&[u8])) -> Result<()> {
        let Self(Signature { input, output, .. }, function) = self;
        let result = |index: usize| {
            let operands = match *batch {
                Batch::Listed(ref inputs) => inputs[index],
                Batch::Counted { first, .. } => match first + index as u32 {
                    number if input.bits() == 32 => [number, 0, 0],
                    number => [number & 0xffff, number >> 16, 0],
                },
            };
            function(operands)
        };
        let words = (0..batch.len()).map(result).collect::<Result<Vec<_>>>()?;
        match output.bits() {
            32 => inspect(cast_slice(&words)),
            _ => inspect(cast_slice(&Vec::from_iter(words.iter().map(|&word| word as u16)))),
        }
        Ok(())
    }
}
