//! Running the suites on a device.

use std::panic::resume_unwind;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::thread;

use anyhow::{Context, Result};
use indicatif::ProgressBar;

use crate::device::{Device, Program};
use crate::suite::Case;
use crate::{Options, Report, Row, Tally};

/// Inputs in one launch. It is odd, so that a long sweep has a ragged end in every launch.
const BATCH: u64 = 2_000_003;

/// Each thread has buffers for one batch, so this bounds the memory in use.
const MAX_THREADS: usize = 32;

/// Compares the host with `device`, and counts inputs on `progress`.
///
/// A result that differs is in the report. An error means that the checks could not run.
pub fn check(device: &dyn Device, options: &Options, progress: &ProgressBar) -> Result<Report> {
    let cases = options.cases()?;
    progress.set_length(cases.iter().map(|case| case.inputs.len).sum());
    let info = device.info();
    let row = |case: &Case| {
        let label = format!("{} {}", info.id, case.kernel);
        progress.set_message(label.clone());
        let tally = device.load(case.kernel).and_then(|program| compare(&*program, case, progress));
        Ok(Row {
            suite: case.suite,
            kernel: case.kernel,
            complete: case.inputs.complete,
            tally: tally.context(label)?,
        })
    };
    let rows = cases.iter().map(row).collect::<Result<_>>()?;
    Ok(Report { device: info.clone(), options: options.clone(), rows })
}

fn compare(program: &dyn Program, case: &Case, progress: &ProgressBar) -> Result<Tally> {
    let total = case.inputs.len;
    let next = AtomicU64::new(0);
    let work = || {
        let mut launcher = program.launcher(total.min(BATCH) as usize)?;
        let mut tally = Tally::default();
        loop {
            let start = next.fetch_add(BATCH, Relaxed);
            if start >= total {
                return Ok(tally);
            }
            let batch = (case.inputs.batch)(start..total.min(start + BATCH));
            launcher.run(&batch, &mut |results| tally.judge(case, &batch, start, results))?;
            progress.inc(batch.len() as u64);
        }
    };
    // After an error the other threads find nothing left to take.
    let worker = || work().inspect_err(|_: &anyhow::Error| next.store(total, Relaxed));
    let threads = thread::available_parallelism()?.get().min(MAX_THREADS);
    thread::scope(|scope| {
        let batches = (0..total).step_by(BATCH as usize);
        let workers: Vec<_> = batches.take(threads).map(|_| scope.spawn(worker)).collect();
        workers.into_iter().try_fold(Tally::default(), |sum, worker| {
            Ok(sum.merge(worker.join().unwrap_or_else(|panic| resume_unwind(panic))?))
        })
    })
}
