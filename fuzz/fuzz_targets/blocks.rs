//! The block formats at every level, against their definitions.
#![no_main]

use demifloat::block::{self, BlockFormat, Nvfp4};
use demifloat::slice::Level;
use demifloat::{bf16, f16};
use demifloat_fuzz::narrow::block_oracle::{Definition, Rule};
use demifloat_fuzz::narrow::oracle;
use demifloat_fuzz::{assert_identical, at_offset};

libfuzzer_sys::fuzz_target!(|input: (u8, u8, f32, Vec<(f32, u8)>)| {
    let (choice, offset, tensor_scale, rows) = input;
    macro_rules! mx {
        ($format:ident, $element:ident) => {
            if choice < 128 {
                check(block::$format, Definition(&oracle::$element, Rule::Floor), offset, &rows)
            } else {
                let definition = Definition(&oracle::$element, Rule::RoundUp);
                check(block::$format.rounding_up(), definition, offset, &rows)
            }
        };
    }
    match choice % 6 {
        0 => mx!(MXFP8_E4M3, f8e4m3fn),
        1 => mx!(MXFP8_E5M2, f8e5m2),
        2 => mx!(MXFP6_E2M3, f6e2m3),
        3 => mx!(MXFP6_E3M2, f6e3m2),
        4 => mx!(MXFP4, f4e2m1),
        // The definition takes the reciprocal of the tensor scale, which a tiny one lacks.
        _ if tensor_scale < 1e-30 => {}
        _ => {
            if let Some(format) = Nvfp4::new(tensor_scale) {
                check(
                    format,
                    Definition(&oracle::f4e2m1, Rule::Nvidia(tensor_scale)),
                    offset,
                    &rows,
                );
            }
        }
    }
});

fn check(format: impl BlockFormat, definition: Definition, offset: u8, rows: &[(f32, u8)]) {
    let (len, start) = (rows.len(), usize::from(offset));
    let x = at_offset(offset, rows.iter().map(|row| row.0));
    let x = &x[start..];
    let rounded: Vec<_> =
        x.chunks(format.block_len()).flat_map(|x| definition.quantize(x)).collect();

    let bytes = || rows.iter().map(|row| row.1);
    let codes = at_offset(offset, bytes().take(format.code_bytes(len)));
    let scales = at_offset(offset, bytes().rev().take(format.scale_bytes(len)));
    let (codes, scales) = (&codes[start..], &scales[start..]);
    let values = definition.read(codes, scales, len);

    for level in Level::available() {
        let (mut new_codes, mut new_scales) = (codes.to_vec(), scales.to_vec());
        level.quantize(format, x, &mut new_codes, &mut new_scales);
        for (actual, &expected) in
            definition.read(&new_codes, &new_scales, len).into_iter().zip(&rounded)
        {
            assert_identical!(actual, expected, "quantizing in {level}");
        }

        let (mut singles, mut brains, mut halves) =
            (x.to_vec(), vec![bf16::ONE; len], vec![f16::ONE; len]);
        level.dequantize(format, codes, scales, &mut singles);
        level.dequantize(format, codes, scales, &mut brains);
        level.dequantize(format, codes, scales, &mut halves);
        for (index, &exact) in values.iter().enumerate() {
            assert_identical!(singles[index], exact as f32, "f32 in {level}");
            assert_identical!(brains[index], bf16::from_f64(exact), "bf16 in {level}");
            assert_identical!(halves[index], f16::from_f64(exact), "f16 in {level}");
        }

        let dots =
            [level.block_dot(format, codes, scales, x), block::dot(format, codes, scales, x)];
        demifloat_fuzz::check_sum(
            dots,
            values.iter().zip(x).map(|(value, &x)| value * f64::from(x)),
        );
    }
}
