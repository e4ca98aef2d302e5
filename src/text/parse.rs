//! Text to number. An estimate from the first digits settles all but near-ties, and those are
//! settled by comparing every digit with the tie's own.
//!
//! `core` is left with the words and the errors. Its `f64` would be a second rounding, and it
//! misreads exponents of seven digits, which a long enough number can balance.

use core::cmp::Ordering;
use core::num::ParseFloatError;

use super::{MAX_POWER, times_power_of_ten};
use crate::DemiFloat;
use crate::arch::operate;
use crate::math::is_decisive;
use crate::round::pow2_f64;

#[inline]
pub(crate) fn parse<T: DemiFloat>(text: &str) -> Result<T, ParseFloatError> {
    let (negative, unsigned) = split_sign(text.as_bytes());
    let Some(decimal) = Decimal::read(unsigned) else {
        // With no NaN, that word is as invalid as any other.
        let is_foreign = !T::FORMAT.has_nan() && unsigned.eq_ignore_ascii_case(b"nan");
        return if is_foreign { "?" } else { text }.parse().map(T::from_f32);
    };
    let magnitude = decimal.round::<T>();
    Ok(T::from_code(T::FORMAT.copysign(magnitude, u16::from(negative).wrapping_neg())))
}

#[inline]
pub(super) fn split_sign(text: &[u8]) -> (bool, &[u8]) {
    let signed = matches!(text, [b'-' | b'+', ..]);
    (matches!(text, [b'-', ..]), &text[usize::from(signed)..])
}

/// An unsigned number that is `leading * 10^power`, and a little more if it has further digits.
struct Decimal<'a> {
    /// All digits before the exponent, and the point if there is one.
    digits: &'a [u8],
    leading: u64,
    power: i64,
}

impl<'a> Decimal<'a> {
    /// With this much, the digits that follow change the value by less than 2^-56.
    const ENOUGH: u64 = 10u64.pow(17);

    #[inline(always)]
    fn read(text: &'a [u8]) -> Option<Self> {
        let (mut leading, mut dropped, mut end) = (0, 0, 0);
        let mut read_digits = |mut at: usize| {
            while let Some(digit @ b'0'..=b'9') = text.get(at) {
                if leading < Self::ENOUGH {
                    leading = leading * 10 + u64::from(digit - b'0');
                } else {
                    dropped += 1;
                }
                at += 1;
            }
            at
        };
        end = read_digits(end);
        let whole_digits = end;
        let mut fraction_digits = 0;
        if text.get(end) == Some(&b'.') {
            end = read_digits(end + 1);
            fraction_digits = end - whole_digits - 1;
        }
        let exponent = match &text[end..] {
            [] => 0,
            [b'e' | b'E', exponent @ ..] => read_exponent(exponent)?,
            _ => return None,
        };
        (whole_digits + fraction_digits > 0).then(|| Self {
            digits: &text[..end],
            leading,
            power: exponent.saturating_add(dropped - fraction_digits as i64),
        })
    }

    #[inline]
    fn round<T: DemiFloat>(self) -> u16 {
        let power = self.power.clamp(-i64::from(MAX_POWER), MAX_POWER.into());
        let estimate = times_power_of_ten(self.leading as i64 as f64, power as i32);
        // Past the largest number an operation may give NaN, where a conversion saturates.
        if (T::FORMAT.has_infinity() || estimate < T::MAX.to_f64())
            && is_decisive(T::FORMAT, estimate as f32)
        {
            operate::<T, 0>([], move |[]| estimate as f32).code()
        } else {
            self.round_near_tie::<T>(estimate)
        }
    }

    #[cold]
    fn round_near_tie<T: DemiFloat>(self, estimate: f64) -> u16 {
        const MARGIN: f64 = pow2_f64(-48);
        let below = T::from_f64(estimate * (1.0 - MARGIN)).code();
        let above = T::from_f64(estimate * (1.0 + MARGIN)).code();
        if below == above {
            return below;
        }
        let (significand, exponent) = T::FORMAT.significand_and_exponent(below);
        match self.compare_with_close(2 * significand + 1, exponent - 1) {
            Ordering::Less => below,
            Ordering::Equal => below + (below & 1),
            Ordering::Greater => above,
        }
    }

    /// Compares with `odd * 2^exponent`, which is so close that it has its point in the same
    /// place: no tie is that near a power of ten without being one.
    fn compare_with_close(&self, odd: u32, exponent: i32) -> Ordering {
        let tie = Digits::new(odd, exponent);
        let mut tie = tie.most_significant_first().peekable();
        let mut own = self.digits.iter().filter(|&&byte| byte != b'.');
        let mut own =
            own.by_ref().map(|byte| byte - b'0').skip_while(|&digit| digit == 0).peekable();
        // Against a tie that is a power of ten, such as 1e4 in a short format, 9999… is less.
        if (own.peek(), tie.peek()) == (Some(&9), Some(&1)) {
            return Ordering::Less;
        }
        let shared =
            tie.map(|digit| own.next().unwrap_or(0).cmp(&digit)).find(|order| order.is_ne());
        shared.unwrap_or_else(|| own.any(|digit| digit != 0).cmp(&false))
    }
}

#[inline]
fn read_exponent(text: &[u8]) -> Option<i64> {
    let (negative, digits) = split_sign(text);
    let magnitude = digits.iter().try_fold(0i64, |value, &byte| {
        let digit = char::from(byte).to_digit(10)?;
        Some(value.saturating_mul(10).saturating_add(digit.into()))
    })?;
    (!digits.is_empty()).then_some(if negative { -magnitude } else { magnitude })
}

/// The significant decimal digits of a binary number, least significant first.
struct Digits {
    /// The longest, `511 * 2^-134` in bf16, has 97.
    digits: [u8; 100],
    len: usize,
}

impl Digits {
    fn new(significand: u32, exponent: i32) -> Self {
        let mut number = Self { digits: [0; 100], len: 1 };
        number.digits[0] = 1;
        number.multiply(significand.into());
        // A half is a five with the point moved.
        let base: u64 = if exponent < 0 { 5 } else { 2 };
        let mut remaining = exponent.unsigned_abs();
        while remaining > 0 {
            let step = remaining.min(24);
            number.multiply(base.pow(step));
            remaining -= step;
        }
        number
    }

    fn multiply(&mut self, factor: u64) {
        let (mut carry, mut index) = (0, 0);
        while index < self.len || carry > 0 {
            carry += u64::from(self.digits[index]) * factor;
            self.digits[index] = (carry % 10) as u8;
            carry /= 10;
            index += 1;
        }
        self.len = index;
    }

    fn most_significant_first(&self) -> impl Iterator<Item = u8> {
        self.digits[..self.len].iter().rev().copied()
    }
}
