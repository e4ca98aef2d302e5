//! The checks of HIP's bfloat16 test, for both 16-bit types.

use demifloat::{DemiFloat, bf16, f16};
use fastrand::Rng;

use super::{Case, Suite};
use crate::Op::*;
use crate::host::Host;
use crate::inputs::Inputs;
use crate::kernel::each_pairing;
use crate::{Element, Kernel, Op, Operands};

/// Pairs from each of the two distributions. HIP draws 100.
const PAIRS: usize = 10_000;

pub fn kernels() -> impl Iterator<Item = Kernel> {
    #[rustfmt::skip]
    let ops = &[
        FromF32, ToF32, Add, Sub, Mul, Div, Neg, Increment, Decrement,
        AddAssign, SubAssign, MulAssign, DivAssign, FromF32TiesToEven, FromF32TowardZero,
    ];
    each_pairing(Element::HALVES, ops)
}

pub fn case(kernel: Kernel, seed: u64) -> Case {
    let chosen = match kernel.format {
        // HIP draws up to LONG_MAX. In f16 that is all Inf, while 255 * 255 is still finite.
        Element::Bf16 => operands::<bf16>(kernel, i64::MAX as f64, seed),
        _ => operands::<f16>(kernel, 255.0, seed),
    };
    let mut hosts = vec![Host::scalar(kernel)];
    if kernel.op != kernel.op.plain() {
        // `x += y` must also equal `x + y`, and explicit rounding the default one.
        hosts.push(Host::scalar(Kernel { op: kernel.op.plain(), ..kernel }));
    }
    let inputs = Inputs::sample(kernel, chosen, 0, seed).into();
    Case { suite: Suite::Hip, kernel, inputs, hosts, source: None, has_reference: true }
}

fn operands<T: DemiFloat<Bits = u16>>(kernel: Kernel, top: f64, seed: u64) -> Vec<Operands> {
    let mut rng = Rng::with_seed(seed);
    let mut values: Vec<_> =
        (0..2 * PAIRS).map(|_| (10.0 + rng.f64() * (top - 10.0)) as f32).collect();
    values.extend((0..2 * PAIRS).map(|_| log_uniform::<T>(&mut rng)));
    if kernel.signature().input == Element::F32 {
        return values.iter().map(|x| [x.to_bits(), 0, 0]).collect();
    }
    let of_pair = |&pair: &[f32; 2]| operands_of_pair(kernel.op, pair.map(T::from_f32));
    let pairs = values.as_chunks().0.iter().flat_map(of_pair);
    pairs.map(|[a, b]| [a.to_bits().into(), b.to_bits().into(), 0]).collect()
}

/// HIP goes up, down, up and down, and looks at the end alone. Here each step is an input. Its
/// result must be identical on both sides, so the device follows the same path as the host.
fn operands_of_pair<T: DemiFloat>(op: Op, [a, b]: [T; 2]) -> [[T; 2]; 2] {
    let second_start = a + T::ONE - T::ONE;
    match op {
        Increment => [[a, T::ONE], [second_start, T::ONE]],
        Decrement => [[a + T::ONE, T::ONE], [second_start + T::ONE, T::ONE]],
        _ => [[a, b], [b, a]],
    }
}

/// Either sign, from a quarter of the smallest subnormal to twice the largest number.
fn log_uniform<T: DemiFloat>(rng: &mut Rng) -> f32 {
    let bias = f64::from(T::FORMAT.bias());
    let (low, high) = (-1.0 - bias - f64::from(T::FORMAT.fraction_bits()), bias + 2.0);
    let magnitude = (low + rng.f64() * (high - low)).exp2() as f32;
    if rng.bool() { magnitude } else { -magnitude }
}
