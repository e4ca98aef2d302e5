//! Number to text.

use core::fmt::{self, Formatter};

use super::{floor_log10_pow2, times_power_of_ten};
use crate::DemiFloat;
use crate::round::pow2_f64;

#[derive(Clone, Copy)]
pub(crate) enum Style {
    Plain,
    Debug,
    LowerExp,
    UpperExp,
}

pub(crate) fn print<T: DemiFloat>(x: T, style: Style, f: &mut Formatter<'_>) -> fmt::Result {
    let positive = !T::FORMAT.is_negative(x.code());
    if let (Style::Plain | Style::Debug, Some(places)) = (style, f.precision())
        && let Some(decimal) = Decimal::with_places(x.to_f64().abs(), places)
    {
        return decimal.write(positive, Style::Plain, f);
    }
    if f.precision().is_some() || !T::FORMAT.is_finite(x.code()) {
        let exact = x.to_f32();
        return match style {
            Style::Plain => fmt::Display::fmt(&exact, f),
            Style::Debug => fmt::Debug::fmt(&exact, f),
            Style::LowerExp => fmt::LowerExp::fmt(&exact, f),
            Style::UpperExp => fmt::UpperExp::fmt(&exact, f),
        };
    }
    Decimal::of(x).write(positive, style, f)
}

/// The number that a finite `x` prints as. An `f64` prints with those same digits.
#[cfg(feature = "serde")]
pub(crate) fn printed_value<T: DemiFloat>(x: T) -> f64 {
    let Decimal { digits, power } = Decimal::of(x);
    let mut text = Line::new();
    text.push_exponential(digits, power, b'e');
    let magnitude: f64 = text.as_str().parse().expect("digits and an exponent");
    magnitude.copysign(x.to_f64())
}

/// `digits * 10^power`.
struct Decimal {
    digits: u32,
    power: i32,
}

impl Decimal {
    /// Drops the zeros at the end of `digits`.
    fn new(mut digits: u32, mut power: i32) -> Self {
        while digits != 0 && digits.is_multiple_of(10) {
            (digits, power) = (digits / 10, power + 1);
        }
        Self { digits, power }
    }

    /// A magnitude rounded to so many places, if few digits are enough for that.
    fn with_places(value: f64, places: usize) -> Option<Self> {
        // With so few places the product is exact.
        let places = i32::try_from(places).ok().filter(|&places| places <= 12)?;
        let scaled = times_power_of_ten(value, places);
        (scaled < u32::MAX.into()).then(|| Self { digits: nearest_whole(scaled), power: -places })
    }

    /// The digits for the magnitude of a finite value.
    fn of<T: DemiFloat>(x: T) -> Self {
        let value = x.to_f64().abs();
        let whole = value as u32;
        if whole < 1 << 24 && f64::from(whole) == value {
            return Self::new(whole, 0);
        }

        let code = T::FORMAT.copysign(x.code(), 0);
        let (_, exponent) = T::FORMAT.significand_and_exponent(code);
        let low = (T::from_code(code - 1).to_f64() + value) / 2.0;
        let high = value + pow2_f64(exponent - 1);

        // The first step is too coarse for the range to hold two of its multiples.
        let mut power = floor_log10_pow2(exponent) + 1;
        loop {
            let [low, value, high] = [low, value, high].map(|x| times_power_of_ten(x, -power));
            // The ends have more digits than the search ever needs, so neither is a multiple.
            let (first, last) = (low as u32 + 1, high as u32);
            // Below 1 the next step has single digits too, and nearer ones.
            if first <= last && value >= 1.0 {
                return Self::new(nearest_whole(value).clamp(first, last), power);
            }
            power -= 1;
        }
    }

    fn write(self, positive: bool, style: Style, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { digits, power } = self;
        let mut text = Line::new();
        match style {
            Style::Plain => text.push_positional(digits, power),
            Style::LowerExp => text.push_exponential(digits, power, b'e'),
            Style::UpperExp => text.push_exponential(digits, power, b'E'),
            // The range in which `f32` does without an exponent.
            Style::Debug if (-4..16).contains(&(power + places_after_first(digits))) => {
                if power >= 0 {
                    text.push(b'0');
                    text.push(b'.');
                }
                text.push_positional(digits, power);
            }
            Style::Debug => text.push_exponential(digits, power, b'e'),
        }
        f.pad_integral(positive, "", text.as_str())
    }
}

/// Ties go to the even number.
fn nearest_whole(value: f64) -> u32 {
    (value + pow2_f64(52)).to_bits() as u32
}

fn places_after_first(digits: u32) -> i32 {
    digits.checked_ilog10().unwrap_or(0) as i32
}

/// ASCII text that is written from its end.
struct Line {
    /// The longest, a bf16 subnormal, has 43 characters.
    bytes: [u8; 48],
    start: usize,
}

impl Line {
    fn new() -> Self {
        Self { bytes: [b'0'; 48], start: 48 }
    }

    fn push(&mut self, byte: u8) {
        self.start -= 1;
        self.bytes[self.start] = byte;
    }

    fn push_positional(&mut self, mut digits: u32, power: i32) {
        // The zeros are there already.
        self.start -= power.max(0) as usize;
        let mut place = power;
        while digits != 0 || place <= 0 {
            self.push(b'0' + (digits % 10) as u8);
            digits /= 10;
            place += 1;
            if place == 0 {
                self.push(b'.');
            }
        }
    }

    fn push_exponential(&mut self, digits: u32, power: i32, letter: u8) {
        let places = places_after_first(digits);
        self.push_positional((power + places).unsigned_abs(), 0);
        if power + places < 0 {
            self.push(b'-');
        }
        self.push(letter);
        self.push_positional(digits, -places);
    }

    fn as_str(&self) -> &str {
        str::from_utf8(&self.bytes[self.start..]).expect("ASCII")
    }
}
