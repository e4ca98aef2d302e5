use demifloat::f16;

use super::*;
use Element::{Bf16, F16, F32};

/// The last result allowed and the first refused, worked out on paper from the specification.
#[test]
fn bounds_end_where_the_specification_says() {
    let (unit, tiny) = (power_of_two(-10), power_of_two(-24));
    for (format, op, operands, allowed, refused) in [
        (F16, Op::Add, [2048.0, 0.5, 0.0], 2050.0, 2052.0),
        (F16, Op::Add, [2048.0, 2.0, 0.0], 2050.0, 2048.0),
        (F16, Op::Mul, [16.0 * tiny, 2.0, 0.0], 0.0, -tiny),
        (F16, Op::Div, [3.0, 2.0, 0.0], 1.5 + 2.0 * unit, 1.5 + 3.0 * unit),
        // e^3 is 1285.47 units of 1/64, and may be off by 7.
        (F16, Op::Exp, [3.0, 0.0, 0.0], 1292.0 / 64.0, 1293.0 / 64.0),
        (F16, Op::Log2, [2.0, 0.0, 0.0], 1.0 + 8.0 * unit, 1.0 + 9.0 * unit),
        (F16, Op::Log2, [8.0, 0.0, 0.0], 3.0 + 6.0 * unit, 3.0 + 8.0 * unit),
        (F16, Op::Sin, [0.0; 3], 8.0 * unit, 9.0 * unit),
        // The product 2049 may become 2050 before 2048 is taken from it.
        (F16, Op::Fma, [683.0, 3.0, -2048.0], 2.0, 3.0),
        (F16, Op::FromF32, [2049.5, 0.0, 0.0], 2048.0, 2047.0),
        // 2.5 units of f32 leave only the neighbours in bf16.
        (Bf16, Op::Div, [1000.0, 3.0, 0.0], 332.0, 330.0),
        (Bf16, Op::Add, [256.0, power_of_two(-100), 0.0], 258.0, 255.0),
    ] {
        let bounds = Bounds::of(Kernel { format, op }, false).unwrap();
        assert!(bounds.allow(operands, allowed), "{op} {operands:?}");
        assert!(!bounds.allow(operands, refused), "{op} {operands:?}");
        assert!(!bounds.allow(operands, f64::NAN), "{op} {operands:?}");
    }
}

#[test]
fn there_is_no_bound_outside_the_ranges() {
    for (op, inside, outside) in [
        (Op::Div, [1.0, 16384.0], [1.0, 16400.0]),
        (Op::Div, [0.001, power_of_two(-14)], [0.001, power_of_two(-15)]),
        (Op::Cos, [3.140625, 0.0], [3.142578125, 0.0]),
        (Op::Mul, [255.0, 255.0], [256.0, 256.0]),
        (Op::Max, [1.0, 2.0], [1.0, f64::INFINITY]),
        (Op::Pow, [2.0, 2.0], [-2.0, 2.0]),
        (Op::Div, [1.0, -16384.0], [1.0, -16400.0]),
        (Op::Div, [0.001, -power_of_two(-14)], [0.001, -power_of_two(-15)]),
        (Op::Mul, [-65504.0, 1.0], [-256.0, 256.0]),
        (Op::Atan2, [1.0, 1.0], [power_of_two(-15), 1.0]),
        (Op::Atan2, [1.0, 16384.0], [1.0, 16400.0]),
        (Op::Frexp, [1.0, 0.0], [power_of_two(-15), 0.0]),
        (Op::Ldexp, [0.25, 16.0], [0.25, 17.0]),
        (Op::Tanh, [10.0, 0.0], [12.0, 0.0]),
    ] {
        let bounds = Bounds::of(Kernel { format: F16, op }, false).unwrap();
        let [inside, outside] = [inside, outside].map(|[a, b]| bounds.allow([a, b, 0.0], -77.0));
        assert!(!inside && outside, "{op}");
    }
}

/// The least and the greatest result, in f16 and in f32, from interval arithmetic in NumPy.
#[test]
fn each_formula_has_the_span_of_its_steps() {
    use Op::*;
    let rows: [(_, _, _, [f32; 2]); _] = [
        (Div, [-7.0, -3.0], [2.33, 2.338], [2.3333325, 2.333334]),
        (Recip, [3.0, 0.0], [0.3328, 0.3337], [0.33333325, 0.33333343]),
        (Fmod, [9.0, 3.0], [0.0, 3.0], [0.0, 3.0]),
        (Fract, [-0.0001220703125, 0.0], [0.9995, 1.0], [0.9998779, 0.9998779]),
        (Degrees, [3.0, 0.0], [171.8, 172.0], [171.88733, 171.88734]),
        (Sqrt, [7.0, 0.0], [2.639, 2.652], [2.6457503, 2.6457524]),
        (Rsqrt, [7.0, 0.0], [0.3777, 0.3784], [0.3779644, 0.37796456]),
        (Exp, [-5.0, 0.0], [0.0067, 0.00678], [0.006737941, 0.0067379535]),
        (Log, [0.75, 0.0], [-0.2954, -0.28], [-0.28768256, -0.28768158]),
        (Log, [0.25, 0.0], [-1.389, -1.384], [-1.3862947, -1.3862939]),
        (Pow, [3.0, 2.5], [15.445, 15.74], [15.588435, 15.58848]),
        (Cos, [-2.0, 0.0], [-0.4238, -0.4084], [-0.41663513, -0.41565853]),
        (Tan, [1.0, 0.0], [1.519, 1.597], [1.5550983, 1.5597214]),
        (Atan, [3.0, 0.0], [1.245, 1.254], [1.2485574, 1.2495341]),
        (Atan2, [-1.0, -3.0], [-2.828, -2.81], [-2.8208187, -2.8188653]),
        (Asin, [0.125, 0.0], [0.12146, 0.1292], [0.12525973, 0.12539594]),
        (Asin, [0.9375, 0.0], [1.21, 1.221], [1.2148867, 1.2158636]),
        (Acos, [0.9375, 0.0], [0.3516, 0.3591], [0.355299, 0.3555434]),
        (Acos, [0.25, 0.0], [1.3125, 1.323], [1.3176277, 1.3186045]),
        (Sinh, [1.5, 0.0], [2.121, 2.139], [2.129278, 2.129281]),
        (Cosh, [1.5, 0.0], [2.344, 2.361], [2.352408, 2.3524113]),
        (Tanh, [0.75, 0.0], [0.6304, 0.64], [0.6351389, 0.63515896]),
        (Asinh, [0.75, 0.0], [0.683, 0.7007], [0.69314635, 0.6931477]),
        (Acosh, [3.0, 0.0], [1.758, 1.768], [1.7627466, 1.7627478]),
        (Atanh, [0.625, 0.0], [0.7305, 0.736], [0.7331682, 0.7331689]),
    ];
    for (op, [a, b], halves, [low, high]) in rows {
        let [least, most] = halves.map(f16::from_f32);
        for (format, results) in [
            (F16, [least.next_down(), least, most, most.next_up()].map(f16::to_f64)),
            (F32, [low.next_down(), low, high, high.next_up()].map(f64::from)),
        ] {
            let bounds = Bounds::of(Kernel { format, op }, false).unwrap();
            let allowed = results.map(|result| bounds.allow([a, b, 0.0], result));
            assert_eq!(allowed, [false, true, true, false], "{format} {op} of {a}, {b}");
        }
    }
}

#[test]
fn subnormals_and_low_exponents_leave_a_choice() {
    let (tiny, normal) = (power_of_two(-24), power_of_two(-14));
    for (op, [a, b], result, is_allowed) in [
        (Op::Max, [-tiny, 3.0 * tiny], -tiny, true),
        (Op::Max, [tiny, 1.0], tiny, false),
        (Op::Max, [-1.0, tiny], -1.0, false),
        (Op::Ldexp, [1024.0, -15.0], 0.0, true),
        (Op::Ldexp, [1024.0, -14.0], 0.0, false),
        (Op::Mul, [normal, 1.0], 0.0, false),
        (Op::Mul, [-normal, 1.0], 0.0, false),
        (Op::Mul, [-normal, 0.5], 0.0, true),
    ] {
        let bounds = Bounds::of(Kernel { format: F16, op }, false).unwrap();
        assert_eq!(bounds.allow([a, b, 0.0], result), is_allowed, "{op} of {a}, {b}");
    }
}

#[test]
fn only_native_division_has_an_allowance_for_every_input() {
    let plain =
        |op, through_f32| Bounds::of(Kernel { format: F16, op }, through_f32).unwrap().plain_ulps;
    assert_eq!(
        [plain(Op::Div, false), plain(Op::Div, true), plain(Op::Mul, false)],
        [2.5, 0.0, 0.0]
    );
}
