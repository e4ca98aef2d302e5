use demifloat::Rounding;
use demifloat::slice::Level;
#[cfg(not(target_family = "wasm"))]
use proptest::prelude::*;

use crate::common::inputs::{self, DIRECTIONS};
use crate::common::oracle::SIGN;
use crate::{assert_identical, for_both_types};

for_both_types! {
    #[test]
    fn widening_is_exact() {
        for bits in inputs::all_codes() {
            let x = T::from_bits(bits);
            assert_identical!(x.to_f32(), ORACLE.value(bits), "{bits:#06x}");
            assert_identical!(x.to_f64(), ORACLE.value(bits), "{bits:#06x}");
            assert_eq!(x.to_f32().is_sign_negative(), bits >= SIGN);
        }
    }

    /// The scalar and every vector level. Each code owns the inputs between its two ties.
    #[test]
    #[cfg_attr(target_family = "wasm", ignore = "too slow, and no argument reaches the program")]
    fn every_f32_rounds_as_the_oracle_says() {
        let (mut source, mut target) = (Vec::new(), Vec::new());
        let mut check = |first: u32, last: u32, expected: u16| {
            for start in (first..=last).step_by(4096) {
                source.clear();
                source.extend((start..last.min(start + 4095) + 1).map(f32::from_bits));
                for _sign in 0..2 {
                    let expected = expected | (source[0].to_bits() >> 16) as u16 & SIGN;
                    let wrong = |x: T| x.to_bits() ^ expected;
                    assert_eq!(source.iter().fold(0, |any, &x| any | wrong(T::from_f32(x))), 0, "from {start:#x}");
                    for level in Level::available() {
                        target.clear();
                        target.resize(source.len(), T::from_bits(!expected));
                        level.convert(&source, &mut target);
                        assert_eq!(target.iter().fold(0, |any, &x| any | wrong(x)), 0, "{level}, from {start:#x}");
                    }
                    source.iter_mut().for_each(|x| *x = -*x);
                }
            }
            last + 1
        };
        let mut next = 0;
        for code in 0..ORACLE.infinity() {
            next = check(next, (ORACLE.tie_above(code) as f32).to_bits() - u32::from(code & 1), code);
        }
        next = check(next, f32::INFINITY.to_bits(), ORACLE.infinity());

        // NaN keeps the top of its payload, and becomes quiet.
        let payloads = SIGN - ORACLE.infinity();
        for payload in 0..payloads {
            let last = f32::INFINITY.to_bits() + (u32::from(payload) + 1) * ((1 << 23) / u32::from(payloads)) - 1;
            next = check(next, last, ORACLE.infinity() | (payloads / 2) | payload);
        }
        assert_eq!(next, 1 << 31);
    }

    #[test]
    fn every_direction_is_right_around_every_boundary() {
        for x in inputs::f64_near_boundaries(&ORACLE) {
            assert_identical!(T::from_f64(x), T::from_bits(ORACLE.nearest(x)), "{x:e}");
            for rounding in DIRECTIONS {
                let bits = ORACLE.round(x, rounding);
                assert_identical!(T::from_f64_with(x, rounding), T::from_bits(bits), "{x:e} {rounding:?}");
                assert_identical!(T::from_f64_saturating(x, rounding), T::from_bits(ORACLE.saturate(bits)), "{x:e} {rounding:?}");
            }
        }
        for x in inputs::f32_near_boundaries(&ORACLE) {
            let random = [0, 1 << 31, 0xffff_0000, 0x1234_5678].map(Rounding::Stochastic);
            for rounding in DIRECTIONS.into_iter().chain(random) {
                let bits = ORACLE.round(x.into(), rounding);
                assert_identical!(T::from_f32_with(x, rounding), T::from_bits(bits), "{x:e} {rounding:?}");
                assert_identical!(T::from_f32_saturating(x, rounding), T::from_bits(ORACLE.saturate(bits)), "{x:e} {rounding:?}");
            }
        }
    }

    #[test]
    fn nan_keeps_its_sign_and_payload_from_every_source() {
        let payloads = u64::from(SIGN - ORACLE.infinity());
        for (sign, fraction) in (0..52).flat_map(|bit| [(0, 1u64 << bit), (1, (2 << bit) - 1)]) {
            let expected = (sign << 15 | (payloads / 2) | (fraction * payloads) >> 52) as u16 | ORACLE.infinity();
            let double = f64::from_bits(sign << 63 | 0x7ff << 52 | fraction);
            let single = f32::from_bits((sign << 31 | 0xff << 23 | (fraction >> 29).max(1)) as u32);
            assert_eq!(T::from_f64(double).to_bits(), expected);
            for rounding in DIRECTIONS.into_iter().chain([Rounding::Stochastic(u32::MAX)]) {
                assert_eq!(T::from_f64_saturating(double, rounding).to_bits(), expected);
                assert_eq!(T::from_f32_with(single, rounding).to_bits(), expected);
            }
        }
    }

    /// Over evenly spaced random bits, the mean must be the input exactly.
    #[test]
    fn stochastic_rounding_is_unbiased() {
        let mut rng = inputs::rng();
        for code in [0, 1, 127, 1023, 1024, 0x3c00, 0x3fff, ORACLE.infinity() - 2] {
            for (sign, share) in [(1.0, 0), (-1.0, 1), (1.0, 65535), (-1.0, rng.u16(..)), (1.0, rng.u16(..))] {
                let gap = ORACLE.value(code + 1) - ORACLE.value(code);
                let x = sign * (ORACLE.value(code) + gap * f64::from(share) / 65536.0);
                let rounded = (0..65536).map(|step| T::from_f64_with(x, Rounding::Stochastic(step << 16)).to_f64());
                assert_eq!(rounded.sum::<f64>() / 65536.0, x);
            }
        }
    }

    #[test]
    fn constants_round_as_run_time_does() {
        const INPUTS: [f64; 6] = [1.000_488_519_668_579, 65519.999, 257.0001, 3e-8, -1e-40, 1e39];
        const ROUNDED: [(T, T); 6] = {
            let mut rounded = [(T::ZERO, T::ZERO); 6];
            let mut index = 0;
            while index < 6 {
                rounded[index] = (T::from_f64(INPUTS[index]), T::from_f32(INPUTS[index] as f32));
                index += 1;
            }
            rounded
        };
        for (x, (double, single)) in INPUTS.into_iter().zip(ROUNDED) {
            assert_eq!((double.to_bits(), single.to_bits()), (ORACLE.nearest(x), ORACLE.nearest((x as f32).into())));
        }
    }

    #[cfg(not(target_family = "wasm"))]
    proptest! {
        #![proptest_config(inputs::seeded())]

        #[test]
        fn any_f64_lies_between_its_directed_roundings(x in any::<f64>()) {
            let [down, up] = [Rounding::TowardNegative, Rounding::TowardPositive].map(|to| T::from_f64_with(x, to));
            prop_assert!(down.to_f64() <= x && x <= up.to_f64());
            prop_assert!(up == down || up == down.next_up());
            prop_assert_eq!(T::from_f64(x).to_bits(), ORACLE.nearest(x));
        }

        #[test]
        fn rounding_keeps_order(a in any::<f32>(), b in any::<f32>()) {
            prop_assert!(T::from_f32(a.min(b)) <= T::from_f32(a.max(b)));
        }
    }
}

#[test]
fn the_two_formats_convert_with_one_rounding() {
    use crate::common::oracle::{BF16, F16};
    for bits in inputs::all_codes() {
        let (short, brain) = (demifloat::f16::from_bits(bits), demifloat::bf16::from_bits(bits));
        assert_identical!(
            demifloat::bf16::from_f16(short),
            BF16.value(BF16.nearest(F16.value(bits))),
            "{bits:#x}"
        );
        assert_identical!(
            demifloat::f16::from_bf16(brain),
            F16.value(F16.nearest(BF16.value(bits))),
            "{bits:#x}"
        );
    }
}
