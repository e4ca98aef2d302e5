//! The parity suites: the host's kernels against a device's.

mod reference;
mod report;
mod suite;
mod verdict;

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use indicatif::ProgressBar;
use rayon::prelude::*;

pub use reference::Reference;
pub use report::{Report, Row};
pub use suite::reduce::ReductionRow;
pub use suite::{Options, Suite};
pub use verdict::{Failure, Tally};

use crate::Routine;
use crate::device::Device;
use crate::runner::{self, Job, TIME_LIMIT_SECONDS};
use suite::Case;

/// Compares the host with `device`, and counts inputs on `progress`.
///
/// A result that differs is in the report. An error means that the checks could not run.
pub fn check(device: &dyn Device, options: &Options, progress: &ProgressBar) -> Result<Report> {
    let info = device.info();
    if let Some(reason) = options.nothing_for(device) {
        bail!(reason);
    }
    let (cases, reductions) = (options.cases(device), options.reductions());
    let skipped = Vec::from_iter(options.skipped(device));
    let heads: Vec<_> =
        cases.iter().map(|case| (case.suite, case.kernel, case.inputs.complete)).collect();
    let job = |case: Case| {
        let label = format!("{} {}", info.id, case.kernel);
        let program = match &case.source {
            Some(source) => device.compile_op(source, case.kernel.signature()),
            None => device.load(case.kernel),
        };
        let program = program.context(label.clone())?;
        let inputs = Arc::clone(&case.inputs);
        Ok(Job { label, program, batches: inputs.batches().collect(), inputs, judge: case })
    };
    let jobs = cases.into_par_iter().map(job).collect::<Result<_>>()?;
    let tallies = runner::run(jobs, Duration::from_secs(TIME_LIMIT_SECONDS), progress)?;
    let row = |((suite, kernel, complete), tally)| Row { suite, kernel, complete, tally };
    let rows = heads.into_iter().zip(tallies).map(row).collect();
    let reduce = |reduction| {
        let label = format!("{} {}", info.id, Routine::Reduce(reduction));
        progress.set_message(label.clone());
        suite::reduce::check(device, reduction, options).context(label)
    };
    let reductions = reductions.into_iter().map(reduce).collect::<Result<_>>()?;
    Ok(Report { device: info.clone(), options: options.clone(), rows, reductions, skipped })
}
