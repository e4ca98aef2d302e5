//! The reductions, on arrays of many kinds and lengths.

use anyhow::{Context, Result};
use fastrand::Rng;

use crate::device::{Array, Arrays, Device};
use crate::pattern::{Pattern, normal};
use crate::total::Total;
use crate::{Options, Reduction, Routine};

/// On both sides of a word, a vector, a workgroup's row of vectors and its tile.
const SHORT: [usize; 12] = [1, 2, 7, 8, 9, 2047, 2048, 2049, 8191, 8192, 8193, 40_965];

/// Some workgroups take a second tile, and there are more of them than one has threads.
const LONG: usize = (1 << 23) + (1 << 14) + 3;

/// More than one binding holds under WebGPU's default limits.
const LONGEST: usize = (1 << 26) + 5;

/// Elements before the data repeats: a prime number of words.
const PERIOD: usize = 2 * 32_771;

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
            row.judge(arrays, &Total::of(reduction, operands, len), name)?;
        }
        let edges = (0..usize::BITS).flat_map(|bits| [(1 << bits) - 1, 1 << bits]);
        let edges = edges.filter(|edge| (covered..len).contains(edge));
        row.lone_ones(arrays, [0, len - 1].into_iter().chain(edges))?;
        covered = len;
    }
    Ok(row)
}

fn load(arrays: &mut dyn Arrays, operands: &[Pattern]) -> Result<()> {
    let (len, words) = (arrays.shape().len, arrays.shape().words(Array::Operand(0)));
    for (column, pattern) in operands.iter().enumerate() {
        arrays.fill(Array::Operand(column), &pattern.words)?;
        let element = |i| pattern.element.read(pattern.bytes(), i % pattern.len());
        write_words(arrays, column, len / 2..words, element)?;
    }
    Ok(())
}

/// Past the end of the array it writes +Inf, which shows in any result that takes it in.
fn write_words(
    arrays: &mut dyn Arrays,
    column: usize,
    words: std::ops::Range<usize>,
    element: impl Fn(usize) -> u32,
) -> Result<()> {
    let (len, format) = (arrays.shape().len, arrays.shape().routine.signature().input);
    let infinity = format.layout().expect("reductions are of floats").infinity();
    let bits = |i| if i < len { element(i) } else { infinity };
    let pattern = Pattern::of_bits(format, 2 * words.len(), |i| bits(2 * words.start + i));
    if words.is_empty() {
        Ok(())
    } else {
        arrays.write(Array::Operand(column), words, &pattern.words)
    }
}

impl ReductionRow {
    /// Whether something was checked, and everything held.
    pub fn passed(&self) -> bool {
        self.checked > 0 && self.failed == 0
    }

    fn lone_ones(
        &mut self,
        arrays: &mut dyn Arrays,
        places: impl Iterator<Item = usize>,
    ) -> Result<()> {
        let constant = |value| Pattern::of_values(self.reduction.format, PERIOD, |_| value);
        let (zeros, ones, arity) = (constant(0.0), constant(1.0), self.reduction.arity());
        let one = ones.element.read(ones.bytes(), 0);
        let total = Total::of(self.reduction, &vec![ones.clone(); arity], 1);
        load(arrays, &[zeros, ones][..arity])?;
        for place in places {
            let word = place / 2..place / 2 + 1;
            write_words(arrays, 0, word.clone(), |i| if i == place { one } else { 0 })?;
            self.judge(arrays, &total, &format!("zeros with a 1 at {place}"))?;
            write_words(arrays, 0, word, |_| 0)?;
        }
        Ok(())
    }

    fn judge(&mut self, arrays: &mut dyn Arrays, total: &Total, name: &str) -> Result<()> {
        self.checked += 1;
        match total.judge_run(arrays)? {
            Ok(error) => self.worst_error = self.worst_error.max(error),
            Err(fault) => {
                self.failed += 1;
                let len = arrays.shape().len;
                self.first_failure.get_or_insert(format!("{len} elements, {name}: {fault}"));
            }
        }
        Ok(())
    }
}
