//! Checking a user's own function.

use anyhow::{Result, ensure};
use indicatif::ProgressBar;

use super::plan::{Subject, Unit, measure};
use super::settings::SAMPLE;
use super::{Expected, Report, Settings};
use crate::device::{Device, Entry, Inventory, Language, Selection, Source};
use crate::layout::Layout;
use crate::{Element, Signature};

/// Runs the function `op` of `source` on each of `devices`.
///
/// It takes and returns bit patterns: `fn op(a: u32, b: u32) -> u32` in WGSL, and
/// `__device__ unsigned op(unsigned a, unsigned b)` in CUDA. A unary function of 16 bits sees every
/// input, as does any of FP8, FP6 or FP4 operands. On a GPU so does one with 2^32, unless `settings`
/// ask for samples, a stride or a shard.
///
/// A result that differs is in the report. An error means that the check could not run.
/// Devices are `'static`, as those of [`Inventory`] are, since a stuck thread is left behind.
pub fn check_kernel(
    devices: &[&'static dyn Device],
    source: &Source,
    expected: &Expected,
    settings: &Settings,
    progress: &ProgressBar,
) -> Result<Report> {
    settings.validate()?;
    let (format, signature) = (expected.kernel.format, expected.kernel.signature());
    ensure!(
        Element::HALVES.contains(&format) || format.is_narrow(),
        "a kernel's format is bf16, f16, or one of FP8, FP6 and FP4, not {format}"
    );
    let has_nan = format.layout().is_some_and(Layout::has_nan);
    let op = expected.kernel.op;
    ensure!(has_nan || !op.needs_nan(), "{format} has no NaN, so it has no {op}");
    ensure!(!source.fast_math || source.language == Language::Cuda, "only CUDA has fast math");
    let subject = Subject {
        // The whole word comes back, as a harness that packs results would hide stray bits.
        entry: Entry::op(Signature { output: Element::F32, ..signature }),
        expected: expected.clone(),
        method: if source.fast_math { "kernel, fast math" } else { "kernel" }.into(),
        code: source.name.clone(),
        through_f32: false,
    };
    let units = [Unit { source: source.clone(), subjects: vec![subject] }];
    let is_small = signature.domain().is_some_and(|domain| domain <= SAMPLE);
    let run = |&device: &&'static dyn Device| {
        let info = device.info();
        ensure!(info.language == source.language, "{} cannot run {}", info.id, source.language);
        let settings = Settings {
            exhaustive: settings.exhaustive || (!info.software && settings.samples.is_none()),
            stride: if is_small { 1 } else { settings.stride },
            ..settings.clone()
        };
        measure(device, &units, &settings, progress)
    };
    Ok(Report::new(settings, devices.iter().map(run).collect::<Result<_>>()?))
}

/// [`check_kernel`] on every GPU, or on a software adapter if there is none. It prints the report.
///
/// # Panics
///
/// With the report if a result breaks the profile, and with the cause if nothing could run.
#[track_caller]
pub fn assert_kernel(source: &Source, expected: &Expected, settings: impl Into<Settings>) {
    let devices = Inventory::discover().select_for(source.language, &Selection::default());
    let check = |devices: Vec<_>| {
        check_kernel(&devices, source, expected, &settings.into(), &ProgressBar::hidden())
    };
    Report::assert_passed(devices.and_then(check));
}
