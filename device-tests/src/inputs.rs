//! Which inputs a kernel is tried on.

use std::ops::Range;

use demifloat::Rounding;
use fastrand::Rng;

use crate::layout::{Layout, power_of_two};
use crate::{Batch, Element, Kernel, Op, Operands, Signature};

/// Inputs in one launch. It is odd, so that a long sweep has a ragged end in every launch.
const BATCH: u64 = 2_000_003;

/// The most inputs that one random draw adds.
const LONGEST_RUN: u32 = 512;

/// Random inputs in an exhaustive run, for kernels of three operands.
pub(crate) const LARGE_SAMPLE: u64 = 1 << 28;

/// A long sequence of inputs, made a batch at a time.
pub(crate) struct Inputs {
    pub len: u64,
    /// Whether these are all the inputs that there are.
    pub complete: bool,
    pub batch: Box<dyn Fn(Range<u64>) -> Batch + Send + Sync>,
}

impl Inputs {
    /// The positions of the inputs in each launch.
    pub fn batches(&self) -> impl Iterator<Item = Range<u64>> {
        (0..self.len).step_by(BATCH as usize).map(|start| start..self.len.min(start + BATCH))
    }

    pub fn all(len: u64) -> Self {
        let batch = |range: Range<u64>| Batch::Counted {
            first: range.start as u32,
            len: (range.end - range.start) as usize,
        };
        Self { len, complete: true, batch: Box::new(batch) }
    }

    /// Every input of FP8, FP6 or FP4. They are listed, since a device counts in whole bytes.
    pub fn all_codes(signature: Signature) -> Self {
        let bits = signature.input.code_bits();
        let fill = move |range: Range<u64>, inputs: &mut Vec<_>| {
            inputs.extend(range.map(|number| digits(number, bits)));
        };
        let len = 1 << (bits * signature.arity as u32);
        Self { complete: true, ..Self::listed(Vec::new(), len, fill) }
    }

    pub fn one(operands: Operands) -> Self {
        Self::listed(vec![operands], 0, |_, _| {})
    }

    /// Special values in every combination, then every `stride`th of all `domain` inputs.
    pub fn every_nth(kernel: Kernel, domain: u64, stride: u32) -> Self {
        let (bits, stride) = (kernel.signature().input.bits(), u64::from(stride));
        let operands = move |index: u64| digits(index * stride, bits);
        let fill = move |range: Range<u64>, inputs: &mut Vec<_>| inputs.extend(range.map(operands));
        Self::listed(special_combinations(kernel), domain.div_ceil(stride), fill)
    }

    /// The `chosen` inputs, then special values in every combination, ties and `random` others.
    pub fn sample(kernel: Kernel, chosen: Vec<Operands>, random: u64, seed: u64) -> Self {
        Self::thin_sample(kernel, chosen, random, seed, 1)
    }

    /// A sample with only one in `stride` of the ties and random inputs.
    pub fn thin_sample(
        kernel: Kernel,
        mut chosen: Vec<Operands>,
        random: u64,
        seed: u64,
        stride: u32,
    ) -> Self {
        chosen.extend(special_combinations(kernel));
        chosen.extend(ties(kernel).into_iter().step_by(stride as usize));
        // An odd length leaves half a word, where a wrong bounds check shows.
        let random = ((chosen.len() as u64 + random / u64::from(stride)) | 1) - chosen.len() as u64;
        Self::listed(chosen, random, move |range, inputs| {
            let len = inputs.len() + (range.end - range.start) as usize;
            // Each batch has its own stream, so the inputs do not depend on the thread count.
            let mut rng = Rng::with_seed(Rng::with_seed(seed).u64(..) ^ range.start);
            while inputs.len() < len {
                push_random(kernel, &mut rng, inputs);
            }
            inputs.truncate(len);
        })
    }

    /// The `chosen` inputs and `more`, of which `fill` appends a range.
    fn listed(
        chosen: Vec<Operands>,
        more: u64,
        fill: impl Fn(Range<u64>, &mut Vec<Operands>) + Send + Sync + 'static,
    ) -> Self {
        let border = chosen.len() as u64;
        let batch = move |Range { start: first, end }| {
            // Random inputs depend on where their launch starts, even if only a piece is wanted.
            let start = first - first % BATCH;
            let mut inputs = Vec::with_capacity((end - start) as usize + LONGEST_RUN as usize);
            inputs.extend_from_slice(&chosen[border.min(start) as usize..border.min(end) as usize]);
            fill(border.max(start) - border..border.max(end) - border, &mut inputs);
            inputs.drain(..(first - start) as usize);
            Batch::Listed(inputs)
        };
        Self { len: border + more, complete: false, batch: Box::new(batch) }
    }
}

/// `number` cut into operands of this many bits, from its low end.
fn digits(number: u64, bits: u32) -> Operands {
    [0, 1, 2].map(|digit| ((u128::from(number) >> (digit * bits)) % (1 << bits)) as u32)
}

fn float_layout(element: Element) -> Layout {
    element.layout().expect("integer kernels are always tried on every input")
}

/// Zero, the ends of the subnormal and normal ranges, the neighbours of one, Inf and NaNs.
fn specials(layout: Layout) -> Vec<u32> {
    let (normal, one, infinity) = (layout.min_normal(), layout.one(), layout.infinity());
    let half = normal / 2;
    let small = [0, 1, 2, 3, half, normal - 1, normal, normal + 1];
    let middle = [one - normal, one - 1, one, one + 1, one + half, one + normal];
    let large = [infinity - normal, infinity - 1, infinity];
    let nans = [infinity + 1, infinity + half, layout.sign_bit() - 1];
    let magnitudes = [&small[..], &middle, &large, &nans].concat();
    magnitudes.into_iter().flat_map(|bits| [bits, bits | layout.sign_bit()]).collect()
}

fn special_combinations(kernel: Kernel) -> Vec<Operands> {
    let signature = kernel.signature();
    let values = specials(float_layout(signature.input));
    let combination = |number: usize| {
        [0, 1, 2].map(|digit| values[number / values.len().pow(digit) % values.len()])
    };
    let allowed = |&operands: &Operands| is_admitted(kernel, operands);
    (0..values.len().pow(signature.arity as u32)).map(combination).filter(allowed).collect()
}

fn is_admitted(kernel: Kernel, operands: Operands) -> bool {
    kernel.op.admits(operands.map(|bits| kernel.signature().input.value(bits)))
}

/// Inputs whose exact result is at or beside a midpoint, built around every finite value.
fn ties(kernel: Kernel) -> Vec<Operands> {
    // Every scale is a value of bf16.
    let layout =
        float_layout(if kernel.format == Element::E8m0 { Element::Bf16 } else { kernel.format });
    let (normal, one, sign) = (layout.min_normal(), layout.one(), layout.sign_bit());
    if kernel.format == Element::F32 {
        // A 13-bit significand has a square of 25 or 26 bits. From 2^-76 to 2^-63 it is subnormal.
        let binades = [51 * normal..64 * normal, one..one + normal];
        return binades
            .into_iter()
            .flat_map(|range| range.step_by(1 << 11))
            .map(|x| [x, 0, 0])
            .collect();
    }
    let three_halves = one + normal / 2;
    let around = |a: u32| match kernel.op.plain() {
        op if op.source() == Some(Element::F32) => {
            // Where the code of -0 is NaN, the tie below zero is still wanted.
            let value = if a == sign { -0.0 } else { layout.value(a) };
            let gap = power_of_two(layout.gap_exponent(value)).copysign(value);
            let [exact, tie] = [value, value + gap / 2.0].map(|x| (x as f32).to_bits());
            [exact.wrapping_sub(1), exact, tie - 1, tie, tie + 1].map(|x| [x, 0, 0]).to_vec()
        }
        Op::Add | Op::Sub => {
            let half = half_unit(layout, a);
            [half.saturating_sub(1), half, half + 1].map(|b| [a, b, 0]).to_vec()
        }
        Op::Mul => vec![[a, three_halves, 0], [a, one - normal, 0]],
        // Only subnormal quotients can be ties. As a divisor, `a` has an inexact reciprocal.
        Op::Div => {
            let dividend = |units: f64| {
                layout.encode(units * layout.value(1) * layout.value(a), Rounding::TiesToEven)
            };
            let [short, long] = [1.5, 4.5].map(|units| [dividend(units), a, 0]);
            vec![[a, one + normal, 0], [a, three_halves + 2 * normal, 0], short, long]
        }
        // The smallest addend decides a tie, unless the product is rounded first.
        Op::Fma => [0, 1, sign | 1].map(|c| [a, three_halves, c]).to_vec(),
        _ => vec![[a, a ^ 1, a ^ 1]],
    };
    (0..layout.finite_codes()).flat_map(|a| [a, a | sign]).flat_map(around).collect()
}

/// Half a unit in the last place of `x`, or zero if the format has no such number.
fn half_unit(layout: Layout, x: u32) -> u32 {
    let biased = (x & !layout.sign_bit()) >> layout.fraction_bits;
    match biased.checked_sub(layout.fraction_bits + 2) {
        Some(below) => (below + 1) * layout.min_normal(),
        None => (1 << biased) >> 2,
    }
}

fn push_random(kernel: Kernel, rng: &mut Rng, inputs: &mut Vec<Operands>) {
    let input = kernel.signature().input;
    let mut pattern = || rng.u32(..) >> (32 - input.bits());
    let [a, b, c] = [(); 3].map(|()| pattern());
    match kernel.op {
        Op::Clamp | Op::Ldexp if !is_admitted(kernel, [a, b, c]) => {}
        // The host's kernel takes its bounds once, and needs a run to reach its vector loop.
        Op::Clamp => inputs.extend((0..=a % LONGEST_RUN).map(|_| [pattern(), b, c])),
        Op::Fma => {
            // Adding patterns multiplies roughly, so this addend cancels most of the product.
            let layout = float_layout(input);
            let sign = layout.sign_bit();
            let near = (a % sign + b % sign + c % 32).saturating_sub(layout.one()) % sign;
            inputs.extend([[a, b, c], [a, b, near | (!(a ^ b) & sign)]]);
        }
        _ => inputs.push([a, b, c]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ties_are_ties() {
        for format in [Element::Bf16, Element::F16] {
            let layout = float_layout(format);
            let midpoints: Vec<_> = (1..layout.infinity())
                .map(|a| layout.value(a - 1).midpoint(layout.value(a)))
                .collect();
            let count = |op, exact: fn(f64, f64) -> f64| {
                let kernel = Kernel { format, op };
                let value = |bits| kernel.signature().input.value(bits);
                let results =
                    ties(kernel).into_iter().map(|[a, b, _]| exact(value(a), value(b)).abs());
                results
                    .filter(|x| midpoints.binary_search_by(|tie| tie.total_cmp(x)).is_ok())
                    .count()
            };
            assert_eq!(count(Op::FromF32, |a, _| a), 2 * midpoints.len());
            assert!(count(Op::Add, |a, b| a + b) > 55_000);
            assert!(count(Op::Mul, |a, b| a * b) > 15_000);
            assert!(count(Op::Div, |a, b| a / b) > 2 * layout.min_normal() as usize);
        }
    }

    #[test]
    fn a_narrow_conversion_gets_every_tie_and_the_edge_of_overflow() {
        for (format, ties_of_each_sign, last) in [
            (Element::F8e4m3fn, 127, 464.0),
            (Element::F8e5m2fnuz, 128, 61440.0),
            (Element::F4e2m1, 8, 7.0_f32),
        ] {
            let inputs = ties(Kernel { format, op: Op::FromF32OrNan });
            assert_eq!(inputs.len(), 2 * 5 * ties_of_each_sign);
            for tie in [format.value(1) as f32 / 2.0, last] {
                assert!([tie, -tie].iter().all(|x| inputs.contains(&[x.to_bits(), 0, 0])), "{tie}");
            }
        }
    }

    #[test]
    fn a_seed_fixes_the_inputs_and_batches_do_not_repeat() {
        let batch = |seed, start| {
            let inputs =
                Inputs::sample(Kernel { format: Element::F16, op: Op::Fma }, vec![], 1 << 28, seed);
            format!("{:?}", (inputs.batch)(start..start + 9))
        };
        assert_eq!(batch(1, 1 << 20), batch(1, 1 << 20));
        assert_ne!(batch(1, 1 << 20), batch(2, 1 << 20));
        assert_ne!(batch(1, 1 << 20), batch(1, 1 << 21));
    }
}
