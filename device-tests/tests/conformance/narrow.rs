//! Users' kernels and slices in FP8, FP6 and FP4.

use demifloat::{DemiFloat, f4e2m1, f6e2m3, f6e3m2, f8e4m3fn, f8e4m3fnuz, f8e5m2, f8e5m2fnuz};
use demifloat_parity::conformance::{
    Cause, Coverage, Expected, Float, Profile, assert_slices, compare_slices,
};
use demifloat_parity::{Element, Op, Operands};

use crate::command::Folder;
use crate::fake::{Fake, Function, findings};

fn values<T: DemiFloat<Bits = u8>>(operands: Operands) -> [T; 3] {
    operands.map(|bits| T::from_bits(bits as u8))
}

fn assert_exact_on_all(format: Element, op: Op, function: Function) {
    let report = Fake::new(function).check(&Expected::op(format, op), Profile::Exact).unwrap();
    assert!(report.passed(), "{report}");
    assert_eq!(report.runs[0].rows[0].coverage, Coverage::All);
    assert_eq!(findings(&report).checked, 1 << (format.code_bits() as usize * op.arity()));
}

/// The reference is written apart from `demifloat`, so each holds the other to the format's rules.
fn agrees<T: DemiFloat<Bits = u8> + Float>() {
    let operators: [(Op, Function); 4] = [
        (Op::Add, |x| Ok((values::<T>(x)[0] + values(x)[1]).pattern())),
        (Op::Sub, |x| Ok((values::<T>(x)[0] - values(x)[1]).pattern())),
        (Op::Mul, |x| Ok((values::<T>(x)[0] * values(x)[1]).pattern())),
        (Op::Neg, |x| Ok((-values::<T>(x)[0]).pattern())),
    ];
    for (op, function) in operators {
        assert_exact_on_all(T::ELEMENT, op, function);
    }
    let wide: Vec<_> = (0..=u16::MAX).map(|top| f32::from_bits(u32::from(top) << 16)).collect();
    assert_slices(&Vec::from_iter(wide.iter().map(|&x| T::from_f32(x))), &wide, Profile::Exact);
}

#[test]
fn the_reference_agrees_with_every_type() {
    agrees::<f8e4m3fn>();
    agrees::<f8e5m2>();
    agrees::<f8e4m3fnuz>();
    agrees::<f8e5m2fnuz>();
    agrees::<f6e2m3>();
    agrees::<f6e3m2>();
    agrees::<f4e2m1>();
    assert_exact_on_all(Element::F8e4m3fnuz, Op::Div, |x| {
        Ok((values::<f8e4m3fnuz>(x)[0] / values::<f8e4m3fnuz>(x)[1]).pattern())
    });
    assert_exact_on_all(Element::F6e3m2, Op::Fma, |x| {
        let [a, b, c] = values::<f6e3m2>(x);
        Ok(a.mul_add(b, c).pattern())
    });
}

#[test]
fn a_conversion_is_held_to_its_way_to_overflow() {
    let device = Fake::new(|[a, ..]| Ok(f8e4m3fn::from_f32(f32::from_bits(a)).pattern()));
    let check = |op| device.check(&Expected::op(Element::F8e4m3fn, op), Profile::Exact).unwrap();
    assert!(check(Op::FromF32).passed() && check(Op::FromF32Saturating).passed());
    assert_eq!(findings(&check(Op::FromF32OrNan)).main_cause(), Some(Cause::NanLost));
}

#[test]
fn an_error_beyond_the_range_is_measured_from_the_largest_number() {
    let actual = [f8e4m3fn::from_f32(416.0)];
    let report = compare_slices(&actual, &[1e9], &Profile::Exact.into()).unwrap();
    assert_eq!(findings(&report).ulps, Some([-1.0; 2]));
}

#[test]
fn a_bit_above_a_code_is_caught() {
    let device = Fake::new(|[a, ..]| Ok(if a == 3 { 0x1b } else { a ^ 8 }));
    let report = device.check(&Expected::op(Element::F4e2m1, Op::Neg), Profile::Exact).unwrap();
    let found = findings(&report);
    assert_eq!((found.different, found.main_cause()), (1, Some(Cause::UpperBits)), "{report}");
    assert!(report.to_html().contains("0x1b (more than 4 bits)"));
}

#[test]
fn the_command_takes_narrow_formats_and_names_what_they_lack() {
    let product = b"fn op(a: u32, b: u32) -> u32 {
        let size = f4e2m1_to_f32(a & 7u) * f4e2m1_to_f32(b & 7u);
        return (f4e2m1_from_f32(size) & 7u) | ((a ^ b) & 8u);
    }";
    let folder = Folder::with(&[("k.wgsl", product)]);
    for (arguments, status, part) in [
        ("kernel k.wgsl --op mul --format f4e2m1 --json old.json", 0, "over 256 inputs"),
        ("kernel k.wgsl --op mul --format f4e2m1 --json new.json", 0, "PASS"),
        ("compare old.json new.json", 0, "changed"),
        ("kernel k.wgsl --op add --format f4e2m1", 1, "breaks exact"),
        ("kernel k.wgsl --op div --format f4e2m1", 2, "f4e2m1 has no NaN, so it has no div"),
        ("kernel k.wgsl --op mul --format f4e2m1 --input 0x10,0x1", 2, "of 4 bits"),
        ("kernel k.wgsl --op mul --format e8m0", 2, "not e8m0"),
        ("survey --format f8e4m3fnuz", 2, "WGSL has no float narrower than f16"),
    ] {
        folder.expect(arguments, status, part);
    }
}
