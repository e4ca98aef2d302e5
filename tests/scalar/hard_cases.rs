//! Inputs that other libraries get wrong. The results were worked out with exact fractions.

use demifloat::{bf16, f16, slice};

#[test]
fn one_rounding_from_f64() {
    assert_eq!(f16::from_f64(65519.999).to_bits(), 0x7bff);
    assert_eq!(f16::from_f64(2047.4999999850988).to_bits(), 0x67ff);
    assert_eq!(bf16::from_f64(257.0001).to_bits(), 0x4381);
}

#[test]
fn one_rounding_in_a_constant() {
    const X: f16 = f16::from_f64(1.0 + 1.0 / 2048.0 + 1.0 / 4194304.0);
    assert_eq!(X.to_bits(), 0x3c01);
}

#[test]
fn one_rounding_from_text() {
    assert_eq!("1025.49995".parse().map(f16::to_f32), Ok(1025.0));
    assert_eq!("2049.000000000000000000001".parse().map(f16::to_f32), Ok(2050.0));
}

#[test]
fn one_rounding_from_an_integer() {
    assert_eq!(bf16::from_i32(16842753).to_bits(), 0x4b81);
}

#[test]
fn one_rounding_in_mul_add() {
    for (inputs, bits) in
        [([7.0, 37.0, -1e-10], 0x4381), ([1.5, 1.0078125, -(0.5f64.powi(100))], 0x3fc1)]
    {
        let [a, b, c] = inputs.map(bf16::from_f64);
        assert_eq!(a.mul_add(b, c).to_bits(), bits);
    }
}

#[test]
fn one_rounding_in_math() {
    assert_eq!(f16::from_bits(0x1f79).exp().to_bits(), 0x3c07);
    assert_eq!(bf16::from_bits(0x0001).silu().to_bits(), 0x0001);
}

#[test]
fn nan_and_subnormals_are_kept() {
    assert!(bf16::from_f32(f32::from_bits(0x7f80_0001)).is_nan());
    assert_eq!((bf16::from_bits(0x8134) + bf16::from_bits(0x016d)).to_bits(), 0x0072);
}

#[test]
fn accumulators_are_wide() {
    assert_eq!([f16::ONE; 4096].iter().sum::<f16>().to_f32(), 4096.0);
    assert_eq!(slice::mean(&[f16::from_f32(1000.0); 1000]), 1000.0);
}

#[test]
fn digits_do_not_mislead() {
    assert_eq!(format!("{:.2e}", f16::PI), "3.14e0");
    assert_eq!(
        format!("{} {} {}", f16::from_f32(0.1), f16::MAX, bf16::from_f32(1000.0)),
        "0.1 65504 1000"
    );
}
