//! All the timings of a run.

use crate::data::Scenario;
use crate::kernels::{Kernel, Shape};
use crate::race::{Contestant, Rates};

pub const SHORT: usize = 7;
pub const IN_CACHE: usize = 4096;
pub const IN_MEMORY: usize = 64 << 20;
pub const LENGTHS: [usize; 5] = [SHORT, 100, IN_CACHE, 100_003, IN_MEMORY];
/// Long enough to share out, and short enough for the last-level cache.
pub const FOR_THREADS: usize = 1 << 20;

pub struct Row {
    pub kernel: Kernel,
    pub races: Vec<(Scenario, usize, Rates)>,
}

impl Row {
    pub fn record(&mut self, scenario: Scenario, len: usize, rates: Rates) {
        match self.races.iter_mut().find(|race| (race.0, race.1) == (scenario, len)) {
            Some(race) => race.2.keep_best(rates),
            None => self.races.push((scenario, len, rates)),
        }
    }

    /// No contestant has a rate in a race that was not run.
    pub fn at(&self, scenario: Scenario, len: usize) -> Rates {
        self.races
            .iter()
            .find(|race| (race.0, race.1) == (scenario, len))
            .map(|race| race.2)
            .unwrap_or_default()
    }

    /// Our bytes a second, read and written, as a share of memcpy's.
    pub fn share_of_memcpy(&self, scenario: Scenario, len: usize) -> Option<f64> {
        let lead = self.at(scenario, len).lead_over(&[Contestant::Memcpy])?;
        let traffic = self.kernel.traffic() as f64 / (2 * self.kernel.input.bytes()) as f64;
        Some(if self.kernel.shape == Shape::Allocating { lead } else { lead * traffic })
    }

    /// How many times as long we take on NaN and subnormals, or on subnormals alone if that is worse.
    pub fn cost_of_special_values(&self) -> Option<f64> {
        let rate = |scenario| self.at(scenario, IN_CACHE).of(Contestant::Ours);
        Some(
            rate(Scenario::Normal)?
                / [Scenario::Special, Scenario::Subnormal]
                    .into_iter()
                    .filter_map(rate)
                    .reduce(f64::min)?,
        )
    }

    pub fn gain_of_two_threads(&self) -> Option<f64> {
        self.at(Scenario::Normal, FOR_THREADS).lead_over(&[Contestant::TwoThreads]).map(f64::recip)
    }
}
