//! The functions of one argument that MPFR lacks, or defines otherwise, from their definitions.

use rug::Float;

use crate::Interval;

/// Far beyond every format, so that a function has its limit here.
fn finite(x: &Interval) -> Interval {
    x.map(|x, round| x.clamp_round(&-1e60, &1e60, round))
}

fn pi(x: &Interval) -> Interval {
    Interval::pi(x.ends()[0].prec())
}

/// `1 / (1 + exp(-x))`.
pub fn sigmoid(x: &Interval) -> Interval {
    x.negated().map(Float::exp_round).plus(&x.constant(1.0)).map(Float::recip_round)
}

/// `x * sigmoid(x)`.
pub fn silu(x: &Interval) -> Interval {
    finite(x).times(&sigmoid(x))
}

/// `x * (1 + gate) / 2`.
fn gated(x: &Interval, gate: &Interval) -> Interval {
    finite(x).times(&gate.plus(&x.constant(1.0))).over(&x.constant(2.0))
}

/// The gate is `erf(x / √2)`.
pub fn gelu(x: &Interval) -> Interval {
    gated(x, &x.over(&x.constant(2.0).map(Float::sqrt_round)).map(Float::erf_round))
}

/// The gate is `tanh(√(2/π) * (x + 0.044715 * x³))`.
pub fn gelu_tanh(x: &Interval) -> Interval {
    let cubic = x.times(x).times(x).times(&x.constant(44715.0)).over(&x.constant(1e6));
    let scale = x.constant(2.0).over(&pi(x)).map(Float::sqrt_round);
    gated(x, &scale.times(&x.plus(&cubic)).map(Float::tanh_round))
}

/// `ln(1 + exp(x))`.
pub fn softplus(x: &Interval) -> Interval {
    if *x.ends()[0] > 1000 {
        // `exp` would overflow even in MPFR.
        x.plus(&softplus(&x.negated()))
    } else {
        x.map(Float::exp_round).map(Float::ln_1p_round)
    }
}

/// `1 / sqrt(x)`. MPFR's own gives +∞ for -0, where IEEE 754 has -∞.
pub fn rsqrt(x: &Interval) -> Interval {
    x.map(Float::sqrt_round).map(Float::recip_round)
}

/// `x * 180 / π`.
pub fn to_degrees(x: &Interval) -> Interval {
    x.times(&x.constant(180.0)).over(&pi(x))
}

/// `x * π / 180`.
pub fn to_radians(x: &Interval) -> Interval {
    x.times(&pi(x)).over(&x.constant(180.0))
}

/// `ln |Γ(x)|`.
pub fn ln_gamma(x: &Interval) -> Interval {
    x.map(|x, round| x.ln_abs_gamma_round(round).1)
}
