//! The numbers of a format as a list, and rounding as a search in it.

use std::sync::LazyLock;

use rug::Float;

use crate::Interval;

/// IEEE 754's binary16.
pub static F16: LazyLock<Grid> = LazyLock::new(|| Grid::new("f16", 10, -14, 15));
/// bfloat16.
pub static BF16: LazyLock<Grid> = LazyLock::new(|| Grid::new("bf16", 7, -126, 127));

const SIGN: u16 = 0x8000;
const NAN: u16 = 0x7fff;

/// A 16-bit format.
pub struct Grid {
    /// The name of its type.
    pub name: &'static str,
    /// By code, both signs.
    values: Vec<f64>,
    /// The point halfway from each finite magnitude to the next.
    ties: Vec<f64>,
}

impl Grid {
    fn new(name: &'static str, fraction_bits: i32, min_exponent: i32, max_exponent: i32) -> Self {
        let one = 1 << fraction_bits;
        let subnormals = (0..one).map(|steps| (steps, min_exponent));
        let normals = (min_exponent..=max_exponent)
            .flat_map(|exponent| (one..2 * one).map(move |steps| (steps, exponent)));
        let (mut values, ties): (Vec<_>, Vec<_>) = subnormals
            .chain(normals)
            .map(|(steps, exponent)| (f64::from(steps), 2f64.powi(exponent - fraction_bits)))
            .map(|(steps, step)| (steps * step, (steps + 0.5) * step))
            .unzip();
        values.push(f64::INFINITY);
        values.resize(SIGN.into(), f64::NAN);
        values.extend(values.clone().iter().map(|value| -value));
        Self { name, values, ties }
    }

    /// What a code stands for.
    #[inline]
    pub fn value(&self, code: u16) -> f64 {
        self.values[usize::from(code)]
    }

    /// Whether the codes are equal, or both NaN.
    pub fn same(&self, a: u16, b: u16) -> bool {
        a == b || self.value(a).is_nan() && self.value(b).is_nan()
    }

    /// The ties below and above the magnitude of a code that is not NaN. Zero has none below, nor
    /// infinity above.
    #[inline]
    pub(crate) fn ties_around(&self, code: u16) -> [Option<f64>; 2] {
        let index = usize::from(code & !SIGN);
        [index.wrapping_sub(1), index].map(|index| self.ties.get(index).copied())
    }

    fn nearest(&self, x: &Float) -> u16 {
        if x.is_nan() {
            return NAN;
        }
        let magnitude = x.as_abs();
        let passed = self.ties.partition_point(|tie| *magnitude > *tie);
        let is_odd_tie =
            passed % 2 == 1 && self.ties.get(passed).is_some_and(|tie| *magnitude == *tie);
        (passed as u16 + u16::from(is_odd_tie)) | if x.is_sign_negative() { SIGN } else { 0 }
    }

    /// The code nearest to a real number that `enclose` gives bounds of, at any precision in bits.
    pub fn round(&self, enclose: impl Fn(u32) -> Interval) -> u16 {
        let decided = (6..14).map(|doublings| enclose(1 << doublings)).find_map(|interval| {
            let [low, high] = interval.ends().map(|end| self.nearest(end));
            (low == high).then_some(low)
        });
        decided.expect("8,192 bits leave the rounding open")
    }
}
