//! The survey's references agree with `demifloat`'s functions, which are written apart from them.

use demifloat::{bf16, f16};
use demifloat_parity::conformance::{Profile, assert_slices};
use demifloat_parity::{Element, Op};

macro_rules! agree {
    ($test:ident, $t:ident, $element:ident) => {
        #[test]
        fn $test() {
            let unary: &[(Op, fn($t) -> $t)] = &[
                (Op::Recip, $t::recip),
                (Op::Sqrt, $t::sqrt),
                (Op::Rsqrt, $t::rsqrt),
                (Op::Cbrt, $t::cbrt),
                (Op::Square, $t::square),
                (Op::Relu, $t::relu),
                (Op::Floor, $t::floor),
                (Op::Ceil, $t::ceil),
                (Op::Trunc, $t::trunc),
                (Op::Rint, $t::round_ties_even),
                (Op::Round, $t::round),
                (Op::Fract, |x| x - x.floor()),
                (Op::Exp, $t::exp),
                (Op::Exp2, $t::exp2),
                (Op::Exp10, $t::exp10),
                (Op::Expm1, $t::exp_m1),
                (Op::Log, $t::ln),
                (Op::Log2, $t::log2),
                (Op::Log10, $t::log10),
                (Op::Log1p, $t::ln_1p),
                (Op::Sin, $t::sin),
                (Op::Cos, $t::cos),
                (Op::Tan, $t::tan),
                (Op::Asin, $t::asin),
                (Op::Acos, $t::acos),
                (Op::Atan, $t::atan),
                (Op::Sinh, $t::sinh),
                (Op::Cosh, $t::cosh),
                (Op::Tanh, $t::tanh),
                (Op::Asinh, $t::asinh),
                (Op::Acosh, $t::acosh),
                (Op::Atanh, $t::atanh),
                (Op::Erf, $t::erf),
                (Op::Erfc, $t::erfc),
                (Op::Degrees, $t::to_degrees),
                (Op::Radians, $t::to_radians),
            ];
            let others: &[(Op, fn($t, $t, $t) -> $t)] = &[
                (Op::Add, |a, b, _| a + b),
                (Op::Sub, |a, b, _| a - b),
                (Op::Mul, |a, b, _| a * b),
                (Op::Div, |a, b, _| a / b),
                (Op::Fmod, |a, b, _| a % b),
                (Op::Pow, |a, b, _| a.powf(b)),
                (Op::Hypot, |a, b, _| a.hypot(b)),
                (Op::Atan2, |a, b, _| a.atan2(b)),
                (Op::Max, |a, b, _| a.max(b)),
                (Op::Min, |a, b, _| a.min(b)),
                (Op::Maximum, |a, b, _| a.maximum(b)),
                (Op::Minimum, |a, b, _| a.minimum(b)),
                (Op::Fma, $t::mul_add),
            ];
            let compare = |op: Op, inputs: &[[u16; 3]], function: &dyn Fn([$t; 3]) -> $t| {
                let theirs: Vec<_> =
                    inputs.iter().map(|x| function(x.map($t::from_bits))).collect();
                let value = |bits: u16| Element::$element.value(bits.into());
                let ours: Vec<_> = inputs.iter().map(|x| op.unrounded(x.map(value))).collect();
                println!("{op}");
                assert_slices(&theirs, &ours, Profile::Exact);
            };
            let all: Vec<_> = (0..=u16::MAX).map(|a| [a, 0, 0]).collect();
            for &(op, function) in unary {
                compare(op, &all, &|[a, ..]| function(a));
            }
            // Half of the operands are short, so that zeros, infinities and ties are common.
            let mut rng = fastrand::Rng::with_seed(0);
            let mut operand = |()| rng.u16(..) & if rng.bool() { 0xffff } else { 0xffc0 };
            let sample: Vec<_> = (0..1 << 19).map(|_| [(); 3].map(&mut operand)).collect();
            for &(op, function) in others {
                compare(op, &sample, &|[a, b, c]| function(a, b, c));
            }
        }
    };
}

agree!(for_bf16, bf16, Bf16);
agree!(for_f16, f16, F16);

#[test]
fn the_remainder_is_that_of_f64() {
    for format in [Element::Bf16, Element::F16] {
        let divisors = (0..1 << 16).step_by(509).chain([1, 3, 0x03ff, 0x7c00, 0x7f80]);
        for b in divisors.map(|bits| format.value(bits)) {
            for a in (0..1 << 16).map(|bits| format.value(bits)) {
                let (ours, native) = (Op::Fmod.unrounded([a, b, 0.0]), a % b);
                let is_same = ours.to_bits() == native.to_bits();
                assert!(is_same || (ours.is_nan() && native.is_nan()), "{a} % {b}");
            }
        }
    }
}
