//! Running programs over many inputs, on all cores and under a time limit.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use indicatif::ProgressBar;

use crate::Batch;
use crate::device::Program;
use crate::inputs::Inputs;

/// Far longer than a launch takes on a busy software adapter.
pub(crate) const TIME_LIMIT_SECONDS: u64 = 60;

/// Each thread has buffers for one batch, so this bounds the memory in use.
const MAX_THREADS: usize = 32;

/// How often the launches are looked at. A stopped process misses ticks, and is not blamed.
const TICK: Duration = Duration::from_millis(50);

/// What results are held to.
pub(crate) trait Judge: Send + Sync + 'static {
    type Verdict: Default + Send + 'static;

    /// `position` is that of the batch's first input among all inputs.
    fn judge(&self, batch: &Batch, position: u64, results: &[u8]) -> Self::Verdict;

    /// The sum must not depend on the order, which depends on the threads.
    fn merge(sum: &mut Self::Verdict, part: Self::Verdict);
}

pub(crate) struct Job<J> {
    pub label: String,
    pub program: Box<dyn Program>,
    pub inputs: Arc<Inputs>,
    /// Which of the inputs to run.
    pub batches: Vec<Range<u64>>,
    pub judge: J,
}

/// The verdict on each job.
///
/// No back end can interrupt a kernel, so a thread whose launch takes longer than `time_limit`
/// is left behind, with all that it holds.
pub(crate) fn run<J: Judge>(
    jobs: Vec<Job<J>>,
    time_limit: Duration,
    progress: &ProgressBar,
) -> Result<Vec<J::Verdict>> {
    let threads = thread::available_parallelism()?.get().min(MAX_THREADS);
    let queue = Arc::new(Queue::new(jobs, threads));
    progress.set_length(queue.batches.iter().map(|(_, range)| range.end - range.start).sum());
    progress.reset();
    let (sender, finished) = mpsc::sync_channel(threads);
    for worker in 0..threads {
        let (queue, sender) = (Arc::clone(&queue), sender.clone());
        thread::spawn(move || {
            while let Some(index) = queue.take() {
                let verdict = catch_unwind(AssertUnwindSafe(|| queue.launch(worker, index)));
                if sender.send((index, verdict)).is_err() {
                    break;
                }
            }
        });
    }

    let mut verdicts: Vec<_> = queue.jobs.iter().map(|_| J::Verdict::default()).collect();
    let (mut left, mut last_tick) = (queue.batches.len(), Instant::now());
    while left > 0 {
        if let Ok((index, verdict)) = finished.recv_timeout(TICK) {
            let (job, range) = &queue.batches[index];
            let label = &queue.jobs[*job].label;
            let verdict = verdict.unwrap_or_else(|panic| resume_unwind(panic));
            J::merge(&mut verdicts[*job], verdict.with_context(|| label.clone())?);
            progress.set_message(label.clone());
            progress.inc(range.end - range.start);
            left -= 1;
        }
        if last_tick.elapsed() >= TICK {
            last_tick = Instant::now();
            queue.tick(time_limit)?;
        }
    }
    Ok(verdicts)
}

struct Queue<J> {
    jobs: Vec<Job<J>>,
    /// Each with the index of its job.
    batches: Vec<(usize, Range<u64>)>,
    next: AtomicUsize,
    waits: Vec<Wait>,
}

/// A worker's wait for the device.
#[derive(Default)]
struct Wait {
    job: AtomicUsize,
    /// Counts from 1 while the worker waits, and is 0 otherwise.
    ticks: AtomicU32,
}

impl<J: Judge> Queue<J> {
    fn new(jobs: Vec<Job<J>>, threads: usize) -> Self {
        let numbered = jobs.iter().enumerate();
        let batches = numbered
            .flat_map(|(index, job)| job.batches.iter().map(move |range| (index, range.clone())))
            .collect();
        let waits = (0..threads).map(|_| Wait::default()).collect();
        Self { jobs, batches, next: AtomicUsize::new(0), waits }
    }

    fn take(&self) -> Option<usize> {
        Some(self.next.fetch_add(1, Relaxed)).filter(|&index| index < self.batches.len())
    }

    fn launch(&self, worker: usize, index: usize) -> Result<J::Verdict> {
        let (wait, (job, range)) = (&self.waits[worker], &self.batches[index]);
        let Job { program, inputs, judge, .. } = &self.jobs[*job];
        let batch = (inputs.batch)(range.clone());
        let mut verdict = None;
        wait.job.store(*job, Relaxed);
        wait.ticks.store(1, Relaxed);
        program.run(&batch, &mut |results| {
            wait.ticks.store(0, Relaxed);
            verdict = Some(judge.judge(&batch, range.start, results));
        })?;
        verdict.context("the device gave no results")
    }

    fn tick(&self, time_limit: Duration) -> Result<()> {
        for wait in &self.waits {
            let counted = wait.ticks.fetch_update(Relaxed, Relaxed, |n| (n > 0).then_some(n + 1));
            if counted.is_ok_and(|ticks| TICK * (ticks - 1) >= time_limit) {
                let label = &self.jobs[wait.job.load(Relaxed)].label;
                bail!("{label}: the kernel did not finish within {time_limit:?}");
            }
        }
        Ok(())
    }
}
