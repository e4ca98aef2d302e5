//! Text in a base other than ten.

use super::parse::split_sign;
use crate::DemiFloat;
use crate::round::{Rounding, Rule, Unrounded};

/// The 32-bit limbs of a fixed-point number that spans every format, down to its smallest tie.
const WHOLE_LIMBS: usize = 4;
const FRACTION_LIMBS: usize = 6;

/// Rounds digits with an optional sign and point. `None` for any other text.
pub(crate) fn parse_in_radix<T: DemiFloat>(text: &str, radix: u32) -> Option<T> {
    let (negative, unsigned) = split_sign(text.as_bytes());
    let mut parts = unsigned.splitn(2, |&byte| byte == b'.');
    let (whole, fraction) = (parts.next()?, parts.next().unwrap_or_default());
    if !(2..=36).contains(&radix) || whole.len() + fraction.len() == 0 {
        return None;
    }
    let digit = |&byte: &u8| char::from(byte).to_digit(radix);

    let mut limbs = [0; WHOLE_LIMBS + FRACTION_LIMBS];
    let whole = whole.iter().try_fold(0u128, |value, byte| {
        Some(value.saturating_mul(radix.into()).saturating_add(digit(byte)?.into()))
    })?;
    for (index, limb) in limbs[..WHOLE_LIMBS].iter_mut().rev().enumerate() {
        *limb = (whole >> (32 * index)) as u32;
    }
    // From the last digit on, the roundings down of the divisions amount to a single one.
    let mut inexact = false;
    for byte in fraction.iter().rev() {
        let mut rest = u64::from(digit(byte)?);
        for limb in &mut limbs[WHOLE_LIMBS..] {
            let dividend = rest << 32 | u64::from(*limb);
            (*limb, rest) = ((dividend / u64::from(radix)) as u32, dividend % u64::from(radix));
        }
        inexact |= rest != 0;
    }

    let first = limbs[..limbs.len() - 2].iter().take_while(|&&limb| limb == 0).count();
    inexact |= limbs[first + 2..].iter().any(|&limb| limb != 0);
    let leading =
        u128::from(limbs[first]) << 32 | u128::from(limbs[first + 1] | u32::from(inexact));
    let value = Unrounded::from_u128(leading).scaled(32 * (WHOLE_LIMBS as i32 - 2 - first as i32));
    let magnitude = T::from_code(
        T::FORMAT.encode(value, Rule::new(Rounding::TiesToEven, !T::FORMAT.has_infinity())),
    );
    Some(if negative { -magnitude } else { magnitude })
}
