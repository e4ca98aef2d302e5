//! Conversion between any two of the four types, in every mode.

use demifloat::slice::{self, Convert, Mode};
use demifloat::{DemiFloat, Rounding};

use crate::common::inputs::{DIRECTIONS, all_codes, f32_near_boundaries, f64_near_boundaries, rng};
use crate::for_both_types;
use crate::harness::{Nan, Number, assert_same, check, check_values};

/// Checks `convert`, and `convert_with` in each mode, given the scalar for a direction and saturation.
fn check_modes<I: Number + Convert, O: Number + Convert>(
    inputs: impl Iterator<Item = I>,
    nan: Nan,
    scalar: impl Fn(I, Rounding, bool) -> O,
) {
    let mut rng = rng();
    let inputs: Vec<_> =
        inputs.chain((0..50_000).map(|_| I::with_bits(rng.u64(..)))).map(|x| [x]).collect();
    let nearest = |[x]: [I; 1], _| scalar(x, Rounding::TiesToEven, false);
    check("convert", &inputs, nan, &nearest, &|level, [x], out| level.convert(x, out));
    #[cfg(feature = "alloc")]
    check_values("to_vec", &inputs, nan, &nearest, &|level, [x], out| {
        out.copy_from_slice(&level.to_vec(x))
    });

    // The position carries into its upper half in the middle of a block.
    let stochastic = Mode::stochastic(7).skip((1 << 32) - 41);
    for (plain, saturate) in DIRECTIONS
        .map(Mode::new)
        .into_iter()
        .chain([stochastic])
        .flat_map(|mode| [(mode, false), (mode, true)])
    {
        let mode = if saturate { plain.saturating() } else { plain };
        let scalar = |[x]: [I; 1], index| scalar(x, mode.rounding_at(index as u64), saturate);
        let name = format!("{mode:?}");
        if saturate
            && [stochastic, Rounding::TowardPositive.into(), Rounding::TiesToEven.into()]
                .contains(&plain)
        {
            check(&name, &inputs, nan, &scalar, &|level, [x], out| {
                level.convert_with(x, out, mode)
            });
        } else {
            check_values(&name, &inputs, nan, &scalar, &|level, [x], out| {
                level.convert_with(x, out, mode)
            });
        }
        #[cfg(feature = "alloc")]
        check_values(&name, &inputs[..1000], nan, &scalar, &|level, [x], out| {
            out.copy_from_slice(&level.to_vec_with(x, mode))
        });
    }
}

fn to_f64(x: f64, _: Rounding, saturate: bool) -> f64 {
    if saturate { x.clamp(f64::MIN, f64::MAX) } else { x }
}

/// Chooses between the processor's nearest `f32` and its neighbour.
fn to_f32(x: f64, rounding: Rounding, saturate: bool) -> f32 {
    let nearest = x.abs() as f32;
    let below = if f64::from(nearest) > x.abs() { nearest.next_down() } else { nearest };
    let gap = f64::from(f32::from_bits(below.to_bits() ^ 1)) - f64::from(below);
    let share = (x.abs() - f64::from(below)) / gap.abs();
    let inexact = x.abs() > below.into();
    let away = match rounding {
        Rounding::TiesToEven => nearest != below,
        Rounding::TiesToAway => share >= 0.5,
        Rounding::TowardZero => false,
        Rounding::TowardPositive => inexact && x > 0.0,
        Rounding::TowardNegative => inexact && x < 0.0,
        Rounding::Stochastic(bits) => share >= 1.0 - f64::from(bits) / 4294967296.0,
    };
    let magnitude = if away { below.next_up() } else { below };
    let limit = if saturate { f32::MAX } else { f32::INFINITY };
    magnitude.clamp(0.0, limit).copysign(if x.is_sign_negative() { -1.0 } else { 1.0 })
}

#[test]
fn between_f32_and_f64() {
    let singles = || {
        all_codes()
            .flat_map(|high| [0, 1, 0xffff].map(|low| f32::from_bits(u32::from(high) << 16 | low)))
    };
    let near = |x: f32| {
        let tie = f64::from(x).midpoint(x.next_up().into());
        [
            f64::from(x).next_down(),
            x.into(),
            f64::from(x).next_up(),
            tie.next_down(),
            tie,
            tie.next_up(),
        ]
    };
    check_modes(singles().step_by(5).flat_map(near), Nan::Any, to_f32);
    check_modes(singles(), Nan::Any, |x, rounding, saturate| to_f64(x.into(), rounding, saturate));
}

for_both_types! {
    fn values() -> impl Iterator<Item = T> {
        all_codes().map(T::from_bits)
    }

    fn narrow(x: f32, rounding: Rounding, saturate: bool) -> T {
        if saturate { T::from_f32_saturating(x, rounding) } else { T::from_f32_with(x, rounding) }
    }

    #[test]
    fn from_f32() {
        let nans = [0x7f80_0001, 0xff80_8000, 0x7fff_ffff, 0xffa1_2345].map(f32::from_bits);
        check_modes(f32_near_boundaries(&ORACLE).chain(nans), Nan::Exact, narrow);
    }

    #[test]
    fn from_f64() {
        let nans = [0x7ff0_0000_0000_0001, u64::MAX, 0xfff4_3210_0000_0000].map(f64::from_bits);
        check_modes(f64_near_boundaries(&ORACLE).chain(nans), Nan::Exact, |x, rounding, saturate| {
            if saturate { T::from_f64_saturating(x, rounding) } else { T::from_f64_with(x, rounding) }
        });
    }

    fn from_format<S: DemiFloat + Number + Convert>() {
        // Nothing is narrowed between equal formats, so a NaN may stay as it is.
        let nan = if S::FORMAT == T::FORMAT { Nan::Any } else { Nan::Exact };
        check_modes(all_codes().map(|code| S::with_bits(code.into())), nan, |x, rounding, saturate| narrow(x.to_f32(), rounding, saturate));
    }

    #[test]
    fn from_each_16_bit_format() {
        from_format::<demifloat::f16>();
        from_format::<demifloat::bf16>();
    }

    #[test]
    fn to_wider_types() {
        check_modes(values(), Nan::Any, |x, rounding, saturate| to_f32(x.into(), rounding, saturate));
        check_modes(values(), Nan::Any, |x, rounding, saturate| to_f64(x.into(), rounding, saturate));
    }

    #[test]
    fn stochastic_rounding_is_the_same_in_any_chunks() {
        let mut rng = rng();
        let source: Vec<_> = (0..10_000).map(|_| rng.f32()).collect();
        let (mode, mut whole, mut chunked) = (Mode::stochastic(3), vec![T::ZERO; 10_000], vec![T::ZERO; 10_000]);
        slice::convert_with(&source, &mut whole, mode);
        let mut start = 0;
        while start < source.len() {
            let end = source.len().min(start + rng.usize(..100));
            slice::convert_with(&source[start..end], &mut chunked[start..end], mode.skip(start as u64));
            start = end;
        }
        assert_same(&chunked, &whole, Nan::Exact, |_| "in chunks".into());
    }

    #[test]
    fn stochastic_rounding_is_unbiased_and_independent() {
        const LEN: usize = 1 << 18;
        let went_up = |share: f32, seed| {
            let mut out = vec![T::ZERO; LEN];
            slice::convert_with(&vec![1.0 + share * T::EPSILON.to_f32(); LEN], &mut out, Mode::stochastic(seed));
            out.iter().map(|&x| x > T::ONE).collect::<Vec<_>>()
        };
        let assert_share = |count: usize, share: f32| {
            let deviation = (LEN as f32 * share * (1.0 - share)).sqrt();
            assert!((count as f32 - LEN as f32 * share).abs() < 4.5 * deviation, "{count} for {share}");
        };
        for share in [1.0 / 1024.0, 0.25, 0.875] {
            assert_share(went_up(share, 1).iter().filter(|&&up| up).count(), share);
        }
        let first = went_up(0.5, 0);
        for (seed, lag) in [(0, 1), (0, 2), (0, 32), (0, 1 << 16), (1, 0), (1, 1), (1 << 32, 0)] {
            let second = went_up(0.5, seed);
            assert_share((0..LEN).filter(|&i| first[i] == second[(i + lag) % LEN]).count(), 0.5);
        }
    }
}
