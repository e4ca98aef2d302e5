//! The operators and `mul_add` against LLVM's software floats.

use rustc_apfloat::Float;
use rustc_apfloat::ieee::{BFloat, Half};

const SAMPLES: usize = 1_000_000;

macro_rules! against_apfloat {
    ($t:ident, $reference:ident) => {
        mod $t {
            use super::*;
            type T = demifloat::$t;

            fn reference(x: T) -> $reference {
                $reference::from_bits(x.to_bits().into())
            }

            fn agree(actual: T, expected: $reference) -> bool {
                u128::from(actual.to_bits()) == expected.to_bits()
                    || reference(actual).is_nan() && expected.is_nan()
            }

            /// Any code, or one with few bits set, which leads to ties, zeros and infinities.
            fn sample(rng: &mut fastrand::Rng) -> T {
                let kept = u16::MAX << rng.u32(..T::MANTISSA_DIGITS);
                T::from_bits(rng.u16(..) & if rng.bool() { kept } else { u16::MAX })
            }

            #[test]
            fn operators() {
                let mut rng = fastrand::Rng::with_seed(1);
                for _ in 0..SAMPLES {
                    let (x, y) = (sample(&mut rng), sample(&mut rng));
                    let (u, v) = (reference(x), reference(y));
                    let expected = [u + v, u - v, u * v, u / v, u.c_fmod(v)];
                    for (actual, expected) in
                        [x + y, x - y, x * y, x / y, x % y].into_iter().zip(expected)
                    {
                        assert!(
                            agree(actual, expected.value),
                            "{x}, {y}: {actual}, not {}",
                            expected.value
                        );
                    }
                }
            }

            #[test]
            fn mul_add() {
                let mut rng = fastrand::Rng::with_seed(2);
                for _ in 0..SAMPLES {
                    let (x, y) = (sample(&mut rng), sample(&mut rng));
                    let cancelling = T::from_bits((-(x * y)).to_bits() ^ rng.u16(..4));
                    let tie_breaking = T::from_bits(rng.u16(..) & 0x8003);
                    for z in [sample(&mut rng), cancelling, tie_breaking] {
                        let expected = reference(x).mul_add(reference(y), reference(z)).value;
                        assert!(agree(x.mul_add(y, z), expected), "{x} * {y} + {z} is {expected}");
                    }
                }
            }
        }
    };
}
against_apfloat!(f16, Half);
against_apfloat!(bf16, BFloat);
