//! The parity suites: the host's kernels against a device's.

mod reference;
mod report;
mod suite;
mod verdict;

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use indicatif::ProgressBar;
use rayon::prelude::*;

pub use reference::Reference;
pub use report::{Report, Row};
pub use suite::{Options, Suite};
pub use verdict::{Failure, Tally};

use crate::device::Device;
use crate::runner::{self, Job, TIME_LIMIT_SECONDS};
use suite::Case;

/// Compares the host with `device`, and counts inputs on `progress`.
///
/// A result that differs is in the report. An error means that the checks could not run.
pub fn check(device: &dyn Device, options: &Options, progress: &ProgressBar) -> Result<Report> {
    let (info, cases) = (device.info(), options.cases()?);
    let heads: Vec<_> =
        cases.iter().map(|case| (case.suite, case.kernel, case.inputs.complete)).collect();
    let job = |case: Case| {
        let label = format!("{} {}", info.id, case.kernel);
        let program = device.load(case.kernel).context(label.clone())?;
        let inputs = Arc::clone(&case.inputs);
        Ok(Job { label, program, batches: inputs.batches().collect(), inputs, judge: case })
    };
    let jobs = cases.into_par_iter().map(job).collect::<Result<_>>()?;
    let tallies = runner::run(jobs, Duration::from_secs(TIME_LIMIT_SECONDS), progress)?;
    let row = |((suite, kernel, complete), tally)| Row { suite, kernel, complete, tally };
    let rows = heads.into_iter().zip(tallies).map(row).collect();
    Ok(Report { device: info.clone(), options: options.clone(), rows })
}
