//! The reductions, on arrays of many kinds and lengths.

use anyhow::{Context, Result};
use fastrand::Rng;

use crate::device::Device;
use crate::pattern::{Pattern, normal};
use crate::total::{PERIOD, Total, Verdict, edges, load, lone_ones};
use crate::{Options, Reduction, Routine};

/// On both sides of a word, a vector, a workgroup's row of vectors and its tile.
const SHORT: [usize; 12] = [1, 2, 7, 8, 9, 2047, 2048, 2049, 8191, 8192, 8193, 40_965];

/// Some workgroups take a second tile, and there are more of them than one has threads.
const LONG: usize = (1 << 23) + (1 << 14) + 3;

/// More than one binding holds under WebGPU's default limits.
const LONGEST: usize = (1 << 26) + 5;

/// The outcome for one reduction.
#[derive(Clone, Debug)]
pub struct ReductionRow {
    /// The type and the operation.
    pub reduction: Reduction,
    /// How many arrays were reduced.
    pub checked: u64,
    /// How many of them gave a result that does not hold.
    pub failed: u64,
    /// The largest error of the others, as a share of the bound.
    pub worst_error: f64,
    /// The first failure, in words.
    pub first_failure: Option<String>,
}

struct Trial {
    name: &'static str,
    operands: Vec<Pattern>,
}

/// The first three kinds are also tried on long arrays.
fn trials(reduction: Reduction, seed: u64) -> Vec<Trial> {
    let (format, mut rng) = (reduction.format, Rng::with_seed(seed));
    let layout = format.layout().expect("reductions are of floats");
    let (sign, infinity, one) = (layout.sign_bit(), layout.infinity(), layout.one());
    let trial = |name, operand: &mut dyn FnMut(usize) -> Pattern| Trial {
        name,
        operands: (0..reduction.arity()).map(operand).collect(),
    };
    let mut of_values = |name, value: fn(&mut Rng) -> f64| {
        trial(name, &mut |_| Pattern::of_values(format, PERIOD, |_| value(&mut rng)))
    };
    let mut trials = vec![
        of_values("normal values", normal),
        of_values("negative values", |rng| -normal(rng).abs()),
        of_values("small integers", |rng| rng.i8(-1..=2).into()),
    ];
    let signed = |rng: &mut Rng, below: u32| rng.u32(..below) | (sign * rng.u32(..2));
    // Each kind has a first operand, and a second for the dot product.
    type Bits<'a> = &'a dyn Fn(&mut Rng, usize) -> u32;
    let finite: Bits = &|rng, _| signed(rng, infinity);
    let (ones, zeros): (Bits, Bits) = (&|_, _| one, &|_, _| 0);
    let tiny: Bits = &|rng, _| signed(rng, 4 * layout.min_normal());
    let small: Bits = &|rng, _| one / 2 - rng.u32(..one / 8);
    let rarely = |bits: u32| move |_: &mut Rng, i| if i % 5000 == 6 { bits } else { one };
    let kinds: [(_, [Bits; 2]); 13] = [
        ("any finite values", [finite, finite]),
        ("any bit patterns", [&|rng, _| signed(rng, sign), finite]),
        ("subnormal values", [tiny, ones]),
        ("subnormal and large values", [tiny, &|rng, _| infinity - rng.u32(1..999)]),
        ("values whose products are tiny", [small, small]),
        ("large values that cancel", [&|_, i| (infinity - 1) | (sign * (i as u32 / 4 % 2)), ones]),
        ("negative zeros", [&|_, _| sign, ones]),
        ("zeros of both signs", [&|_, i| sign * u32::from(i != 6), ones]),
        ("a few infinities", [&rarely(sign | infinity), ones]),
        ("infinities and zeros", [&rarely(infinity), zeros]),
        ("infinities of both signs", [&|rng, _| infinity | signed(rng, 1), ones]),
        ("a few NaNs", [&rarely(infinity + 1), ones]),
        ("only NaNs", [&|rng, _| infinity + 1 + signed(rng, layout.min_normal() - 1), ones]),
    ];
    trials.extend(kinds.map(|(name, bits)| {
        trial(name, &mut |column| Pattern::of_bits(format, PERIOD, |i| bits[column](&mut rng, i)))
    }));
    trials
}

pub fn check(device: &dyn Device, reduction: Reduction, options: &Options) -> Result<ReductionRow> {
    let program = device.prepare(Routine::Reduce(reduction))?;
    let trials = trials(reduction, options.seed);
    let mut row =
        ReductionRow { reduction, checked: 0, failed: 0, worst_error: 0.0, first_failure: None };
    // Each length has its lone ones at the edges that no shorter one has.
    let mut covered = 0;
    for len in SHORT.into_iter().chain([LONG]).chain(options.exhaustive.then_some(LONGEST)) {
        let arrays = program.allocate(len)?;
        let arrays = &mut *arrays.with_context(|| format!("{len} elements do not fit"))?;
        for Trial { name, operands } in &trials[..if len < LONG { trials.len() } else { 3 }] {
            load(arrays, operands)?;
            row.record(len, name, Total::of(reduction, operands, len).judge_run(arrays)?);
        }
        for (name, verdict) in lone_ones(reduction, arrays, edges(covered..len))? {
            row.record(len, &name, verdict);
        }
        covered = len;
    }
    Ok(row)
}

impl ReductionRow {
    /// Whether something was checked, and everything held.
    pub fn passed(&self) -> bool {
        self.checked > 0 && self.failed == 0
    }

    fn record(&mut self, len: usize, name: &str, verdict: Verdict) {
        self.checked += 1;
        match verdict {
            Ok(error) => self.worst_error = self.worst_error.max(error),
            Err(fault) => {
                self.failed += 1;
                self.first_failure.get_or_insert(format!("{len} elements, {name}: {fault}"));
            }
        }
    }
}
