//! Timing a device's kernels against a plain copy.

mod report;
mod workload;

use std::collections::HashMap;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use indicatif::ProgressBar;
use rayon::prelude::*;

pub use report::{Outcome, Report, Row};

use crate::device::{ArrayProgram, Arrays, Device, MAX_LEN, Shape};
use crate::kernel::each_pairing;
use crate::{Choice, Element, Op, Reduction, Routine};
use workload::Workload;

/// The default lengths. The odd one ends inside a word, a vector and a tile.
const LENGTHS: [usize; 5] = [1 << 10, 1 << 20, 50_000_017, 1 << 26, 1 << 30];

/// A software adapter takes minutes over the longer ones, and its memory is the host's.
const SOFTWARE_LENGTHS: [usize; 3] = [1 << 10, 1_000_003, 1 << 20];

/// A GPU lowers its clocks when it has little to do, and this much work keeps them up.
const WARM_UP_TIME: Duration = Duration::from_millis(100);
const WARM_UPS: usize = 5;
const SAMPLES: usize = 11;

/// A sample repeats a short kernel for about this long, so that the timer's own cost vanishes.
const SAMPLE_TIME: Duration = Duration::from_millis(2);
const MOST_REPEATS: u32 = 500;

/// What to time. The default is every kernel at every length.
#[derive(Clone, Debug, Default, clap::Args)]
#[group(id = "bench")]
pub struct Options {
    /// Time arrays of this many elements; may be repeated [default: 1 Ki, 1 Mi, an odd length,
    /// 64 Mi and 1 Gi; up to 1 Mi on a software adapter]
    #[arg(long = "len", value_name = "N")]
    pub lengths: Vec<usize>,
    /// Which kernels.
    #[command(flatten)]
    pub only: Choice,
}

impl Options {
    /// Why `device` has none of the chosen kernels, if so.
    pub fn nothing_for(&self, device: &dyn Device) -> Option<String> {
        let lack = self.only.format.and_then(|format| device.lacks(format));
        let reason = lack.map_or(String::new(), |why| format!(": {why}"));
        let id = &device.info().id;
        (self.routines(device).next().is_none())
            .then(|| format!("no timed kernel has this combination of options on {id}{reason}"))
    }

    fn routines(&self, device: &dyn Device) -> impl Iterator<Item = Routine> {
        let lacks =
            |each| matches!(each, Routine::Map(kernel) if device.lacks(kernel.format).is_some());
        all_routines().filter(move |&each| self.only.admits(each) && !lacks(each))
    }
}

fn all_routines() -> impl Iterator<Item = Routine> {
    use Op::*;
    each_pairing(Element::HALVES, &[Relu, Abs, Neg, Square, Add, Sub, Mul, Div, FromF32, ToF32])
        .chain(each_pairing(&[Element::F32], &[Relu, Abs, Neg, Square]))
        .chain(each_pairing(&[Element::I8], &[Relu]))
        .chain(each_pairing(
            &[Element::F8e4m3fn, Element::F8e5m2],
            &[FromF32, ToF32, FromBf16, ToBf16],
        ))
        .map(Routine::Map)
        .chain(Reduction::all().map(Routine::Reduce))
}

/// Checks each kernel against the host and times it, and counts rows on `progress`.
///
/// A wrong result is in the report. An error means that the kernels could not run.
pub fn bench(device: &dyn Device, options: &Options, progress: &ProgressBar) -> Result<Report> {
    let info = device.info();
    if let Some(reason) = options.nothing_for(device) {
        bail!(reason);
    }
    let routines: Vec<_> = options.routines(device).collect();
    let lengths = match &options.lengths[..] {
        [] if info.software => &SOFTWARE_LENGTHS[..],
        [] => &LENGTHS,
        given => given,
    };
    for len in lengths {
        ensure!((1..=MAX_LEN).contains(len), "--len must be from 1 to {MAX_LEN}, not {len}");
    }
    progress.set_length((routines.len() * lengths.len()) as u64);

    // All the slow work of the host comes first, so that the device is not left idle later.
    let label = |routine| format!("{} {routine}", info.id);
    let prepare = |routine| {
        let program = device.prepare(routine).with_context(|| label(routine))?;
        Ok((routine, program, Workload::new(routine)))
    };
    let mut copy = Baseline::new(device)?;
    let prepared = routines.into_par_iter().map(prepare).collect::<Result<Vec<_>>>()?;

    let mut rows = Vec::new();
    for (routine, program, workload) in prepared {
        progress.set_message(label(routine));
        for &len in lengths {
            let shape = Shape { routine, len };
            let outcome = measure(&*program, &workload, len).with_context(|| label(routine))?;
            let copy = match outcome {
                Outcome::Timed(_) => copy.time(shape.bytes_moved())?,
                _ => None,
            };
            rows.push(Row { shape, outcome, copy });
            progress.inc(1);
        }
    }
    let fitted = rows.iter().any(|row| row.outcome != Outcome::TooLarge);
    ensure!(fitted, "no array of these lengths fits in the memory of {}", info.id);
    rows.sort_by_key(|row| row.shape.len);
    Ok(Report { device: info.clone(), rows })
}

/// The device's copy, which is timed once for each size.
struct Baseline {
    program: Box<dyn ArrayProgram>,
    workload: Workload,
    outcomes: HashMap<usize, Outcome>,
}

impl Baseline {
    fn new(device: &dyn Device) -> Result<Self> {
        let (program, workload) = (device.prepare(Routine::Copy)?, Workload::new(Routine::Copy));
        Ok(Self { program, workload, outcomes: HashMap::new() })
    }

    /// For a copy that reads and writes this many bytes in all, to the nearest whole words.
    fn time(&mut self, bytes_moved: usize) -> Result<Option<Duration>> {
        let len = 4 * (bytes_moved / 8).max(1);
        if !self.outcomes.contains_key(&len) {
            self.outcomes.insert(len, measure(&*self.program, &self.workload, len)?);
        }
        match &self.outcomes[&len] {
            Outcome::Timed(time) => Ok(Some(*time)),
            Outcome::TooLarge => Ok(None),
            Outcome::Wrong(fault) => bail!("the device's copy is wrong: {fault}"),
        }
    }
}

fn measure(program: &dyn ArrayProgram, workload: &Workload, len: usize) -> Result<Outcome> {
    let Some(mut arrays) = program.allocate(len)? else {
        return Ok(Outcome::TooLarge);
    };
    Ok(match workload.find_fault(&mut *arrays)? {
        Some(fault) => Outcome::Wrong(fault),
        None => Outcome::Timed(median_time(&mut *arrays)?),
    })
}

fn median_time(arrays: &mut dyn Arrays) -> Result<Duration> {
    let mut sample = |repeats: u32| {
        let time = arrays.run(repeats)?.context("the device has no timestamp queries")?;
        anyhow::Ok(time / repeats)
    };
    let (mut repeats, mut warm_ups, start) = (1, 0, Instant::now());
    while warm_ups < WARM_UPS || start.elapsed() < WARM_UP_TIME {
        repeats = (SAMPLE_TIME.div_duration_f64(sample(repeats)?) as u32).clamp(1, MOST_REPEATS);
        warm_ups += 1;
    }
    let mut times = (0..SAMPLES).map(|_| sample(repeats)).collect::<Result<Vec<_>>>()?;
    times.sort();
    ensure!(!times[SAMPLES / 2].is_zero(), "the device's clock does not advance");
    Ok(times[SAMPLES / 2])
}
