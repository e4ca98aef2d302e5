//! The narrow formats as their specifications list them. Rounding is the search of
//! [`Oracle`], over a list that ends with the largest number's successor.
#![allow(non_upper_case_globals, reason = "named as the types are")]

use std::sync::LazyLock;

use demifloat::Rounding;

use crate::common::oracle::{Oracle, SIGN};

#[derive(Clone, Copy, PartialEq)]
pub enum Beyond {
    /// After the largest number come infinity and NaNs.
    Infinity,
    /// After the largest number comes a NaN of each sign.
    Nan,
    /// The only NaN has the place of -0.
    UnsignedNan,
    Nothing,
}

pub struct Narrow {
    numbers: Oracle,
    pub sign: u8,
    pub beyond: Beyond,
}

macro_rules! formats {
    ($($name:ident: $bits:literal, $steps:literal, $smallest:literal, $max:literal, $beyond:ident;)*) => {$(
        pub static $name: LazyLock<Narrow> = LazyLock::new(|| Narrow::new($bits, $steps, $smallest, $max, Beyond::$beyond));
    )*};
}

// Bits, steps in a binade, the power of two of the smallest number, and the largest number.
formats! {
    f8e4m3fn: 8, 8, -9, 448.0, Nan;
    f8e5m2: 8, 4, -16, 57344.0, Infinity;
    f8e4m3fnuz: 8, 8, -10, 240.0, UnsignedNan;
    f8e5m2fnuz: 8, 4, -17, 57344.0, UnsignedNan;
    f6e2m3: 6, 8, -3, 7.5, Nothing;
    f6e3m2: 6, 4, -4, 28.0, Nothing;
    f4e2m1: 4, 2, -1, 6.0, Nothing;
}

impl Narrow {
    fn new(bits: u32, steps: usize, smallest: i32, max: f64, beyond: Beyond) -> Self {
        let mut numbers = Oracle::new(steps, smallest, 32);
        let last = numbers.magnitudes.iter().position(|&number| number == max).unwrap();
        numbers.magnitudes.truncate(last + 2);
        Self { numbers, sign: 1 << (bits - 1), beyond }
    }

    pub fn codes(&self) -> impl Iterator<Item = u8> + Clone + use<> {
        0..=self.sign | (self.sign - 1)
    }

    pub fn max(&self) -> f64 {
        self.numbers.value(self.numbers.infinity() - 1)
    }

    pub fn value(&self, code: u8) -> f64 {
        let sign = if code & self.sign == 0 { 0 } else { SIGN };
        let value = self.numbers.value(sign | u16::from(code & (self.sign - 1)));
        let is_nan = match self.beyond {
            Beyond::Nan => value.is_infinite(),
            Beyond::UnsignedNan => code == self.sign,
            _ => false,
        };
        if is_nan { f64::NAN } else { value }
    }

    /// The value that `x` rounds to.
    pub fn round(&self, x: f64, rounding: Rounding, saturate: bool) -> f64 {
        let rounded = self.numbers.value(self.numbers.round(x, rounding));
        match self.beyond {
            Beyond::Nothing if x.is_nan() => self.max(),
            _ if rounded.is_infinite() && (saturate || self.beyond == Beyond::Nothing) => {
                self.max().copysign(x)
            }
            Beyond::Nan | Beyond::UnsignedNan if rounded.is_infinite() => f64::NAN,
            Beyond::UnsignedNan if rounded == 0.0 => 0.0,
            _ => rounded,
        }
    }

    pub fn convert(&self, x: f64) -> f64 {
        self.round(x, Rounding::TiesToEven, self.beyond != Beyond::Infinity)
    }

    pub fn result(&self, x: f64) -> f64 {
        self.round(x, Rounding::TiesToEven, false)
    }

    /// The positive ties, the one above the largest number included.
    pub fn ties(&self) -> impl Iterator<Item = f64> {
        (0..self.numbers.infinity()).map(|code| self.numbers.tie_above(code))
    }

    /// Every number and every tie with its neighbours, in both signs, and values beyond the range.
    pub fn hard_f64(&self) -> impl Iterator<Item = f64> {
        crate::common::inputs::f64_near_boundaries(&self.numbers)
    }

    pub fn hard_f32(&self) -> impl Iterator<Item = f32> {
        crate::common::inputs::f32_near_boundaries(&self.numbers)
    }
}
