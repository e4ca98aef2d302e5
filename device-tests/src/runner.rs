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

/// The verdict on each job. No launch may take longer than `time_limit`.
pub(crate) fn run<J: Judge>(
    jobs: Vec<Job<J>>,
    time_limit: Duration,
    progress: &ProgressBar,
) -> Result<Vec<J::Verdict>> {
    let mut verdicts: Vec<_> = jobs.iter().map(|_| J::Verdict::default()).collect();
    let launches: Vec<_> = (jobs.iter().enumerate())
        .flat_map(|(index, job)| job.batches.iter().map(move |range| (index, range.clone())))
        .collect();
    progress.set_length(launches.iter().map(|(_, range)| range.end - range.start).sum());
    progress.reset();
    let labels: Vec<_> = jobs.iter().map(|job| job.label.clone()).collect();
    watch(
        launches,
        time_limit,
        move |(job, range), wait| jobs[*job].launch(range, wait),
        |&(job, ref range), verdict| {
            J::merge(&mut verdicts[job], verdict);
            progress.set_message(labels[job].clone());
            progress.inc(range.end - range.start);
        },
        |&(job, _)| format!("{}: the kernel", labels[job]),
    )?;
    Ok(verdicts)
}

impl<J: Judge> Job<J> {
    fn launch(&self, range: &Range<u64>, wait: &Wait) -> Result<J::Verdict> {
        let batch = (self.inputs.batch)(range.clone());
        let mut verdict = None;
        wait.start();
        let ran = self.program.run(&batch, &mut |results| {
            wait.stop();
            verdict = Some(self.judge.judge(&batch, range.start, results));
        });
        ran.and(verdict.context("the device gave no results")).with_context(|| self.label.clone())
    }
}

/// Does `work` for each task on all cores, and hands each outcome to `finish` on this thread.
///
/// No back end can interrupt a kernel or a compiler, so a thread that waits longer than
/// `time_limit` is left behind, with all that it holds. The error then has the task's `name`.
pub(crate) fn watch<Task: Send + Sync + 'static, Outcome: Send + 'static>(
    tasks: Vec<Task>,
    time_limit: Duration,
    work: impl Fn(&Task, &Wait) -> Result<Outcome> + Send + Sync + 'static,
    mut finish: impl FnMut(&Task, Outcome),
    name: impl Fn(&Task) -> String,
) -> Result<()> {
    let threads = thread::available_parallelism()?.get().min(MAX_THREADS);
    let waits = (0..threads).map(|_| Wait::default()).collect();
    let queue = Arc::new(Queue { tasks, work, next: AtomicUsize::new(0), waits });
    let (sender, finished) = mpsc::sync_channel(threads);
    for worker in 0..threads {
        let (queue, sender) = (Arc::clone(&queue), sender.clone());
        thread::spawn(move || {
            let Queue { tasks, work, next, waits } = &*queue;
            let wait = &waits[worker];
            while let Some(index) = Some(next.fetch_add(1, Relaxed)).filter(|&i| i < tasks.len()) {
                wait.task.store(index, Relaxed);
                let outcome = catch_unwind(AssertUnwindSafe(|| work(&tasks[index], wait)));
                wait.stop();
                if sender.send((index, outcome)).is_err() {
                    break;
                }
            }
        });
    }

    let (mut left, mut last_tick) = (queue.tasks.len(), Instant::now());
    while left > 0 {
        if let Ok((index, outcome)) = finished.recv_timeout(TICK) {
            finish(&queue.tasks[index], outcome.unwrap_or_else(|panic| resume_unwind(panic))?);
            left -= 1;
        }
        if last_tick.elapsed() >= TICK {
            last_tick = Instant::now();
            if let Some(late) = queue.waits.iter().find(|wait| wait.tick() >= time_limit) {
                let name = name(&queue.tasks[late.task.load(Relaxed)]);
                bail!("{name} did not finish within {time_limit:?}");
            }
        }
    }
    Ok(())
}

struct Queue<Task, Work> {
    tasks: Vec<Task>,
    work: Work,
    next: AtomicUsize,
    waits: Vec<Wait>,
}

/// A worker's wait for the device.
#[derive(Default)]
pub(crate) struct Wait {
    task: AtomicUsize,
    /// Counts from 1 while the worker waits, and is 0 otherwise.
    ticks: AtomicU32,
}

impl Wait {
    pub fn start(&self) {
        self.ticks.store(1, Relaxed);
    }

    fn stop(&self) {
        self.ticks.store(0, Relaxed);
    }

    /// Counts a tick, and tells how long the wait has lasted.
    fn tick(&self) -> Duration {
        let counted = self.ticks.fetch_update(Relaxed, Relaxed, |n| (n > 0).then_some(n + 1));
        counted.map_or(Duration::ZERO, |ticks| TICK * (ticks - 1))
    }
}
