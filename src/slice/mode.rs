//! How a slice conversion rounds.

use crate::Rounding;

/// How [`convert_with`](super::convert_with) rounds, and what it does on overflow.
///
/// ```
/// use demifloat::{Rounding, f16, slice::{self, Mode}};
///
/// let mut out = [f16::ZERO; 2];
/// slice::convert_with(&[1e9f32, 2051.0], &mut out, Mode::new(Rounding::TiesToEven).saturating());
/// assert_eq!(out, [f16::MAX, f16::from_f32(2052.0)]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mode {
    pub(super) rounding: Rounding,
    pub(super) noise: Noise,
    pub(super) overflow: Overflow,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Overflow {
    /// To infinity if the target has one, and otherwise to its largest number.
    Default,
    Saturate,
    /// To infinity, else to NaN, else to the largest number.
    NonFinite,
}

impl Mode {
    /// Rounds every element in one direction. The bits of [`Rounding::Stochastic`] serve as
    /// the seed of [`Self::stochastic`], as each element needs bits of its own.
    ///
    /// ```
    /// # use demifloat::{Rounding, slice::Mode};
    /// assert_eq!(Mode::new(Rounding::TowardZero), Rounding::TowardZero.into());
    /// ```
    #[inline]
    pub const fn new(rounding: Rounding) -> Self {
        match rounding {
            Rounding::Stochastic(seed) => Self::stochastic(seed as u64),
            _ => Self {
                rounding,
                noise: Noise { keys: [0; 2], position: 0 },
                overflow: Overflow::Default,
            },
        }
    }

    /// Rounds stochastically. An element's random bits depend on `seed` and its position alone,
    /// so use a new seed for each new tensor or step. There are 20, so the mean result is the
    /// input, or less than 2^-20 of the last place from it.
    ///
    /// ```
    /// # use demifloat::{bf16, slice::{self, Mode}};
    /// let mut out = [bf16::ZERO; 10_000];
    /// slice::convert_with(&[256.5f32; 10_000], &mut out, Mode::stochastic(7));
    /// assert!((slice::mean(&out) - 256.5).abs() < 0.05);
    /// ```
    #[inline]
    pub const fn stochastic(seed: u64) -> Self {
        Self {
            rounding: Rounding::Stochastic(0),
            noise: Noise::new(seed),
            overflow: Overflow::Default,
        }
    }

    /// Gives the target's largest and most negative numbers in place of the infinities.
    ///
    /// ```
    /// # use demifloat::{f16, slice::{self, Mode}};
    /// let mut out = [f16::ZERO];
    /// slice::convert_with(&[f32::NEG_INFINITY], &mut out, Mode::stochastic(7).saturating());
    /// assert_eq!(out, [f16::MIN]);
    /// ```
    #[must_use]
    #[inline]
    pub const fn saturating(self) -> Self {
        Self { overflow: Overflow::Saturate, ..self }
    }

    /// Gives NaN for overflow and infinity where the target has NaN but no infinity, as
    /// [`f8e4m3fn::from_f32_or_nan`](crate::f8e4m3fn::from_f32_or_nan) does.
    ///
    /// ```
    /// # use demifloat::{Rounding, f8e4m3fn, slice::{self, Mode}};
    /// let mut out = [f8e4m3fn::ZERO];
    /// slice::convert_with(&[500f32], &mut out, Mode::new(Rounding::TiesToEven).or_nan());
    /// assert!(out[0].is_nan());
    /// ```
    #[must_use]
    #[inline]
    pub const fn or_nan(self) -> Self {
        Self { overflow: Overflow::NonFinite, ..self }
    }

    /// The mode for the chunk that starts `elements` further on. With it, converting a stream
    /// in chunks gives the same bits as converting it whole.
    ///
    /// ```
    /// # use demifloat::slice::Mode;
    /// let mode = Mode::stochastic(7);
    /// assert_eq!(mode.skip(100).rounding_at(5), mode.rounding_at(105));
    /// ```
    #[must_use]
    #[inline]
    pub const fn skip(self, elements: u64) -> Self {
        Self { noise: self.noise.skip(elements), ..self }
    }

    /// What a scalar conversion must be given to round as the element at `index` is rounded.
    ///
    /// ```
    /// # use demifloat::{bf16, slice::{self, Mode}};
    /// let (mode, mut out) = (Mode::stochastic(7), [bf16::ZERO; 3]);
    /// slice::convert_with(&[0.1f32; 3], &mut out, mode);
    /// assert_eq!(out[2], bf16::from_f32_with(0.1, mode.rounding_at(2)));
    /// ```
    #[inline]
    pub const fn rounding_at(self, index: u64) -> Rounding {
        match self.rounding {
            Rounding::Stochastic(_) => Rounding::Stochastic(self.noise.skip(index).bits(0)),
            direction => direction,
        }
    }
}

impl From<Rounding> for Mode {
    #[inline]
    fn from(rounding: Rounding) -> Self {
        Self::new(rounding)
    }
}

/// Random bits as a keyed hash of the position, in 32-bit operations so that it vectorises.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Noise {
    keys: [u32; 2],
    position: u64,
}

impl Noise {
    #[inline]
    const fn new(seed: u64) -> Self {
        let first = mix(seed as u32);
        let second = mix((seed >> 32) as u32 ^ first);
        Self { keys: [mix(first.wrapping_add(second)), second], position: 0 }
    }

    #[inline(always)]
    pub(super) const fn skip(self, elements: u64) -> Self {
        Self { position: self.position.wrapping_add(elements), ..self }
    }

    /// The scalars read an `f64` to 21 bits below the last place of f16, and vectors read all
    /// of it. With no more random bits than this, both decide alike.
    const BITS: u32 = 20;

    #[inline(always)]
    pub(super) const fn bits(self, offset: u32) -> u32 {
        let low = (self.position as u32).wrapping_add(offset);
        let key =
            ((self.position >> 32) as u32).wrapping_mul(GOLDEN_RATIO).wrapping_add(self.keys[1]);
        let key = if low < offset { key.wrapping_add(GOLDEN_RATIO) } else { key };
        // Multiplied apart, the position is one scalar for a block and the offsets are constants.
        let start = (self.position as u32).wrapping_add(self.keys[0]).wrapping_mul(GOLDEN_RATIO);
        let x = start.wrapping_add(offset.wrapping_mul(GOLDEN_RATIO));
        spread_upward(x, key) & !(u32::MAX >> Self::BITS)
    }

    /// The least share of the last place to which adding `bits` carries.
    #[inline(always)]
    pub(super) const fn threshold(bits: u32) -> f32 {
        2.0 - f32::from_bits(1f32.to_bits() | bits >> (33 - f32::MANTISSA_DIGITS))
    }
}

const GOLDEN_RATIO: u32 = 0x9e37_79b9;

/// A bijection in which each input bit affects the high bits. The multipliers are MurmurHash3's.
#[inline(always)]
const fn spread_upward(x: u32, key: u32) -> u32 {
    let x = (x ^ x >> 16 ^ key).wrapping_mul(0x85eb_ca6b);
    (x ^ x >> 13).wrapping_mul(0xc2b2_ae35)
}

#[inline]
const fn mix(x: u32) -> u32 {
    let x = spread_upward(x, GOLDEN_RATIO);
    x ^ x >> 16
}
