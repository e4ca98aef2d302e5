//! The block formats by their definitions, in `f64`.

use demifloat::Rounding;

use super::oracle::{self, Narrow};

#[derive(Clone, Copy)]
pub enum Rule {
    Floor,
    RoundUp,
    Nvidia(f32),
}

/// A block format, as its specification has it.
pub struct Definition(pub &'static Narrow, pub Rule);

impl Definition {
    pub fn block_len(&self) -> usize {
        if matches!(self.1, Rule::Nvidia(_)) { 16 } else { 32 }
    }

    pub fn quantize(&self, block: &[f32]) -> Vec<f64> {
        if !block.iter().all(|x| x.is_finite()) {
            return vec![f64::NAN; block.len()];
        }
        let (greatest, max) = (block.iter().fold(0f32, |most, x| most.max(x.abs())), self.0.max());
        let mut powers = (-127..=127).map(|power| f64::from(power).exp2());
        let element = |x: f64| self.0.round(x, Rounding::TiesToEven, true);
        let scale = match self.1 {
            Rule::Floor => {
                powers.find(|scale| f64::from(greatest) / scale < (max.log2().floor() + 1.0).exp2())
            }
            Rule::RoundUp => powers.find(|&scale| scale >= (greatest * (1.0 / max as f32)).into()),
            Rule::Nvidia(tensor) => {
                let scale = oracle::f8e4m3fn.convert((greatest / 6.0 / tensor).into());
                let factor = if scale == 0.0 { 0.0 } else { 1.0 / tensor / scale as f32 };
                return block
                    .iter()
                    .map(|x| element((x * factor).into()) * scale * f64::from(tensor))
                    .collect();
            }
        };
        block.iter().map(|&x| element(f64::from(x) / scale.unwrap()) * scale.unwrap()).collect()
    }

    /// Reads the codes one bit at a time.
    pub fn read(&self, codes: &[u8], scales: &[u8], len: usize) -> Vec<f64> {
        let bits = self.0.sign.ilog2() as usize + 1;
        let value = |index: usize| {
            let code = (0..bits)
                .map(|bit| {
                    (codes[(index * bits + bit) / 8] >> ((index * bits + bit) % 8) & 1) << bit
                })
                .sum();
            self.0.value(code)
                * match (self.1, scales[index / self.block_len()]) {
                    (Rule::Nvidia(tensor), scale) => {
                        oracle::f8e4m3fn.value(scale) * f64::from(tensor)
                    }
                    (_, 255) => f64::NAN,
                    (_, scale) => (f64::from(scale) - 127.0).exp2(),
                }
        };
        (0..len).map(value).collect()
    }
}
