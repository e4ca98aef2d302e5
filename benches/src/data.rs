//! The values that the kernels are timed on.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use demifloat::{bf16, f8e4m3fn, f8e5m2, f16};
use rand::prelude::*;
use rand_distr::StandardNormal;
use safetensors::{Dtype, SafeTensors};
use strum::{Display, EnumIter, IntoEnumIterator};

use crate::arrays::{Element, Placement};

/// Longer arrays repeat this many values, far more than a branch predictor can learn.
const PERIOD: usize = 1 << 20;

/// What the arrays hold, and where they lie.
#[derive(Clone, Copy, PartialEq, Display, EnumIter, clap::ValueEnum)]
#[strum(serialize_all = "kebab-case")]
pub enum Scenario {
    /// Normally distributed, in ordinary vectors
    Normal,
    /// The same, at cache lines
    Aligned,
    /// The same, at odd offsets
    Odd,
    /// The weights of a real model
    Weights,
    /// A third NaN, a third subnormal and a third normally distributed
    Special,
    /// Half subnormal, with no NaN at which a kernel could stop
    Subnormal,
    /// Uniformly random bit patterns
    AnyBits,
}

impl Scenario {
    pub fn placement(self) -> Placement {
        match self {
            Self::Aligned => Placement::Aligned,
            Self::Odd => Placement::Odd,
            _ => Placement::Vec,
        }
    }
}

/// The bytes of one period of each input of each type.
pub struct Samples(Vec<Vec<Vec<u8>>>);

impl Samples {
    pub fn new(scenario: Scenario, model: &Path) -> Result<Self> {
        let mut rng = StdRng::seed_from_u64(0);
        let numbers: Vec<f32> = match scenario {
            Scenario::Weights => {
                read_weights(model).with_context(|| format!("cannot read {}", model.display()))?
            }
            _ => (&mut rng).sample_iter(StandardNormal).take(3 * PERIOD).collect(),
        };
        let mut input = |element: Element, numbers: &[f32]| {
            let mut bytes = Vec::new();
            for &number in numbers {
                let bits = pattern(scenario, element, number, &mut rng);
                bytes.extend_from_slice(&bits.to_le_bytes()[..element.bytes()]);
            }
            bytes
        };
        let mut inputs_of = |element: Element| {
            numbers
                .chunks(PERIOD)
                .take(element.inputs())
                .map(|numbers| input(element, numbers))
                .collect()
        };
        Ok(Self(Element::iter().map(&mut inputs_of).collect()))
    }

    pub fn of(&self, element: Element, index: usize) -> &[u8] {
        &self.0[element as usize][index]
    }
}

fn pattern(scenario: Scenario, element: Element, number: f32, rng: &mut StdRng) -> u64 {
    let (bits, digits) = match element {
        Element::F16 => (f16::from_f32(number).to_bits().into(), f16::MANTISSA_DIGITS),
        Element::Bf16 => (bf16::from_f32(number).to_bits().into(), bf16::MANTISSA_DIGITS),
        Element::F32 => (number.to_bits().into(), f32::MANTISSA_DIGITS),
        Element::F64 => (f64::from(number).to_bits(), f64::MANTISSA_DIGITS),
        Element::E4m3 => (f8e4m3fn::from_f32(number).to_bits().into(), f8e4m3fn::MANTISSA_DIGITS),
        Element::E5m2 => (f8e5m2::from_f32(number).to_bits().into(), f8e5m2::MANTISSA_DIGITS),
        Element::I8 => return (number * 32.0) as i8 as u64,
    };
    let (sign, min_normal) = (1 << (8 * element.bytes() - 1), 1 << (digits - 1));
    let subnormal = bits & sign | rng.random_range(1..min_normal);
    let nan = subnormal | (sign - if element == Element::E4m3 { 1 } else { min_normal });
    match scenario {
        Scenario::Special => [bits, subnormal, nan][rng.random_range(0..3)],
        Scenario::Subnormal => [bits, subnormal][rng.random_range(0..2)],
        Scenario::AnyBits => rng.random(),
        _ => bits,
    }
}

/// The `f32` matrices of a safetensors file, the last layer first.
fn read_weights(model: &Path) -> Result<Vec<f32>> {
    let file = std::fs::read(model)?;
    let mut tensors = SafeTensors::deserialize(&file)?.tensors();
    tensors.retain(|(_, tensor)| tensor.dtype() == Dtype::F32 && tensor.shape().len() == 2);
    tensors.sort_by(|(a, _), (b, _)| b.cmp(a));
    let values = tensors.iter().flat_map(|(_, tensor)| tensor.data().as_chunks().0);
    let weights: Vec<_> = values.take(3 * PERIOD).map(|&bytes| f32::from_le_bytes(bytes)).collect();
    ensure!(weights.len() == 3 * PERIOD, "it has fewer than {} f32 weights", 3 * PERIOD);
    Ok(weights)
}
