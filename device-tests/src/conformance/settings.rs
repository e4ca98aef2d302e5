//! Which inputs are tried, and what their results must meet.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use anyhow::{Context, Error, Result, ensure};
use clap::value_parser;
use serde::{Deserialize, Serialize};

use super::Profile;
use crate::inputs::{Inputs, LARGE_SAMPLE};
use crate::runner::TIME_LIMIT_SECONDS;
use crate::{Kernel, MAX_ARITY};

/// Random inputs by default. An operation with no more inputs than this is tried on them all.
pub(super) const SAMPLE: u64 = 1 << 18;

const MAX_SAMPLE: u64 = 1 << 32;

/// Which inputs are tried, and what their results must meet.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
pub struct Settings {
    /// What results must meet
    #[arg(long, value_enum, default_value_t)]
    pub profile: Profile,
    /// Let subnormals count as zero under `opencl` or a ULP limit
    #[arg(long)]
    pub allow_flush: bool,
    /// Try all 2^32 pairs or f32 values, and 2^28 triples
    #[arg(long)]
    pub exhaustive: bool,
    /// Try this many random pairs, triples or f32 values after the special ones
    #[arg(long, value_name = "N", conflicts_with = "exhaustive")]
    pub samples: Option<u64>,
    /// Try the special values, and every Nth of the other inputs
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..))]
    pub stride: u32,
    /// Do one part of the work, from 1/N to N/N
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    /// The seed of the random inputs
    #[arg(long, default_value_t)]
    pub seed: u64,
    /// Try one input alone, given as bit patterns such as 0x001e,0x80cf
    #[arg(long, value_name = "BITS", value_delimiter = ',', value_parser = parse_hex, requires = "op")]
    pub input: Vec<u32>,
    /// Give up on a launch, of at most two million inputs, after this long, and on a compiler
    /// after five times as long
    #[arg(long, value_name = "SECONDS", default_value_t = TIME_LIMIT_SECONDS)]
    #[arg(value_parser = value_parser!(u64).range(1..))]
    #[serde(skip)]
    pub time_limit: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            profile: Profile::Exact,
            allow_flush: false,
            exhaustive: false,
            samples: None,
            stride: 1,
            shard: None,
            seed: 0,
            input: Vec::new(),
            time_limit: TIME_LIMIT_SECONDS,
        }
    }
}

impl From<Profile> for Settings {
    fn from(profile: Profile) -> Self {
        Self { profile, ..Self::default() }
    }
}

impl Settings {
    pub(super) fn validate(&self) -> Result<()> {
        if let Profile::Ulps(limit) = self.profile {
            ensure!(limit.is_finite() && limit >= 0.0, "a ULP limit is 0 or more, not {limit}");
        }
        ensure!(
            !self.allow_flush || !matches!(self.profile, Profile::Exact | Profile::Relative),
            "the {} profile never allows flushing: choose opencl or a ULP limit, which may be 0",
            self.profile
        );
        ensure!(self.stride > 0, "the stride is 1 or more");
        ensure!(self.samples <= Some(MAX_SAMPLE), "a sample has at most {MAX_SAMPLE} inputs");
        Ok(())
    }

    pub(super) fn inputs(&self, kernel: Kernel) -> Result<Inputs> {
        if !self.input.is_empty() {
            return self.one_input(kernel);
        }
        if kernel.signature().input.is_narrow() {
            return Ok(Inputs::all_codes(kernel.signature()));
        }
        let random = self.samples.unwrap_or(if self.exhaustive { LARGE_SAMPLE } else { SAMPLE });
        let whole = |&domain: &u64| self.exhaustive || domain <= SAMPLE;
        Ok(match (kernel.signature().domain().filter(whole), self.stride) {
            (Some(domain), 1) => Inputs::all(domain),
            (Some(domain), stride) => Inputs::every_nth(kernel, domain, stride),
            (None, stride) => Inputs::thin_sample(kernel, Vec::new(), random, self.seed, stride),
        })
    }

    fn one_input(&self, kernel: Kernel) -> Result<Inputs> {
        let (input, arity) = (kernel.signature().input, kernel.op.arity());
        let fits = |&bits: &u32| u64::from(bits) >> input.code_bits() == 0;
        ensure!(
            self.input.len() == arity && self.input.iter().all(fits),
            "--input needs {arity} pattern(s) of {} bits for {}",
            input.code_bits(),
            kernel.op
        );
        let mut operands = [0; MAX_ARITY];
        operands[..arity].copy_from_slice(&self.input);
        let values = operands.map(|bits| input.value(bits));
        ensure!(kernel.op.admits(values), "{} is not defined for this input", kernel.op);
        Ok(Inputs::one(operands))
    }

    /// Whether both try the same inputs.
    pub(super) fn has_inputs_of(&self, other: &Self) -> bool {
        let Self { profile, allow_flush, time_limit, .. } = *self;
        *self == Self { profile, allow_flush, time_limit, ..other.clone() }
    }
}

fn parse_hex(text: &str) -> Result<u32> {
    let text = text.trim().to_lowercase();
    let digits = text.strip_prefix("0x").context("a bit pattern starts with 0x")?;
    Ok(u32::from_str_radix(digits, 16)?)
}

/// One of several parts that together do all the work, written `I/N`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    index: usize,
    count: usize,
}

impl Shard {
    pub(super) const WHOLE: Self = Self { index: 1, count: 1 };

    /// Takes each of `launches` in turn, and gives this shard's part of it. They are dealt out
    /// whole, or in pieces if there are too few to go round.
    pub(super) fn dealer(self, launches: usize) -> impl FnMut(Range<u64>) -> Vec<Range<u64>> {
        let (cuts, mut turns) = (self.count.div_ceil(launches) as u64, (1..=self.count).cycle());
        move |Range { start, end }| {
            let pieces = cuts.min(end - start);
            let border = |piece| start + (end - start) * piece / pieces;
            let ours = (0..pieces).filter(|_| turns.next() == Some(self.index));
            ours.map(|piece| border(piece)..border(piece + 1)).collect()
        }
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (index, count) = text.split_once('/').context("a shard is written I/N, such as 1/4")?;
        let (index, count) = (index.parse()?, count.parse()?);
        ensure!((1..=count).contains(&index), "shards are numbered from 1/N to N/N");
        Ok(Self { index, count })
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}
