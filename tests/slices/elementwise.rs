//! The element-wise kernels, apart and in place.

use std::panic::{AssertUnwindSafe, catch_unwind};

use demifloat::slice;

use crate::common::inputs::{all_codes, code_pairs, rng, special_codes};
use crate::common::oracle::sum_to_odd;
use crate::for_both_types;
use crate::harness::{Nan, check, check_values};

/// Checks `$name` and `$in_place`, whose target is the first of the slices, against `$scalar`.
macro_rules! both_forms {
    ($check:ident, $inputs:expr, $nan:ident, $name:ident $in_place:ident($a:ident $(, $other:ident)* $(; $($fixed:expr),*)?) = $scalar:expr) => {
        $check(stringify!($name), $inputs, Nan::$nan, &|[$a $(, $other)*], _| $scalar, &|level, [$a $(, $other)*], out| {
            level.$name($a, $($other,)* $($($fixed,)*)? out)
        });
        $check(stringify!($in_place), $inputs, Nan::$nan, &|[$a $(, $other)*], _| $scalar, &|level, [$a $(, $other)*], out| {
            out.copy_from_slice($a);
            level.$in_place(out, $($other,)* $($($fixed,)*)?)
        });
    };
}

for_both_types! {
    fn values() -> Vec<[T; 1]> {
        all_codes().map(|code| [T::from_bits(code)]).collect()
    }

    fn pairs() -> Vec<[T; 2]> {
        code_pairs(&ORACLE, 200_000).into_iter().map(|(a, b)| [a, b].map(T::from_bits)).collect()
    }

    /// An addend of any size, one that cancels the product, and one that decides its tie.
    fn triples() -> Vec<[T; 3]> {
        let (specials, mut rng) = (special_codes(&ORACLE), rng());
        let mut triples = Vec::new();
        for [a, b] in pairs() {
            let near = (-(a * b)).to_bits() ^ rng.u16(..4);
            let short = T::from_bits(b.to_bits() & !0x1f);
            let tiny = rng.u16(..) & 0x8003;
            let addends = [(b, rng.u16(..)), (b, specials[rng.usize(..specials.len())]), (b, near), (short, tiny), (short, rng.u16(..))];
            triples.extend(addends.map(|(b, c)| [a, b, T::from_bits(c)]));
        }
        triples
    }

    #[test]
    fn operators() {
        let pairs = &pairs();
        both_forms!(check, pairs, Any, add add_in_place(a, b) = a + b);
        both_forms!(check, pairs, Any, sub sub_in_place(a, b) = a - b);
        both_forms!(check, pairs, Any, mul mul_in_place(a, b) = a * b);
        both_forms!(check, pairs, Any, div div_in_place(a, b) = a / b);
    }

    #[test]
    fn operators_with_a_scalar() {
        let values = &values();
        both_forms!(check, values, Any, add_scalar add_scalar_in_place(a; T::PI) = a + T::PI);
        both_forms!(check, values, Any, div_scalar div_scalar_in_place(a; T::PI) = a / T::PI);
        for b in special_codes(&ORACLE).into_iter().map(T::from_bits) {
            both_forms!(check_values, values, Any, add_scalar add_scalar_in_place(a; b) = a + b);
            both_forms!(check_values, values, Any, sub_scalar sub_scalar_in_place(a; b) = a - b);
            both_forms!(check_values, values, Any, mul_scalar mul_scalar_in_place(a; b) = a * b);
            both_forms!(check_values, values, Any, div_scalar div_scalar_in_place(a; b) = a / b);
            check_values("scalar_div and scalar_sub", values, Nan::Any, &|[a], _| b - b / a, &|level, [a], out| {
                level.scalar_div(b, a, out);
                level.scalar_sub_in_place(b, out);
            });
            check_values("scalar_sub and scalar_div", values, Nan::Any, &|[a], _| b / (b - a), &|level, [a], out| {
                level.scalar_sub(b, a, out);
                level.scalar_div_in_place(b, out);
            });
        }
    }

    #[test]
    fn one_operand() {
        let values = &values();
        both_forms!(check, values, Exact, abs abs_in_place(x) = x.abs());
        both_forms!(check, values, Exact, neg neg_in_place(x) = -x);
        both_forms!(check, values, Exact, relu relu_in_place(x) = x.relu());
        both_forms!(check, values, Any, square square_in_place(x) = x * x);
        both_forms!(check, values, Any, sqrt sqrt_in_place(x) = x.sqrt());
    }

    #[test]
    fn pairwise_extremes() {
        let pairs = &pairs();
        both_forms!(check, pairs, Any, max_each max_each_in_place(a, b) = a.max(b));
        both_forms!(check, pairs, Any, min_each min_each_in_place(a, b) = a.min(b));
        both_forms!(check, pairs, Any, maximum_each maximum_each_in_place(a, b) = a.maximum(b));
        both_forms!(check, pairs, Any, minimum_each minimum_each_in_place(a, b) = a.minimum(b));
    }

    #[test]
    fn clamp() {
        let values = &values();
        both_forms!(check, values, Exact, clamp clamp_in_place(x; T::NEG_ONE, T::PI) = x.clamp(T::NEG_ONE, T::PI));
        let bounds = [T::NEG_INFINITY, -T::PI, T::NEG_ONE, T::NEG_ZERO, T::ZERO, T::from_bits(1), T::PI, T::INFINITY];
        for (low, high) in bounds.iter().flat_map(|&low| bounds.map(|high| (low, high))).filter(|(low, high)| low <= high) {
            both_forms!(check_values, values, Exact, clamp clamp_in_place(x; low, high) = x.clamp(low, high));
        }
    }

    #[test]
    #[should_panic = "min > max, or either was NaN"]
    fn clamp_refuses_crossed_bounds_even_with_no_elements() {
        slice::clamp_in_place(&mut [], T::ONE, T::ZERO);
    }

    #[test]
    fn mul_add() {
        both_forms!(check, &triples(), Any, mul_add mul_add_in_place(a, b, c) = a.mul_add(b, c));
    }

    fn exact_axpy(alpha: f32, x: T, y: T) -> T {
        T::from_bits(ORACLE.nearest(sum_to_odd(f64::from(alpha) * x.to_f64(), y.to_f64())))
    }

    #[test]
    fn axpy() {
        let mut pairs = pairs();
        pairs.truncate(40_000);
        pairs.extend(all_codes().map(|code| [code, code.wrapping_mul(0x8001) & 0x8003].map(T::from_bits)));
        let half_step = T::EPSILON.to_f32() / 2.0;
        let near_ties = [1.0 + half_step, (1.0 + half_step).next_up(), half_step.next_up(), half_step.next_down(), 1.5f32.next_down()];
        let others = [0.0, -0.0, 1.0, 1.5, -0.5, 0.9, 1e-3, 1e-30, 1e-42, 3e38, 70000.0, f32::INFINITY, f32::NAN];
        let nans = [0x7fff_ffff, 0xffff_ffff, 0x7fff_8000, 0x7f80_0001].map(f32::from_bits);
        for alpha in near_ties.into_iter().chain(others).chain(nans) {
            let scalar = |[x, y]: [T; 2], _| exact_axpy(alpha, x, y);
            check_values(&format!("axpy by {alpha:e}"), &pairs, Nan::Any, &scalar, &|level, [x, y], out| level.axpy(alpha, x, y, out));
        }
        for alpha in [1.5, 1.0 + half_step] {
            check("axpy_in_place", &pairs, Nan::Any, &|[x, y], _| exact_axpy(alpha, x, y), &|level, [x, y], out| {
                out.copy_from_slice(y);
                level.axpy_in_place(alpha, x, out);
            });
        }
    }

    #[test]
    fn scale() {
        let values: Vec<_> = all_codes().map(|code| [T::from_bits(code)]).collect();
        let past_a_tie = (1.0 + T::EPSILON.to_f32() / 2.0).next_up();
        for alpha in [0.0, -0.0, 1.5, past_a_tie, 1.5f32.next_down(), -1e-3, 1e-42, 3e38, f32::INFINITY, f32::NAN] {
            let exact = |[x]: [T; 1], _| T::from_bits(ORACLE.nearest(f64::from(alpha) * x.to_f64()));
            check_values(&format!("scale by {alpha:e}"), &values, Nan::Any, &exact, &|level, [x], out| level.scale(alpha, x, out));
        }
        check("scale_in_place", &values, Nan::Any, &|[x], _| T::from_f64(f64::from(0.3f32) * x.to_f64()), &|level, [x], out| {
            out.copy_from_slice(x);
            level.scale_in_place(0.3, out);
        });
    }

    #[test]
    fn math_functions() {
        let values = &values();
        both_forms!(check, values, Any, tanh tanh_in_place(x) = x.tanh());
        both_forms!(check, values, Any, sin sin_in_place(x) = x.sin());
        both_forms!(check_values, values, Any, ln_gamma ln_gamma_in_place(x) = x.ln_gamma().0);
        macro_rules! each {
            ($($name:ident $in_place:ident),*) => {$(
                both_forms!(check_values, values, Any, $name $in_place(x) = x.$name());
            )*};
        }
        each!(
            exp exp_in_place, exp2 exp2_in_place, exp10 exp10_in_place, exp_m1 exp_m1_in_place, ln ln_in_place,
            log2 log2_in_place, log10 log10_in_place, ln_1p ln_1p_in_place, cbrt cbrt_in_place, rsqrt rsqrt_in_place,
            cos cos_in_place, tan tan_in_place, asin asin_in_place, acos acos_in_place,
            atan atan_in_place, sinh sinh_in_place, cosh cosh_in_place, asinh asinh_in_place, acosh acosh_in_place,
            atanh atanh_in_place, erf erf_in_place, erfc erfc_in_place, gamma gamma_in_place,
            sigmoid sigmoid_in_place, silu silu_in_place, gelu gelu_in_place, gelu_tanh gelu_tanh_in_place,
            softplus softplus_in_place, recip recip_in_place, floor floor_in_place, ceil ceil_in_place,
            round round_in_place, round_ties_even round_ties_even_in_place, trunc trunc_in_place,
            fract fract_in_place, signum signum_in_place, to_degrees to_degrees_in_place, to_radians to_radians_in_place
        );
    }

    #[test]
    #[cfg_attr(panic = "abort", ignore = "panics cannot be caught")]
    fn unequal_lengths_panic_with_both_before_anything_is_written() {
        let (three, five) = (&[T::ONE; 3], &[T::ONE; 5]);
        type Call<'a> = &'a dyn Fn(&mut [T]);
        let calls: [Call; 9] = [
            &|out| slice::add(three, five, out),
            &|out| slice::add(five, three, out),
            &|out| slice::add(three, three, out),
            &|out| slice::mul_in_place(out, three),
            &|out| slice::mul_add(five, five, three, out),
            &|out| slice::axpy_in_place(0.3, three, out),
            &|out| slice::convert(&[1.0f32; 3], out),
            &|out| slice::exp(three, out),
            &|out| _ = slice::dot(three, out),
        ];
        for call in calls {
            let mut out = [T::PI; 5];
            let panic = catch_unwind(AssertUnwindSafe(|| call(&mut out))).unwrap_err();
            assert_eq!(panic.downcast_ref::<String>().unwrap(), "slices differ in length: 3 and 5");
            assert_eq!(out, [T::PI; 5]);
        }
    }
}

#[test]
fn f32_kernels() {
    let mut rng = rng();
    let values: &Vec<_> = &all_codes()
        .flat_map(|high| {
            [0, rng.u16(..)].map(|low| [f32::from_bits(u32::from(high) << 16 | u32::from(low))])
        })
        .collect();
    both_forms!(check, values, Exact, abs abs_in_place(x) = x.abs());
    both_forms!(check, values, Exact, neg neg_in_place(x) = -x);
    both_forms!(check, values, Any, square square_in_place(x) = x * x);
    both_forms!(check, values, Exact, relu relu_in_place(x) = if x <= 0.0 { 0.0 } else { x });
}

#[test]
fn i8_relu() {
    let values: &Vec<_> = &(i8::MIN..=i8::MAX).map(|x| [x]).collect();
    both_forms!(check, values, Exact, relu relu_in_place(x) = x.max(0));
}
