//! Decoding and rounding for any float format.
//!
//! Verdicts rest on this, so it shares no code with `demifloat`.

use demifloat::Rounding;

/// The codes that are not numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NonFinite {
    /// Those of the highest exponent.
    Ieee,
    /// The last of each sign, which is NaN.
    LastCode,
    /// That of -0, which is NaN. Such a format's bias is one more.
    NegativeZero,
    Nothing,
}

/// The fields of a format: a sign, an exponent and a fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub exponent_bits: u32,
    pub fraction_bits: u32,
    pub non_finite: NonFinite,
}

impl Layout {
    pub fn bits(self) -> u32 {
        1 + self.exponent_bits + self.fraction_bits
    }

    pub fn has_infinity(self) -> bool {
        self.non_finite == NonFinite::Ieee
    }

    pub fn has_nan(self) -> bool {
        self.non_finite != NonFinite::Nothing
    }

    fn has_negative_zero(self) -> bool {
        self.non_finite != NonFinite::NegativeZero
    }

    pub fn bias(self) -> i32 {
        (1 << (self.exponent_bits - 1)) - i32::from(self.has_negative_zero())
    }

    pub fn sign_bit(self) -> u32 {
        1 << (self.exponent_bits + self.fraction_bits)
    }

    pub fn min_normal(self) -> u32 {
        1 << self.fraction_bits
    }

    pub fn one(self) -> u32 {
        self.bias() as u32 * self.min_normal()
    }

    /// For a format that has one.
    pub fn infinity(self) -> u32 {
        self.sign_bit() - self.min_normal()
    }

    /// How many magnitudes are finite, zero among them.
    #[inline(always)]
    pub fn finite_codes(self) -> u32 {
        // A `match` here would keep every loop that decodes or rounds from becoming vectors.
        self.sign_bit()
            - u32::from(self.has_infinity()) * self.min_normal()
            - u32::from(self.non_finite == NonFinite::LastCode)
    }

    #[inline(always)]
    pub fn is_nan(self, bits: u32) -> bool {
        let first_nan = self.finite_codes() + u32::from(self.has_infinity());
        (bits & (self.sign_bit() - 1) >= first_nan)
            | (!self.has_negative_zero() & (bits == self.sign_bit()))
    }

    /// Whether the bits are equal, or both are NaN.
    #[inline(always)]
    pub fn identical(self, a: u32, b: u32) -> bool {
        (a == b) | (self.is_nan(a) & self.is_nan(b))
    }

    /// The smallest positive normal number.
    pub fn smallest_normal(self) -> f64 {
        power_of_two(1 - self.bias())
    }

    /// The largest finite number.
    #[inline(always)]
    pub fn largest(self) -> f64 {
        self.size(self.finite_codes() - 1)
    }

    /// The number that would follow the largest, if the codes went on.
    #[inline(always)]
    pub fn overflow(self) -> f64 {
        self.size(self.finite_codes())
    }

    /// What stands for `x` where there is to be no overflow. With no NaN, that is the largest number.
    #[inline(always)]
    pub fn saturate(self, x: f64) -> f64 {
        let largest = self.largest();
        if x.is_nan() && self.has_nan() { x } else { x.min(largest).max(-largest) }
    }

    /// Whether `x` lies between zero and the normal numbers.
    #[inline(always)]
    pub fn is_tiny(self, x: f64) -> bool {
        (x != 0.0) & (x.abs() < self.smallest_normal())
    }

    /// The value of a code with no sign, read as a number.
    #[inline(always)]
    fn size(self, magnitude: u32) -> f64 {
        // Subnormals have the spacing of the lowest binade, and no leading one.
        let binade = (magnitude >> self.fraction_bits).max(1);
        let units = magnitude - ((binade - 1) << self.fraction_bits);
        f64::from(units) * power_of_two(binade as i32 - self.bias() - self.fraction_bits as i32)
    }

    #[inline(always)]
    pub fn value(self, bits: u32) -> f64 {
        let magnitude = bits & (self.sign_bit() - 1);
        let size =
            if magnitude < self.finite_codes() { self.size(magnitude) } else { f64::INFINITY };
        let size = if self.is_nan(bits) { f64::NAN } else { size };
        f64::from_bits(size.to_bits() | u64::from(bits & self.sign_bit() != 0) << 63)
    }

    /// The power of two of the gap between the numbers from `x` outward.
    #[inline(always)]
    pub fn gap_exponent(self, x: f64) -> i32 {
        let exponent = (x.abs().to_bits() >> 52) as i32 - 1023;
        exponent.max(1 - self.bias()) - self.fraction_bits as i32
    }

    /// The bits of `x`, rounded once. Overflow gives infinity, else NaN, else the largest number.
    #[inline(always)]
    pub fn encode(self, x: f64, rounding: Rounding) -> u32 {
        let negative = x.is_sign_negative() & (self.has_nan() | !x.is_nan());
        let beyond = self.finite_codes() - u32::from(!self.has_nan());
        let special =
            beyond | (u32::from(x.is_nan() & self.has_infinity()) * self.min_normal() / 2);
        // Everything from just under the overflow on rounds alike.
        let size = x.abs().min(self.overflow().next_down());
        let gap = self.gap_exponent(size);
        let units = size * power_of_two(-gap);
        // Adding 2^52 leaves the nearest integer in the low bits. Unlike a cast, it is vectorized.
        let nearest = (units + power_of_two(52)).to_bits() as u32;
        let whole = nearest - u32::from(f64::from(nearest) > units);
        let rest = units - f64::from(whole);
        let away = match rounding {
            Rounding::TiesToEven => (rest > 0.5) | ((rest == 0.5) & (whole & 1 == 1)),
            Rounding::TowardZero => false,
            Rounding::TowardPositive => (rest > 0.0) & !negative,
            Rounding::TowardNegative => (rest > 0.0) & negative,
            _ => unreachable!("no operation rounds {rounding:?}"),
        };
        let binades_below = (gap + self.fraction_bits as i32 + self.bias() - 1) as u32;
        let finite = (binades_below << self.fraction_bits) + whole + u32::from(away);
        let code = if x.is_finite() { finite.min(beyond) } else { special };
        code | (u32::from(negative & (self.has_negative_zero() | (code != 0))) * self.sign_bit())
    }

    #[inline(always)]
    pub fn value_each(self, patterns: &[u32], values: &mut [f64]) {
        for (value, &bits) in values.iter_mut().zip(patterns) {
            *value = self.value(bits);
        }
    }

    /// To nearest.
    #[inline(always)]
    pub fn encode_each(self, values: &[f64], patterns: &mut [u32]) {
        for (bits, &value) in patterns.iter_mut().zip(values) {
            *bits = self.encode(value, Rounding::TiesToEven);
        }
    }

    /// `x` rounded once.
    #[inline(always)]
    pub fn round(self, x: f64, rounding: Rounding) -> f64 {
        self.value(self.encode(x, rounding))
    }
}

/// Exact throughout f64's normal range, which `powi` does not promise.
#[inline(always)]
pub(crate) fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Element::{F16, F32};
    use Rounding::*;

    #[test]
    fn rounds_to_known_values() {
        let (tiny, infinity) = (F16.value(1), f64::INFINITY);
        for (x, rounded) in [
            (2049.0, [2048.0, 2048.0, 2050.0, 2048.0]),
            (-2051.0, [-2052.0, -2050.0, -2050.0, -2052.0]),
            (65504.0, [65504.0; 4]),
            (65519.0, [65504.0, 65504.0, infinity, 65504.0]),
            (65520.0, [infinity, 65504.0, infinity, 65504.0]),
            (-1e300, [-infinity, -65504.0, -65504.0, -infinity]),
            (infinity, [infinity; 4]),
            (1.5 * tiny, [2.0 * tiny, tiny, 2.0 * tiny, tiny]),
            (-0.5 * tiny, [-0.0, -0.0, -0.0, -tiny]),
            (1e-320, [0.0, 0.0, tiny, 0.0]),
        ] {
            let directions = [TiesToEven, TowardZero, TowardPositive, TowardNegative];
            let ours = directions.map(|way| F16.layout().unwrap().round(x, way).to_bits());
            assert_eq!(ours, rounded.map(f64::to_bits), "{x}");
        }
    }

    #[test]
    fn rounds_to_f32_as_the_processor_does() {
        let mut rng = fastrand::Rng::with_seed(0);
        for _ in 0..1 << 20 {
            // Short significands make ties common.
            let x = f64::from(rng.i32(..) >> 6) * power_of_two(rng.i32(-180..110));
            assert_eq!(F32.layout().unwrap().encode(x, TiesToEven), (x as f32).to_bits(), "{x}");
        }
    }
}
