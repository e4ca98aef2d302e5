//! The encoder and the decoder. Both are `const` and free of branches on the data, so the
//! same code serves constants, scalars and loops that the compiler turns into vectors.

use crate::format::Format;

/// Where a value that lies between two numbers of a format goes.
///
/// ```
/// use demifloat::{Rounding, bf16};
///
/// assert_eq!(bf16::from_f32_with(259.0, Rounding::TiesToEven).to_f32(), 260.0);
/// assert_eq!(bf16::from_f32_with(259.0, Rounding::TowardZero).to_f32(), 258.0);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Rounding {
    /// To the nearer number; a tie goes to the one whose last bit is 0.
    #[default]
    TiesToEven,
    /// To the nearer number; a tie goes away from zero.
    TiesToAway,
    /// Truncation. A finite value never becomes infinite.
    TowardZero,
    /// To the next number up.
    TowardPositive,
    /// To the next number down.
    TowardNegative,
    /// Away from zero when the part that is cut off, as a 32-bit fraction of the last place,
    /// carries on adding these bits. With uniformly random bits the mean result is the input.
    ///
    /// Inputs count with their first 32 significant bits, the last one set if any bit follows.
    Stochastic(u32),
}

const F32_FRACTION_BITS: u32 = f32::MANTISSA_DIGITS - 1;
const F64_FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
const F32_SIGN: u32 = 1 << 31;

/// 2 to a power in the normal range of `f32`.
#[inline(always)]
pub(crate) const fn pow2_f32(exponent: i32) -> f32 {
    f32::from_bits(((exponent + 127) as u32) << F32_FRACTION_BITS)
}

/// 2 to a power in the normal range of `f64`.
#[inline(always)]
pub(crate) const fn pow2_f64(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << F64_FRACTION_BITS)
}

/// Clears the low bits `$lost` of an integer or a vector. If any was set, so is the bit above them.
macro_rules! cut_to_odd {
    ($bits:expr, $lost:expr) => {
        ($bits | (($bits & $lost) + $lost)) & !$lost
    };
}
pub(crate) use cut_to_odd;

/// An `f64` that rounds to any format as `value` does. If bits are lost, its last one is set.
#[inline(always)]
pub(crate) const fn odd_f64(value: i64) -> f64 {
    const LOST: i64 = (1 << (i64::BITS - f64::MANTISSA_DIGITS)) - 1;
    let is_exact = value.unsigned_abs() >> f64::MANTISSA_DIGITS == 0;
    (if is_exact { value } else { cut_to_odd!(value, LOST) }) as f64
}

/// One vector instruction, unlike `f32::min`. NaN gives `b`.
#[inline(always)]
const fn smaller(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
const fn at_most(value: i32, limit: i32) -> i32 {
    if value < limit { value } else { limit }
}

#[inline(always)]
const fn at_least(value: i32, limit: i32) -> i32 {
    if value > limit { value } else { limit }
}

/// A value from any source, with all that rounding needs to know of it.
#[derive(Clone, Copy)]
pub struct Unrounded {
    negative: bool,
    /// The power of two of bit 31 of the significand, or [`Self::NON_FINITE`].
    exponent: i32,
    /// Bit 31 is set, except in zero and in the subnormals of the source, which lie below
    /// the normal range of every format. Bit 0 also stands for all lower bits.
    significand: u32,
}

impl Unrounded {
    const NON_FINITE: i32 = 1 << 11;
    const LEADING_BIT: u32 = 1 << 31;

    #[inline(always)]
    const fn from_fields(negative: bool, field: i32, bias: i32, fraction: u32) -> Self {
        Self {
            negative,
            exponent: if field > 2 * bias { Self::NON_FINITE } else { at_least(field, 1) - bias },
            significand: fraction & !Self::LEADING_BIT | ((field != 0) as u32) << 31,
        }
    }

    #[inline(always)]
    pub(crate) const fn from_f32(value: f32) -> Self {
        let bits = value.to_bits();
        let field = (bits >> F32_FRACTION_BITS & 0xff) as i32;
        Self::from_fields(bits >= F32_SIGN, field, 127, bits << 8)
    }

    #[inline(always)]
    pub(crate) const fn from_f64(value: f64) -> Self {
        let (high, low) = ((value.to_bits() >> 32) as u32, value.to_bits() as u32);
        let fraction = high << 11 | low >> 21 | (low << 11 != 0) as u32;
        let field = (high >> 20 & 0x7ff) as i32;
        Self::from_fields(high >= F32_SIGN, field, 1023, fraction)
    }

    /// A finite value times 2 to the power `exponent`.
    #[inline(always)]
    pub(crate) const fn scaled(self, exponent: i32) -> Self {
        Self { exponent: self.exponent + exponent, ..self }
    }

    #[inline(always)]
    pub(crate) const fn from_i128(value: i128) -> Self {
        Self { negative: value < 0, ..Self::from_u128(value.unsigned_abs()) }
    }

    #[inline(always)]
    pub(crate) const fn from_u128(magnitude: u128) -> Self {
        let zeros = magnitude.leading_zeros();
        let aligned = magnitude.wrapping_shl(zeros);
        Self {
            negative: false,
            exponent: if magnitude == 0 { -Self::NON_FINITE } else { 127 - zeros as i32 },
            significand: (aligned >> 96) as u32 | (aligned << 32 != 0) as u32,
        }
    }
}

/// A [`Rounding`] as plain numbers, so that one vector loop serves every direction.
#[derive(Clone, Copy)]
pub struct Rule {
    /// Added to the cut-off part of a positive value, a 32-bit fraction of the last place.
    /// A carry rounds away from zero.
    positive: u32,
    negative: u32,
    /// Added as well if the last bit that is kept is set.
    odd: u32,
    /// Whether adding nothing also keeps a finite value from overflowing.
    directed: bool,
    /// Whether the largest number stands in for the infinities.
    pub(crate) saturate: bool,
}

impl Rule {
    #[inline(always)]
    pub(crate) const fn new(rounding: Rounding, saturate: bool) -> Self {
        const HALF: u32 = 1 << 31;
        let (positive, negative, odd) = match rounding {
            Rounding::TiesToEven => (HALF - 1, HALF - 1, 1),
            Rounding::TiesToAway => (HALF, HALF, 0),
            Rounding::TowardZero => (0, 0, 0),
            Rounding::TowardPositive => (u32::MAX, 0, 0),
            Rounding::TowardNegative => (0, u32::MAX, 0),
            Rounding::Stochastic(random) => (random, random, 0),
        };
        Self {
            positive,
            negative,
            odd,
            directed: !matches!(rounding, Rounding::Stochastic(_)),
            saturate,
        }
    }

    /// The rounded magnitude, where `max` is the code of the largest number and `overflow` the next.
    #[inline(always)]
    const fn apply(self, value: Cut, max: u32, overflow: u32) -> u32 {
        let increment = if value.negative { self.negative } else { self.positive };
        let carry = value.rest > !(increment + (value.truncated & self.odd));
        let stays_finite = self.saturate | (value.is_finite & self.directed & (increment == 0));
        let limit = if stays_finite { max } else { overflow };
        at_most((value.truncated + carry as u32) as i32, limit as i32) as u32
    }
}

/// A magnitude split at the last place of the format.
#[derive(Clone, Copy)]
struct Cut {
    negative: bool,
    is_finite: bool,
    /// The code on the side of zero, with no upper limit on the exponent.
    truncated: u32,
    rest: u32,
}

/// [`Format::encode`] for the common case, ties to even, from a float of wider range. It needs
/// no shift by a variable amount, which x86-64's baseline vectors lack.
macro_rules! encode_by_adding {
    ($name:ident, $float:ident, $bits:ident) => {
        #[inline(always)]
        const fn $name(self, value: $float, saturate: bool) -> u16 {
            const FRACTION_BITS: u32 = $float::MANTISSA_DIGITS - 1;
            let (bits, dropped) = (value.to_bits(), FRACTION_BITS - self.fraction_bits);
            let rebias = (($float::MAX_EXP - 1 - self.bias) as $bits) << FRACTION_BITS;
            let limit = if saturate { self.max_finite() } else { self.overflow() };
            let overflow = $float::from_bits(((limit as $bits) << dropped) + rebias);
            // For Arm, LLVM turns the float form into `fminnm`, which lets a signalling NaN through.
            let in_range = if cfg!(any(target_arch = "x86", target_arch = "x86_64")) {
                value.abs() < overflow
            } else {
                value.abs().to_bits() < overflow.to_bits()
            };
            let magnitude = if in_range { value.abs() } else { overflow };

            // Adding a power of two whose last place is the result's makes the adder round for us.
            let min_normal = $float::from_bits(rebias + (1 << FRACTION_BITS));
            let binade = magnitude.max(min_normal).to_bits() & $float::INFINITY.to_bits();
            // The sum's last 16 bits are the significand, less the bias that `binade` brings along.
            let unbias = (min_normal.to_bits() >> dropped).wrapping_neg() & 0xffff;
            let rounder = binade + ((dropped as $bits) << FRACTION_BITS) + unbias;
            let code = (magnitude + $float::from_bits(rounder)).to_bits() + (binade >> dropped);

            // The parts meet at the top of the word, where the sign is already.
            let (last_place, sign) = ($bits::BITS - 1 - self.sign_position(), !($bits::MAX >> 1));
            let payload = self.nan_fraction((bits >> dropped) as u32) as $bits;
            let nan = payload << last_place & (value.is_nan() as $bits).wrapping_neg();
            // A NaN has come this far as `limit`.
            let top = (code + ((self.overflow() - limit) * value.is_nan() as u16) as $bits)
                << last_place
                | nan;
            let signed = self.keeps_sign((top >> last_place) as u32, value.is_nan());
            let top = if signed { top | bits & sign } else { top };
            (top.cast_signed() >> last_place) as u16 & self.code_mask()
        }
    };
}

/// [`Format::encode`] from one type, or for ties to even a quicker way, if it is named.
macro_rules! round_from {
    ($name:ident, $source:ident, $read:ident $(, $to_even:ident)?) => {
        #[inline(always)]
        pub(crate) const fn $name(self, value: $source, rounding: Rounding, saturate: bool) -> u16 {
            $(if matches!(rounding, Rounding::TiesToEven) {
                return self.$to_even(value, saturate);
            })?
            self.encode(Unrounded::$read(value), Rule::new(rounding, saturate))
        }
    };
}

impl Format {
    #[inline(always)]
    const fn bits_below_f32(self) -> u32 {
        F32_FRACTION_BITS - self.fraction_bits
    }

    /// Whether a result with this magnitude gets the sign of its source.
    #[inline(always)]
    const fn keeps_sign(self, magnitude: u32, is_nan: bool) -> bool {
        self.takes_sign(magnitude) & (self.has_nan() | !is_nan)
    }

    /// The exact value of a code.
    #[inline(always)]
    pub(crate) const fn decode(self, code: u16) -> f32 {
        if self.is_truncated_f32() {
            return f32::from_bits((code as u32) << self.bits_below_f32());
        }
        let sign = ((code & self.sign_mask()) as u32) << (31 - self.sign_position());
        let fields = ((code & self.magnitude_mask()) as u32) << self.bits_below_f32();
        // Lifted so, an IEEE format's highest exponent is f32's, and stays Inf or NaN when scaled.
        let is_ieee = self.has_infinity();
        let lift = 255 - (1 << self.exponent_bits) + is_ieee as i32;
        let lifted = f32::from_bits(fields + ((lift as u32) << F32_FRACTION_BITS));
        let normal = lifted * pow2_f32(127 - lift - self.bias);
        // This takes the implicit bit back out, and is the smaller only for subnormal codes.
        // No operand is an f32 subnormal, on which many processors stall.
        let subnormal = normal + normal - pow2_f32(self.min_exponent());
        let magnitude =
            if !is_ieee && self.is_nan(code) { f32::NAN } else { smaller(normal, subnormal) };
        f32::from_bits(magnitude.to_bits() & !F32_SIGN | sign)
    }

    /// Rounds a value from any source in any direction.
    #[inline(always)]
    pub(crate) const fn encode(self, value: Unrounded, rule: Rule) -> u16 {
        let Unrounded { negative, exponent, significand } = value;
        let binade = exponent - self.min_exponent();
        let kept_bits = self.fraction_bits as i32 + 1 + at_most(binade, 0);
        let kept = significand >> 1 >> (31 - at_least(kept_bits, 0));
        let rest = significand << at_least(kept_bits, 0) >> at_most(-at_most(kept_bits, 0), 31);
        // Only a subnormal source can lose all its bits to that shift.
        let rest = rest | ((kept | rest == 0) & (significand != 0)) as u32;
        let is_finite = exponent != Unrounded::NON_FINITE;
        let cut = Cut {
            negative,
            is_finite,
            // The leading bit of `kept`, and any carry out of the fraction, add to the exponent.
            truncated: ((at_least(binade, 0) as u32) << self.fraction_bits) + kept,
            rest,
        };
        let is_nan = !is_finite & (significand != Unrounded::LEADING_BIT);
        let magnitude = if is_nan {
            self.overflow() as u32 | self.nan_fraction(kept)
        } else {
            rule.apply(cut, self.max_finite() as u32, self.overflow() as u32)
        };
        let signed = negative & self.keeps_sign(magnitude, is_nan);
        (magnitude | (signed as u32) << self.sign_position()) as u16
    }

    encode_by_adding!(encode_f32_by_adding, f32, u32);
    encode_by_adding!(encode_f64_by_adding, f64, u64);
    round_from!(round_f32, f32, from_f32, nearest_f32);
    round_from!(round_f64, f64, from_f64, encode_f64_by_adding);
    round_from!(round_i128, i128, from_i128);
    round_from!(round_u128, u128, from_u128);

    /// Rounds to nearest even from `f64`.
    #[inline(always)]
    pub(crate) const fn encode_f64(self, value: f64) -> u16 {
        self.encode_f64_by_adding(value, false)
    }

    /// Rounds to nearest even from `f32`.
    #[inline(always)]
    pub(crate) const fn encode_f32(self, value: f32) -> u16 {
        self.nearest_f32(value, false)
    }

    #[inline(always)]
    const fn nearest_f32(self, value: f32, saturate: bool) -> u16 {
        if !self.is_truncated_f32() {
            return self.encode_f32_by_adding(value, saturate);
        }
        let bits = value.to_bits();
        let quiet = bits | self.nan_fraction(0) << self.bits_below_f32();
        let top = if value.is_nan() { quiet } else { self.carry_into_top(bits) };
        let code = (top as i32 >> self.bits_below_f32()) as u16;
        code - (saturate & self.is_infinite(code)) as u16
    }

    /// Adds to the bits of an `f32` so that cutting off the low ones rounds to nearest even.
    #[inline(always)]
    const fn carry_into_top(self, bits: u32) -> u32 {
        let below_half = (1 << (self.bits_below_f32() - 1)) - 1;
        bits.wrapping_add(below_half + (bits >> self.bits_below_f32() & 1))
    }

    /// [`Self::encode_f32`] for the result of one operation on decoded values.
    #[inline(always)]
    pub(crate) const fn encode_result(self, value: f32) -> u16 {
        if self.is_truncated_f32() && NAN_PAYLOADS_COME_FROM_OPERANDS {
            (self.carry_into_top(value.to_bits()) as i32 >> self.bits_below_f32()) as u16
        } else {
            self.encode_f32(value)
        }
    }

    /// An `f32` that rounds to nearest as `value` does: two bits more than the format has,
    /// the last one set if any bit follows. Where `f32` is subnormal it still holds that many
    /// bits of all that does not round to zero.
    #[inline(always)]
    pub(crate) const fn shorten(self, value: f64) -> f32 {
        let lost = (1 << (F64_FRACTION_BITS - self.fraction_bits - 2)) - 1;
        let odd = cut_to_odd!(value.to_bits(), lost);
        let single = f64::from_bits(odd) as f32;
        // A cast need not keep the sign or the payload of a NaN.
        let top = (odd >> 32) as u32;
        let nan = top & F32_SIGN | top << (F32_FRACTION_BITS + 32 - F64_FRACTION_BITS) & !F32_SIGN;
        if single.is_nan() { f32::from_bits(nan) } else { single }
    }
}

/// Whether a NaN result's payload is zero or an operand's, as the documentation of `f32`
/// promises for these targets. Then a bf16 result that is NaN has no low bits to round.
pub(crate) const NAN_PAYLOADS_COME_FROM_OPERANDS: bool = cfg!(any(
    target_arch = "x86",
    target_arch = "x86_64",
    target_arch = "arm",
    target_arch = "aarch64",
    target_arch = "riscv32",
    target_arch = "riscv64",
));
