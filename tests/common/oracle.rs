//! Rounding by definition: list every number of the format, and search the list.

use std::sync::LazyLock;

use demifloat::Rounding;

pub static F16: LazyLock<Oracle> = LazyLock::new(|| Oracle::new(1024, -24, 30));
pub static BF16: LazyLock<Oracle> = LazyLock::new(|| Oracle::new(128, -133, 254));

pub const SIGN: u16 = 0x8000;

pub struct Oracle {
    /// The magnitudes by code. The last, in the place of infinity, is the next power of two.
    pub magnitudes: Vec<f64>,
}

impl Oracle {
    pub fn new(steps_per_binade: usize, smallest_power: i32, binades: usize) -> Self {
        let mut magnitudes = vec![0.0];
        let mut step = (0..-smallest_power).fold(1.0, |step, _| step / 2.0);
        for binade in 0..=binades {
            if binade > 1 {
                step *= 2.0;
            }
            for _ in 0..steps_per_binade {
                magnitudes.push(magnitudes[magnitudes.len() - 1] + step);
            }
        }
        Self { magnitudes }
    }

    pub fn infinity(&self) -> u16 {
        self.magnitudes.len() as u16 - 1
    }

    pub fn value(&self, bits: u16) -> f64 {
        let magnitude = match bits & !SIGN {
            code if code > self.infinity() => f64::NAN,
            code if code == self.infinity() => f64::INFINITY,
            code => self.magnitudes[usize::from(code)],
        };
        if bits & SIGN == 0 { magnitude } else { -magnitude }
    }

    /// The point halfway from the positive `code` to the next.
    pub fn tie_above(&self, code: u16) -> f64 {
        (self.magnitudes[usize::from(code)] + self.magnitudes[usize::from(code) + 1]) / 2.0
    }

    pub fn nearest(&self, value: f64) -> u16 {
        self.round(value, Rounding::TiesToEven)
    }

    pub fn round(&self, value: f64, rounding: Rounding) -> u16 {
        let negative = value.is_sign_negative();
        let sign = if negative { SIGN } else { 0 };
        if value.is_nan() {
            return 0x7fff;
        } else if value.is_infinite() {
            return sign | self.infinity();
        }
        let numbers = &self.magnitudes[..self.magnitudes.len() - 1];
        let below = numbers.partition_point(|&number| number <= value.abs()) - 1;
        let gap = self.magnitudes[below + 1] - numbers[below];
        let inexact = value.abs() != numbers[below];
        let share = (value.abs() - numbers[below]) / gap;
        let away = match rounding {
            Rounding::TiesToEven => share > 0.5 || share == 0.5 && below % 2 == 1,
            Rounding::TiesToAway => share >= 0.5,
            Rounding::TowardZero => false,
            Rounding::TowardPositive => inexact && !negative,
            Rounding::TowardNegative => inexact && negative,
            Rounding::Stochastic(bits) => share >= 1.0 - f64::from(bits) / 4294967296.0,
        };
        sign | (below as u16 + u16::from(away))
    }

    pub fn saturate(&self, bits: u16) -> u16 {
        bits - u16::from(bits & !SIGN == self.infinity())
    }
}

/// An inexact sum becomes its odd neighbour, which rounds on as the exact one would.
pub fn sum_to_odd(a: f64, b: f64) -> f64 {
    let (large, small) = if a.abs() > b.abs() { (a, b) } else { (b, a) };
    let sum = large + small;
    match small - (sum - large) {
        lost if lost > 0.0 && sum.to_bits() & 1 == 0 => sum.next_up(),
        lost if lost < 0.0 && sum.to_bits() & 1 == 0 => sum.next_down(),
        _ => sum,
    }
}
