//! What the shader library promises beyond the suites' results.

use demifloat::wgsl::SOURCE;
use demifloat_parity::device::{Entry, Inventory, Language, Source};
use demifloat_parity::{Batch, Element, Operands, Signature};

const FORMATS: [Element; 2] = [Element::Bf16, Element::F16];

/// All 32 bits of `expression`, over `a` and `b`, with this text as the library.
fn evaluate(library: &str, expression: &str, inputs: &[Operands]) -> Vec<u32> {
    let mut devices = Inventory::discover().all().unwrap();
    devices.retain(|device| device.info().language == Language::Wgsl);
    let device = devices.first().expect("this test needs a Vulkan, Metal or DX12 driver");
    let signature = Signature { input: Element::F32, arity: 2, output: Element::F32 };
    let head = Entry::op(signature).declaration(Language::Wgsl);
    let text = format!("{head} {{ return {expression}; }}{library}");
    let program = device.compile_op(&Source::new("test", Language::Wgsl, text), signature).unwrap();
    let mut results = Vec::new();
    let mut read = |bytes: &[u8]| results = bytemuck::cast_slice(bytes)[..inputs.len()].to_vec();
    program.run(&Batch::Listed(inputs.to_vec()), &mut read).unwrap();
    results
}

fn random_pairs(count: usize) -> Vec<Operands> {
    let mut rng = fastrand::Rng::with_seed(0);
    (0..count).map(|_| [rng.u32(..), rng.u32(..), 0]).collect()
}

/// Users pass halves of packed words without masking them.
#[test]
fn high_bits_are_ignored_and_none_are_returned() {
    let calls = "sqrt(@);square(@);abs(@);neg(@);relu(@);add(@, #);sub(@, #);mul(@, #);div(@, #);\
        max(@, #);min(@, #);maximum(@, #);minimum(@, #);fma(@, #, @);clamp(@, #, #)";
    for format in FORMATS {
        let stray_bits = |call: &str| {
            let with = |a, b| format!("{format}_{}", call.replace('@', a).replace('#', b));
            format!("({} ^ ({} & 0xffffu))", with("a", "b"), with("a & 0xffffu", "b & 0xffffu"))
        };
        let expression = calls.split(';').map(stray_bits).collect::<Vec<_>>().join(" | ");
        assert!(evaluate(SOURCE, &expression, &random_pairs(50_000)).iter().all(|&bits| bits == 0));
    }
}

#[test]
fn normal_numbers_survive_the_f32_wrappers() {
    for format in FORMATS {
        let is_normal = |bits: u32| (format.value(bits & 0xffff) as f32).is_normal();
        let mut inputs = random_pairs(200_000);
        inputs.retain(|&[pair, ..]| is_normal(pair) && is_normal(pair >> 16));
        let swapped = format!("{format}x2_from_f32({format}x2_to_f32(a).yx)");
        let expected = inputs.iter().map(|&[pair, ..]| pair.rotate_left(16));
        assert!(evaluate(SOURCE, &swapped, &inputs).into_iter().eq(expected));
    }
}

/// A driver uses little of what WGSL allows. This moves each inexact f32 result as far as it may.
#[test]
fn results_do_not_depend_on_how_a_device_rounds() {
    let nudge = "fn nudge(x: f32, ulps: i32, inexact: bool) -> f32 {
        return bitcast<f32>(bitcast<i32>(x) + select(0, ulps, inexact));
    }
    fn far_apart(x: f32, y: f32) -> bool {
        return min(x, y) > 0.0 && min(x, y) * 16384.0 < max(x, y);
    }";
    let far_apart = "far_apart(demi_magnitude(f, a), demi_magnitude(f, b))";
    let inexact_steps = [
        ("add(a, b)", "demi_value(f, a) + demi_value(f, b)", 1, far_apart),
        ("div(a, b)", "x / y", 3, "x != 0.0"),
        ("sqrt(a)", "sqrt(f32(radicand))", 5, "true"),
    ];
    let inputs = random_pairs(1 << 20);
    for (call, step, ulps, inexact) in inexact_steps {
        assert_eq!(SOURCE.matches(step).count(), 1, "the library no longer has `{step}`");
        let both = format!("bf16_{call} | (f16_{call} << 16u)");
        let moved_by = |ulps: i32| {
            let library = SOURCE.replace(step, &format!("nudge({step}, {ulps}, {inexact})"));
            evaluate(&(library + nudge), &both, &inputs)
        };
        let unmoved = moved_by(0);
        assert!(moved_by(ulps) == unmoved && moved_by(-ulps) == unmoved, "{call}");
        assert!(moved_by(1 << 14) != unmoved, "{call} does not use `{step}`");
    }
}

/// A device that flushes subnormals has 2^-126 as the neighbour of zero.
#[test]
fn a_zero_dividend_gives_zero_whatever_the_estimate() {
    let library = SOURCE.replace("x / y", "select(x / y, 0x1p-126f, x == 0.0)");
    assert!(library != SOURCE, "the library no longer has `x / y`");
    // These divisors are positive and finite in both formats.
    let inputs: Vec<_> = (1..0x7c00).flat_map(|b| [[0, b, 0], [0x8000, b, 0]]).collect();
    let quotients = evaluate(&library, "bf16_div(a, b) | (f16_div(a, b) << 16u)", &inputs);
    assert!(quotients.into_iter().eq(inputs.iter().map(|&[zero, ..]| zero | zero << 16)));
}

/// The `narrow` suite runs the functions on four codes, and gives them no stray bits.
#[test]
fn a_narrow_function_is_a_lane_of_its_packed_form_and_ignores_high_bits() {
    use Element::*;
    for format in [F8e4m3fn, F8e5m2, F8e4m3fnuz, F8e5m2fnuz, F6e2m3, F6e3m2, F4e2m1] {
        let mut pairs = vec![
            ("@_to_f32_bits(a)", "@x4_to_f32_bits(a & #).x"),
            ("@_to_bf16(a)", "@x4_to_bf16(a & #).x"),
            ("@_to_f16(a)", "@x4_to_f16(a & #).x"),
            ("@_from_f32_bits(a)", "@x4_from_f32_bits(vec4(a, 0, 0, 0))"),
            ("@_from_bf16(a)", "@x4_from_bf16(vec2(a & 0xffffu, 0))"),
            ("@_from_f16(a)", "@x4_from_f16(vec2(a & 0xffffu, 0))"),
            // With bit 0 set and bit 2 clear, a code is neither zero, infinity nor NaN.
            ("@_from_f32(@_to_f32((a & ~4u) | 1u))", "((a & ~4u) | 1u) & #"),
            ("@x4_from_f32(@x4_to_f32((a & ~4u) | 1u)) & #", "((a & ~4u) | 1u) & #"),
        ];
        if format.code_bits() == 8 {
            pairs.extend([
                ("@_from_f32_bits_or_nan(a)", "@x4_from_f32_bits_or_nan(vec4(a, 0, 0, 0))"),
                ("@_from_f32_bits_saturating(a)", "@x4_from_f32_bits_saturating(vec4(a, 0, 0, 0))"),
            ]);
        }
        let differences: Vec<_> = pairs.iter().map(|(x, y)| format!("(({x}) ^ ({y}))")).collect();
        let mask = format!("{}u", (1 << format.code_bits()) - 1);
        let expression =
            differences.join(" | ").replace('@', &format.to_string()).replace('#', &mask);
        let results = evaluate(SOURCE, &expression, &random_pairs(50_000));
        assert!(results.iter().all(|&bits| bits == 0), "{format}");
    }
}

#[test]
fn normal_mxfp4_values_survive_the_f32_wrappers() {
    let value = |&[code, scale, _]: &Operands| Element::Mxfp4.value(scale << 8 | code & 0xf) as f32;
    let mut inputs = random_pairs(50_000);
    inputs.retain(|input| value(input).is_normal());
    for call in ["mxfp4_to_f32(a, b)", "mxfp4x4_to_f32(a << 8u, b).z"] {
        let results = evaluate(SOURCE, &format!("bitcast<u32>({call})"), &inputs);
        assert!(results.into_iter().eq(inputs.iter().map(|x| value(x).to_bits())), "{call}");
    }
}
