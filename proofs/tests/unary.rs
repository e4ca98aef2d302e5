//! Every input of every function of one argument, against MPFR.

use demifloat::{bf16, f16};
use demifloat_proofs::{BF16, F16, Grid, Interval, unary};
use rug::Float;

fn check(grid: &Grid, actual: impl Fn(u16) -> u16, truth: impl Fn(&Interval) -> Interval) {
    let wrong: Vec<_> = (0..=u16::MAX)
        .filter_map(|code| {
            let expected = grid.round(|bits| truth(&Interval::point(grid.value(code), bits)));
            // The second call finds the result remembered.
            let results = [actual(code), actual(code)];
            let holds = results.iter().all(|&result| grid.same(result, expected));
            (!holds).then(|| format!("{code:#06x} gives {results:04x?}, not {expected:04x}"))
        })
        .collect();
    let examples = &wrong[..wrong.len().min(8)];
    assert!(wrong.is_empty(), "{} wrong for {}: {examples:#?}", wrong.len(), grid.name);
}

macro_rules! prove {
    ($name:ident, |$x:ident| $actual:expr, $truth:expr) => {
        #[test]
        fn $name() {
            check(&F16, |code| { let $x = f16::from_bits(code); $actual.to_bits() }, $truth);
            check(&BF16, |code| { let $x = bf16::from_bits(code); $actual.to_bits() }, $truth);
        }
    };
    (in MPFR: $($name:ident $mpfr:ident),*) => {
        $(prove!($name, |x| x.$name(), |x| x.map(Float::$mpfr));)*
    };
    (composed: $($name:ident),*) => {$(prove!($name, |x| x.$name(), unary::$name);)*};
}

prove!(in MPFR:
    sqrt sqrt_round, cbrt cbrt_round, recip recip_round, square square_round,
    exp exp_round, exp2 exp2_round, exp10 exp10_round, exp_m1 exp_m1_round,
    ln ln_round, log2 log2_round, log10 log10_round, ln_1p ln_1p_round,
    sin sin_round, cos cos_round, tan tan_round, asin asin_round, acos acos_round, atan atan_round,
    sinh sinh_round, cosh cosh_round, tanh tanh_round,
    asinh asinh_round, acosh acosh_round, atanh atanh_round,
    erf erf_round, erfc erfc_round, gamma gamma_round
);
prove!(composed: rsqrt, sigmoid, silu, gelu, gelu_tanh, softplus, to_degrees, to_radians);
prove!(ln_gamma, |x| x.ln_gamma().0, unary::ln_gamma);

#[test]
fn the_sign_of_gamma() {
    for code in 0..=u16::MAX {
        let signs = [f16::from_bits(code).ln_gamma().1, bf16::from_bits(code).ln_gamma().1];
        for (x, sign) in [F16.value(code), BF16.value(code)].into_iter().zip(signs) {
            let gamma = Float::with_val(12, x).gamma();
            assert_eq!(
                sign,
                if !gamma.is_nan() && gamma.is_sign_negative() { -1 } else { 1 },
                "{x}"
            );
        }
    }
}

#[test]
#[should_panic = "wrong for f16"]
fn a_second_rounding_is_caught() {
    let through_f32 = |code| f16::from_f32(f16::from_bits(code).to_f32().exp()).to_bits();
    check(&F16, through_f32, |x| x.map(Float::exp_round));
}
