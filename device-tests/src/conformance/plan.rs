//! From device functions to rows of findings.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use indicatif::ProgressBar;
use rayon::prelude::*;

use super::judge::{Examiner, Rules};
use super::{Coverage, Expected, Findings, Row, Run, Settings, Shard};
use crate::device::{Device, Entry, Program, Source};
use crate::inputs::Inputs;
use crate::runner::{self, Job};

/// How many times as long as a launch a compilation may take. nvcc needs seconds for any file.
const COMPILE_TIME_FACTOR: u32 = 5;

/// A device function, and what it should compute.
pub(super) struct Subject {
    pub entry: Entry,
    pub expected: Expected,
    pub method: String,
    pub code: String,
    /// Whether it computes in f32, so that WGSL's tighter bounds for f32 apply.
    pub through_f32: bool,
}

/// Functions that are compiled together.
pub(super) struct Unit {
    pub source: Source,
    pub subjects: Vec<Subject>,
}

/// A subject with its share of the inputs.
struct Planned<'a> {
    subject: &'a Subject,
    rules: Rules,
    inputs: Arc<Inputs>,
    batches: Vec<Range<u64>>,
}

pub(super) fn measure(
    device: &'static dyn Device,
    units: &[Unit],
    settings: &Settings,
    progress: &ProgressBar,
) -> Result<Run> {
    let (id, started) = (&device.info().id, Instant::now());
    let plan = plan(units, settings)?;
    let mut rows: Vec<_> = plan.iter().flatten().map(Planned::empty_row).collect();

    progress.set_length(rows.len() as u64);
    progress.reset();
    progress.set_message(format!("{id} compiling"));
    let time_limit = Duration::from_secs(settings.time_limit);
    let programs = compile(device, units, &plan, time_limit, progress)?;
    let job = |(Planned { subject, rules, inputs, batches }, program)| Job {
        label: format!("{id} {} {}", subject.expected.kernel.format, subject.code),
        judge: Examiner::new(rules, subject.entry.signature.output),
        program,
        inputs,
        batches,
    };
    let jobs: Vec<_> = plan.into_iter().flatten().zip(programs).map(job).collect();
    let rules: Vec<_> = jobs.iter().map(|job| job.judge.rules.clone()).collect();

    let (setup, started) = (started.elapsed(), Instant::now());
    let tallies = runner::run(jobs, time_limit, progress)?;
    for ((row, tally), rules) in rows.iter_mut().zip(tallies).zip(&rules) {
        (row.findings, row.plot) = tally.conclude(rules);
    }
    Ok(Run {
        device: Some(device.info().clone()),
        setup_seconds: setup.as_secs_f64(),
        sweep_seconds: started.elapsed().as_secs_f64(),
        skipped: Vec::new(),
        rows,
    })
}

/// A program for each subject of `plan`, in its order.
fn compile(
    device: &'static dyn Device,
    units: &[Unit],
    plan: &[Vec<Planned>],
    time_limit: Duration,
    progress: &ProgressBar,
) -> Result<Vec<Box<dyn Program>>> {
    let wanted = units.iter().zip(plan).filter(|(_, planned)| !planned.is_empty());
    let tasks = wanted.enumerate().map(|(index, (unit, planned))| {
        let entries: Vec<_> = planned.iter().map(|each| each.subject.entry.clone()).collect();
        (index, unit.source.clone(), entries)
    });
    let mut compiled = BTreeMap::new();
    runner::watch(
        tasks.collect(),
        time_limit.saturating_mul(COMPILE_TIME_FACTOR),
        move |(_, source, entries), wait| {
            wait.start();
            device.compile(source, entries)
        },
        |(index, _, entries), programs| {
            progress.inc(entries.len() as u64);
            compiled.insert(*index, programs);
        },
        |(_, source, _)| format!("{} {}: the compiler", device.info().id, source.name),
    )?;
    Ok(compiled.into_values().flatten().collect())
}

/// For each unit, the subjects that have work in this shard.
fn plan<'a>(units: &'a [Unit], settings: &Settings) -> Result<Vec<Vec<Planned<'a>>>> {
    let subjects = units.iter().flat_map(|unit| &unit.subjects);
    let kernels: HashSet<_> = subjects.clone().map(|each| each.expected.kernel).collect();
    let inputs: HashMap<_, _> = kernels
        .into_par_iter()
        .map(|kernel| Ok((kernel, Arc::new(settings.inputs(kernel)?))))
        .collect::<Result<_>>()?;
    let launches = subjects.map(|each| inputs[&each.expected.kernel].batches().count()).sum();
    let mut deal = settings.shard.unwrap_or(Shard::WHOLE).dealer(launches);
    let mut planned = |subject: &'a Subject| {
        let inputs = Arc::clone(&inputs[&subject.expected.kernel]);
        let batches: Vec<_> = inputs.batches().flat_map(&mut deal).collect();
        let rules = Rules::new(
            &subject.expected,
            subject.through_f32,
            settings.profile,
            settings.allow_flush,
        );
        (!batches.is_empty()).then_some(Planned { subject, rules, inputs, batches })
    };
    let plan: Vec<Vec<_>> =
        units.iter().map(|unit| unit.subjects.iter().filter_map(&mut planned).collect()).collect();
    ensure!(plan.iter().flatten().count() > 0, "there are more shards than inputs");
    ensure!(
        plan.iter().flatten().any(|each| each.rules.covers(settings.profile)),
        "the {} profile has no limit for this operation: choose another, or a ULP limit",
        settings.profile
    );
    Ok(plan)
}

impl Planned<'_> {
    fn empty_row(&self) -> Row {
        let Subject { entry, expected, method, code, .. } = self.subject;
        let tried: u64 = self.batches.iter().map(|range| range.end - range.start).sum();
        let coverage = match self.inputs.complete {
            true if tried == self.inputs.len => Coverage::All,
            true => Coverage::Shard,
            false => Coverage::Sample,
        };
        Row {
            format: expected.kernel.format,
            operation: expected.name(),
            method: method.clone(),
            code: code.clone(),
            width: entry.width,
            coverage,
            findings: Findings::default(),
            plot: None,
        }
    }
}
