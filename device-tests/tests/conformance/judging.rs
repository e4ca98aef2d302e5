//! Faults get the right class, and the right verdict under each profile.

use std::thread;

use anyhow::bail;
use demifloat::{Rounding, bf16, f16};
use demifloat_parity::Element::{Bf16, F16};
use demifloat_parity::conformance::{Cause, Coverage, Expected, Flush, Profile, Report, Settings};
use demifloat_parity::{Op, Operands};

use crate::fake::{Fake, Function, findings};

fn half(bits: u32) -> f16 {
    f16::from_bits(bits as u16)
}

fn product([a, b, _]: Operands) -> f16 {
    half(a) * half(b)
}

fn flush(bits: u32) -> u32 {
    if bits & 0x7c00 == 0 { bits & 0x8000 } else { bits }
}

fn bits(x: f16) -> u32 {
    x.to_bits().into()
}

fn rounded([a, b, _]: Operands, rounding: Rounding) -> u32 {
    bits(f16::from_f64_with(half(a).to_f64() * half(b).to_f64(), rounding))
}

fn multiply(function: Function, settings: impl Into<Settings>) -> Report {
    Fake::new(function).check(&Expected::op(F16, Op::Mul), settings).unwrap()
}

/// The named profiles that were met.
fn met(report: &Report) -> String {
    let profiles = [Profile::Exact, Profile::Relative, Profile::OpenCl, Profile::Wgsl];
    let met = profiles.into_iter().filter(|&profile| report.runs[0].meets(profile));
    met.map(|profile| profile.to_string()).collect::<Vec<_>>().join(" ")
}

const FLUSHES_INPUTS: Function = |x| Ok(bits(product(x.map(flush))));
const FLUSHES_RESULTS: Function = |x| Ok(flush(bits(product(x))));
const FLUSHES_BOTH: Function = |x| Ok(flush(bits(product(x.map(flush)))));

#[test]
fn each_fault_has_its_class_and_its_verdicts() {
    let faults: [(Function, _, _, _); 11] = [
        (|x| Ok(bits(product(x))), None, None, "exact 1/128 opencl wgsl"),
        (FLUSHES_INPUTS, Some(Cause::FlushedInput), Some(Flush::Inputs), "wgsl"),
        (FLUSHES_RESULTS, Some(Cause::FlushedResult), Some(Flush::Results), "wgsl"),
        (FLUSHES_BOTH, Some(Cause::FlushedResult), Some(Flush::Both), "wgsl"),
        (|x| Ok(rounded(x, Rounding::TowardZero)), Some(Cause::Truncation), None, "wgsl"),
        (|x| Ok(rounded(x, Rounding::TiesToAway)), Some(Cause::WrongTie), None, "wgsl"),
        (|x| Ok(bits(product(x).max(f16::NEG_INFINITY))), Some(Cause::NanLost), None, "wgsl"),
        (|x| Ok(bits(product(x) + f16::ZERO)), Some(Cause::SignOfZero), None, "1/128 wgsl"),
        (
            |x| Ok(bits(if product(x) == f16::ONE { f16::NAN } else { product(x) })),
            Some(Cause::NeedlessNan),
            None,
            "",
        ),
        (
            |x| Ok(bits((product(x) + product(x)) * half(0x3800))),
            Some(Cause::EarlyOverflow),
            None,
            "",
        ),
        (
            |x| Ok(bits(product(x)) ^ if product(x).is_normal() { 2 } else { 0 }),
            Some(Cause::Inaccuracy),
            None,
            "1/128",
        ),
    ];
    for (function, cause, flush, profiles) in faults {
        let report = multiply(function, Profile::Exact);
        let found = findings(&report);
        assert_eq!((found.main_cause(), found.flush), (cause, flush), "{report}");
        assert_eq!(met(&report), profiles, "{report}");
        assert_eq!(report.passed(), cause.is_none());
    }
}

#[test]
fn negation_cannot_tell_the_flushes_apart() {
    let device = Fake::new(|[a, ..]| Ok(flush(a) ^ 0x8000));
    let report = device.check(&Expected::op(F16, Op::Neg), Profile::Exact).unwrap();
    assert_eq!((findings(&report).flush, findings(&report).different), (Some(Flush::Either), 2046));
}

#[test]
fn rounding_twice_is_not_taken_for_flushing() {
    fn twice(x: Operands) -> u32 {
        let [a, b, c] = x.map(|bits| half(bits).to_f32());
        bits(f16::from_f32(a * b + c))
    }
    let check = |function| Fake::new(function).check(&Expected::op(F16, Op::Fma), Profile::Exact);
    let report = check(|x| Ok(twice(x))).unwrap();
    assert_eq!(findings(&report).flush, None);
    assert_ne!(findings(&report).main_cause(), Some(Cause::FlushedInput), "{report}");
    let report = check(|x| Ok(flush(twice(x.map(flush))))).unwrap();
    assert_eq!(findings(&report).flush, Some(Flush::Both), "{report}");
}

#[test]
fn flushing_passes_only_where_it_is_allowed() {
    let allowing = |profile: Profile| Settings { allow_flush: true, ..profile.into() };
    for profile in [Profile::OpenCl, Profile::Ulps(0.0)] {
        for function in [FLUSHES_INPUTS, FLUSHES_RESULTS, FLUSHES_BOTH] {
            assert!(!multiply(function, profile).passed());
            let report = multiply(function, allowing(profile));
            assert!(report.passed(), "{report}");
        }
        let also_small_normals: Function =
            |x| Ok(if bits(product(x)) == 0x0401 { 0 } else { bits(product(x)) });
        assert!(!multiply(also_small_normals, allowing(profile)).passed());
    }
    let refused =
        Fake::new(FLUSHES_BOTH).check(&Expected::op(F16, Op::Mul), allowing(Profile::Exact));
    assert!(refused.unwrap_err().to_string().contains("never allows flushing"));
}

#[test]
fn zero_may_stand_for_a_normal_number_that_the_limit_can_make_subnormal() {
    let passes = |input: u32| {
        let settings =
            Settings { allow_flush: true, input: vec![input], ..Profile::Ulps(2.0).into() };
        Fake::new(|_| Ok(0)).check(&Expected::op(F16, Op::Abs), settings).unwrap().passed()
    };
    assert!(passes(0x0401) && !passes(0x0402));
}

#[test]
fn a_subnormal_operand_excuses_only_what_either_zero_gives() {
    let passes = |function| {
        let input = vec![0x0400, 0x8200];
        let settings = Settings { allow_flush: true, input, ..Profile::OpenCl.into() };
        Fake::new(function).check(&Expected::op(F16, Op::Div), settings).unwrap().passed()
    };
    assert!(passes(|_| Ok(0xfc00)) && passes(|_| Ok(0x7c00)) && !passes(|_| Ok(0x3c00)));
}

#[test]
fn a_ulp_limit_is_inclusive_and_measures_from_the_unrounded_result() {
    // The root of 2 is 1448.155 units of 1/1024, and that of 9 is 1536 units of 1/512.
    let device = Fake::new(|[a, ..]| match a {
        0x4000 => Ok(0x3c00 + 1447 - 1024),
        0x4880 => Ok(0x4202),
        _ => Ok(bits(half(a).sqrt())),
    });
    let check = |profile| device.check(&Expected::op(F16, Op::Sqrt), profile).unwrap();
    for (profile, violations) in
        [(Profile::Ulps(2.0), 0), (Profile::Ulps(1.15), 2), (Profile::OpenCl, 1)]
    {
        let report = check(profile);
        assert_eq!(findings(&report).violations_of(profile).unwrap().count, violations);
        assert_eq!(report.passed(), violations == 0);
        let [low, high] = findings(&report).ulps.unwrap();
        assert!((low + 1.155).abs() < 0.001 && high == 2.0, "{report}");
    }
}

#[test]
fn a_directed_conversion_is_held_to_its_direction() {
    let device = Fake::new(|[a, ..]| {
        Ok(bf16::from_f32_with(f32::from_bits(a), Rounding::TowardPositive).to_bits().into())
    });
    let passes = |op| device.check(&Expected::op(Bf16, op), Profile::Ulps(0.0)).unwrap().passed();
    assert!(passes(Op::FromF32TowardPositive));
    assert!(!passes(Op::FromF32TowardNegative) && !passes(Op::FromF32));
}

#[test]
fn a_profile_with_no_limit_never_passes() {
    let device = Fake::new(|[a, ..]| Ok(a));
    for expected in [Expected::op(F16, Op::Erf), Expected::closure(F16, |[a]| a)] {
        let error = device.check(&expected, Profile::Wgsl).unwrap_err();
        assert!(error.to_string().contains("has no limit"), "{error}");
        assert!(!device.check(&expected, Profile::Exact).unwrap().runs[0].meets(Profile::Wgsl));
    }
}

/// A shard stands for the whole, which would take minutes here.
#[test]
fn a_gpu_sees_every_pair_and_a_software_adapter_says_that_it_sampled() {
    let mut device = Fake::new(|x| Ok(bits(product(x)) ^ u32::from(x[..2] == [0x1234, 0xc567])));
    let expected = Expected::op(F16, Op::Mul);
    let report = device.check(&expected, Profile::Exact).unwrap();
    assert!(report.passed() && report.to_string().contains("tried only a sample"), "{report}");

    device.info.software = false;
    let launch = 0xc567_1234_u32 / 2_000_003;
    let shard = format!("{}/1000", launch % 1000 + 1).parse().ok();
    let report = device.check(&expected, Settings { shard, ..Settings::default() }).unwrap();
    assert_eq!(report.runs[0].rows[0].coverage, Coverage::Shard);
    assert_eq!(findings(&report).different, 1);
    assert!(report.to_string().contains("0x1234,0xc567"), "{report}");
}

#[test]
fn a_stride_thins_pairs_but_not_the_inputs_of_a_unary_kernel() {
    let device = Fake::new(|[a, ..]| Ok(a));
    let checked = |op, exhaustive, stride| {
        let settings = Settings { exhaustive, stride, ..Settings::default() };
        findings(&device.check(&Expected::op(F16, op), settings).unwrap()).checked
    };
    assert_eq!(checked(Op::Abs, false, 127), 65_536);
    assert_eq!(checked(Op::Add, true, 1 << 16), 40 * 40 + 65_536);
    assert!(checked(Op::Add, false, 127) < checked(Op::Add, false, 1) / 50);
}

#[test]
fn a_kernel_or_compiler_that_never_ends_is_an_error() {
    fn hang() -> ! {
        loop {
            thread::park();
        }
    }
    let error = |device: &Fake| {
        let settings = Settings { time_limit: 1, ..Settings::default() };
        device.check(&Expected::op(F16, Op::Neg), settings).unwrap_err().to_string()
    };
    let mut device = Fake::new(|_| hang());
    assert_eq!(error(&device), "fake:0 f16 mine.wgsl: the kernel did not finish within 1s");
    device.on_compile = || hang();
    assert_eq!(error(&device), "fake:0 mine.wgsl: the compiler did not finish within 5s");
}

#[test]
fn a_device_lost_on_the_way_is_an_error() {
    let device = Fake::new(|[_, b, _]| if b < 100 { Ok(0) } else { bail!("the device was lost") });
    let settings = Settings { exhaustive: true, ..Settings::default() };
    let error = device.check(&Expected::op(F16, Op::Less), settings).unwrap_err();
    assert!(format!("{error:#}").contains("the device was lost"), "{error:#}");
}

#[test]
fn running_out_of_device_memory_is_an_error_that_names_the_kernel() {
    let device = Fake::new(|_| bail!("out of memory"));
    let error = device.check(&Expected::op(F16, Op::Neg), Profile::Exact).unwrap_err();
    assert_eq!(format!("{error:#}"), "fake:0 f16 mine.wgsl: out of memory");
}

#[test]
#[should_panic(expected = "the closure's own message")]
fn a_panic_in_a_closure_reaches_the_caller() {
    let expected = Expected::closure(F16, |[_]| panic!("the closure's own message"));
    Fake::new(|_| Ok(0)).check(&expected, Profile::Exact).ok();
}

#[test]
fn one_word_with_upper_bits_breaks_every_profile() {
    // The product is NaN, and the input is far from the start of a launch.
    let stray: Function = |x| Ok(bits(product(x)) | u32::from(x[..2] == [0x7e00, 9]) << 16);
    let shard = "1/1000".parse().ok();
    let report = multiply(stray, Settings { exhaustive: true, shard, ..Settings::default() });
    let found = findings(&report);
    assert_eq!((found.different, found.main_cause()), (1, Some(Cause::UpperBits)), "{report}");
    assert_eq!(met(&report), "");
}

#[test]
fn opencl_judges_only_the_operations_of_its_table() {
    let is_judged = |op| {
        let settings = Settings { stride: 1000, ..Settings::default() };
        let report = Fake::new(|_| Ok(0)).check(&Expected::op(F16, op), settings).unwrap();
        findings(&report).violations_of(Profile::OpenCl).is_some()
    };
    for op in [Op::Clamp, Op::Step, Op::Saturate, Op::Sign, Op::Relu, Op::Fract, Op::Degrees] {
        assert!(!is_judged(op), "{op}");
    }
    for op in [
        Op::AddAssign,
        Op::Modf,
        Op::LessOrEqual,
        Op::Recip,
        Op::Tan,
        Op::Div,
        Op::Exp,
        Op::Sin,
        Op::Sinh,
        Op::Erf,
    ] {
        assert!(is_judged(op), "{op}");
    }
}

#[test]
fn cancellation_is_not_taken_for_flushing() {
    let flush_of = |function| {
        let report = Fake::new(function).check(&Expected::op(F16, Op::Sinh), Profile::Exact);
        findings(&report.unwrap()).flush
    };
    assert_eq!(
        flush_of(|[a, ..]| Ok(bits((half(a).exp() - (-half(a)).exp()) / half(0x4000)))),
        None
    );
    assert_eq!(flush_of(|[a, ..]| Ok(bits(half(flush(a)).sinh()))), Some(Flush::Either));
}

#[test]
fn a_flushed_division_is_blamed_on_the_reciprocal_only_where_that_fits() {
    let device = Fake::new(|[a, b, _]| Ok(bits(half(flush(a)) / half(flush(b)))));
    for (input, cause) in [
        ([0x0001, 0x0000], Cause::FlushedInput),
        ([0x0001, 0x0002], Cause::FlushedInput),
        ([0x0400, 0x0200], Cause::FlushedInput),
        ([0x0400, 0x0002], Cause::EarlyOverflow),
        ([0x0000, 0x0002], Cause::NeedlessNan),
    ] {
        let settings = Settings { input: input.into(), ..Settings::default() };
        let report = device.check(&Expected::op(F16, Op::Div), settings).unwrap();
        assert_eq!(findings(&report).count_of(cause), 1, "{report}");
    }
}

#[test]
fn an_infinity_is_early_only_in_place_of_a_number() {
    let report =
        multiply(|_| Ok(0xfc00), Settings { input: vec![0x7c00, 0x3c00], ..Settings::default() });
    assert_eq!(findings(&report).main_cause(), Some(Cause::Inaccuracy), "{report}");
}

#[test]
fn an_f32_operand_is_measured_from_its_value() {
    // 3.01171875 lies three quarters of the way from 3 to the next bf16.
    let settings = Settings { input: vec![0x4040_c000], ..Settings::default() };
    let report = Fake::new(|[a, ..]| Ok(a >> 16)).check(&Expected::op(Bf16, Op::FromF32), settings);
    assert_eq!(findings(&report.unwrap()).ulps, Some([-0.75; 2]));
}

#[test]
fn upper_bits_show_among_results_of_zero() {
    let zero = Expected::closure(F16, |[_, _]| 0.0);
    let report = Fake::new(|_| Ok(1 << 16)).check(&zero, Profile::Exact).unwrap();
    assert_eq!(findings(&report).count_of(Cause::UpperBits), findings(&report).checked);
}

#[test]
fn subnormals_that_are_kept_anywhere_rule_flushing_out() {
    let device = Fake::new(|[a, ..]| Ok(if a < 0x8000 { flush(a) } else { a & 0x7fff }));
    let report = device.check(&Expected::op(F16, Op::Abs), Profile::Exact).unwrap();
    assert_eq!((findings(&report).flush, findings(&report).different), (None, 1023));
}
