//! Measuring a device's own operations.

mod cuda;
mod cuda_narrow;
mod wgsl;

use anyhow::{Result, ensure};
use clap::value_parser;
use indicatif::ProgressBar;

use super::plan::{Subject, Unit, measure};
use super::{Report, Run, Settings};
use crate::device::{Device, Extension, Language};
use crate::{Element, Op};

/// Which of a device's operations to measure. The default is all.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Filter {
    /// Measure one type: bf16, f16, or in CUDA one of FP8, FP6 and FP4, such as f8e4m3fn
    #[arg(long, hide_possible_values = true)]
    pub format: Option<Element>,
    /// Measure one operation, such as div or from_f32. A wrong name lists them all
    #[arg(long, hide_possible_values = true)]
    pub op: Option<Op>,
    /// Measure one vector width
    #[arg(long, value_parser = value_parser!(u8).range(1..=4))]
    pub width: Option<u8>,
    /// Measure one way to compute
    #[arg(long)]
    pub method: Option<Method>,
}

/// A way for a device to compute in a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Method {
    /// WGSL's f16, or CUDA's intrinsics with nvcc's default flags
    Native,
    /// WGSL's f32, between conversions
    ThroughF32,
    /// CUDA's intrinsics with --use_fast_math
    FastMath,
}

/// A function to measure, with its definition.
struct Probe {
    subject: Subject,
    method: Method,
    definition: String,
    needs: Option<Extension>,
}

impl Filter {
    fn wants(&self, probe: &Probe) -> bool {
        let Subject { entry, expected, .. } = &probe.subject;
        self.format.is_none_or(|format| format == expected.kernel.format)
            && self.op.is_none_or(|op| op.plain() == expected.kernel.op)
            && self.width.is_none_or(|width| usize::from(width) == entry.width)
            && self.method.is_none_or(|method| method == probe.method)
    }
}

/// Measures the operations of each of `devices` against the correctly rounded ones.
///
/// A result that differs is in the report. An error means that the survey could not run.
pub fn survey(
    devices: &[&'static dyn Device],
    filter: &Filter,
    settings: &Settings,
    progress: &ProgressBar,
) -> Result<Report> {
    settings.validate()?;
    let (mut runs, mut lacking) = (Vec::new(), String::new());
    for &device in devices {
        let (units, skipped) = units(device, filter);
        lacking.extend(skipped.iter().map(|reason| format!(". {reason}")));
        if !units.is_empty() {
            runs.push(Run { skipped, ..measure(device, &units, settings, progress)? });
        } else if !skipped.is_empty() {
            runs.push(Run { device: Some(device.info().clone()), skipped, ..Run::default() });
        }
    }
    let has_rows = runs.iter().any(|run| !run.rows.is_empty());
    ensure!(has_rows, "no device has this format, operation, width and method{lacking}");
    Ok(Report::new(settings, runs))
}

/// What to compile, and why some wanted operations are left out.
fn units(device: &dyn Device, filter: &Filter) -> (Vec<Unit>, Vec<String>) {
    let (mut probes, group): (_, fn(_) -> _) = match device.info().language {
        Language::Wgsl => (wgsl::probes(), wgsl::units),
        Language::Cuda => (cuda::probes(), cuda::units),
    };
    probes.retain(|probe| filter.wants(probe));
    let missing = |probe: &Probe| probe.needs.filter(|&extension| !device.has(extension));
    let reason = |extension| format!("{} lacks {extension}", device.info().id);
    let mut skipped: Vec<_> = probes.iter().filter_map(missing).map(reason).collect();
    if let Some(format) = filter.format.filter(|format| format.is_narrow() && probes.is_empty()) {
        let reason = match device.info().language {
            Language::Wgsl => Some("WGSL has no float narrower than f16"),
            Language::Cuda => device.lacks(format),
        };
        skipped.extend(reason.map(String::from));
    }
    skipped.sort();
    skipped.dedup();
    probes.retain(|probe| missing(probe).is_none());
    (group(probes), skipped)
}
