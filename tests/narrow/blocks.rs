//! The block formats, at every level, against their definitions in `f64`.

use demifloat::block::{
    self, BlockFormat, MXFP4, MXFP6_E2M3, MXFP6_E3M2, MXFP8_E4M3, MXFP8_E5M2, Nvfp4,
};
use demifloat::slice::{self, Half, Level};
use demifloat::{bf16, f16};

use crate::assert_identical;
use crate::block_oracle::{Definition, Rule};
use crate::common::inputs::rng;
use crate::fenced::{Fenced, Place};
use crate::harness::Number;
use crate::oracle;

impl Number for u8 {
    fn bits(self) -> u64 {
        self.into()
    }

    fn with_bits(bits: u64) -> Self {
        bits as u8
    }
}

/// Blocks of every size of number, with ties, zeros, and a few that are not finite.
fn values(len: usize) -> Vec<f32> {
    let (mut rng, mut values) = (fastrand::Rng::with_seed(len as u64), Vec::new());
    while values.len() < len {
        let top =
            [rng.u32(..255), rng.u32(..12), rng.u32(110..140), rng.u32(110..140)][rng.usize(..4)];
        let kept_bits = [u32::MAX, 0xfff8_0000, 0x8000_0000, u32::MAX][rng.usize(..4)];
        values.extend((0..32).map(|_| {
            f32::from_bits(
                (rng.u32(..) & 0x807f_ffff | top.saturating_sub(rng.u32(..7)) << 23) & kept_bits,
            )
        }));
        if rng.u8(..16) == 0 {
            let at = values.len() - rng.usize(1..=32);
            values[at] = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY][rng.usize(..3)];
        }
    }
    values.truncate(len);
    values
}

fn check_quantize(format: impl BlockFormat, definition: &Definition) {
    let mut source = Fenced::new();
    for len in (0..=130).chain([4099, 16_000]) {
        let x = source.hold(Place::AtEnd, &values(len));
        let expected: Vec<_> =
            x.chunks(definition.block_len()).flat_map(|block| definition.quantize(block)).collect();
        for level in Level::available() {
            let (mut codes, mut scales) =
                (vec![0xff; format.code_bytes(len)], vec![0xa5; format.scale_bytes(len)]);
            level.quantize(format, x, &mut codes, &mut scales);
            for (index, actual) in definition.read(&codes, &scales, len).into_iter().enumerate() {
                assert_identical!(
                    actual,
                    expected[index],
                    "{:e} at {index} of {len} in {level}",
                    x[index]
                );
            }
            let spare_bits = 8 * codes.len() - len * (definition.0.sign.ilog2() as usize + 1);
            assert!(codes.last().is_none_or(|last| last.leading_zeros() as usize >= spare_bits));
        }
    }
}

/// A 16-bit slice gives what its values give as `f32`, which the other checks hold to the definition.
fn check_16_bits<T: Half>(format: impl BlockFormat) {
    for len in [1, 31, 70, 1025, 4099] {
        let short: Vec<T> = slice::to_vec(&values(len));
        let wide: Vec<f32> = slice::to_vec(&short);
        let [mut codes, mut scales] = random_bytes(format, len, 110..=126);
        for level in Level::available() {
            let dot = level.block_dot(format, &codes, &scales, &short);
            assert_identical!(
                dot,
                level.block_dot(format, &codes, &scales, &wide),
                "{len} in {level}"
            );
        }
        block::quantize(format, &wide, &mut codes, &mut scales);
        for level in Level::available() {
            let [mut own_codes, mut own_scales] = random_bytes(format, len, 0..=255);
            level.quantize(format, &short, &mut own_codes, &mut own_scales);
            assert!((&own_codes, &own_scales) == (&codes, &scales), "{len} in {level}");
        }
    }
}

fn random_bytes(
    format: impl BlockFormat,
    len: usize,
    scales: std::ops::RangeInclusive<u8>,
) -> [Vec<u8>; 2] {
    let mut rng = fastrand::Rng::with_seed(len as u64);
    [(format.code_bytes(len), 0..=255), (format.scale_bytes(len), scales)]
        .map(|(len, range)| (0..len).map(|_| rng.u8(range.clone())).collect())
}

fn check_dequantize(format: impl BlockFormat, definition: &Definition) {
    let mut sources = [Fenced::new(), Fenced::new()];
    for len in (0..=130).chain([60_001]) {
        let [codes, scales] = random_bytes(format, len, 0..=255);
        let [first, second] = &mut sources;
        let (codes, scales) =
            (first.hold(Place::AtEnd, &codes), second.hold(Place::AtEnd, &scales));
        let exact = definition.read(codes, scales, len);
        for level in Level::available() {
            let (mut singles, mut brains) = (vec![1f32; len], vec![bf16::ONE; len]);
            level.dequantize(format, codes, scales, &mut singles);
            level.dequantize(format, codes, scales, &mut brains);
            let mut halves = vec![f16::ONE; len];
            level.dequantize(format, codes, scales, &mut halves);
            for (index, &exact) in exact.iter().enumerate() {
                assert_identical!(
                    halves[index],
                    f16::from_f64(exact),
                    "at {index} of {len} in {level}"
                );
                assert_identical!(singles[index], exact as f32, "at {index} of {len} in {level}");
                assert_identical!(
                    brains[index],
                    bf16::from_f64(exact),
                    "at {index} of {len} in {level}"
                );
            }
        }
    }
}

fn check_dot(format: impl BlockFormat, definition: &Definition) {
    let mut rng = rng();
    let ranges =
        [(100..=126, 1.0), (0..=8, 1e-3), (0..=3, 1e30), (244..=254, 1e-30), (100..=255, 1.0)];
    for (len, (scales, size)) in
        (0..=70).chain([1024, 1025, 5000]).flat_map(|len| ranges.clone().map(|range| (len, range)))
    {
        let [mut codes, scales] = random_bytes(format, len, scales);
        if definition.0.sign == 0x80 {
            codes.iter_mut().for_each(|code| *code &= 0xf7);
        }
        let x: Vec<f32> = (0..len).map(|_| (rng.f32() - 0.3) * size).collect();
        let terms: Vec<_> = definition
            .read(&codes, &scales, len)
            .iter()
            .zip(&x)
            .map(|(w, &x)| w * f64::from(x))
            .collect();
        let (sum, bound) = (
            terms.iter().sum::<f64>(),
            terms.iter().map(|term| term.abs()).sum::<f64>() * 40.0 / 16777216.0,
        );
        let best = block::dot(format, &codes, &scales, &x);
        assert!(
            best.is_nan() && sum.is_nan()
                || ((sum - bound) as f32..=(sum + bound) as f32).contains(&best),
            "{best} is not {sum} for {len}"
        );
        for level in Level::available() {
            assert_identical!(
                level.block_dot(format, &codes, &scales, &x),
                best,
                "{len} in {level}"
            );
        }
    }
}

macro_rules! formats {
    ($($name:ident: $format:expr, $element:ident, $rule:expr;)*) => {$(
        #[test]
        fn $name() {
            let (format, definition) = ($format, Definition(&oracle::$element, $rule));
            check_quantize(format, &definition);
            check_dequantize(format, &definition);
            check_dot(format, &definition);
        }
    )*};
}

formats! {
    mxfp8_e4m3: MXFP8_E4M3, f8e4m3fn, Rule::Floor;
    mxfp8_e4m3_rounding_up: MXFP8_E4M3.rounding_up(), f8e4m3fn, Rule::RoundUp;
    mxfp8_e5m2: MXFP8_E5M2, f8e5m2, Rule::Floor;
    mxfp6_e2m3: MXFP6_E2M3, f6e2m3, Rule::Floor;
    mxfp6_e3m2_rounding_up: MXFP6_E3M2.rounding_up(), f6e3m2, Rule::RoundUp;
    mxfp4: MXFP4, f4e2m1, Rule::Floor;
    mxfp4_rounding_up: MXFP4.rounding_up(), f4e2m1, Rule::RoundUp;
    nvfp4: Nvfp4::new(0.37).unwrap(), f4e2m1, Rule::Nvidia(0.37);
}

#[test]
fn sixteen_bit_values_count_as_their_f32_values() {
    check_16_bits::<bf16>(MXFP4);
    check_16_bits::<f16>(Nvfp4::new(0.37).unwrap());
}

#[test]
fn spare_bits_and_zeros_leave_a_dot_product_alone() {
    let mut rng = rng();
    for level in Level::available() {
        for _ in 0..100 {
            let x = [(); 5].map(|()| rng.f32() * 1e-30);
            let dot = |last| level.block_dot(MXFP4, &[0x12, 0x31, last], &[254], &x);
            assert_eq!(dot(0x72), dot(0x02), "{level}");
        }
        assert_eq!(level.block_dot::<f32>(MXFP4, &[], &[], &[]).to_bits(), (-0f32).to_bits());
        assert_eq!(level.block_dot(MXFP4, &[0; 17], &[254; 2], &[f32::MAX; 33]), 0.0);
        assert_eq!(level.block_dot(MXFP4, &[0x77; 17], &[254; 2], &[0f32; 33]), 0.0);
        assert!(level.block_dot(MXFP4, &[0; 17], &[1; 2], &[f32::INFINITY; 33]).is_nan());
    }
}

#[test]
fn the_stored_bytes_are_pinned() {
    fn stored(format: impl BlockFormat, x: &[f16]) -> [Vec<u8>; 2] {
        let (mut codes, mut scales) =
            (vec![0; format.code_bytes(x.len())], vec![0; format.scale_bytes(x.len())]);
        block::quantize(format, x, &mut codes, &mut scales);
        [codes, scales]
    }
    let x = [1.0, -12.0, 3.0].map(f16::from_f32);
    assert_eq!(stored(MXFP4, &x), [vec![0xf1, 0x03], vec![128]]);
    assert_eq!(stored(MXFP6_E2M3, &x), [vec![0x04, 0xcf, 0x00], vec![128]]);
    assert_eq!(stored(Nvfp4::new(0.5).unwrap(), &x), [vec![0xf1, 0x03], vec![0x48]]);
    assert_eq!(stored(MXFP4, &[f16::ZERO; 2]), [vec![0], vec![0]]);
    assert_eq!(stored(MXFP4, &[f16::ONE, f16::INFINITY]), [vec![0], vec![0xff]]);
}

#[test]
fn nvfp4_keeps_the_greatest_value_of_a_tensor_of_any_size() {
    for greatest in [0.0, 1e-40, 1e-37, 1e-30, 1.0, 3e38f32] {
        let x = [[greatest / 2.0, -greatest], [f32::NAN, 0.0]].map(|pair| [pair; 8]);
        let x = x.as_flattened().as_flattened();
        let (format, mut codes, mut scales, mut back) =
            (Nvfp4::for_tensor(x), [0; 16], [0; 2], [0f32; 32]);
        block::quantize(format, x, &mut codes, &mut scales);
        block::dequantize(format, &codes, &scales, &mut back);
        assert!((0..16).all(|index| (back[index] - x[index]).abs() <= greatest / 20.0), "{back:?}");
        assert!(back[16..].iter().all(|x| x.is_nan()));
    }
}

#[test]
#[should_panic = "33 elements have 2 bytes of scales, not 1"]
fn a_wrong_length_is_named() {
    block::dequantize(MXFP4, &[0; 17], &[0], &mut [0f32; 33]);
}
