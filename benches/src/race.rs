//! Timing the contestants of one kernel against each other.

use std::time::Instant;

use anyhow::Result;
use demifloat::slice::Level;
use rayon::ThreadPool;
use strum::{Display, EnumCount, EnumIter, IntoEnumIterator};

use crate::arrays::Arrays;
use crate::kernels::{Interface, Kernel, Shape};
use crate::pytorch::Pytorch;
use crate::results::FOR_THREADS;
use crate::xnnpack::Xnnpack;

/// A sample is long enough for the clock not to matter, and short enough to miss interrupts.
const SAMPLE_SECONDS: f64 = 50e-6;
const ROUNDS: usize = 7;
/// A contestant that has had this long stops early, though only a slow one before its third try.
const ENOUGH_SECONDS: f64 = 0.025;

#[derive(Clone, Copy, PartialEq, Display, EnumIter, EnumCount)]
pub enum Contestant {
    #[strum(to_string = "demifloat")]
    Ours,
    #[strum(to_string = "two threads")]
    TwoThreads,
    #[strum(to_string = "memcpy")]
    Memcpy,
    #[strum(to_string = "half")]
    Half,
    NumKong,
    #[strum(to_string = "XNNPACK")]
    Xnnpack,
    PyTorch,
}

pub const PEERS: [Contestant; 4] =
    [Contestant::Half, Contestant::NumKong, Contestant::Xnnpack, Contestant::PyTorch];

/// The best rate of each contestant that took part, in elements a nanosecond.
#[derive(Clone, Copy, Default)]
pub struct Rates([Option<f64>; Contestant::COUNT]);

impl Rates {
    pub fn keep_best(&mut self, other: Self) {
        for (best, other) in self.0.iter_mut().zip(other.0) {
            *best = best.iter().copied().chain(other).reduce(f64::max);
        }
    }

    pub fn of(&self, contestant: Contestant) -> Option<f64> {
        self.0[contestant as usize]
    }

    pub fn best_of(&self, contestants: &[Contestant]) -> Option<(Contestant, f64)> {
        contestants
            .iter()
            .filter_map(|&each| Some((each, self.of(each)?)))
            .max_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// How many times as fast we are as the best of `contestants`.
    pub fn lead_over(&self, contestants: &[Contestant]) -> Option<f64> {
        Some(self.of(Contestant::Ours)? / self.best_of(contestants)?.1)
    }
}

pub fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

pub struct Track {
    /// `None` times the free functions.
    pub level: Option<Level>,
    pub two_threads: ThreadPool,
    pub xnnpack: Option<Xnnpack>,
    pub pytorch: Option<Pytorch>,
}

impl Track {
    /// The contestants take turns, so that a slow spell of the machine hits them all.
    pub fn race(
        &mut self,
        kernel: &Kernel,
        arrays: &mut Arrays,
        enters: impl Fn(Contestant) -> bool,
    ) -> Result<Rates> {
        // A virtual machine is slow to back fresh pages, which the first contestant would pay for.
        if kernel.shape == Shape::Allocating {
            (kernel.memcpy)(arrays, 6);
        }
        let mut rates = Rates::default();
        let mut field: Vec<_> =
            Contestant::iter().filter(|&each| enters(each)).map(|each| (each, 1, 0.0)).collect();
        for round in 0..ROUNDS {
            for (contestant, times, spent) in &mut field {
                // The first run may pay for fresh memory, so none stands alone.
                if round > 1 && *spent > ENOUGH_SECONDS * if round < 3 { 4.0 } else { 1.0 } {
                    continue;
                }
                let Some(seconds) = self.time(*contestant, kernel, arrays, *times)? else {
                    continue;
                };
                let rate = (*times as f64 * arrays.len as f64) / (seconds * 1e9);
                let best = rates.0[*contestant as usize].get_or_insert(rate);
                *best = best.max(rate);
                *times = (SAMPLE_SECONDS * 1e9 * *best / arrays.len as f64).ceil() as u64;
                *spent += seconds;
            }
        }
        Ok(rates)
    }

    fn time(
        &mut self,
        contestant: Contestant,
        kernel: &Kernel,
        arrays: &mut Arrays,
        times: u64,
    ) -> Result<Option<f64>> {
        if kernel.name.contains("in_place") {
            (kernel.memcpy)(arrays, 1);
        }
        // Beside two threads, whose first run wakes the second, one thread gets as many runs.
        let runs = if arrays.len == FOR_THREADS { 4 } else { 1 };
        let mut ours = |interface| {
            (0..runs)
                .map(|_| seconds(|| (kernel.ours)(arrays, times, interface)))
                .fold(f64::MAX, f64::min)
        };
        let calls = match contestant {
            Contestant::Ours => {
                return Ok(Some(ours(self.level.map_or(Interface::Functions, Interface::Level))));
            }
            Contestant::TwoThreads => {
                let interface = Interface::Parallel(self.level.unwrap_or_else(Level::best));
                return Ok(Some(self.two_threads.install(|| ours(interface))));
            }
            Contestant::Xnnpack => {
                let entry = self.xnnpack.as_ref().zip(kernel.xnnpack);
                return entry
                    .map(|(library, operator)| library.time(operator, kernel, arrays, times))
                    .transpose();
            }
            Contestant::PyTorch => {
                let entry = self.pytorch.as_mut().zip(kernel.pytorch.as_ref());
                return entry
                    .map(|(process, expression)| {
                        process.time(expression, kernel, arrays.len, times)
                    })
                    .transpose();
            }
            Contestant::Memcpy => Some(kernel.memcpy),
            Contestant::Half => kernel.half,
            Contestant::NumKong => kernel.numkong,
        };
        Ok(calls.map(|calls| seconds(|| calls(arrays, times))))
    }
}
