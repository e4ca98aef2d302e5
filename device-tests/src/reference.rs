//! What an operation should give, from the processor's own f64 and with no code of `demifloat`.

use crate::element::{Layout, power_of_two};
use crate::{Kernel, Op, Operands};

/// The right answer for one input.
#[derive(Clone, Copy, Debug)]
pub struct Reference {
    /// The result in f32, which the 1/128 rule measures from.
    pub wide: f32,
    /// Whether `wide` is a normal number of the format, so that the rule can be met.
    pub normal: bool,
    /// The correctly rounded result.
    pub rounded: f64,
}

impl Reference {
    pub(crate) fn of(kernel: Kernel, operands: Operands) -> Self {
        let signature = kernel.signature();
        let [a, b, _] = operands.map(|bits| signature.input.value(bits));
        // f64 has over twice the precision of f32, so rounding these again does no harm.
        let result = match kernel.op.plain() {
            Op::FromF32 | Op::FromF32TowardZero | Op::ToF32 => a,
            Op::Neg => -a,
            Op::Add => a + b,
            Op::Sub => a - b,
            Op::Mul => a * b,
            Op::Div => a / b,
            Op::Increment => a + 1.0,
            Op::Decrement => a - 1.0,
            op => unreachable!("{op} has no reference"),
        };
        let layout = signature.output.layout().expect("references are for floats");
        let wide = result as f32;
        let normals = layout.value(layout.min_normal())..=layout.value(layout.infinity() - 1);
        Self {
            wide,
            normal: normals.contains(&f64::from(wide.abs())),
            rounded: round(layout, result, kernel.op == Op::FromF32TowardZero),
        }
    }
}

fn round(layout: Layout, x: f64, toward_zero: bool) -> f64 {
    if !x.is_finite() {
        return x;
    }
    let exponent = (x.abs().to_bits() >> 52) as i32 - 1023;
    let unit = power_of_two(exponent.max(1 - layout.bias()) - layout.fraction_bits as i32);
    let largest = layout.value(layout.infinity() - 1);
    if toward_zero {
        return ((x / unit).trunc() * unit).clamp(-largest, largest);
    }
    let nearest = (x / unit).round_ties_even() * unit;
    if nearest.abs() > largest { x * f64::INFINITY } else { nearest }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Element::F16;

    #[test]
    fn rounds_to_known_values() {
        let tiny = F16.value(1);
        for (x, nearest, truncated) in [
            (2049.0, 2048.0, 2048.0),
            (-2051.0, -2052.0, -2050.0),
            (65519.0, 65504.0, 65504.0),
            (65520.0, f64::INFINITY, 65504.0),
            (-1e9, f64::NEG_INFINITY, -65504.0),
            (1.5 * tiny, 2.0 * tiny, tiny),
            (-0.5 * tiny, -0.0, -0.0),
        ] {
            let rounded = [false, true].map(|cut| round(F16.layout().unwrap(), x, cut).to_bits());
            assert_eq!(rounded, [nearest, truncated].map(f64::to_bits), "{x}");
        }
    }
}
