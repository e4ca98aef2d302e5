//! The slice kernels at every level, length and offset, apart and in place, against the scalars.
#![no_main]

use demifloat::bf16;
use demifloat::slice::{Level, Mode};
use demifloat_fuzz::{
    assert_identical, at_offset, check_sum, for_narrow_types, for_wide_types, oracle::sum_to_odd,
    rounding,
};

libfuzzer_sys::fuzz_target!(|input: (u8, u8, u32, f32, [u8; 4], Vec<[u16; 3]>)| {
    let (kernel, choice, seed, alpha, offsets, rows) = input;
    let singles: Vec<_> = rows
        .iter()
        .map(|row| f32::from_bits(u32::from(row[0]) << 16 | u32::from(row[1])))
        .collect();
    let mode = Mode::new(rounding(choice, seed));
    if kernel >= 8 * 30 {
        return convert_narrow(&singles, mode, offsets);
    }
    for_wide_types!(T, oracle, {
        let columns =
            [0, 1, 2].map(|i| at_offset(offsets[i], rows.iter().map(|row| T::from_bits(row[i]))));
        let [a, b, c] = [0, 1, 2].map(|i| &columns[i][offsets[i].into()..]);
        for level in Level::available() {
            let mut target = at_offset(offsets[3], a.iter().copied());
            let out = &mut target[offsets[3].into()..];
            macro_rules! check {
                ($call:expr, |$i:ident| $scalar:expr) => {{
                    $call;
                    for ($i, &actual) in out.iter().enumerate() {
                        assert_identical!(
                            actual,
                            $scalar,
                            "{} at {} in {level}",
                            stringify!($call),
                            $i
                        );
                    }
                }};
            }
            match kernel % 30 {
                0 => check!(level.add(a, b, out), |i| a[i] + b[i]),
                1 => check!(level.sub_in_place(out, b), |i| a[i] - b[i]),
                2 => check!(level.mul_in_place(out, b), |i| a[i] * b[i]),
                3 => check!(level.div(a, b, out), |i| a[i] / b[i]),
                4 => check!(level.mul_add_in_place(out, b, c), |i| a[i].mul_add(b[i], c[i])),
                5 => check!(level.sqrt(a, out), |i| a[i].sqrt()),
                6 => check!(level.relu_in_place(out), |i| a[i].relu()),
                7 => check!(level.max_each(a, b, out), |i| a[i].max(b[i])),
                8 => check!(level.minimum_each_in_place(out, b), |i| a[i].minimum(b[i])),
                9 => check!(level.exp_in_place(out), |i| a[i].exp()),
                10 => check!(level.cos(a, out), |i| a[i].cos()),
                11 => check!(level.gelu_in_place(out), |i| a[i].gelu()),
                12 => check!(level.convert(&singles, out), |i| T::from_f32(singles[i])),
                13 => check!(level.convert_with(&singles, out, mode), |i| T::from_f32_with(
                    singles[i],
                    mode.rounding_at(i as u64)
                )),
                14 => check!(level.convert_with(&singles, out, mode.saturating()), |i| {
                    T::from_f32_saturating(singles[i], mode.rounding_at(i as u64))
                }),
                15 => check!(level.axpy_in_place(alpha, b, out), |i| {
                    let exact = sum_to_odd(f64::from(alpha) * b[i].to_f64(), a[i].to_f64());
                    oracle.value(oracle.nearest(exact))
                }),
                16 => {
                    let max =
                        a.iter().copied().filter(|x| !x.is_nan()).reduce(T::max).map(T::to_bits);
                    assert_eq!(level.max(a).map(T::to_bits), max);
                    assert_eq!(level.argmax(a), a.iter().position(|x| Some(x.to_bits()) == max));
                }
                17 => {
                    let or_nan = |x: Option<T>| x.unwrap_or(T::NAN);
                    assert_identical!(
                        or_nan(level.minimum(a)),
                        or_nan(a.iter().copied().reduce(T::minimum)),
                        "{level}"
                    );
                    assert_eq!(level.all_finite(a), a.iter().all(|x| x.is_finite()));
                }
                18 => check!(level.abs(a, out), |i| a[i].abs()),
                19 => check!(level.neg_in_place(out), |i| -a[i]),
                20 => check!(level.square(a, out), |i| a[i] * a[i]),
                21 => assert_eq!(
                    level.min(a).map(T::to_bits),
                    a.iter().copied().filter(|x| !x.is_nan()).reduce(T::min).map(T::to_bits)
                ),
                22 => {
                    let mut wide = at_offset(offsets[3], singles.iter().copied());
                    let wide = &mut wide[offsets[3].into()..];
                    level.convert(a, wide);
                    level.neg_in_place(wide);
                    level.relu_in_place(wide);
                    level.square_in_place(wide);
                    for (&actual, x) in wide.iter().zip(a) {
                        assert_identical!(
                            actual,
                            (-x).relu().to_f32().powi(2),
                            "f32 kernels in {level}"
                        );
                    }
                }
                23 => {
                    let mut bytes = at_offset(offsets[3], rows.iter().map(|row| row[0] as i8));
                    let bytes = &mut bytes[offsets[3].into()..];
                    level.relu_in_place(bytes);
                    assert!(
                        bytes.iter().zip(&rows).all(|(&byte, row)| byte == (row[0] as i8).max(0))
                    );
                }
                24 => check_sum([level.sum(a), Level::best().sum(a)], a.iter().map(|x| x.to_f64())),
                25 => {
                    let doubles: Vec<_> =
                        singles.iter().map(|&x| f64::from(x) * f64::from(alpha)).collect();
                    check!(level.convert(&doubles, out), |i| oracle
                        .value(oracle.nearest(doubles[i])))
                }
                26 => {
                    let exact =
                        a.iter().map(|x| x.to_f64().powi(2)).fold(0.0, |sum, x| sum + x).sqrt();
                    check_sum([level.norm(a), Level::best().norm(a)], [exact].into_iter())
                }
                27 => check!(level.scale(alpha, a, out), |i| oracle
                    .value(oracle.nearest(f64::from(alpha) * a[i].to_f64()))),
                28 => check_sum(
                    [level.dot_f32(a, &singles), Level::best().dot_f32(a, &singles)],
                    a.iter().zip(&singles).map(|(a, &b)| a.to_f64() * f64::from(b)),
                ),
                _ => check_sum(
                    [level.dot(a, b), Level::best().dot(a, b)],
                    a.iter().zip(b).map(|(a, b)| a.to_f64() * b.to_f64()),
                ),
            }
        }
    });
});

fn convert_narrow(singles: &[f32], mode: Mode, offsets: [u8; 4]) {
    let brains = at_offset(offsets[0], singles.iter().map(|&x| bf16::from_f32(x)));
    let brains = &brains[offsets[0].into()..];
    for_narrow_types!(T, oracle, {
        let mut codes = at_offset(offsets[1], singles.iter().map(|_| T::ONE));
        let mut back = at_offset(offsets[2], brains.iter().copied());
        let (codes, back) = (&mut codes[offsets[1].into()..], &mut back[offsets[2].into()..]);
        for level in Level::available() {
            level.convert_with(singles, codes, mode.or_nan());
            for (index, &x) in singles.iter().enumerate() {
                let expected = oracle.round(x.into(), mode.rounding_at(index as u64), false);
                assert_identical!(codes[index].to_f64(), expected, "{x} {mode:?} in {level}");
            }
            level.convert(brains, codes);
            level.convert(codes, back);
            for (&x, &actual) in brains.iter().zip(&*back) {
                assert_identical!(actual, oracle.convert(x.into()), "{x} in {level}");
            }
        }
    });
}
